//! What a new password removes, how the member keeps what is theirs, and where mailed links lead.

use crate::mail::{NEW_PASSWORD, mailing_site, reset, reset_link};
use crate::support::*;

const NUMBER: &str = "+8613800138042";
const ADDRESS: &str = "river@example.com";

async fn with_code(node: &Client, gateway: &SmsGateway) -> Value {
    json!({ "phone": NUMBER, "code": gateway.code(node, NUMBER).await })
}

async fn add_phone(member: &Client, gateway: &SmsGateway, password: &str) {
    let mut input = with_code(member, gateway).await;
    input["password"] = password.into();
    member.change("changePhone", input).await;
}

/// A member who has just lost their phone to a reset.
async fn after_reset(node: &Client, sink: &MailSink, gateway: &SmsGateway) -> Client {
    add_phone(&sink.active_member(node, "river").await, gateway, PASSWORD).await;
    sink.next(ADDRESS).await;
    node.enter("resetPassword", reset(&reset_link(node, sink, ADDRESS).await)).await
}

async fn phones(member: &Client) -> Value {
    let account = member.account("phone removedPhoneEnding").await;
    json!([account["phone"], account["removedPhoneEnding"]])
}

#[tokio::test]
async fn a_removed_phone_is_named_makes_no_second_account_and_can_be_kept() {
    let (site, node, sink, gateway) = Site::with_services().await;
    let river = after_reset(&node, &sink, &gateway).await;
    let mails = [sink.next(ADDRESS).await, sink.next(ADDRESS).await];
    assert!(mails.iter().any(|mail| mail.subject.ends_with("Your phone was removed")));

    river
        .change("changePassword", json!({ "password": NEW_PASSWORD, "newPassword": PASSWORD }))
        .await;
    river.change("changeEmail", json!({ "password": PASSWORD, "email": "new@example.com" })).await;
    node.change("confirmEmail", json!({ "token": sink.next("new@example.com").await.token() }))
        .await;
    assert_eq!(phones(&river).await, json!([null, "8042"]));

    let attempt = with_code(&node, &gateway).await;
    let guess = json!({ "phone": NUMBER, "code": "guess" });
    assert_eq!(node.mistakes("loginWithPhone", guess).await, ["INVALID code"]);
    assert_eq!(node.mistakes("loginWithPhone", attempt).await, ["CONFLICT -"]);
    assert_eq!(site.count("credential").await, 1);

    add_phone(&river, &gateway, PASSWORD).await;
    assert_eq!(phones(&river).await, json!([NUMBER, null]));
    let by_phone = node.enter("loginWithPhone", with_code(&node, &gateway).await).await;
    assert_eq!(by_phone.id().await, river.id().await);
}

#[tokio::test]
async fn a_removed_phone_is_free_once_it_is_given_up_or_long_forgotten() {
    for is_given_up in [true, false] {
        let (site, node, sink, gateway) = Site::with_services().await;
        let river = after_reset(&node, &sink, &gateway).await;
        if is_given_up {
            let input = json!({ "password": NEW_PASSWORD, "method": "PHONE" });
            river.change("removeSignInMethod", input).await;
        } else {
            site.sql("UPDATE ticket SET expires_at = expires_at - 7776000000").await;
        }
        assert_eq!(phones(&river).await, json!([null, null]));
        let newcomer = node.enter("loginWithPhone", with_code(&node, &gateway).await).await;
        assert_ne!(newcomer.id().await, river.id().await);
    }
}

#[tokio::test]
async fn whoever_holds_a_removed_phone_can_add_it_to_their_own_account() {
    let (_site, node, sink, gateway) = Site::with_services().await;
    let river = after_reset(&node, &sink, &gateway).await;
    let brook = sink.active_member(&node, "brook").await;
    assert_eq!(phones(&brook).await, json!([null, null]));
    add_phone(&brook, &gateway, PASSWORD).await;
    assert_eq!(phones(&river).await, json!([null, null]));
}

