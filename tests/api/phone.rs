//! Signing in with a phone and a one-time code.

use std::sync::atomic::Ordering;

use crate::support::*;

const NUMBER: &str = "+8613800138000";

async fn texting_site(limits: &str) -> (Site, Node, SmsGateway) {
    let (site, gateway) = (Site::new().await, SmsGateway::start().await);
    let node = site
        .start_with(|settings| {
            gateway.serve(settings);
            (settings.rate_limits, settings.daily_codes) = (Some(limits.into()), Some("5".into()));
        })
        .await;
    (site, node, gateway)
}

fn with_code(code: &Value) -> Value {
    json!({ "phone": NUMBER, "code": code })
}

#[tokio::test]
async fn a_code_registers_on_first_use_and_works_once() {
    let (_site, node, gateway) = texting_site("off").await;
    node.member("river").await;
    let code = gateway.code(&node, NUMBER).await;
    let sent = gateway.sent.lock()[0].clone();
    assert!(
        sent["to"] == NUMBER && sent["text"].as_str().unwrap().starts_with(code.as_str().unwrap())
    );

    let named = |name: &str| json!({ "phone": NUMBER, "code": code, "username": name });
    assert_eq!(node.mistakes("loginWithPhone", named("RIVER")).await, ["TAKEN username"]);
    let first = node.enter("loginWithPhone", named("小明")).await;
    first.ask("Why?").await;
    let viewer =
        first.get("{ viewer { email user { username } account { phone hasPassword } } }").await;
    assert_eq!(
        viewer,
        json!({ "email": null, "user": { "username": "小明" }, "account": { "phone": NUMBER, "hasPassword": false } })
    );
    assert_eq!(node.mistakes("loginWithPhone", with_code(&code)).await, ["INVALID code"]);
    assert_eq!(
        node.mistakes("login", json!({ "login": "小明", "password": "" })).await,
        ["INVALID -"]
    );

    let code = gateway.code(&node, "0086 138-0013-8000").await;
    let spaced =
        json!(format!(" {} {}", &code.as_str().unwrap()[..3], &code.as_str().unwrap()[3..]));
    assert_eq!(node.enter("loginWithPhone", with_code(&spaced)).await.id().await, first.id().await);

    let code = gateway.code(&node, "+1 202 555 0143").await;
    let unnamed =
        node.enter("loginWithPhone", json!({ "phone": "+12025550143", "code": code })).await;
    let username =
        unnamed.get("{ viewer { user { username } } }").await["user"]["username"].to_string();
    assert!(username.starts_with("\"user-") && !username.contains("5550143"), "{username}");
}

#[tokio::test]
async fn numbers_are_normalised_however_they_are_typed() {
    let (_site, node, _gateway) = texting_site("off").await;
    let understood = async |phone: &str, region: Option<&str>| {
        node.mutate("requestPhoneCode", json!({ "phone": phone, "region": region }), "phone").await
    };
    for (typed, region, number) in [
        ("+86 138 0013 8000", None, NUMBER),
        ("(+86) 138-0013-8000", None, NUMBER),
        ("＋８６　１３８００１３８０００", None, NUMBER),
        ("\u{202a}+86 138\u{2011}0013\u{2011}8000\u{202c}", None, NUMBER),
        ("tel:+86-138-0013-8000", None, NUMBER),
        ("008613800138000", None, NUMBER),
        ("138 0013 8000", Some("cn"), NUMBER),
        ("013800138000", Some("CN"), NUMBER),
        ("86 13800138000", Some("CN"), NUMBER),
        ("+86 138 0013 8000", Some("US"), NUMBER),
        ("011 86 138 0013 8000", Some("US"), NUMBER),
        ("(202) 555-0143", Some("US"), "+12025550143"),
        ("1.202.555.0143", Some("US"), "+12025550143"),
        ("+44 (0)7400 123456", None, "+447400123456"),
        ("07400 123456", Some("GB"), "+447400123456"),
        ("+852 9123 4567", Some("CN"), "+85291234567"),
        ("0912 345 678", Some("TW"), "+886912345678"),
        ("+7 912 345-67-89", Some("CN"), "+79123456789"),
        ("+39 312 345 6789", None, "+393123456789"),
        ("393 123 4567", Some("IT"), "+393931234567"),
        ("91234 56789", Some("IN"), "+919123456789"),
        ("0011 86 138 0013 8000", Some("AU"), NUMBER),
    ] {
        assert_eq!(understood(typed, region).await["phone"], number, "{typed}");
    }
    for typed in [
        "",
        "+",
        "+86 138",
        "+999 1234567",
        "+86+13800138000",
        "+1 202 555 0143 ext. 7",
        &"1".repeat(100_000),
    ] {
        assert_eq!(
            mistakes(&understood(typed, Some("CN")).await),
            ["INVALID phone"],
            "{typed:.30}"
        );
    }
    let ambiguous = understood("13800138000", None).await;
    assert!(ambiguous["userErrors"][0]["message"].as_str().unwrap().contains("country code"));
    assert_eq!(mistakes(&understood(NUMBER, Some("China")).await), ["INVALID region"]);
}

