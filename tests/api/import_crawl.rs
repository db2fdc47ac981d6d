use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::support::*;

type Reply = (StatusCode, HeaderMap, Vec<u8>);

#[derive(Default)]
struct Served {
    /// A path's replies in turn. The last one stays.
    replies: HashMap<String, Vec<Reply>>,
    requests: Vec<(String, Instant)>,
    open: usize,
    most_open: usize,
}

/// An old forum, on loopback.
struct Forum {
    url: String,
    served: Arc<Mutex<Served>>,
    _server: AbortOnDropHandle<()>,
}

fn reply(status: u16, (name, value): (&'static str, &str), body: impl Into<Vec<u8>>) -> Reply {
    let headers = HeaderMap::from_iter([(HeaderName::from_static(name), value.parse().unwrap())]);
    (status.try_into().unwrap(), headers, body.into())
}

fn html(body: impl Into<Vec<u8>>) -> Reply {
    reply(200, ("content-type", "text/html"), body)
}

fn post(id: &str, author: &str, date: &str, body: &str) -> String {
    format!(
        r#"<div class="post" id="{id}"><b>{author}</b><time>{date}</time><div class="text">{body}<p class="sig">Sent from my pager</div></div>"#
    )
}

fn thread(title: &str) -> String {
    format!("<h1>{title}</h1>{}", post("p", "Ann", "2012-01-01", title))
}

impl Forum {
    /// Its first page links to these.
    async fn listing(links: &[&str]) -> Self {
        let (listener, served) = (
            tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(),
            Arc::<Mutex<Served>>::default(),
        );
        let (url, shared) = (format!("http://{}", listener.local_addr().unwrap()), served.clone());
        let answer = move |uri: Uri| async move {
            {
                let mut served = shared.lock();
                served.requests.push((uri.to_string(), Instant::now()));
                served.open += 1;
                served.most_open = served.most_open.max(served.open);
            }
            tokio::time::sleep(Duration::from_millis(15)).await;
            let mut served = shared.lock();
            served.open -= 1;
            match served.replies.get_mut(&uri.to_string()) {
                Some(replies) if replies.len() > 1 => replies.remove(0),
                Some(replies) => replies[0].clone(),
                None => reply(404, ("content-type", "text/html"), "Gone"),
            }
        };
        let server = tokio::spawn(async {
            axum::serve(listener, axum::Router::new().fallback(answer)).await.unwrap()
        });
        let forum = Self { url, served, _server: AbortOnDropHandle::new(server) };
        let links = links.iter().map(|link| format!(r#"<a class="topic" href="{link}">x</a>"#));
        forum.serve(
            "/",
            [html(String::from_iter(links) + r#"<a rel="next" href="/?page=2">2</a>"#)],
        );
        forum.serve("/?page=2", [html(r#"<a rel="next" href="/">1</a>"#)]);
        forum
    }

    fn serve(&self, path: &str, replies: impl Into<Vec<Reply>>) {
        self.served.lock().replies.insert(path.into(), replies.into());
    }

    fn requests_for(&self, start: &str) -> Vec<Instant> {
        self.served
            .lock()
            .requests
            .iter()
            .filter(|it| it.0.starts_with(start))
            .map(|it| it.1)
            .collect()
    }

    fn recipe(&self, site: &Site, settings: &str) -> PathBuf {
        let rate = if settings.contains("requests_per_second") {
            ""
        } else {
            "limits.requests_per_second = 1000"
        };
        let recipe = format!(
            r#"start = ["{}/"]
            remove = ".sig"
            drop_parameters = ["sid"]
            {settings}
            {rate}
            list = {{ links = "a.topic", next = "a[rel=next]" }}
            question = {{ title = "h1", body = ".text", author = ".post b", date = "time", tags = ".tag" }}
            answers = {{ each = ".post", body = ".text", author = "b", date = "time", accepted = ".best", next = "a.more" }}"#,
            self.url
        );
        std::fs::write(site.path("recipe.toml"), recipe).unwrap();
        site.path("recipe.toml").into()
    }

    async fn crawl(&self, site: &Site, settings: &str, flags: &[&str]) -> Result<String, String> {
        let short = |text: String| text.replace(&self.url, "");
        site.import_from("crawl", &self.recipe(site, settings), flags)
            .await
            .map(short)
            .map_err(short)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn threads_are_read_over_their_pages_in_their_charsets_and_once() {
    let (site, forum) =
        (Site::new().await, Forum::listing(&["t/1?sid=9#last", "t/1?sid=8", "old/1"]).await);
    forum.serve(
        "/?page=2",
        [html(
            r#"<base href="/t/"><a class="topic" href="2">x</a><a class="topic" href="3">x</a>"#,
        )],
    );
    let asked = post(
        "p1",
        "Ann",
        "March 5, 2012 at 3:04 pm",
        r#"<p>Is <em>this</em> <a href="../faq">right</a>?<script>x()</script>"#,
    );
    let first = post("p2", "Bob", "Yesterday", "<ul><li>Yes</ul>");
    let more = r#"<a class="more" href="?page=2&sid=7">2</a>"#;
    forum.serve(
        "/t/1",
        [html(format!(
            r#"<h1>Tea &amp; milk?</h1><i class="tag">Black Tea</i>{asked}{first}{more}"#
        ))],
    );
    let best = post("p3", "ann", "2012-03-07T00:00:00Z", "No").replace("\"post\"", "\"post best\"");
    forum.serve("/t/1?page=2", [html(format!("<h1>Tea &amp; milk?</h1>{asked}{best}{more}"))]);
    forum.serve("/old/1", [reply(301, ("location", "/t/1"), "")]);
    let meta = r#"<meta http-equiv="Content-Type" content="text/html; charset=gb2312">"#;
    forum.serve(
        "/t/2",
        [html(encoding_rs::GBK.encode(&format!("{meta}{}", thread("绿茶怎么泡？"))).0)],
    );
    let latin = encoding_rs::WINDOWS_1252
        .encode(&format!("<meta charset=utf-8>{}", thread("Café?")))
        .0
        .into_owned();
    forum.serve("/t/3", [reply(200, ("content-type", "text/html; charset=ISO-8859-1"), latin)]);

    let foretold = forum.crawl(&site, "", &["--dry-run"]).await.unwrap();
    let summary = forum.crawl(&site, "license = 'CC BY 4.0'", &[]).await.unwrap();
    assert!(foretold.starts_with(&summary), "{foretold}");
    assert!(
        summary.contains("only a date, which is missing or cannot be read (at /t/1#p2"),
        "{summary}"
    );
    let threads = site.threads().await;
    assert_eq!(pluck(&threads, "/title"), json!(["Tea & milk?", "Café?", "绿茶怎么泡？"]));
    let (tea, url) = (&threads[0], &forum.url);
    assert_eq!(tea["body"], format!("Is *this* [right]({url}/faq)?"));
    assert_eq!(
        (&tea["createdAt"], &tea["tags"]),
        (&json!("2012-03-05T15:04:00.000Z"), &json!([{ "name": "black-tea" }]))
    );
    assert_eq!(
        tea["credit"],
        json!({ "authorName": "Ann", "sourceUrl": format!("{url}/t/1"), "license": "CC BY 4.0" })
    );
    let answers = &tea["answers"]["nodes"];
    assert_eq!(pluck(answers, "/body"), json!(["- Yes", "No"]));
    assert_eq!(pluck(answers, "/isAccepted"), json!([false, true]));
    assert_eq!(pluck(answers, "/author/displayName"), json!(["Bob", "Ann"]));
    assert_eq!(answers[1]["credit"]["sourceUrl"], format!("{url}/t/1?page=2#p3"));

    let fetched = forum.requests_for("/t/").len();
    assert!(
        forum
            .crawl(&site, "", &[])
            .await
            .unwrap()
            .contains("4 finished threads were not fetched again")
    );
    assert_eq!(forum.requests_for("/t/").len(), fetched);
    forum.serve("/t/3", [html(thread("Café?") + &post("p9", "Cat", "2013-01-01", "Late"))]);
    forum.crawl(&site, "", &["--revisit"]).await.unwrap();
    assert_eq!((site.count("post").await, site.count("member").await), (6, 3));
    site.shell(&["check"]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn it_keeps_to_its_hosts_and_to_robots_txt_and_names_what_it_left() {
    let (site, elsewhere) = (Site::new().await, Forum::listing(&[]).await);
    let foreign = format!("{}/t/0", elsewhere.url);
    let links = [
        &foreign,
        "/away",
        "/private/1",
        "/sneak",
        "/circle",
        "/huge",
        "/file",
        "/gone",
        "/empty",
        "/bytes",
        "/flaky",
        "mailto:a@example.com",
    ];
    let forum = Forum::listing(&links).await;
    let robots = "User-agent: *\nDisallow: /\n\nUser-agent: wenda\nDisallow: /private/";
    forum.serve("/robots.txt", [reply(200, ("content-type", "text/plain"), robots)]);
    for (path, to) in [("/away", &*foreign), ("/sneak", "/private/1"), ("/circle", "/circle")] {
        forum.serve(path, [reply(302, ("location", to), "")]);
    }
    forum.serve("/huge", [html(thread(&"Big ".repeat(600)))]);
    forum.serve("/file", [reply(200, ("content-type", "application/pdf"), thread("A file"))]);
    forum.serve("/empty", [html("Sign in first")]);
    forum.serve("/bytes", [html(encoding_rs::GBK.encode(&thread("绿茶")).0)]);
    forum.serve("/flaky", [reply(503, ("retry-after", "2"), ""), html(thread("At last"))]);

    let summary = forum.crawl(&site, "limits.max_page_kib = 2", &[]).await.unwrap();
    for line in [
        "questions 1 0",
        &format!("it is not on the recipe's hosts (at {foreign}, /away, mailto:a@example.com)"),
        "robots.txt forbids it (at /private/1, /sneak)",
        "it redirects too often (at /circle)",
        "it is larger than max_page_kib, 2 (at /huge)",
        "it is not HTML (at /file)",
        "the site answered 404 Not Found (at /gone)",
        "finds nothing in it (at /empty)",
        "set charset in the recipe (at /bytes)",
    ] {
        assert!(summary.contains(line), "{line} in {summary}");
    }
    assert_eq!((elsewhere.requests_for("/").len(), forum.requests_for("/private").len()), (0, 0));
    let tries = forum.requests_for("/flaky");
    assert!(tries[1] - tries[0] >= Duration::from_secs(2));
    assert!(forum.crawl(&site, "charset = 'gbk'", &[]).await.unwrap().contains("questions 2 0"));

    forum.serve("/robots.txt", [reply(302, ("location", &foreign), "")]);
    let before = forum.requests_for("/").len();
    assert!(
        forum.crawl(&site, "", &[]).await.unwrap_err().contains("its robots.txt cannot be read")
    );
    assert_eq!((forum.requests_for("/").len(), elsewhere.requests_for("/").len()), (before + 1, 0));
}

async fn forum_of(threads: usize) -> Forum {
    let paths: Vec<_> = (0..threads).map(|number| format!("/t/{number}")).collect();
    let forum = Forum::listing(&paths.iter().map(String::as_str).collect::<Vec<_>>()).await;
    paths.iter().for_each(|path| {
        forum.serve(
            path,
            [html(thread(&format!("Why {path}?")) + &post("a", "Bob", "2012-01-02", "So."))],
        )
    });
    forum
}

#[tokio::test(flavor = "multi_thread")]
async fn it_keeps_to_its_limits_and_goes_on_where_it_stopped() {
    let (site, forum) = (Site::new().await, forum_of(30).await);
    let summary =
        forum.crawl(&site, "limits.max_pages = 13\nlimits.concurrency = 3", &[]).await.unwrap();
    assert!(
        summary.contains("questions 12 0") && summary.contains("stopped at max_pages"),
        "{summary}"
    );
    assert_eq!(forum.requests_for("/t/").len(), 12);
    assert!(forum.served.lock().most_open <= 3);

    // A slow machine only makes these longer.
    for (settings, robots) in
        [("limits.requests_per_second = 10", ""), ("", "User-agent: *\nCrawl-delay: 0.1")]
    {
        forum.serve("/robots.txt", [reply(200, ("content-type", "text/plain"), robots)]);
        forum.served.lock().requests.clear();
        forum
            .crawl(
                &site,
                &format!("limits.max_pages = 10\nlimits.concurrency = 9\n{settings}"),
                &[],
            )
            .await
            .unwrap();
        let times = forum.requests_for("/");
        assert!(
            times.len() == 11 && times[10] - times[0] >= Duration::from_millis(900),
            "{times:?}"
        );
    }
    assert_eq!(site.count("post").await, 60);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crawl_that_was_killed_is_finished_by_running_it_again() {
    let (site, forum) = (Site::new().await, forum_of(40).await);
    site.kill_import_from("crawl", &forum.recipe(&site, "limits.requests_per_second = 10")).await;
    forum.crawl(&site, "", &[]).await.unwrap();
    assert_eq!(
        (site.count("post").await, site.count("post WHERE answer_count = 1").await),
        (80, 40)
    );
    site.shell(&["check"]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mistaken_recipe_is_refused_with_its_cause() {
    let (site, forum) = (Site::new().await, Forum::listing(&["/t/1"]).await);
    forum.serve("/t/1", [html(thread("When?").replace("2012-01-01", "01/02/2012"))]);
    for (settings, cause) in [
        ("licence = 'x'", "unknown field `licence`"),
        ("charset = 'klingon'", "is not an encoding"),
        ("limits.concurrency = 0", "concurrency is 1 to 32"),
        ("limits.requests_per_second = nan", "requests_per_second is"),
        ("", "\"01/02/2012\" in /t/1 could be read in more than one order; set date_order"),
    ] {
        let error = forum.crawl(&site, settings, &[]).await.unwrap_err();
        assert!(error.contains(cause), "{cause} in {error}");
    }
    let path = forum.recipe(&site, "");
    for (selector, cause) in
        [("a[[", "is not a CSS selector"), ("a.none", "list.links finds no link")]
    {
        let recipe = std::fs::read_to_string(forum.recipe(&site, "")).unwrap();
        std::fs::write(&path, recipe.replace("a.topic", selector)).unwrap();
        assert!(
            site.import_from("crawl", &path, &[]).await.unwrap_err().contains(cause),
            "{cause}"
        );
    }
    forum.crawl(&site, "date_order = 'dmy'", &[]).await.unwrap();
    assert_eq!(site.threads().await[0]["createdAt"], "2012-02-01T00:00:00.000Z");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_habits_of_common_forums_lose_nothing_and_repeat_nothing() {
    let (site, forum) = (Site::new().await, Forum::listing(&[]).await);
    for session in ["a".repeat(32), "b".repeat(32)] {
        forum.serve(
            "/",
            [html(format!(r#"<a class="topic" href="/t?id=1&s={session}&extra=page%3D1">x</a>"#))],
        );
        let body = format!(
            r#"<div class="bbcode_quote"><div>Bob wrote</div>Use 10</div><section>Set it to 10</section><div>20 is
            <a href="/file?id=3&PHPSESSID={session}">high</a></div><img src="none.gif" file="a.jpg"><img data-src="b.jpg">"#
        );
        let asked = post("p1", "April", "by <u>April</u> » Fri Oct 18, 2019 8:30 pm", "Why?");
        let answer =
            post("p2", "mike77", r#"发表于 <span title="2019-10-20 13:30">3 天前</span>"#, &body);
        forum.serve("/t?id=1", [html(format!("<h1>Why?</h1>{asked}{answer}"))]);
        assert!(!forum.crawl(&site, "", &["--revisit"]).await.unwrap().contains("Skipped"));
    }
    let (threads, url) = (site.threads().await, &forum.url);
    assert_eq!(pluck(&threads, "/createdAt"), json!(["2019-10-18T20:30:00.000Z"]));
    let answers = &threads[0]["answers"]["nodes"];
    assert_eq!(pluck(answers, "/createdAt"), json!(["2019-10-20T13:30:00.000Z"]));
    let body = format!(
        "> Bob wrote\n> \n> Use 10\n\nSet it to 10\n\n20 is [high]({url}/file?id=3)\n\n<img src=\"{url}/a.jpg\"><img src=\"{url}/b.jpg\">"
    );
    assert_eq!(answers[0]["body"], body);
}
