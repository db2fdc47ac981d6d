//! Activation, password reset and change of address, through a real SMTP server.

use crate::support::*;

pub const NEW_PASSWORD: &str = "amber-heron-quartz-lagoon";

pub async fn mailing_site() -> (Site, Node, MailSink) {
    let (site, sink) = (Site::new().await, MailSink::start().await);
    let node = site.start_with(|settings| sink.serve(settings)).await;
    (site, node, sink)
}

pub async fn reset_link(node: &Client, sink: &MailSink, address: &str) -> Mail {
    node.change("requestPasswordReset", json!({ "email": address })).await;
    sink.next(address).await
}

pub fn reset(mail: &Mail) -> Value {
    json!({ "token": mail.token(), "newPassword": NEW_PASSWORD })
}

#[tokio::test]
async fn an_account_posts_only_once_its_link_is_opened() {
    let (site, sink) = (Site::new().await, MailSink::start().await);
    let node = site
        .start_with(|settings| {
            sink.serve(settings);
            settings.public_url = Some("https://ask.example.org".into());
        })
        .await;
    let river = node
        .with_header("host", "evil.example")
        .with_header("x-forwarded-host", "evil.example")
        .member("river")
        .await;
    let state = async || river.get("{ viewer { isActive account { isEmailVerified } } }").await;
    assert_eq!(
        state().await,
        json!({ "isActive": false, "account": { "isEmailVerified": false } })
    );
    assert_eq!(
        river.refusal("askQuestion", json!({ "title": "Why?", "body": "So." })).await,
        "FORBIDDEN"
    );

    let mail = sink.next("river@example.com").await;
    assert_eq!(
        (&*mail.from, &*mail.subject),
        ("\"Ask Us\" <ask@example.org>", "[ask.example.org] Confirm your e-mail address")
    );
    assert!(
        mail.link().starts_with("https://ask.example.org/account/confirm-email#token="),
        "{}",
        mail.text
    );
    assert_eq!(
        site.dump_tables().await.matches(mail.token()).count(),
        0,
        "only its hash is stored"
    );

    let mut socket = river.socket().await;
    let link = json!({ "token": mail.token() });
    assert_eq!(
        node.mutate("confirmEmail", link.clone(), "viewer { email }").await,
        json!({ "viewer": null, "userErrors": [] })
    );
    assert_eq!(socket.close_code().await, 1013, "it reconnects with its new rights");
    assert_eq!(state().await, json!({ "isActive": true, "account": { "isEmailVerified": true } }));
    river.ask("Why?").await;
    assert_eq!(node.mistakes("confirmEmail", link).await, ["INVALID token"]);
}

#[tokio::test]
async fn links_expire_and_fit_only_their_own_purpose() {
    let (site, node, sink) = mailing_site().await;
    let river = node.member("river").await;
    let confirmation = sink.next("river@example.com").await;
    let link = reset_link(&node, &sink, "river@example.com").await;
    assert_eq!(node.mistakes("resetPassword", reset(&confirmation)).await, ["INVALID token"]);
    assert_eq!(
        node.mistakes("confirmEmail", json!({ "token": link.token() })).await,
        ["INVALID token"]
    );

    site.sql("UPDATE ticket SET expires_at = expires_at - 3600000").await;
    assert_eq!(node.mistakes("resetPassword", reset(&link)).await, ["INVALID token"]);
    site.sql("UPDATE ticket SET expires_at = expires_at - 23 * 3600000").await;
    assert_eq!(
        node.mistakes("confirmEmail", json!({ "token": confirmation.token() })).await,
        ["INVALID token"]
    );

    river.get("mutation { resendConfirmation { userErrors { code } } }").await;
    node.change("confirmEmail", json!({ "token": sink.next("river@example.com").await.token() }))
        .await;
    let again = river.get("mutation { resendConfirmation { userErrors { code field } } }").await;
    assert_eq!(mistakes(&again), ["INVALID -"]);
}

#[tokio::test]
async fn mail_is_retried_and_survives_a_restart() {
    let (site, node, sink) = mailing_site().await;
    sink.received.lock().refusals = u32::MAX;
    node.member("river").await;
    eventually("a failure", async || {
        site.count("job WHERE attempts > 0 AND last_error LIKE '%SMTP%'").await == 1
    })
    .await;
    node.stop().await;

    sink.received.lock().refusals = 0;
    site.sql("UPDATE job SET run_at = 0").await;
    let node = site.start_with(|settings| sink.serve(settings)).await;
    node.change("confirmEmail", json!({ "token": sink.next("river@example.com").await.token() }))
        .await;
    site.finish_jobs().await;
    assert!(sink.received.lock().mail.is_empty(), "it came once");
}

