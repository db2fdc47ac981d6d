//! Getting an account or an address back, whatever strangers have done.

use crate::mail::{mailing_site, reset, reset_link};
use crate::support::*;

#[tokio::test]
async fn no_reset_mail_is_lost_when_strangers_have_used_up_the_daily_cap() {
    let (site, sink) = (Site::new().await, MailSink::start().await);
    let node = site
        .start_with(|settings| {
            sink.serve(settings);
            (settings.rate_limits, settings.daily_mail) = (None, Some("2".into()));
        })
        .await;
    sink.active_member(&node, "river").await;
    node.member("brook").await;
    sink.next("brook@example.com").await;
    let input = json!({ "username": "delta", "email": "delta@example.com", "password": PASSWORD });
    assert_eq!(node.refusal("register", input).await, "RATE_LIMITED");

    node.enter("resetPassword", reset(&reset_link(&node, &sink, "river@example.com").await)).await;

    // Anyone can make an inactive account for any address, so its mail waits for the next day.
    node.change("requestPasswordReset", json!({ "email": "brook@example.com" })).await;
    let in_20_hours = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() + 20 * 3_600_000;
    let waiting = format!("job WHERE attempts = 0 AND run_at > {in_20_hours}");
    eventually("a postponed mail", async || site.count(&waiting).await == 1).await;
    node.stop().await;
    site.sql("UPDATE job SET run_at = 0").await;
    let node = site.start_with(|settings| sink.serve(settings)).await;
    node.enter("resetPassword", reset(&sink.next("brook@example.com").await)).await;
}

/// The input of `releaseEmail`.
pub async fn stopped_reset(node: &Client, sink: &MailSink, address: &str) -> Value {
    let link = reset_link(node, sink, address).await;
    let payload = node.mutate("resetPassword", reset(&link), "secondFactorTicket").await;
    json!({ "ticket": payload["secondFactorTicket"] })
}

#[tokio::test]
async fn an_owner_takes_their_address_back_from_behind_a_strangers_second_factor() {
    let (site, node) = Site::running().await;
    let squatter = node.member("river").await;
    squatter.enable_totp().await;
    site.finish_jobs().await;
    node.stop().await;
    let sink = MailSink::start().await;
    let node = site.start_with(|settings| sink.serve(settings)).await;

    let login = json!({ "login": "river", "password": PASSWORD });
    let by_password = node.mutate("login", login, "secondFactorTicket").await;
    let by_password = json!({ "ticket": by_password["secondFactorTicket"] });
    assert_eq!(node.mistakes("releaseEmail", by_password).await, ["INVALID ticket"]);

    let ticket = stopped_reset(&node, &sink, "river@example.com").await;
    node.change("releaseEmail", ticket.clone()).await;
    assert_eq!(node.mistakes("releaseEmail", ticket).await, ["INVALID ticket"]);
    assert_eq!(mistakes(&node.register("owner", "river@example.com", PASSWORD).await), [""; 0]);
    let kept = squatter.at(&node).get("{ viewer { email account { hasTotp } } }").await;
    assert_eq!(kept, json!({ "email": null, "account": { "hasTotp": true } }));
}

#[tokio::test]
async fn a_confirmed_address_is_never_released() {
    let (_site, node, sink) = mailing_site().await;
    let river = sink.active_member(&node, "river").await;
    river.enable_totp().await;
    sink.next("river@example.com").await;
    let ticket = stopped_reset(&node, &sink, "river@example.com").await;
    assert_eq!(node.mistakes("releaseEmail", ticket).await, ["CONFLICT -"]);
    assert_eq!(river.get("{ viewer { email } }").await["email"], "river@example.com");
}

#[tokio::test]
async fn a_stranger_keeps_no_way_into_an_account_that_the_address_owner_takes_over() {
    let (site, sink, gateway) =
        (Site::new().await, MailSink::start().await, SmsGateway::start().await);
    let node = site.start_with(|settings| gateway.serve(settings)).await;
    let (squatter, phone) = (node.member("river").await, "+8613800138000");
    let code = gateway.code(&node, phone).await;
    squatter
        .change("changePhone", json!({ "password": PASSWORD, "phone": phone, "code": code }))
        .await;
    site.finish_jobs().await;
    node.stop().await;
    site.sql("UPDATE credential SET phone_added_at = 1, oidc_key = 'issuer stranger'").await;

    let node = site.start_with(|settings| sink.serve(settings)).await;
    let link = reset_link(&node, &sink, "river@example.com").await;
    let owner = node.enter("resetPassword", reset(&link)).await;
    assert_eq!(owner.account("phone hasOidc").await, json!({ "phone": null, "hasOidc": false }));
}
