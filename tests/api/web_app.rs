use reqwest::StatusCode;

use crate::support::*;

async fn fetch(client: &Client, path: &str) -> (StatusCode, String) {
    let response = client.http.get(client.url(path)).send().await.unwrap();
    (response.status(), response.text().await.unwrap())
}

fn path_of(question: &Value) -> String {
    format!("/questions/{}", question.as_str().unwrap())
}

#[tokio::test]
async fn the_pages_and_all_that_they_load_come_from_the_binary() {
    let (_site, node) = Site::running().await;
    for path in ["/", "/playground"] {
        let response = node.http.get(node.url(path)).send().await.unwrap();
        let policy = response.headers()["content-security-policy"].to_str().unwrap().to_owned();
        assert!(policy.contains("frame-ancestors 'none'"), "{policy}");
        assert_eq!(policy.contains("unsafe"), path == "/playground", "{policy}");
        let page = response.text().await.unwrap();
        let is_file = |text: &&str| text.ends_with(".js") || text.ends_with(".css");
        let files: Vec<_> = page.split('"').filter(is_file).collect();
        assert!(!files.is_empty());
        for file in files {
            assert!(file.starts_with("/assets/"), "{file}");
            assert_eq!(fetch(&node, file).await.0, 200, "{file}");
        }
    }
    for (path, status) in
        [("/tags/tea", 200), ("/staff/words", 200), ("/nowhere", 404), ("/assets/gone.js", 404)]
    {
        assert_eq!(fetch(&node, path).await.0, status, "{path}");
    }
}

#[tokio::test]
async fn a_questions_page_names_it_for_as_long_as_it_is_public() {
    let (_site, node, admin) = Site::staffed().await;
    let ann = node.member("ann").await;
    let input =
        json!({ "title": r#"</title><script>"茶" & $1?"#, "body": r#"Is `"><b>` **safe**?"# });
    let question =
        ann.mutate("askQuestion", input, "question { id }").await["question"]["id"].take();
    let (status, page) = fetch(&node, &path_of(&question)).await;
    let title = "&lt;/title&gt;&lt;script&gt;&quot;茶&quot; &amp; $1?";
    assert_eq!(status, 200);
    for tag in [
        format!("<title>{title} · wenda</title>"),
        format!(r#"<meta property="og:title" content="{title}" />"#),
        r#"<meta name="description" content="Is &quot;&gt;&lt;b&gt; safe?" />"#.into(),
        format!(r#"<link rel="canonical" href="{}" />"#, node.url(&path_of(&question))),
    ] {
        assert!(page.contains(&tag), "{tag} is not in {page}");
    }

    let answer = ann.answer(&question, "Yes.").await;
    assert_eq!(fetch(&node, &path_of(&answer)).await.0, 404);
    admin.hide(&question).await;
    let hidden = fetch(&node, &path_of(&question)).await;
    assert_eq!(hidden.0, 404);
    assert_eq!(hidden, fetch(&node, "/questions/none").await);
}

#[tokio::test]
async fn the_sitemap_lists_the_public_questions() {
    let (_site, node, admin) = Site::staffed().await;
    let listed = async |path: &str| -> Vec<String> {
        let (_, xml) = fetch(&node, path).await;
        let urls = xml.split("<loc>").skip(1).map(|rest| rest.split_once("</loc>").unwrap().0);
        urls.map(|url| url.strip_prefix(&node.url("")).unwrap().to_owned()).collect()
    };
    let robots = fetch(&node, "/robots.txt").await.1;
    assert!(robots.contains(&format!("Sitemap: {}\n", node.url("/sitemap.xml"))));
    assert_eq!(listed("/sitemap.xml").await, ["/sitemaps/0.xml"]);
    assert_eq!(listed("/sitemaps/0.xml").await, ["/"]);

    let ann = node.member("ann").await;
    let (kept, hidden) = (ann.ask("Kept?").await, ann.ask("Hidden?").await);
    ann.answer(&kept, "Yes.").await;
    assert_eq!(listed("/sitemaps/0.xml").await, ["/".into(), path_of(&kept), path_of(&hidden)]);
    admin.hide(&hidden).await;
    assert_eq!(listed("/sitemaps/0.xml").await, ["/".into(), path_of(&kept)]);
    assert_eq!(fetch(&node, "/sitemaps/x.xml").await.0, 404);
}

#[tokio::test]
async fn a_preview_is_the_html_that_the_post_would_have() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let body = "**Bold** <script>x</script> [link](javascript:x) https://example.com";
    let query = "query($body: String!) { markdownPreview(body: $body) }";
    let answer = ann.answer(&ann.ask("Why?").await, body).await;
    let posted = node.node(&answer, "Answer", "bodyHtml").await;
    assert_eq!(ann.run(query, json!({ "body": body })).await, posted["bodyHtml"]);
    assert_eq!(error_code(&node.send(query, json!({ "body": body })).await), "UNAUTHENTICATED");
    let long = ann.send(query, json!({ "body": "x".repeat(50_001) })).await;
    assert_eq!(error_code(&long), "BAD_USER_INPUT");
}

#[tokio::test]
async fn a_site_under_a_path_answers_with_it_or_without_and_always_links_with_it() {
    let site = Site::new().await;
    let node =
        site.start_with(|it| it.public_url = Some("https://example.com/a/forum/".into())).await;
    let question = path_of(&node.member("ann").await.ask("Why?").await);
    let address = format!("https://example.com/a/forum{question}");
    assert_eq!(fetch(&node, "/a/forum").await, fetch(&node, "/").await);
    for base in ["/a/forum", ""] {
        for (path, expected) in [
            ("/", r#"src="/a/forum/assets/"#),
            ("/playground", r#"data-base-path="/a/forum""#),
            (&question, &address),
            ("/sitemap.xml", "https://example.com/a/forum/sitemaps/0.xml"),
            ("/sitemaps/0.xml", &address),
            ("/robots.txt", "Disallow: /a/forum/search"),
            ("/graphql?query={__typename}", "Query"),
            ("/readyz", "ready"),
        ] {
            let (status, body) = fetch(&node, &format!("{base}{path}")).await;
            assert!(status == 200 && body.contains(expected), "{base}{path}: {status} {body}");
        }
    }
    assert_eq!(fetch(&node, "/a/forums").await.0, 404);
}