#[tokio::test]
async fn a_code_allows_five_tries_however_they_are_sent_and_then_expires() {
    let (site, node, gateway) = texting_site("off").await;
    let after_guesses = async |count: usize| {
        let code = gateway.code(&node, NUMBER).await;
        let guess = |n| {
            format!(
                r#"g{n}: loginWithPhone(input: {{phone: "{NUMBER}", code: "x{n}"}}) {{ token }} "#
            )
        };
        node.get(&format!("mutation {{ {} }}", (0..count).map(guess).collect::<String>())).await;
        node.mistakes("loginWithPhone", with_code(&code)).await
    };
    assert_eq!(after_guesses(4).await, [""; 0]);
    assert_eq!(after_guesses(5).await, ["INVALID code"]);
    assert_eq!(after_guesses(50).await, ["INVALID code"]);

    let code = gateway.code(&node, NUMBER).await;
    assert_eq!(
        node.mistakes("loginWithPhone", json!({ "phone": "+12025550143", "code": code })).await,
        ["INVALID code"]
    );
    site.sql("UPDATE ticket SET expires_at = expires_at - 300000").await;
    assert_eq!(node.mistakes("loginWithPhone", with_code(&code)).await, ["INVALID code"]);
}

#[tokio::test]
async fn a_member_adds_a_phone_and_cannot_remove_their_last_way_in() {
    let (site, node, gateway) = texting_site("off").await;
    let (river, brook) = (node.member("river").await, node.member("brook").await);
    let add = async |member: &Client| {
        let input = json!({ "password": PASSWORD, "phone": NUMBER, "code": gateway.code(&node, NUMBER).await });
        member.mistakes("changePhone", input).await
    };
    let by_phone =
        async || node.enter("loginWithPhone", with_code(&gateway.code(&node, NUMBER).await)).await;
    assert_eq!(add(&river).await, [""; 0]);
    assert_eq!(add(&brook).await, ["TAKEN phone"]);
    assert_eq!(by_phone().await.id().await, river.id().await);

    let removal = json!({ "password": PASSWORD, "method": "PHONE" });
    river.change("removeSignInMethod", removal.clone()).await;
    let newcomer = by_phone().await;
    assert_ne!(newcomer.id().await, river.id().await);
    assert_eq!(newcomer.mistakes("removeSignInMethod", removal.clone()).await, ["INVALID method"]);

    let first_password = json!({ "newPassword": PASSWORD });
    site.sql("UPDATE sign_in SET proved_at = proved_at - 600000").await;
    node.stop().await;
    let node = site.start_with(|settings| gateway.serve(settings)).await;
    assert_eq!(
        newcomer.at(&node).mistakes("changePassword", first_password.clone()).await,
        ["SIGN_IN_AGAIN -"]
    );
    let fresh = node.enter("loginWithPhone", with_code(&gateway.code(&node, NUMBER).await)).await;
    fresh.change("changePassword", first_password).await;
    fresh.change("removeSignInMethod", removal).await;
}

#[tokio::test]
async fn codes_are_capped_for_each_number_and_for_the_site() {
    let (site, node, gateway) = texting_site("on").await;
    for _ in 0..3 {
        gateway.code(&node, NUMBER).await;
    }
    assert_eq!(
        node.refusal("requestPhoneCode", json!({ "phone": "0086 13800138000" })).await,
        "RATE_LIMITED"
    );
    gateway.code(&node, "+8613800138001").await;
    let sixth = json!({ "phone": "+8613800138002" });
    assert_eq!(node.mistakes("requestPhoneCode", sixth).await, ["CAPTCHA_REQUIRED captcha"]);
    let solved =
        async |phone: &str| json!({ "phone": phone, "captcha": site.solve_captcha(&node).await });
    node.change("requestPhoneCode", solved("+8613800138002").await).await;
    assert_eq!(
        node.refusal("requestPhoneCode", solved("+8613800138003").await).await,
        "RATE_LIMITED"
    );
    assert_eq!(gateway.sent.lock().len(), 5);
}

#[tokio::test]
async fn a_code_that_could_not_be_sent_costs_nothing() {
    let (_site, node, gateway) = texting_site("on").await;
    let code = gateway.code(&node, NUMBER).await;
    gateway.is_down.store(true, Ordering::Relaxed);
    for _ in 0..3 {
        assert_eq!(
            node.refusal("requestPhoneCode", json!({ "phone": NUMBER })).await,
            "UNAVAILABLE"
        );
    }
    node.enter("loginWithPhone", with_code(&code)).await;
    gateway.is_down.store(false, Ordering::Relaxed);
    gateway.code(&node, NUMBER).await;
}

#[tokio::test]
async fn with_no_gateway_it_is_off_and_with_a_failing_one_unavailable() {
    let (site, node) = Site::running().await;
    assert_eq!(node.get("{ signInOptions { hasPhone } }").await["hasPhone"], false);
    let reply = node
        .send(&Client::mutation("requestPhoneCode", ""), json!({ "input": { "phone": NUMBER } }))
        .await;
    assert_eq!(reply["errors"][0]["message"], "Signing in by phone is off on this site.");
    node.stop().await;

    let gateway = SmsGateway::start().await;
    let node = site
        .start_with(|settings| {
            gateway.serve(settings);
            (settings.services.sms_authorization, settings.phone_region) =
                (None, Some("CN".into()));
        })
        .await;
    assert_eq!(node.get("{ signInOptions { hasPhone } }").await["hasPhone"], true);
    assert_eq!(
        node.refusal("requestPhoneCode", json!({ "phone": "13800138000" })).await,
        "UNAVAILABLE"
    );
}

#[tokio::test]
async fn a_number_that_the_gateway_refuses_is_the_members_to_mend() {
    let (_site, node, _sink, _gateway) = Site::with_services().await;
    let input = json!({ "phone": "+33612345678" });
    assert_eq!(node.mistakes("requestPhoneCode", input).await, ["INVALID phone"]);
}