#[tokio::test]
async fn without_smtp_accounts_work_at_once_and_mail_goes_to_the_folder() {
    let (site, node) = Site::running().await;
    let river = node.member("river").await;
    river.ask("Why?").await;
    assert_eq!(river.account("isEmailVerified").await["isEmailVerified"], false);
    assert_eq!(node.get("{ signInOptions { sendsMail } }").await["sendsMail"], false);
    site.finish_jobs().await;
    let files: Vec<_> = site.folder.path().join("mail").read_dir().unwrap().collect();
    let [Ok(file)] = &files[..] else { panic!("{files:?}") };
    let text = std::fs::read_to_string(file.path()).unwrap();
    assert!(
        text.starts_with("To: river@example.com\n")
            && text.contains(&node.url("/account/confirm-email#token=")),
        "{text}"
    );
    node.stop().await;

    let sink = MailSink::start().await;
    let node = site.start_with(|settings| sink.serve(settings)).await;
    river.at(&node).ask("Still active?").await;
    let brook = node.member("brook").await;
    node.stop().await;
    let node = site.start().await;
    brook.at(&node).ask("Active without mail?").await;
}

#[tokio::test]
async fn a_reset_sets_the_password_and_ends_every_sign_in() {
    let (site, node, sink) = mailing_site().await;
    let river = sink.active_member(&node, "river").await;
    let bot = river.api_token(&["READ"]).await;
    let mut socket = river.socket().await;
    let request = async |email: &str| {
        node.send(
            &Client::mutation("requestPasswordReset", ""),
            json!({ "input": { "email": email } }),
        )
        .await
    };
    assert_eq!(request("nobody@example.com").await, request("RIVER@example.com").await);
    let older = sink.next("river@example.com").await;
    let link = reset_link(&node, &sink, "river@example.com").await;
    assert!(link.link().starts_with(&node.url("/account/reset-password#token=")));
    assert!(river.is_signed_in().await, "asking changes nothing");

    let weak = json!({ "token": link.token(), "newPassword": "password1" });
    assert_eq!(node.mistakes("resetPassword", weak).await, ["INVALID newPassword"]);
    assert!(node.enter("resetPassword", reset(&link)).await.is_signed_in().await);
    assert_eq!(socket.close_code().await, 4403);
    assert!(!river.is_signed_in().await && !bot.is_signed_in().await);
    for spent in [&link, &older] {
        assert_eq!(node.mistakes("resetPassword", reset(spent)).await, ["INVALID token"]);
    }
    assert_eq!(
        node.mistakes("login", json!({ "login": "river", "password": PASSWORD })).await,
        ["INVALID -"]
    );
    node.enter("login", json!({ "login": "river", "password": NEW_PASSWORD })).await;
    assert!(sink.next("river@example.com").await.subject.ends_with("Your password has changed"));
    site.finish_jobs().await;
    assert!(sink.received.lock().mail.is_empty(), "nothing went to the unknown address");
}

#[tokio::test(flavor = "multi_thread")]
async fn one_of_several_racing_resets_wins() {
    let (_site, node, sink) = mailing_site().await;
    sink.active_member(&node, "river").await;
    let link = reset_link(&node, &sink, "river@example.com").await;
    let tries = futures_util::future::join_all(
        (0..5).map(|_| node.mistakes("resetPassword", reset(&link))),
    )
    .await;
    assert_eq!(tries.iter().filter(|mistakes| mistakes.is_empty()).count(), 1);
}

#[tokio::test]
async fn the_owner_of_an_address_takes_over_an_account_that_squats_on_it() {
    let (_site, node, sink) = mailing_site().await;
    let squatter =
        node.with_token(&node.register("squatter", "owner@example.com", PASSWORD).await["token"]);
    sink.next("owner@example.com").await;
    squatter
        .change("changeEmail", json!({ "password": PASSWORD, "email": "squatter@example.com" }))
        .await;
    let way_back = sink.next("squatter@example.com").await;

    let owner = node
        .enter("resetPassword", reset(&reset_link(&node, &sink, "owner@example.com").await))
        .await;
    assert_eq!(
        node.mistakes("confirmEmail", json!({ "token": way_back.token() })).await,
        ["INVALID token"]
    );
    assert!(!squatter.is_signed_in().await);
    let renamed = owner
        .mutate("updateProfile", json!({ "username": "owner" }), "user { username displayName }")
        .await;
    assert_eq!(renamed["user"], json!({ "username": "owner", "displayName": "owner" }));
}

