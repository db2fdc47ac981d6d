//! A site with an administrator.

use super::{Client, Node, Site, Value, json};

impl Site {
    /// A new site, its server, and its administrator.
    pub async fn staffed() -> (Self, Node, Client) {
        let (site, node) = Self::running().await;
        let admin = node.member("admin").await;
        site.appoint(&node, "admin", "admin").await;
        (site, node, admin)
    }
}

impl Client {
    /// For an administrator: a new member with that role.
    pub async fn new_moderator(&self, node: &Client) -> Self {
        let moderator = node.member("moderator").await;
        self.change("setRole", json!({ "userId": moderator.id().await, "role": "MODERATOR" }))
            .await;
        moderator
    }

    /// Edits the body of a post at this revision, and returns the post's state.
    pub async fn edit_body(&self, post: &Value, revision: i32, body: &str) -> Value {
        let input = json!({ "postId": post, "baseRevision": revision, "body": body });
        self.mutate("editPost", input, "post { state }").await["post"]["state"].take()
    }

    pub async fn list_words(&self, words: &[(&str, &str)]) {
        for (word, rule) in words {
            self.change("setWords", json!({ "words": [word], "rule": rule })).await;
        }
    }

    /// The review queue, once it has so many cases.
    pub async fn cases(&self, count: usize, fields: &str) -> Value {
        let staff = async || {
            self.get(&format!("{{ staff {{ caseCount cases {{ nodes {{ id {fields} }} }} }} }}"))
                .await
        };
        super::eventually("the cases", async || staff().await["caseCount"] == count).await;
        staff().await["cases"]["nodes"].take()
    }

    pub async fn settle(&self, case: &Value, verdict: &str) {
        self.change(
            "settleCase",
            json!({ "caseId": case["id"], "verdict": verdict, "reason": "Against the rules" }),
        )
        .await;
    }

    pub async fn hide(&self, post: &Value) {
        self.change("hidePost", json!({ "postId": post, "reason": "Against the rules" })).await;
    }
}

/// A site with a word list, and a question to answer.
pub struct FilteredSite {
    admin: Client,
    question: Value,
    _node: Node,
    _site: Site,
}

impl FilteredSite {
    pub async fn with(words: &[(&str, &str)]) -> Self {
        let (_site, _node, admin) = Site::staffed().await;
        let question = admin.ask("Why?").await;
        admin.list_words(words).await;
        Self { admin, question, _node, _site }
    }

    /// The answer's `body` and `bodyHtml`, or why it was refused.
    pub async fn post(&self, markdown: &str) -> Result<(String, String), String> {
        let input = json!({ "questionId": self.question, "body": markdown });
        let payload = self.admin.mutate("postAnswer", input, "answer { body bodyHtml }").await;
        let text = |pointer| payload.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        text("/answer/body")
            .zip(text("/answer/bodyHtml"))
            .ok_or_else(|| text("/userErrors/0/message").unwrap())
    }
}
