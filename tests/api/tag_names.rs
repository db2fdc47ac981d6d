use crate::support::*;

#[tokio::test]
async fn a_refused_tag_is_named() {
    let (_site, _node, member) = Site::staffed().await;
    let refusal = async |language: &str, tag: &str| {
        let input = json!({ "title": "Which?", "body": "So.", "tags": ["tea", tag] });
        let member = member.with_header("accept-language", language);
        let reply = member.mutate("askQuestion", input, "").await;
        assert_eq!(mistakes(&reply), ["INVALID tags"]);
        reply["userErrors"][0]["message"].as_str().unwrap().to_owned()
    };
    assert!(refusal("en", "a/b").await.starts_with("“a/b” cannot be a tag. A tag has 1 to 35"));
    assert!(refusal("zh", "a/b").await.starts_with("“a/b”不能用作标签。标签应为 1 至 35"));
    let quoted = format!("“{}…”", "x".repeat(49));
    assert!(refusal("en", &"x".repeat(1000)).await.starts_with(&quoted));
}