#[tokio::test]
async fn a_change_of_address_outlives_a_new_password_only_if_the_member_names_it() {
    let (_site, node, sink) = mailing_site().await;
    let (river, new) = (sink.active_member(&node, "river").await, "new@example.com");
    for (kept, expected) in [
        (None, &["INVALID token"][..]),
        (Some("seen-earlier@example.com"), &["INVALID token"]),
        (Some(new), &[]),
    ] {
        river.change("changeEmail", json!({ "password": PASSWORD, "email": new })).await;
        let link = json!({ "token": sink.next(new).await.token() });
        let input =
            json!({ "password": PASSWORD, "newPassword": PASSWORD, "keepPendingEmail": kept });
        river.change("changePassword", input).await;
        assert_eq!(node.mistakes("confirmEmail", link).await, expected, "{kept:?}");
    }
}

#[tokio::test]
async fn a_reset_that_stops_at_the_second_factor_can_start_again_twice() {
    let (_site, node, sink) = mailing_site().await;
    let (_, codes) = sink.active_member(&node, "river").await.enable_totp().await;
    sink.next(ADDRESS).await;
    let link = reset(&reset_link(&node, &sink, ADDRESS).await);
    for _ in 0..3 {
        node.change("resetPassword", link.clone()).await;
    }
    assert_eq!(node.mistakes("resetPassword", link).await, ["INVALID token"]);

    let link = reset(&reset_link(&node, &sink, ADDRESS).await);
    let stopped = node.mutate("resetPassword", link.clone(), "secondFactorTicket").await;
    let input = json!({ "ticket": stopped["secondFactorTicket"], "code": codes[0] });
    node.enter("completeLogin", input).await;
    assert_eq!(
        node.mistakes("resetPassword", link).await,
        ["INVALID token"],
        "it has done its work"
    );
}

#[tokio::test]
async fn a_released_address_is_not_left_awaiting_confirmation_in_another_spelling() {
    let (site, node) = Site::running().await;
    let squatter = node.member("river").await;
    squatter.enable_totp().await;
    let respelled = json!({ "password": PASSWORD, "email": "RIVER@example.com" });
    squatter.change("changeEmail", respelled).await;
    site.finish_jobs().await;
    node.stop().await;

    let sink = MailSink::start().await;
    let node = site.start_with(|settings| sink.serve(settings)).await;
    node.change("releaseEmail", crate::recovery::stopped_reset(&node, &sink, ADDRESS).await).await;
    assert_eq!(squatter.at(&node).account("pendingEmail").await, json!({ "pendingEmail": null }));
}

#[tokio::test]
async fn mailed_links_lead_back_to_a_path_on_the_site_and_nowhere_else() {
    let (_site, node, sink) = mailing_site().await;
    let (path, query) = ("/questions/Q1?order=new#A2", "next=%2Fquestions%2FQ1%3Forder%3Dnew%23A2");
    let query_of = |mail: Mail| url::Url::parse(mail.link()).unwrap().query().map(str::to_owned);
    let form =
        json!({ "username": "river", "email": ADDRESS, "password": PASSWORD, "returnPath": path });
    let river = node.enter("register", form).await;
    assert_eq!(query_of(sink.next(ADDRESS).await).as_deref(), Some(query));
    river.get("mutation { resendConfirmation { userErrors { code } } }").await;
    assert_eq!(query_of(sink.next(ADDRESS).await).as_deref(), Some(query));

    for (path, expected) in [
        (path, Some(query)),
        ("https://example.org/", None),
        ("//example.org", None),
        ("/\\example.org", None),
        ("/a line\nand another", None),
        (&"/a".repeat(101), None),
    ] {
        node.change("requestPasswordReset", json!({ "email": ADDRESS, "returnPath": path })).await;
        assert_eq!(query_of(sink.next(ADDRESS).await).as_deref(), expected, "{path}");
    }
}
