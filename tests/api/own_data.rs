//! Export and erasure.

use std::collections::BTreeMap;
use std::io::Read;

use features::REGISTRY;
use features::registry::OnErasure;

use crate::support::*;
use crate::uploads::{shown, status, stored_files};

const PHONE: &str = "+8613800138000";

/// The archive's files, by name.
pub async fn export(member: &Client) -> BTreeMap<String, Vec<u8>> {
    let url =
        member.mutate("exportData", json!({ "password": PASSWORD }), "url").await["url"].take();
    let mut archive =
        zip::ZipArchive::new(std::io::Cursor::new(member.download(&url).await)).unwrap();
    let names: Vec<_> = archive.file_names().map(|name| name.unwrap().to_string()).collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        archive.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

/// Leaver has done some of everything. Their texts all hold `leaver`, which nobody else's do.
struct Life {
    site: Site,
    node: Node,
    leaver: Client,
    friend: Client,
    answered: Value,
    friends_answer: Value,
    lonely: Value,
    friends_question: Value,
    answer: Value,
    posted_image: Value,
    private_images: [Value; 2],
}

impl Life {
    async fn lead() -> Self {
        let (site, node, sink, gateway) = Site::with_services().await;
        let leaver = sink.active_member(&node, "leaver").await;
        let (friend, foe) =
            (sink.active_member(&node, "friend").await, sink.active_member(&node, "foe").await);
        leaver.change("changePhone", json!({ "password": PASSWORD, "phone": PHONE, "code": gateway.code(&node, PHONE).await })).await;
        leaver
            .change(
                "updateProfile",
                json!({ "displayName": "The leaver", "bio": "A leaver's life" }),
            )
            .await;
        leaver
            .enter(
                "createApiToken",
                json!({ "password": PASSWORD, "name": "leaver's bot", "scopes": ["READ"] }),
            )
            .await;
        // This mail is still in the outbox at the end.
        sink.received.lock().refusals = u32::MAX;
        leaver
            .change("changeEmail", json!({ "password": PASSWORD, "email": "leaver2@example.com" }))
            .await;

        let upload = async || leaver.upload(picture(4)).await.unwrap();
        let (posted_image, avatar, sent_image) = (upload().await, upload().await, upload().await);
        leaver.change("setAvatar", json!({ "uploadId": avatar["id"] })).await;
        friend.follow(&leaver.id().await).await;
        leaver.follow(&friend.id().await).await;
        leaver.change("block", json!({ "userId": foe.id().await })).await;
        foe.change("block", json!({ "userId": leaver.id().await })).await;

        let answered = leaver.ask_tagged("A leaver asks", &["ale"]).await;
        leaver.change("editPost", json!({ "postId": answered, "baseRevision": 1, "body": "What leaver meant: 数据库" })).await;
        let friends_answer = friend.answer(&answered, "A friend answers").await;
        leaver.comment(&friends_answer, "Thanks from leaver").await;
        leaver.change("acceptAnswer", json!({ "answerId": friends_answer })).await;
        let lonely = leaver.ask_tagged("A lonely leaver", &["ale", "mead"]).await;
        let own_answer = leaver.answer(&lonely, "leaver knows").await;
        leaver.comment(&own_answer, "leaver adds").await;
        leaver.change("acceptAnswer", json!({ "answerId": own_answer })).await;

        let friends_question = friend.ask_tagged("A friend asks", &["ale"]).await;
        friend.follow(&friends_question).await;
        leaver.follow(&friends_question).await;
        let answer = leaver
            .answer(&friends_question, &format!("leaver shows {}", shown(&posted_image)))
            .await;
        friend.comment(&answer, "A friend remarks").await;
        friend.change("acceptAnswer", json!({ "answerId": answer })).await;
        friend.vote(&answer, "UP").await;
        leaver.vote(&friends_question, "UP").await;
        site.sql("UPDATE vote SET created_at = 0").await;
        leaver.vote(&friends_answer, "UP").await;
        leaver.change("addBookmark", json!({ "postId": friends_question })).await;
        leaver
            .change(
                "deletePost",
                json!({ "postId": leaver.comment(&friends_question, "leaver regrets").await }),
            )
            .await;
        leaver
            .change("setNotificationPreference", json!({ "kind": "MENTION", "isEnabled": false }))
            .await;

        leaver
            .change(
                "deleteMessage",
                json!({ "messageId": leaver.message(&friend, "leaver forgets").await }),
            )
            .await;
        leaver.message(&friend, &format!("leaver whispers {}", shown(&sent_image))).await;
        friend.message(&leaver, "A friend whispers").await;
        leaver.get("{ viewer { timeline { nodes { id } } } }").await;
        eventually("notifications", async || site.count("job WHERE handler <> 'mail'").await == 0)
            .await;
        let private_images = [avatar, sent_image];
        Self {
            site,
            node,
            leaver,
            friend,
            answered,
            friends_answer,
            lonely,
            friends_question,
            answer,
            posted_image,
            private_images,
        }
    }

    /// Deletes the account, and checks what goes either way.
    async fn end(&self, posts: &str) {
        let Self { site, node, leaver, friend, .. } = self;
        let (id, mut socket) = (leaver.id().await, leaver.socket().await);
        let friends_view = "{ viewer { unreadMessageCount conversations { nodes { id } } user { reputation followerCount followees { nodes { id } } } timeline { nodes { id } } } }";
        let before = friend.get(friends_view).await;
        assert_eq!(
            (&before["unreadMessageCount"], &before["user"]["followerCount"]),
            (&json!(2), &json!(1))
        );
        assert_eq!(
            leaver
                .mistakes("deleteAccount", json!({ "password": "a guess", "posts": posts }))
                .await,
            ["INVALID password"]
        );

        leaver.change("deleteAccount", json!({ "password": PASSWORD, "posts": posts })).await;
        assert_eq!(socket.close_code().await, 4403);
        assert!(!leaver.is_signed_in().await);
        assert_eq!(
            node.mistakes("login", json!({ "login": "leaver", "password": PASSWORD })).await,
            ["INVALID -"]
        );
        assert_eq!(node.node(&id, "User", "id").await, Value::Null);
        assert_eq!(
            friend.mistakes("follow", json!({ "subjectId": id })).await,
            ["NOT_FOUND subjectId"]
        );
        let none = json!({ "nodes": [] });
        let user = json!({ "reputation": before["user"]["reputation"].as_i64().unwrap() - 10, "followerCount": 0, "followees": none });
        assert_eq!(
            friend.get(friends_view).await,
            json!({ "unreadMessageCount": 0, "conversations": none, "user": user, "timeline": none })
        );
        let inbox =
            friend.get("{ viewer { notifications { nodes { kind actor { id } } } } }").await;
        assert!(
            inbox["notifications"]["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .all(|told| told["actor"].is_null() && told["kind"] != "FOLLOWER")
        );
        for image in &self.private_images {
            assert_eq!(status(node, image).await, 404);
        }

        site.sql("UPDATE job SET run_at = 0").await;
        site.finish_jobs().await;
        let stored = site.dump_tables().await;
        for private in [
            "leaver@",
            "leaver2@",
            &PHONE[1..],
            "The leaver",
            "leaver's",
            "whispers",
            "forgets",
            "regrets",
        ] {
            assert!(!stored.contains(private), "{private} is still stored");
        }
        for table in ["block", "message", "message_copy", "conversation"] {
            assert_eq!(site.count(table).await, 0, "{table}");
        }
        for table in &REGISTRY.tables {
            for column in
                table.member_columns.iter().filter(|it| it.on_erasure == OnErasure::Removed)
            {
                let rows = format!("{} WHERE {} = 1", table.name, column.name);
                assert_eq!(site.count(&rows).await, 0, "{rows}");
            }
        }
        site.assert_counters_are_exact().await;
    }
}

#[tokio::test]
async fn an_export_holds_all_of_a_members_data_and_no_secret() {
    let life = Life::lead().await;
    let files = export(&life.leaver).await;
    let read =
        |name: &str| serde_json::from_slice::<Value>(&files[&format!("{name}.json")]).unwrap();
    let account = read("account");
    assert_eq!(account["id"], life.leaver.id().await);
    for (field, value) in [
        ("email", "leaver@example.com"),
        ("pendingEmail", "leaver2@example.com"),
        ("phone", PHONE),
        ("bio", "A leaver's life"),
    ] {
        assert_eq!(account[field], value);
    }
    assert_eq!(pluck(&account["signIns"], "/apiTokenName"), json!(["leaver's bot", null]));

    let posts = read("posts");
    assert_eq!(
        pluck(&posts, "/kind"),
        json!(["Question", "Comment", "Question", "Answer", "Comment", "Answer", "Comment"])
    );
    assert_eq!(
        (&posts[0]["id"], &posts[0]["body"]),
        (&life.answered, &json!("What leaver meant: 数据库"))
    );
    assert_eq!(
        (&read("revisions")[0]["body"], &posts[2]["tags"]),
        (&json!("Some detail."), &json!(["ale", "mead"]))
    );
    assert_eq!(
        (&posts[6]["state"], &posts[6]["body"]),
        (&json!("Deleted"), &json!("leaver regrets"))
    );
    assert_eq!(pluck(&read("messages"), "/from"), json!(["leaver", "friend"]));
    assert_eq!(read("follows").as_array().unwrap().len(), 2);
    assert_eq!(read("votes").as_array().unwrap().len(), 2);
    assert_eq!(pluck(&read("bookmarks"), "/postId"), json!([life.friends_question]));
    assert_eq!(read("blocks").as_array().unwrap().len(), 1, "not who blocks them");
    assert_eq!(pluck(&read("reputation"), "/points"), json!([15, 10]));
    assert_eq!(read("notifications").as_array().unwrap().len(), 5);
    assert_eq!(
        files
            .iter()
            .filter(|(name, bytes)| name.starts_with("uploads/") && **bytes == picture(4))
            .count(),
        3
    );
    let everything: String = files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    assert!(!everything.contains("argon2") && !everything.contains("friend@example.com"));
}

#[tokio::test]
async fn an_export_link_soon_stops_working_and_a_lost_file_is_named() {
    let (site, node) = Site::running().await;
    let river = node.member("river").await;
    let link = async || {
        river.mutate("exportData", json!({ "password": PASSWORD }), "url").await["url"].take()
    };
    let used = link().await;
    assert_eq!(node.http.head(used.as_str().unwrap()).send().await.unwrap().status(), 405);
    for expected in [200, 200, 200, 404] {
        assert_eq!(node.fetch(&used).await.status(), expected);
    }
    let late = link().await;
    site.sql("UPDATE ticket SET expires_at = expires_at - 600000").await;
    assert_eq!(node.fetch(&late).await.status(), 404);

    let image = river.upload(picture(4)).await.unwrap();
    let name = image["url"].as_str().unwrap().rsplit_once('/').unwrap().1;
    std::fs::remove_file(site.folder.path().join("uploads").join(&name[..2]).join(name)).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&export(&river).await["lost-uploads.json"]).unwrap(),
        json!([name])
    );
}

