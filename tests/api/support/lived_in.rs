//! A small site that has had some of everything, and what its members can read of it.

use super::{Client, Node, Site, Value, json, picture};

const EVERYTHING: &str = r#"{
    siteSettings { name }
    questions { nodes { id title body score viewerVote viewerHasBookmarked createdAt tags { name questionCount }
        author { username reputation followerCount } credit { license } revisions { nodes { body } }
        answers { nodes { body isAccepted score comments { nodes { body } } } } } }
    search(query: "啤酒") { nodes { title } }
    viewer { email unreadNotificationCount notifications { nodes { id kind actor { username } } }
        conversations { nodes { unreadCount messages { nodes { body } } } } }
    strengthLeaderboard(by: SQUAT) { nodes { value countedLifts { bodyweight sex } } }
    staff { caseCount auditLog { nodes { act details } } }
    admin { words { nodes { text rule } } webhooks { url events } }
}"#;

impl Site {
    /// Its administrator is `admin`, whose avatar is an upload.
    pub async fn live_in(&self) -> Node {
        let node = self.start().await;
        let (admin, ann, bob) =
            (node.member("admin").await, node.member("ann").await, node.member("bob").await);
        self.appoint(&node, "admin", "admin").await;
        admin.change("updateSiteSettings", json!({ "name": "Ask \"Us\" 问答" })).await;
        admin.list_words(&[("darn", "MASK")]).await;
        ann.follow(&admin.id().await).await;
        let question = admin.ask_tagged("哪种啤酒最好？", &["ale", "啤酒"]).await;
        let edit = json!({ "postId": question, "baseRevision": 1, "body": "A\ttab, a \\ and\r\n\r\na 🍺, darn it." });
        admin.change("editPost", edit).await;
        let answer = ann.answer(&question, "Stout, @admin.").await;
        bob.comment(&answer, "Porter.").await;
        admin.change("acceptAnswer", json!({ "answerId": answer })).await;
        admin.vote(&answer, "UP").await;
        ann.vote(&question, "UP").await;
        bob.vote(&question, "DOWN").await;
        admin.change("addBookmark", json!({ "postId": question })).await;
        ann.message(&admin, "Hello").await;
        ann.change("report", json!({ "subjectId": bob.id().await, "reason": "SPAM" })).await;
        admin.hide(&bob.ask("Cheap 啤酒?").await).await;
        admin.change("announce", json!({ "body": "Welcome" })).await;
        let image = admin.upload(picture(40)).await.unwrap();
        admin.change("setAvatar", json!({ "uploadId": image["id"] })).await;
        ann.lift("SQUAT", 102.5, 61.2, "FEMALE").await;
        // Disabled before anything happens, so nothing is ever sent.
        self.finish_jobs().await;
        let hook = json!({ "url": "http://localhost:1/hook", "events": ["MEMBER_JOINED"] });
        let hook = admin.mutate("createWebhook", hook, "webhook { id }").await;
        admin
            .change(
                "updateWebhook",
                json!({ "webhookId": hook["webhook"]["id"], "isEnabled": false }),
            )
            .await;
        crate::search::indexed(self).await;
        node
    }
}

impl Client {
    /// What `admin` reads, with the size of their avatar.
    pub async fn read_everything(&self) -> Value {
        let admin = self.login("admin").await;
        let avatar = admin.get("{ viewer { user { avatarUrl } } }").await;
        let mut reply = admin.send(EVERYTHING, json!({})).await;
        assert!(reply.get("errors").is_none(), "{reply}");
        reply["data"]["avatarBytes"] =
            self.download(&avatar["user"]["avatarUrl"]).await.len().into();
        reply["data"].take()
    }
}
