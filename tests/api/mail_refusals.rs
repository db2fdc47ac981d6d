//! Whose fault it is when the mail server says no.

use crate::mail::mailing_site;
use crate::support::*;

async fn status(member: &Client) -> Value {
    member.account("confirmationMail").await["confirmationMail"].take()
}

async fn resend(member: &Client) {
    member.get("mutation { resendConfirmation { userErrors { code } } }").await;
}

#[tokio::test]
async fn a_refused_recipient_is_not_retried_and_the_member_is_told() {
    let (site, node, sink) = mailing_site().await;
    let river =
        node.with_token(&node.register("river", "author@example.com", PASSWORD).await["token"]);
    site.finish_jobs().await;
    assert_eq!(status(&river).await, "SENT");
    for reply in [
        ("RCPT", 550, "5.1.1 User unknown in relay recipient table"),
        ("RCPT", 550, "Unrouteable address <author@example.com>"),
        ("RCPT", 556, "5.1.10 Domain has a null MX"),
        ("RCPT", 552, "5.2.2 Mailbox full"),
        ("TEXT", 550, "5.1.1 No such user"),
    ] {
        sink.received.lock().reply = Some(reply);
        resend(&river).await;
        site.finish_jobs().await;
        assert_eq!(status(&river).await, "REFUSED", "{reply:?}");
    }

    sink.received.lock().reply = None;
    river
        .change("changeEmail", json!({ "password": PASSWORD, "email": "river@example.com" }))
        .await;
    let mail = sink.next("river@example.com").await;
    site.finish_jobs().await;
    assert_eq!(status(&river).await, "SENT");
    node.change("confirmEmail", json!({ "token": mail.token() })).await;
    assert_eq!(status(&river).await, Value::Null);
}

#[tokio::test]
async fn a_refusal_of_the_site_is_retried_and_never_blamed_on_the_member() {
    let (site, node, sink) = mailing_site().await;
    let river = node.member("river").await;
    site.finish_jobs().await;
    for reply in [
        ("MAIL", 550, "Access denied"),
        ("RCPT", 554, "5.7.1 Access denied"),
        ("RCPT", 550, "5.1.0 Sender address rejected: User unknown"),
        ("RCPT", 550, "relay not permitted"),
        ("RCPT", 530, "Must issue a STARTTLS command first"),
        ("RCPT", 450, "4.1.1 Try again later"),
        ("TEXT", 554, "Message rejected"),
    ] {
        sink.received.lock().reply = Some(reply);
        resend(&river).await;
        let failed = format!("job WHERE attempts > 0 AND last_error LIKE '%{}%'", reply.2);
        eventually(reply.2, async || site.count(&failed).await == 1).await;
        assert_eq!(status(&river).await, "QUEUED", "{reply:?}");

        sink.received.lock().reply = None;
        site.finish_jobs().await;
        assert_eq!(status(&river).await, "SENT");
    }
}

#[tokio::test]
async fn an_address_that_the_server_cannot_carry_is_refused_for_good() {
    let (site, node, _sink) = mailing_site().await;
    let zhang =
        node.with_token(&node.register("zhang", "张三@example.cn", PASSWORD).await["token"]);
    site.finish_jobs().await;
    assert_eq!(status(&zhang).await, "REFUSED");
}

#[tokio::test]
async fn a_refused_reset_answers_as_any_other_and_leaves_no_job() {
    let (site, node, sink) = mailing_site().await;
    sink.active_member(&node, "river").await;
    sink.received.lock().reply = Some(("RCPT", 550, "5.1.1 No such user"));
    let request = async |email: &str| {
        let reply = node.mutate("requestPasswordReset", json!({ "email": email }), "").await;
        site.finish_jobs().await;
        reply
    };
    let unknown = request("nobody@example.com").await;
    for _ in 0..2 {
        assert_eq!(request("river@example.com").await, unknown);
    }
}
