use crate::support::*;

async fn rendered(member: &Client, body: &str) -> Value {
    let payload = member
        .mutate(
            "askQuestion",
            json!({ "title": "Why?", "body": body }),
            "question { body bodyHtml excerpt }",
        )
        .await;
    assert_eq!(payload["question"]["body"], body, "the source is kept as typed");
    payload["question"].clone()
}

#[tokio::test]
async fn markdown_is_rendered_and_sanitised() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let rel = r#"rel="nofollow ugc noopener noreferrer""#;
    for (source, html) in [
        ("**Bold** & ~~gone~~  ", "<p><strong>Bold</strong> &amp; <del>gone</del></p>"),
        ("**注意：**请看", "<p><strong>注意：</strong>请看</p>"),
        ("```rust\na < b\n```", "<pre><code class=\"language-rust\">a &lt; b\n</code></pre>"),
        (
            "See https://example.com.",
            &format!(r#"<p>See <a href="https://example.com" {rel}>https://example.com</a>.</p>"#),
        ),
        ("H<sub>2</sub>O and <kbd>Esc</kbd>", "<p>H<sub>2</sub>O and <kbd>Esc</kbd></p>"),
        ("A Vec<String> if a <b and c> d", "<p>A Vec&lt;String&gt; if a &lt;b and c&gt; d</p>"),
        (
            "<script>alert(1)</script>",
            "<pre><code>&lt;script&gt;alert(1)&lt;/script&gt;</code></pre>",
        ),
        (
            r#"x <img src="a.png" onerror="alert(1)" style="top:0">"#,
            r#"<p>x <img src="a.png"></p>"#,
        ),
        ("[x](javascript:alert(1))", &format!("<p><a {rel}>x</a></p>")),
        ("![x](data:text/html,y)", r#"<p><img alt="x"></p>"#),
        (r#"<div id="app" class="modal">x</div>"#, "<div>x</div>"),
        (
            "Option<S> in a <table> or </div>",
            "<p>Option&lt;S&gt; in a &lt;table&gt; or &lt;/div&gt;</p>",
        ),
        ("<!-- open\n\nnext", "<p>&lt;!-- open</p>\n<p>next</p>"),
        ("3~5元或10~20元，~~八折~~", "<p>3~5元或10~20元，<del>八折</del></p>"),
        (
            "请看https://a.cn/x，再看**https://b.cn**。",
            &format!(
                r#"<p>请看<a href="https://a.cn/x" {rel}>https://a.cn/x</a>，再看<strong><a href="https://b.cn" {rel}>https://b.cn</a></strong>。</p>"#
            ),
        ),
        (
            "`https://a.cn，` [乙](https://a.cn/（)",
            &format!(
                r#"<p><code>https://a.cn，</code> <a href="https://a.cn/%EF%BC%88" {rel}>乙</a></p>"#
            ),
        ),
        (
            "<https://a.cn/（>",
            &format!(r#"<p><a href="https://a.cn/%EF%BC%88" {rel}>https://a.cn/（</a></p>"#),
        ),
        (
            r"http://a.cn/b\_c/__d__/e",
            &format!(
                r#"<p><a href="http://a.cn/b_c/__d__/e" {rel}>http://a.cn/b_c/__d__/e</a></p>"#
            ),
        ),
    ] {
        assert_eq!(rendered(&ann, source).await["bodyHtml"].as_str().unwrap().trim_end(), html);
    }
}

#[tokio::test]
async fn excerpts_and_titles_are_plain_text() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let source = "# Head\n\n- *one*\n- `a<b` &amp;lt; [link](http://a.example \"x > y\")\n\n| p | q |\n|-|-|\n| 1 | 2 |";
    assert_eq!(rendered(&ann, source).await["excerpt"], "Head one a<b &lt; link p q 1 2");
    assert_eq!(rendered(&ann, &"字".repeat(200)).await["excerpt"], "字".repeat(200));
    assert_eq!(rendered(&ann, &"字".repeat(201)).await["excerpt"], "字".repeat(199) + "…");

    let question = ann.ask(" <b>Why</b> &\n'how' \u{202e}so? ").await;
    assert_eq!(node.node(&question, "Question", "title").await["title"], "<b>Why</b> & 'how' so?");
}

/// A parser opens the link again in each paragraph, with its whole title.
pub fn reopened_link(quotes: usize, paragraphs: usize) -> String {
    format!("<p><a title='{}'>{}</p></a>", "\"".repeat(quotes), "<p>x".repeat(paragraphs))
}

#[tokio::test]
async fn text_made_to_expand_is_contained() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let reopened: String = (0..1500).map(|n| format!("<b x{n}>")).collect();
    let attributes: String = (0..2000).map(|n| format!("a{n} ")).collect();
    for source in [
        ">".repeat(50_000),
        format!("{}\n{}\n{}", "|a".repeat(400), "|-".repeat(400), "|a\n".repeat(300)),
        "<div>".repeat(9_000) + "</div>",
        "*a ".repeat(8000) + &" a*".repeat(8000),
        format!("x</b>{reopened}{}", "\n\nx".repeat(5000)),
        format!(
            r#"<a></a><div><a title="{}"></div>{}"#,
            "t".repeat(20_000),
            "<div>x</div>".repeat(100)
        ),
        reopened_link(41_990, 1_995),
        reopened_link(85, 500),
        format!("<p><a {attributes}>{}</p></a>", "\n\nx".repeat(5000)),
        format!("</i></b></u></s><p>{}{}", "<i><b><u><s>".repeat(3), "\n\nx".repeat(16_000)),
        format!("{}\n\n[a]: /{}", "[a] ".repeat(500), "\"".repeat(200)),
        format!("{}\n{}\n{}", "|a".repeat(40), "|:-:".repeat(40), "a\n".repeat(1000)),
        format!("{}\r{}\r{}", "|a".repeat(1000), "|-".repeat(1000), "a\r".repeat(1000)),
    ] {
        let html = rendered(&ann, &source).await["bodyHtml"].as_str().unwrap().len();
        assert!(html < 10 * source.len(), "{html} bytes from {}", &source[..20]);
        let preview = "query($body: String!) { markdownPreview(body: $body) }";
        assert_eq!(ann.run(preview, json!({ "body": source })).await.as_str().unwrap().len(), html);
    }
}

#[tokio::test]
async fn dense_formatting_is_rendered_up_to_a_size() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let table = |rows| format!("|a|b|\n|:-:|:-:|\n{}", "|1|2|\n".repeat(rows));
    for (source, tag, count) in [
        (table(500), "<td", 1000),
        ("www.a.cn\n".repeat(500), "<a ", 500),
        ("<a href=\"/x\"><b>x</b></a>\n\n".repeat(400), "<a ", 400),
        ("<b>one\n\ntwo</b>".into(), "<b>", 1),
    ] {
        let html = rendered(&ann, &source).await["bodyHtml"].take();
        assert!(html.as_str().unwrap().matches(tag).count() >= count, "{}", &source[..12]);
    }
    let question = ann.ask("Why?").await;
    let comment = json!({ "parentId": question, "body": table(800) });
    assert_eq!(ann.mistakes("postComment", comment).await, ["INVALID body"]);
    ann.comment(&question, &"&".repeat(5000)).await;
}
