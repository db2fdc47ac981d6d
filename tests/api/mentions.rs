//! A mention is a link to the member who is told of it.

use crate::support::*;

#[tokio::test]
async fn a_mention_links_to_the_member_and_not_to_the_name() {
    let (site, node) = Site::running().await;
    let (ann, ming) =
        (node.member("ann").await, node.register("小明", "m@example.com", PASSWORD).await);
    let ming = node.with_token(&ming["token"]);
    let question = ann.ask("Why?").await;
    let id = ming.id().await;
    let is_linked = |html: &Value, text: &str| {
        let link = format!(r#"/members/{}">{text}"#, id.as_str().unwrap());
        html.as_str().unwrap().contains(&link)
    };

    let mut answers = Vec::new();
    for (source, text) in [
        ("@小明OK了", "@小明</a>OK了"),
        ("OK@小明", "@小明</a></p>"),
        ("**＠小明**2点见", "＠小明</a></strong>"),
    ] {
        answers.push(ann.answer(&question, source).await);
        let answer = ann.node(answers.last().unwrap(), "Answer", "body bodyHtml").await;
        assert_eq!(answer["body"], source);
        assert!(is_linked(&answer["bodyHtml"], text), "{answer}");
    }
    for source in ["`@小明` <code>@小明</code>", "[@小明](/x) $@小明$", "@nobody a@ann.org @annie"]
    {
        let answer = ann.answer(&question, source).await;
        let html = ann.node(&answer, "Answer", "bodyHtml").await["bodyHtml"].take();
        assert!(!html.as_str().unwrap().contains("mention"), "{html}");
    }
    site.finish_jobs().await;
    assert_eq!(ming.inbox().await, ["MENTION ann"; 3]);

    let preview = ann.get(r#"{ markdownPreview(body: "@ann and @小明, @小明") }"#).await;
    assert_eq!(preview.as_str().unwrap().matches(r#"<a class="mention" href="http"#).count(), 3);
    assert!(is_linked(&preview, "@小明</a>, "));

    ming.change("updateProfile", json!({ "username": "大明" })).await;
    node.register("小明", "other@example.com", PASSWORD).await;
    assert!(is_linked(&ann.node(&answers[0], "Answer", "bodyHtml").await["bodyHtml"], "@小明</a>"));
}