#[tokio::test]
async fn anonymised_posts_stay_with_no_author() {
    let life = Life::lead().await;
    life.end("ANONYMIZE").await;
    let node = &life.node;
    let question = node
        .node(
            &life.lonely,
            "Question",
            "title isTombstone author { id } acceptedAnswer { body author { id } }",
        )
        .await;
    assert_eq!(
        question,
        json!({ "title": "A lonely leaver", "isTombstone": false, "author": null, "acceptedAnswer": { "body": "leaver knows", "author": null } })
    );
    assert_eq!((status(node, &life.posted_image).await, stored_files(&life.site)), (200, 3));
    assert_eq!(life.friend.vote(&life.answer, "NONE").await["score"], 0);

    let namesake = node.member("leaver").await;
    assert_eq!(
        namesake.get("{ viewer { user { questions { nodes { id } } } } }").await["user"]["questions"]
            ["nodes"],
        json!([])
    );
}

#[tokio::test]
async fn anonymising_spares_only_what_the_members_own_standing_posts_show() {
    let (site, node) = Site::running().await;
    let (leaver, other) = (node.member("leaver").await, node.member("other").await);
    let (private, regretted) =
        (leaver.upload(picture(4)).await.unwrap(), leaver.upload(picture(4)).await.unwrap());
    other.answer(&other.ask_tagged("Seen this?", &["ale"]).await, &shown(&private)).await;
    let question = leaver.ask("Why?").await;
    leaver.answer(&question, &format!("leaver regrets {}", shown(&regretted))).await;
    leaver.change("deletePost", json!({ "postId": question })).await;
    let description = json!({ "tagId": node.get(r#"{ tag(name: "ale") { id } }"#).await["id"], "description": "Ale" });
    leaver.change("describeTag", description.clone()).await;
    site.finish_jobs().await;

    leaver.change("deleteAccount", json!({ "password": PASSWORD, "posts": "ANONYMIZE" })).await;
    assert_eq!((status(&node, &private).await, status(&node, &regretted).await), (404, 404));
    other.change("describeTag", description).await;
    assert!(!site.dump_tables().await.contains("leaver"));
    node.stop().await;
    if site.database_url.is_none() {
        let file = std::fs::read(site.folder.path().join("wenda.db")).unwrap();
        assert!(!String::from_utf8_lossy(&file).contains("leaver"), "it is still in a free page");
    }
}

#[tokio::test]
async fn purged_posts_go_and_an_answered_question_leaves_a_tombstone() {
    let life = Life::lead().await;
    let node = &life.node;
    let fields = "title isTombstone body bodyHtml excerpt author { id } revisions { nodes { title body } } answers { nodes { id isAccepted commentCount } }";
    assert_eq!(node.node(&life.answered, "Question", fields).await["title"], "A leaver asks");
    let changes = "subscription($id: ID!) { threadChanged(questionId: $id) { change postId } }";
    let mut watcher = node.watch(changes, json!({ "id": life.friends_question })).await;
    life.end("PURGE").await;

    let tombstone = json!({
        "title": "[deleted]", "isTombstone": true, "body": "", "bodyHtml": "", "excerpt": "", "author": null,
        "revisions": { "nodes": [{ "title": null, "body": "" }] },
        "answers": { "nodes": [{ "id": life.friends_answer, "isAccepted": true, "commentCount": 0 }] },
    });
    assert_eq!(node.node(&life.answered, "Question", fields).await, tombstone);
    assert_eq!(
        life.friend
            .mistakes("postAnswer", json!({ "questionId": life.answered, "body": "More" }))
            .await,
        ["INVALID questionId"]
    );
    assert_eq!(node.node(&life.lonely, "Question", "id").await, Value::Null);
    let left = node
        .node(&life.friends_question, "Question", "score answerCount acceptedAnswer { id }")
        .await;
    assert_eq!(left, json!({ "score": 1, "answerCount": 0, "acceptedAnswer": null }));
    assert_eq!(watcher.event().await, json!({ "change": "DELETED", "postId": life.answer }));
    assert_eq!(
        node.get("{ tags { nodes { name questionCount } } }").await["nodes"],
        json!([{ "name": "ale", "questionCount": 2 }])
    );
    assert_eq!((status(node, &life.posted_image).await, stored_files(&life.site)), (404, 0));
    assert!(!life.site.dump_tables().await.contains("leaver"));

    life.friend.change("deletePost", json!({ "postId": life.friends_answer })).await;
    let unanswered = node.get("{ questions(unanswered: true) { nodes { id } } }").await;
    assert_eq!(pluck(&unanswered["nodes"], "/id"), json!([life.friends_question]));
}

#[tokio::test]
async fn an_erasure_takes_many_steps_and_its_job_finishes_what_is_left() {
    let (site, node) = Site::running().await;
    let (leaver, friend) = (node.member("leaver").await, node.member("friend").await);
    let question = friend.ask("Why?").await;
    let friend_id = friend.id().await;
    for _ in 0..5 {
        let acts = |n| {
            format!(
                "a{n}: postAnswer(input: {{questionId: {question}, body: \"leaver\"}}) {{ __typename }} m{n}: sendMessage(input: {{recipientId: {friend_id}, body: \"leaver\"}}) {{ __typename }} "
            )
        };
        leaver.get(&format!("mutation {{ {} }}", (0..41).map(acts).collect::<String>())).await;
    }
    leaver.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    assert_eq!(node.node(&question, "Question", "answerCount").await["answerCount"], 0);
    assert_eq!(site.count("message").await, 0);

    // As if the node had died first, or a write had been under way.
    site.sql("UPDATE post SET author_id = 1 WHERE kind = 1; UPDATE job SET run_at = 0").await;
    site.finish_jobs().await;
    eventually("the rest", async || node.node(&question, "Question", "id").await.is_null()).await;
    site.assert_counters_are_exact().await;
}
