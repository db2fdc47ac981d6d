//! Captchas, limits for each address, and floods.

use futures_util::{StreamExt, stream};

use crate::support::*;

pub async fn limited_site() -> (Site, Node) {
    let site = Site::new().await;
    let node = site
        .start_with(|settings| {
            (settings.rate_limits, settings.trusted_proxies) = (None, Some("127.0.0.1".into()))
        })
        .await;
    (site, node)
}

#[tokio::test]
async fn repeated_failures_demand_a_captcha_that_works_once() {
    let (site, node) = limited_site().await;
    node.member("river").await;
    for n in 0..5 {
        node.login("river").await;
        assert_eq!(
            node.mistakes("login", json!({ "login": format!("user{n}"), "password": "a guess" }))
                .await,
            ["INVALID -"]
        );
    }
    let login = async |captcha: &Value| {
        node.mistakes(
            "login",
            json!({ "login": "river", "password": PASSWORD, "captcha": captcha }),
        )
        .await
    };
    let demanded = ["CAPTCHA_REQUIRED captcha"];
    assert_eq!(login(&Value::Null).await, demanded, "a right password in between resets nothing");
    node.with_header("x-forwarded-for", "198.51.100.1").login("river").await;

    let solved = site.solve_captcha(&node).await;
    assert_eq!(login(&json!({ "key": solved["key"], "text": "wrong" })).await, demanded);
    assert_eq!(login(&solved).await, demanded, "it allows one try");
    let solved = site.solve_captcha(&node).await;
    site.sql("UPDATE ticket SET expires_at = expires_at - 300000").await;
    assert_eq!(login(&solved).await, demanded, "it lasts five minutes");
    let solved = site.solve_captcha(&node).await;
    assert_eq!(login(&solved).await, [""; 0]);
    assert_eq!(login(&solved).await, demanded, "it works once");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_wrong_passwords_count_and_strangers_cannot_lock_a_member_out() {
    let (site, node) = limited_site().await;
    node.member("river").await;
    let mut right = json!({ "login": "river", "password": PASSWORD });
    futures_util::future::join_all((0..9).map(|_| node.mistakes("login", right.clone()))).await;
    node.login("river").await;

    for host in 0..110 {
        let stranger = node.with_header("x-forwarded-for", &format!("198.51.100.{host}"));
        let expected = if host < 20 { "INVALID -" } else { "CAPTCHA_REQUIRED captcha" };
        assert_eq!(
            stranger.mistakes("login", json!({ "login": "river", "password": "a guess" })).await,
            [expected]
        );
    }
    right["captcha"] = site.solve_captcha(&node).await;
    node.enter("login", right).await;
}

#[tokio::test]
async fn repeated_sign_ups_demand_a_captcha() {
    use base64::Engine;
    let (site, node) = limited_site().await;
    for n in 0..5 {
        assert_eq!(
            mistakes(&node.register("typo", "typo@example.com", "weak").await),
            ["INVALID password"]
        );
        node.member(&format!("user{n}")).await;
    }
    let mut form =
        json!({ "username": "sixth", "email": "sixth@example.com", "password": PASSWORD });
    assert_eq!(node.mistakes("register", form.clone()).await, ["CAPTCHA_REQUIRED captcha"]);
    form["captcha"] = site.solve_captcha(&node).await;
    node.enter("register", form).await;

    let url = node.get("mutation { createCaptcha { imageUrl } }").await["imageUrl"].take();
    let png = url.as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap();
    let picture =
        image::load_from_memory(&base64::engine::general_purpose::STANDARD.decode(png).unwrap())
            .unwrap();
    assert!(picture.width() > 2 * picture.height() && picture.height() >= 50);
}

#[tokio::test]
async fn a_stolen_session_cannot_guess_the_password_or_block_its_own_revocation() {
    let (_site, node) = limited_site().await;
    let (river, stolen) = (node.member("river").await, node.login("river").await);
    let guess = json!({ "password": "a guess" });
    for _ in 0..10 {
        assert_eq!(stolen.mistakes("exportData", guess.clone()).await, ["INVALID password"]);
    }
    for _ in 0..60 {
        assert_eq!(stolen.refusal("startTotp", guess.clone()).await, "RATE_LIMITED");
    }
    river
        .change(
            "changePassword",
            json!({ "password": PASSWORD, "newPassword": "amber-heron-quartz-lagoon" }),
        )
        .await;
    assert!(!stolen.is_signed_in().await);
}

#[tokio::test]
async fn writes_are_limited_for_each_member_and_for_each_address() {
    let (_site, node) = limited_site().await;
    let from = |host: u32| node.with_header("x-forwarded-for", &format!("198.51.100.{host}"));
    let edits = |count: u32| {
        let edit =
            |n| format!(r#"e{n}: updateProfile(input: {{bio: "{n}"}}) {{ user {{ id }} }} "#);
        format!("mutation {{ {} }}", (0..count).map(edit).collect::<String>())
    };
    for n in 0..10 {
        let member = from(n).member(&format!("user{n}")).await.at(&from(200));
        let reply = member.send(&edits(31), json!({})).await;
        assert_eq!(
            (error_code(&reply), &reply["errors"][0]["path"]),
            ("RATE_LIMITED", &json!(["e30"]))
        );
    }
    let eleventh = from(10).member("eleventh").await;
    assert_eq!(
        eleventh.at(&from(200)).refusal("updateProfile", json!({ "bio": "" })).await,
        "RATE_LIMITED"
    );
    eleventh.change("updateProfile", json!({ "bio": "" })).await;

    for _ in 0..60 {
        assert_eq!(eleventh.try_upload("not an image").await.0, 400);
    }
    let (status, reply) = eleventh.try_upload(picture(4)).await;
    assert!(status == 429 && reply["errors"][0]["extensions"]["retryAfter"].is_u64());
}

/// From many addresses, so that no rate limit stops it. All at once, its hashes would take 11 GiB.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn a_flood_of_sign_ins_leaves_memory_bounded_and_reads_answering() {
    const FLOOD: u32 = 600;
    let site = Site::new().await;
    let mut command = site.command();
    command
        .env("WENDA_RATE_LIMITS", "on")
        .env("WENDA_TRUSTED_PROXIES", "127.0.0.1")
        .stderr(std::process::Stdio::null());
    let (process, node) = Site::spawn_from(command).await;
    let question = node.member("river").await.ask("Why?").await;
    let peak_mib = || {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", process.id().unwrap())).unwrap();
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            / 1024
    };
    let before = peak_mib();

    let attempts = stream::iter(0..FLOOD).map(async |n| {
        let input = json!({ "input": { "login": format!("user{n}"), "password": "a guess" } });
        let client = node.with_header("x-forwarded-for", &format!("10.0.{}.{}", n / 256, n % 256));
        client.send(&Client::mutation("login", "token"), input).await
    });
    let reading = async {
        loop {
            assert_eq!(node.node(&question, "Question", "title").await["title"], "Why?");
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    };
    let replies: Vec<_> = tokio::select! {
        replies = attempts.buffer_unordered(FLOOD as usize).collect() => replies,
        () = reading => unreachable!(),
    };
    for reply in replies.iter().filter(|reply| reply.get("errors").is_some()) {
        assert_eq!(error_code(reply), "UNAVAILABLE");
    }
    let growth = peak_mib() - before;
    assert!(growth < 400, "memory grew by {growth} MiB");
    node.login("river").await;
}
