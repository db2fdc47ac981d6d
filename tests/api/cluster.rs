//! Several nodes on one PostgreSQL and Redis.

use std::process::Stdio;

use futures_util::future::join_all;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::community::{self, VIEWERS};
use crate::live::VOTES;
use crate::notifications::{STREAM, resume_under_load};
use crate::support::*;

pub async fn cluster() -> Site {
    let site = Site::new().await;
    assert!(
        site.database_url.is_some() && site.redis_url.is_some(),
        "set WENDA_TEST_DATABASE_URL and WENDA_TEST_REDIS_URL"
    );
    site
}

async fn two_nodes() -> (Site, Node, Node) {
    let site = cluster().await;
    let (a, b) = tokio::join!(site.start(), site.start());
    (site, a, b)
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn nodes_start_at_the_same_moment_on_an_empty_database() {
    let site = cluster().await;
    let nodes = join_all((0..4).map(|_| site.spawn())).await;
    let ann = nodes[0].1.member("ann").await;
    for (_, visitor) in &nodes {
        assert_eq!(ann.at(visitor).get("{ viewer { email } }").await["email"], "ann@example.com");
    }
}

/// Whatever is done at `a` shows at `b`, in its cache and on its sockets.
async fn assert_b_follows_a(a: &Client, b: &Client, prefix: &str) {
    let (ann, bob) =
        (a.member(&format!("{prefix}ann")).await, a.member(&format!("{prefix}bob")).await);
    let question = ann.ask("Why?").await;
    let read = async || {
        bob.at(b).node(&question, "Question", "score viewerVote author { reputation }").await
    };
    assert_eq!(read().await["score"], 0);
    let mut watcher = bob.at(b).watch(VOTES, json!({ "id": question })).await;
    let mut inbox = ann.at(b).watch(STREAM, json!({})).await;

    bob.vote(&question, "UP").await;
    assert_eq!(watcher.event().await["score"], 1);
    assert_eq!(inbox.event().await["notification"]["kind"], "UPVOTE");
    assert_eq!(
        read().await,
        json!({ "score": 1, "viewerVote": "UP", "author": { "reputation": 11 } })
    );
    bob.at(b).vote(&question, "DOWN").await;
    assert_eq!(watcher.event().await["score"], -1, "the first vote came only once");

    bob.get("mutation { logout { __typename } }").await;
    assert_eq!(watcher.close_code().await, 4403);
    assert_eq!(bob.at(b).get("{ viewer { id } }").await, Value::Null);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn votes_notifications_and_logouts_cross_nodes() {
    let (_site, a, b) = two_nodes().await;
    assert_b_follows_a(&a, &b, "").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL and Redis"]
async fn counts_stay_exact_across_nodes() {
    let (site, a, b) = two_nodes().await;
    crate::votes::random_actions_keep_counts_exact(&site, &[&a, &b], 2).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL and Redis"]
async fn a_cursor_resumes_on_any_node() {
    let (_site, a, b) = two_nodes().await;
    let ann = a.member("ann").await;
    resume_under_load(&[ann.at(&b), ann], &a.member("bob").await).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn nodes_share_their_rate_limits() {
    let site = cluster().await;
    let limited = || site.start_with(|settings| settings.rate_limits = None);
    let nodes = [limited().await, limited().await];
    let guess = async |n: usize| {
        let input = json!({ "input": { "login": "ann", "password": "a guess", "captcha": site.solve_captcha(&nodes[0]).await } });
        nodes[n % 2].send(&Client::mutation("login", ""), input).await
    };
    for n in 0..10 {
        assert_eq!(mistakes(&guess(n).await["data"]["login"]), ["INVALID -"]);
    }
    assert_eq!(error_code(&guess(10).await), "RATE_LIMITED");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn every_kind_of_notification_crosses_nodes_and_a_third_member_learns_nothing() {
    let (_site, a, b) = two_nodes().await;
    community::every_kind_of_notification_and_nothing_for_a_third(&a, &b).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL and Redis"]
async fn every_counter_equals_a_recount_across_nodes() {
    let (site, a, b) = two_nodes().await;
    community::random_life_keeps_every_counter_exact(&site, &[&a, &b], 8).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn viewers_are_counted_across_nodes_and_after_one_dies() {
    let site = cluster().await;
    let (a, (mut process, b)) = (site.start().await, site.spawn().await);
    let question = json!({ "id": a.member("ann").await.ask("Why?").await });
    let mut here = a.watch(VIEWERS, question.clone()).await;
    assert_eq!(here.event().await, 1);
    let mut there = b.watch(VIEWERS, question).await;
    assert_eq!(here.event().await, 2);
    while there.event().await != 2 {}
    process.kill().await.unwrap();
    assert_eq!(here.event().await, 1);
}

pub async fn start_redis(site: &Site, port: u16) -> Child {
    let mut command = Command::new("redis-server");
    command
        .args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""])
        .current_dir(site.folder.path());
    let redis = command.stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    eventually("Redis", async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok())
        .await;
    redis
}

async fn ask_redis(port: u16, command: &[&str]) -> String {
    let output = Command::new("redis-cli")
        .args(["-p", &port.to_string()])
        .args(command)
        .output()
        .await
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn nodes_agree_while_redis_is_down_and_rejoin_it_after() {
    let mut site = cluster().await;
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    site.redis_url = Some(format!("redis://127.0.0.1:{port}"));
    let mut redis = start_redis(&site, port).await;
    let limited = || site.start_with(|settings| settings.rate_limits = None);
    let (a, b) = (limited().await, limited().await);

    redis.kill().await.unwrap();
    assert_b_follows_a(&a, &b, "down-").await;

    let _redis = start_redis(&site, port).await;
    let both_listen = async || {
        let channel = ask_redis(port, &["pubsub", "channels"]).await;
        ask_redis(port, &["pubsub", "numsub", channel.trim()]).await.ends_with("\n2\n")
    };
    eventually("both nodes subscribed again", both_listen).await;
    assert_b_follows_a(&a, &b, "up-").await;
    let mut monitor = Command::new("redis-cli");
    monitor.args(["-p", &port.to_string(), "monitor"]).stdout(Stdio::piped()).kill_on_drop(true);
    let mut monitor = monitor.spawn().unwrap();
    let mut commands = BufReader::new(monitor.stdout.take().unwrap()).lines();
    let announcement = regex::Regex::new(r#""PUBLISH" "\S+" "\d+""#).unwrap();
    let is_announced =
        async || announcement.is_match(&commands.next_line().await.unwrap().unwrap());
    let asking = async {
        let cat = a.member("cat").await;
        loop {
            cat.ask("Announced?").await;
        }
    };
    tokio::select! { () = eventually("an announcement", is_announced) => {}, () = asking => {} }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn every_revocation_closes_the_sockets_on_other_nodes() {
    let (_site, a, b) = two_nodes().await;
    let ann = a.member("ann").await;
    let (other, bot) = (a.login("ann").await, ann.api_token(&["READ"]).await);
    let [mut own, mut others, mut bots] =
        [ann.at(&b).socket().await, other.at(&b).socket().await, bot.at(&b).socket().await];
    ann.get("mutation { revokeOtherSessions { userErrors { code } } }").await;
    assert_eq!(others.close_code().await, 4403);
    ann.change("changePassword", json!({ "password": PASSWORD, "newPassword": PASSWORD })).await;
    assert_eq!(bots.close_code().await, 4403);
    own.settle().await;
    ann.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    assert_eq!(own.close_code().await, 4403);
    assert!(!ann.at(&b).is_signed_in().await);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn nodes_share_codes_captchas_failures_and_the_mail_to_send() {
    let (site, sink, gateway) =
        (cluster().await, MailSink::start().await, SmsGateway::start().await);
    let settings = |settings: &mut wenda::config::Settings| {
        sink.serve(settings);
        gateway.serve(settings);
        settings.rate_limits = None;
    };
    let nodes = [site.start_with(settings).await, site.start_with(settings).await];
    let [a, b] = &nodes;
    join_all((0..5).map(async |n| nodes[n % 2].member(&format!("user{n}")).await)).await;
    site.finish_jobs().await;
    assert_eq!(sink.received.lock().mail.len(), 5, "each went once");

    let phone = "+8613800138000";
    b.enter("loginWithPhone", json!({ "phone": phone, "code": gateway.code(a, phone).await }))
        .await;
    for n in 0..5 {
        nodes[n % 2].login("user0").await;
        assert_eq!(
            nodes[n % 2]
                .mistakes("login", json!({ "login": "user1", "password": "a guess" }))
                .await,
            ["INVALID -"]
        );
    }
    let mut login = json!({ "login": "user0", "password": PASSWORD });
    assert_eq!(b.mistakes("login", login.clone()).await, ["CAPTCHA_REQUIRED captcha"]);
    login["captcha"] = site.solve_captcha(a).await;
    b.enter("login", login.clone()).await;
    assert_eq!(a.mistakes("login", login).await, ["CAPTCHA_REQUIRED captcha"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn the_word_list_hiding_and_bans_reach_other_nodes() {
    let (site, a, b) = two_nodes().await;
    let (admin, ann) = (a.member("admin").await, b.member("ann").await);
    site.appoint(&a, "admin", "admin").await;
    let (question, mut socket) = (ann.ask("A darn kettle").await, ann.socket().await);
    assert!(b.node(&question, "Question", "id").await.is_object());
    admin.list_words(&[("darn", "REJECT")]).await;
    admin.hide(&question).await;
    eventually("the hiding", async || b.node(&question, "Question", "id").await.is_null()).await;
    assert_eq!(
        ann.mistakes("askQuestion", json!({ "title": "darn", "body": "So." })).await,
        ["INVALID title"]
    );
    admin.change("banUser", json!({ "userId": ann.id().await, "reason": "Rude" })).await;
    assert_eq!(socket.close_code().await, 4403);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL, Redis and ffmpeg"]
async fn a_video_sent_to_one_node_is_analysed_and_reported_by_another() {
    let site = Site::new().await;
    let (first, second) = (site.start().await, site.start().await);
    let ann = first.member("ann").await;
    let clip = Clip { seconds: 0.8, rate: 25.0, hidden: (0.0, 0.0) }.filmed("clip.mp4");
    let video = ann.send_video(clip).await.unwrap();
    first.stop().await;
    let (_, result) = crate::bar_paths::analyse(&ann.at(&second), &video, Clip::plate()).await;
    assert_eq!((&result["state"], result["path"].as_array().unwrap().len()), (&json!("DONE"), 20));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn a_restored_copy_shares_no_rate_limit_with_its_original() {
    let (site, copy) = (cluster().await, cluster().await);
    let original = site.start_with(|settings| settings.rate_limits = None).await;
    let ann = original.member("ann").await;
    copy.shell(&["restore", &crate::backup::backup_of(&site, "backup.zip").await]).await.unwrap();
    let (ask, input) = (
        Client::mutation("askQuestion", ""),
        json!({ "input": { "title": "Why?", "body": "So." } }),
    );
    let is_refused =
        async |member: &Client| member.send(&ask, input.clone()).await.get("errors").is_some();
    eventually("the limit", async || is_refused(&ann).await).await;
    let restored = copy.start_with(|settings| settings.rate_limits = None).await;
    assert!(!is_refused(&ann.at(&restored)).await);
}
