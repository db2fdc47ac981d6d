//! What members type is shown as they meant it.

use crate::support::*;

/// Without what every link carries.
fn brief(html: &Value) -> String {
    let html = html.as_str().unwrap().trim_end();
    html.replace(r#" rel="nofollow ugc noopener noreferrer""#, "")
}

async fn preview(member: &Client, body: &str) -> String {
    let query = "query($body: String!) { markdownPreview(body: $body) }";
    brief(&member.run(query, json!({ "body": body })).await)
}

async fn assert_posts(cases: &[(&str, &str)]) {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    for (source, html) in cases {
        let answer = ann.answer(&question, source).await;
        let stored = ann.node(&answer, "Answer", "body bodyHtml").await;
        assert_eq!((&stored["body"], &*brief(&stored["bodyHtml"])), (&json!(source), *html));
        assert_eq!(preview(&ann, source).await, *html);
    }
}

#[tokio::test]
async fn a_message_is_plain_text_with_links_code_and_images() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let shown = async |source: &str| {
        let message = ann.message(&bob, source).await;
        brief(&bob.node(&message, "Message", "bodyHtml").await["bodyHtml"])
    };
    for plain in [
        "492817.",
        "2*3*4 = 24",
        "__init__.py",
        "+ 86 138",
        r"C:\Users\_me\*.txt",
        "[ERROR]: failed",
        "# 1 ~~a~~ $x$ a[i](j) `",
        "---",
        "    if a:  b",
        "http://",
    ] {
        assert_eq!(shown(plain).await, format!("<p>{plain}</p>"));
    }
    for (source, html) in [
        ("<!-- hi --> <b>x</b> &amp;", "<p>&lt;!-- hi --&gt; &lt;b&gt;x&lt;/b&gt; &amp;amp;</p>"),
        ("one\r\ntwo\n\nthree\n", "<p>one<br>two<br><br>three</p>"),
        ("Run `a <b> https://a.cn`.", "<p>Run <code>a &lt;b&gt; https://a.cn</code>.</p>"),
        (
            "So:\n```py\nif a:\n  b\n```\nOK?",
            "<p>So:</p><pre><code>if a:\n  b</code></pre><p>OK?</p>",
        ),
        ("` `", "<p>` `</p>"),
        (
            "(see https://a.cn/x_(y)?a=1&b=2).",
            r#"<p>(see <a href="https://a.cn/x_(y)?a=1&amp;b=2">https://a.cn/x_(y)?a=1&amp;b=2</a>).</p>"#,
        ),
        ("请看www.a.cn再说", r#"<p>请看<a href="https://www.a.cn">www.a.cn</a>再说</p>"#),
        ("[docs](https://a.cn/d)", r#"<p><a href="https://a.cn/d">docs</a></p>"#),
        (
            r#"![a "b"](https://a.cn/i.png"onerror="x)"#,
            r#"<p><img src="https://a.cn/i.png&quot;onerror=&quot;x" alt="a &quot;b&quot;"></p>"#,
        ),
        ("[x](javascript:alert(1))", "<p>[x](javascript:alert(1))</p>"),
    ] {
        assert_eq!(shown(source).await, html);
    }
}

#[tokio::test]
async fn no_text_of_a_post_is_hidden() {
    assert_posts(&[
        ("[ERROR]: failed", "<p>[ERROR]: failed</p>"),
        ("[ERROR]: failed\r\n[ERROR]: timed out", "<p>[ERROR]: failed<br>\n[ERROR]: timed out</p>"),
        ("> [INFO]: ok", "<blockquote>\n<p>[INFO]: ok</p>\n</blockquote>"),
        (
            "[b][2]\n\n[1]: https://a.cn\n[2]: https://b.cn",
            "<p><a href=\"https://b.cn\">b</a></p>\n<p>[1]: <a href=\"https://a.cn\">https://a.cn</a></p>",
        ),
        ("a\n\n[^1]: Nobody points here.", "<p>a</p>\n<p>[^1]: Nobody points here.</p>"),
        ("<!-- hi -->", "<p>&lt;!-- hi --&gt;</p>"),
        ("a <!-- b\nc --> *d*", "<p>a &lt;!-- b<br>\nc --&gt; <em>d</em></p>"),
        ("#", "<p>#</p>"),
        ("+", "<p>+</p>"),
        ("<b></b>", "<p>&lt;b&gt;&lt;/b&gt;</p>"),
        ("line one\nline two", "<p>line one<br>\nline two</p>"),
    ])
    .await;
}

#[tokio::test]
async fn a_sentence_about_a_tag_is_prose_and_pasted_markup_is_code() {
    assert_posts(&[
        (
            "<script> tags do not load.\n\n**bold**",
            "<p>&lt;script&gt; tags do not load.</p>\n<p><strong>bold</strong></p>",
        ),
        (
            "<div> is *off*:\n```\n<div></div>\n```",
            "<p>&lt;div&gt; is <em>off</em>:</p>\n<pre><code>&lt;div&gt;&lt;/div&gt;\n</code></pre>",
        ),
        ("- <?php *x*", "<ul>\n<li>&lt;?php <em>x</em></li>\n</ul>"),
        ("<style>\n\n*a*", "<p>&lt;style&gt;</p>\n<p><em>a</em></p>"),
        (
            "<dep>\n  <id>__a__</id>\n</dep>",
            "<pre><code>&lt;dep&gt;\n  &lt;id&gt;__a__&lt;/id&gt;\n&lt;/dep&gt;</code></pre>",
        ),
        (
            "<details>\n<summary>More</summary>\n\n*a*\n</details>",
            "<details>\n<summary>More</summary>\n<p><em>a</em></p>\n</details>",
        ),
    ])
    .await;
}

#[tokio::test]
async fn maths_is_kept_whole_and_other_dollars_are_text() {
    let display = |tex: &str| format!(r#"<p><span class="math display">{tex}</span></p>"#);
    let [sum, integral, block] =
        [r"$$\bar{x}_{1} + \bar{y}_{2}$$", r"$$f(x)\,dx$$", "$$\na \\\\\n=\n- b\n$$"];
    assert_posts(&[
        (sum, &display(sum)),
        (integral, &display(integral)),
        (block, &display(block)),
        ("设$a_1<b_1$，则", r#"<p>设<span class="math inline">$a_1&lt;b_1$</span>，则</p>"#),
        ("$x$.", r#"<p><span class="math inline">$x$</span>.</p>"#),
        ("$5 and $10", "<p>$5 and $10</p>"),
        ("**$5**-$10", "<p><strong>$5</strong>-$10</p>"),
        ("5$或10$", "<p>5$或10$</p>"),
        (r"$HOME/$USER, $a=${b}, \$c\$", "<p>$HOME/$USER, $a=${b}, $c$</p>"),
        (r#"Set $A with `echo "$"`"#, r#"<p>Set $A with <code>echo "$"</code></p>"#),
        ("$$\n\n*a*", "<p>$$</p>\n<p><em>a</em></p>"),
        ("$$\nx$$\n\n*a*", &format!("{}\n<p><em>a</em></p>", display("$$\nx$$"))),
        ("https://a.cn/$x", r#"<p><a href="https://a.cn/$x">https://a.cn/$x</a></p>"#),
    ])
    .await;
}

#[tokio::test]
async fn a_link_ends_where_the_sentence_goes_on() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    for (before, address, after) in [
        ("请访问", "https://example.com", "查看详情"),
        ("请访问", "www.example.com", "查看"),
        ("", "http://localhost:8080", "打不开"),
        ("请看", "https://example.com/docs", "再问"),
        ("请看", "https://example.com/a", ",然后"),
        ("", "https://zh.wikipedia.org/wiki/北京", ""),
        ("请看", "https://zh.wikipedia.org/wiki/C语言", "。"),
        ("", "https://example.com/2024年报.pdf", ""),
        ("", "https://example.中国/", ""),
    ] {
        let html = preview(&ann, &format!("{before}{address}{after}")).await;
        assert!(html.starts_with(&format!("<p>{before}<a href=\"http")), "{html}");
        assert!(html.ends_with(&format!("\">{address}</a>{after}</p>")), "{html}");
    }
    for (typed, target) in [
        ("www.example.com/docs", "https://www.example.com/docs"),
        ("example.com", "https://example.com"),
        ("docs.rs/regex", "https://docs.rs/regex"),
        ("a.example:8080", "https://a.example:8080"),
        ("ann@example.com", "mailto:ann@example.com"),
        ("/tags/tea", "/tags/tea"),
        ("README.md", "README.md"),
    ] {
        let html = preview(&ann, &format!("[docs]({typed})")).await;
        assert_eq!(html, format!(r#"<p><a href="{target}">docs</a></p>"#));
    }
}

#[tokio::test]
async fn footnotes_link_within_their_own_post() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let mut targets = Vec::new();
    for note in ["见价目表", "问老板"] {
        let input = json!({ "title": "茶？", "body": format!("茶很便宜[^1]。\n\n[^1]: {note}") });
        let asked = ann.mutate("askQuestion", input, "question { bodyHtml excerpt }").await;
        assert_eq!(asked["question"]["excerpt"], format!("茶很便宜1。 {note}"));
        let html = brief(&asked["question"]["bodyHtml"]);
        let name = html.split("href=\"#fn-").nth(1).unwrap().split('"').next().unwrap();
        assert!(html.contains(&format!("id=\"fnref-{name}\">1</a></sup>。")), "{html}");
        assert!(
            html.contains(&format!("<li id=\"fn-{name}\">\n<p>{note} <a href=\"#fnref-{name}\""))
        );
        targets.push(name.to_owned());
    }
    assert_ne!(targets[0], targets[1]);
    let forged = r#"<a id="app" class="mention" data-member="1">x</a>"#;
    assert_eq!(preview(&ann, forged).await, "<p><a>x</a></p>");
}