#[tokio::test]
async fn an_address_changes_when_the_new_one_confirms() {
    let (_site, node, sink) = mailing_site().await;
    let river = sink.active_member(&node, "river").await;
    node.member("brook").await;
    let change = async |email: &str| {
        river.mistakes("changeEmail", json!({ "password": PASSWORD, "email": email })).await
    };
    assert_eq!(
        river.mistakes("changeEmail", json!({ "email": "new@example.com" })).await,
        ["INVALID password"]
    );
    assert_eq!(change("BROOK@example.com").await, ["TAKEN email"]);
    let old_reset = reset_link(&node, &sink, "river@example.com").await;

    change("typo@example.com").await;
    let withdrawn = sink.next("typo@example.com").await;
    change("New@example.com").await;
    let link = sink.next("New@example.com").await;
    let addresses = async || river.get("{ viewer { email account { pendingEmail } } }").await;
    assert_eq!(
        addresses().await,
        json!({ "email": "river@example.com", "account": { "pendingEmail": "New@example.com" } })
    );
    assert_eq!(
        node.mistakes("confirmEmail", json!({ "token": withdrawn.token() })).await,
        ["INVALID token"]
    );

    node.change("confirmEmail", json!({ "token": link.token() })).await;
    assert_eq!(
        addresses().await,
        json!({ "email": "New@example.com", "account": { "pendingEmail": null } })
    );
    assert!(
        sink.next("river@example.com").await.subject.ends_with("Your e-mail address has changed")
    );
    assert_eq!(node.mistakes("resetPassword", reset(&old_reset)).await, ["INVALID token"]);
    node.login("new@example.com").await;

    change("late@example.com").await;
    let link = sink.next("late@example.com").await;
    node.member("late").await;
    assert_eq!(
        node.mistakes("confirmEmail", json!({ "token": link.token() })).await,
        ["TAKEN token"]
    );
}

#[tokio::test]
async fn mail_is_in_the_sites_language_and_leads_to_its_front_end() {
    let (site, sink) = (Site::new().await, MailSink::start().await);
    let node = site
        .start_with(|settings| {
            sink.serve(settings);
            settings.language = Some("zh-CN".into());
            settings.app_url = Some("https://app.example.cn/qa/".into());
        })
        .await;
    node.register("张三", "zhang@example.cn", PASSWORD).await;
    let mail = sink.next("zhang@example.cn").await;
    assert_eq!(mail.subject, "[app.example.cn] 请验证你的邮箱");
    assert!(
        mail.text.contains("张三")
            && mail.link().starts_with("https://app.example.cn/qa/account/confirm-email#")
    );
    node.change("confirmEmail", json!({ "token": mail.token() })).await;
}

#[tokio::test]
async fn mail_is_capped_for_each_recipient_and_only_real_mail_counts_for_the_site() {
    let (site, sink) = (Site::new().await, MailSink::start().await);
    let node = site
        .start_with(|settings| {
            sink.serve(settings);
            (settings.rate_limits, settings.daily_mail) = (None, Some("7".into()));
            settings.trusted_proxies = Some("127.0.0.1".into());
        })
        .await;
    node.member("river").await;
    sink.next("river@example.com").await;
    let from = |host: u8| node.with_header("x-forwarded-for", &format!("198.51.100.{host}"));
    let request = |address: &str| json!({ "email": address });
    for address in ["river@example.com", "brook@example.com"] {
        for host in 0..5 {
            from(host).change("requestPasswordReset", request(address)).await;
        }
        assert_eq!(from(9).refusal("requestPasswordReset", request(address)).await, "RATE_LIMITED");
    }
    site.finish_jobs().await;
    assert_eq!(
        mistakes(&node.register("river", "other@example.com", PASSWORD).await),
        ["TAKEN username"]
    );
    node.member("brook").await;
    let input = json!({ "username": "delta", "email": "delta@example.com", "password": PASSWORD });
    assert_eq!(node.refusal("register", input).await, "RATE_LIMITED");

    let confirmation = sink.next("brook@example.com").await;
    assert!(confirmation.subject.ends_with("Confirm your e-mail address"));
    node.stop().await;
    assert_eq!(sink.received.lock().mail.len(), 5);
}

#[tokio::test]
async fn a_reset_removes_a_phone_that_an_intruder_could_have_added() {
    let (site, node, sink, gateway) = Site::with_services().await;
    for (name, phone, days, kept) in
        [("river", "+8613800138000", 29_i64, false), ("brook", "+8613800138001", 31, true)]
    {
        let (member, address) =
            (sink.active_member(&node, name).await, format!("{name}@example.com"));
        member.change("changePhone", json!({ "password": PASSWORD, "phone": phone, "code": gateway.code(&node, phone).await })).await;
        assert!(sink.next(&address).await.subject.ends_with("Your ways to sign in have changed"));
        site.sql(&format!(
            "UPDATE credential SET phone_added_at = phone_added_at - {}",
            days * 86_400_000
        ))
        .await;
        let owner =
            node.enter("resetPassword", reset(&reset_link(&node, &sink, &address).await)).await;
        assert_eq!(owner.account("phone").await["phone"].is_string(), kept);
    }
}

#[tokio::test]
async fn a_reset_that_stops_at_the_second_factor_verifies_nothing() {
    let (site, node) = Site::running().await;
    let (squatter, sink) = (node.member("river").await, MailSink::start().await);
    squatter.enable_totp().await;
    site.finish_jobs().await;
    node.stop().await;
    let node = site.start_with(|settings| sink.serve(settings)).await;
    node.change("resetPassword", reset(&reset_link(&node, &sink, "river@example.com").await)).await;
    assert_eq!(squatter.at(&node).account("isEmailVerified").await["isEmailVerified"], false);
}
