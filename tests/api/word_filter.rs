//! What the word list does to each kind of text, and how it is edited. word_matching.rs has what matches.

use crate::support::*;

const WORDS: [(&str, &str); 3] = [("darn", "MASK"), ("casino", "HOLD"), ("赌博", "REJECT")];

#[tokio::test]
async fn a_masked_word_is_masked_for_every_reader_and_kept_for_its_author() {
    let (site, node, admin) = Site::staffed().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let before = ann.ask("A darn old title").await;
    admin.list_words(&WORDS).await;
    let input = json!({ "title": "This D.A.R.N kettle", "body": "A darn *hot* darn one" });
    let question =
        ann.mutate("askQuestion", input, "question { id }").await["question"]["id"].take();
    let fields = "title body bodyHtml excerpt sourceTitle sourceBody";
    let mut seen = json!({
        "title": "This *** kettle", "body": "A *** *hot* *** one", "bodyHtml": "<p>A *** <em>hot</em> *** one</p>\n",
        "excerpt": "A *** hot *** one", "sourceTitle": null, "sourceBody": null,
    });
    assert_eq!(bob.node(&question, "Question", fields).await, seen);
    (seen["sourceTitle"], seen["sourceBody"]) =
        (json!("This D.A.R.N kettle"), json!("A darn *hot* darn one"));
    assert_eq!(ann.node(&question, "Question", fields).await, seen);
    assert_eq!(node.node(&before, "Question", "title").await["title"], "A darn old title");

    let changes = "subscription($id: ID!) { threadChanged(questionId: $id) { post { body bodyHtml sourceBody revisions { nodes { title body } } } } }";
    let (mut watcher, mut author) = (
        bob.watch(changes, json!({ "id": question })).await,
        ann.watch(changes, json!({ "id": question })).await,
    );
    ann.change(
        "editPost",
        json!({ "postId": question, "baseRevision": 1, "title": "Darn it", "body": "darn again" }),
    )
    .await;
    ann.comment(&question, "darn").await;
    assert_eq!(author.event().await["post"]["sourceBody"], "darn again");
    ann.message(&bob, "darn you").await;
    ann.change("updateProfile", json!({ "bio": "darn good" })).await;
    site.finish_jobs().await;
    crate::search::indexed(&site).await;
    let search = async |query: &str| {
        node.get(&format!(
            r#"{{ search(query: "{query}") {{ edges {{ snippet }} nodes {{ title }} }} }}"#
        ))
        .await
    };
    assert_eq!(search("darn").await["nodes"], json!([{ "title": "A darn old title" }]));
    let export = crate::own_data::export(&bob).await;
    for shown in [
        search("again").await,
        watcher.event().await,
        watcher.event().await,
        bob.get("{ viewer { conversations { nodes { lastMessage { body bodyHtml } } } } }").await,
        bob.get(r#"{ user(username: "ann") { bio } }"#).await,
        serde_json::from_slice(&export["messages.json"]).unwrap(),
    ] {
        let shown = shown.to_string().to_lowercase();
        assert!(
            shown.contains("***") && !shown.contains("darn") && !shown.contains("d.a.r.n"),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn a_rejected_word_is_refused_with_its_place_and_names_take_no_listed_word() {
    let (_site, node, admin) = Site::staffed().await;
    let (ann, question) = (node.member("ann").await, admin.ask("Why?").await);
    admin.list_words(&WORDS).await;
    let input =
        json!({ "title": "网上赌 博", "body": "Fine.\n关于赌.博", "tags": ["ale", "darn"] });
    let refused = ann.mutate("askQuestion", input, "").await;
    assert_eq!(mistakes(&refused), ["INVALID title", "INVALID tags", "INVALID body"]);
    assert_eq!(
        refused["userErrors"][2]["message"],
        "“赌.博” is not allowed here (line 2, column 3)."
    );
    assert_eq!(
        ann.mistakes("postComment", json!({ "parentId": question, "body": "赌博" })).await,
        ["INVALID body"]
    );
    assert_eq!(
        ann.mistakes("sendMessage", json!({ "recipientId": admin.id().await, "body": "赌博" }))
            .await,
        ["INVALID body"]
    );
    assert_eq!(
        admin
            .mistakes("editPost", json!({ "postId": question, "baseRevision": 1, "body": "赌博" }))
            .await,
        ["INVALID body"]
    );
    let profile = json!({ "username": "赌博王", "displayName": "Darn Ann", "bio": "My casino" });
    assert_eq!(
        ann.mistakes("updateProfile", profile).await,
        ["INVALID username", "INVALID displayName", "INVALID bio"]
    );
    assert_eq!(
        mistakes(&node.register("casino", "c@example.com", PASSWORD).await),
        ["INVALID username"]
    );

    admin.change("removeWords", json!({ "words": ["赌 博"] })).await;
    ann.comment(&question, "赌博").await;
}

#[tokio::test]
async fn an_edit_with_a_held_word_takes_the_post_out_of_sight_until_it_is_approved() {
    let (site, node, admin) = Site::staffed().await;
    admin.list_words(&WORDS).await;
    let (ann, question) = (node.member("ann").await, admin.ask("Why?").await);
    let answer = ann.answer(&question, "Harmless").await;
    admin.change("acceptAnswer", json!({ "answerId": answer })).await;
    let bob = node.member("bob").await;
    bob.change("report", json!({ "subjectId": answer, "reason": "OTHER" })).await;
    let stale = json!({ "caseId": admin.cases(1, "").await[0]["id"], "verdict": "KEEP" });
    let body = "Visit my Casino, @bob";
    let edit = json!({ "postId": answer, "baseRevision": 1, "body": body });
    assert_eq!(
        ann.mutate("editPost", edit.clone(), "post { state }").await["post"]["state"],
        "HELD"
    );
    assert!(ann.mutate("editPost", edit.clone(), "").await.to_string().contains("held or hidden"));
    site.finish_jobs().await;
    assert_eq!(admin.mistakes("settleCase", stale).await, ["NOT_FOUND caseId"]);
    assert_eq!(node.node(&answer, "Answer", "id").await, Value::Null);

    let case = admin.cases(1, "heldFor post { sourceBody } reports { reason }").await[0].take();
    assert_eq!(
        (&case["heldFor"], &case["post"]["sourceBody"]),
        (&json!("It has the word “Casino”."), &json!(body))
    );
    assert_eq!(case["reports"], json!([{ "reason": "OTHER" }]));
    admin.settle(&case, "KEEP").await;
    assert_eq!(
        node.node(&answer, "Answer", "body isAccepted").await,
        json!({ "body": body, "isAccepted": true })
    );
    site.finish_jobs().await;
    assert_eq!(bob.inbox().await, ["MENTION ann"]);

    let asked = ann.ask_tagged("On casino maths", &["casino"]).await;
    admin.change("showPost", json!({ "postId": asked })).await;
    let whole_form = json!({ "postId": asked, "baseRevision": 1, "title": "On casino maths", "tags": ["casino"], "body": "Mended" });
    assert_eq!(
        ann.mutate("editPost", whole_form, "post { state }").await["post"]["state"],
        "VISIBLE"
    );
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn a_held_message_reaches_its_recipient_only_if_it_is_kept() {
    let (_site, node, admin) = Site::staffed().await;
    admin.list_words(&WORDS).await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let (kept, removed) =
        (ann.message(&bob, "The casino opens").await, ann.message(&bob, "casino spam").await);
    assert_eq!(
        (ann.node(&kept, "Message", "isHeld").await, bob.node(&kept, "Message", "id").await),
        (json!({ "isHeld": true }), Value::Null)
    );
    let inbox = async || {
        bob.get("{ viewer { unreadMessageCount conversations { nodes { lastMessage { body isHeld } } } } }").await
    };
    assert_eq!(inbox().await, json!({ "unreadMessageCount": 0, "conversations": { "nodes": [] } }));

    let cases = admin.cases(2, "messageText").await;
    assert_eq!(pluck(&cases, "/messageText"), json!(["The casino opens", "casino spam"]));
    admin.settle(&cases[0], "KEEP").await;
    admin.settle(&cases[1], "REMOVE").await;
    let last = json!({ "lastMessage": { "body": "The casino opens", "isHeld": false } });
    assert_eq!(
        inbox().await,
        json!({ "unreadMessageCount": 1, "conversations": { "nodes": [last] } })
    );
    assert_eq!(ann.node(&removed, "Message", "id").await, Value::Null);
}

#[tokio::test]
async fn administrators_list_words_and_one_spelling_stands_for_all() {
    let (_site, _node, admin) = Site::staffed().await;
    let listed = async |arguments: &str| {
        admin.get(&format!("{{ admin {{ words{arguments} {{ nodes {{ text rule }} }} }} }}")).await
            ["words"]["nodes"]
            .take()
    };
    assert_eq!(listed("").await, json!([]));
    admin
        .change("setWords", json!({ "words": ["darn", " DARN ", "50% off"], "rule": "MASK" }))
        .await;
    admin.list_words(&[("ｄａｒｎ", "REJECT")]).await;
    assert_eq!(listed("(rule: REJECT)").await, json!([{ "text": "ｄａｒｎ", "rule": "REJECT" }]));
    assert_eq!(listed(r#"(search: "% O")"#).await, json!([{ "text": "50% off", "rule": "MASK" }]));
    assert_eq!(listed(r#"(search: "_")"#).await, json!([]));
    assert_eq!(
        admin.mistakes("setWords", json!({ "words": ["fine", "..."], "rule": "MASK" })).await,
        ["INVALID words"]
    );
    assert_eq!(listed("").await.as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_list_is_imported_as_people_save_it_and_reaches_a_running_server() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let import = async |bytes: &[u8], options: &[&str]| {
        let file = site.folder.path().join("words.txt");
        std::fs::write(&file, bytes).unwrap();
        let output = site
            .command()
            .args(["words", "import"])
            .arg(file)
            .args(options)
            .output()
            .await
            .unwrap();
        String::from_utf8(if output.status.success() { output.stdout } else { output.stderr })
            .unwrap()
    };
    let text = "darn\r\n\r\n 赌博 \r\nDARN\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = encoding_rs::GBK.encode(text).0;
    assert!(import(&gbk, &[]).await.contains("--encoding"));
    assert!(import(b"\n\n", &[]).await.contains("holds no word"));
    assert_eq!(site.count("word").await, 0);
    for (bytes, options) in [
        (format!("\u{feff}{text}").as_bytes(), &[][..]),
        (&utf16, &[]),
        (&gbk, &["--encoding", "GBK"]),
    ] {
        assert_eq!(import(bytes, options).await, "Words listed as Mask: 2\n");
        assert_eq!(site.count("word").await, 2);
    }

    let many: String = (0..2500).map(|n| format!("word{n}x\n")).collect();
    let output = import(format!("{many}---\n").as_bytes(), &["--rule", "reject"]).await;
    assert!(
        output.starts_with("Skipped a word on line 2501") && output.ends_with("Reject: 2500\n"),
        "{output}"
    );
    ann.ask("Has the server caught up?").await;
    assert_eq!(
        ann.mistakes("postAnswer", json!({ "questionId": question, "body": "word999x" })).await,
        ["INVALID body"]
    );
    assert_eq!(
        node.node(&ann.answer(&question, "不要赌博").await, "Answer", "body").await["body"],
        "不要***"
    );
}
