//! Work that grows with what members make is cut into short commits. These count rows and commits.

use crate::search::indexed;
use crate::support::*;

/// Starts a statement with a table `n` of the numbers `i` from 1.
fn numbers(count: usize) -> String {
    format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})")
}

async fn add_members(site: &Site, count: usize) {
    site.sql(&format!(
        "{} INSERT INTO member (username, caseless_key, lookalike_key, display_name, reputation, base_reputation, created_at)
        SELECT 'm' || i, 'm' || i, 'm' || i, 'm', 1, 1, 0 FROM n",
        numbers(count)
    ))
    .await;
}

/// Sends a mutation so many times, forty to a request.
async fn repeat(member: &Client, count: usize, mutation: &str) {
    for some in Vec::from_iter(0..count).chunks(40) {
        let fields: String =
            some.iter().map(|n| format!("m{n}: {mutation} {{ __typename }} ")).collect();
        member.get(&format!("mutation {{ {fields} }}")).await;
    }
}

async fn answer_often(member: &Client, question: &Value, count: usize, body: &str) {
    repeat(
        member,
        count,
        &format!("postAnswer(input: {{questionId: {question}, body: \"{body}\"}})"),
    )
    .await;
}

async fn events(site: &Site, name: &str) -> i64 {
    site.count(&format!("event WHERE payload LIKE '%\"{name}\"%'")).await
}

/// How many commits have written to the search index.
async fn index_steps(site: &Site) -> i64 {
    indexed(site).await;
    site.count(&format!(
        "({} SELECT i FROM n, search_progress WHERE i <= version) AS steps",
        numbers(1000)
    ))
    .await
}

async fn found(client: &Client, query: &str) -> usize {
    let found = client.get(&format!("{{ search(query: \"{query}\") {{ nodes {{ id }} }} }}")).await;
    found["nodes"].as_array().unwrap().len()
}

#[tokio::test]
async fn a_slow_group_of_writes_takes_several_commits_and_each_hold_is_measured() {
    let site = Site::new().await;
    let node =
        site.start_with(|it| it.operations.metrics_listen = Some("127.0.0.1:0".into())).await;
    let metric = async |name: &str| {
        let url = format!("http://{}/metrics", node.server.metrics_address().unwrap());
        let page = node.http.get(url).send().await.unwrap().text().await.unwrap();
        let series = format!("wenda_write_lock_{name} ");
        page.lines().find_map(|line| line.strip_prefix(&series)).unwrap().parse::<f64>().unwrap()
    };
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    // Each answer now outlasts a group's time, on any machine.
    site.sql(&match site.database_url {
        Some(_) => "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.03); RETURN NULL; END';
            CREATE TRIGGER slow AFTER INSERT ON post FOR EACH ROW EXECUTE FUNCTION slow()".into(),
        None => format!(
            "CREATE VIEW many AS {} SELECT MAX(i) FROM n; CREATE TRIGGER slow AFTER INSERT ON post BEGIN SELECT * FROM many; END",
            numbers(1_000_000)
        ),
    })
    .await;
    let before = metric("held_seconds_count").await;
    futures_util::future::join_all((0..6).map(|_| ann.answer(&question, "So."))).await;

    // The posts of one commit share their time.
    assert_eq!(
        site.count("(SELECT DISTINCT created_at FROM post WHERE kind = 2) AS commits").await,
        6
    );
    assert!(metric("held_seconds_count").await >= before + 6.0);
    let longest = metric("longest_seconds").await;
    assert!(0.025 <= longest && longest < metric("held_seconds_sum").await);
}

#[tokio::test]
async fn only_a_new_title_or_new_tags_index_the_answers_again() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Porter?").await;
    answer_often(&ann, &question, 510, "Barley.").await;
    ann.answer(&question, "Oats.").await;
    indexed(&site).await;
    // An answer that is indexed again loses this mark.
    let untouched = "search_document WHERE post_id <> question_id AND body_length = -1";
    let edits =
        [("body", json!("Rye."), 511), ("title", json!("Stout?"), 0), ("tags", json!(["ale"]), 0)];
    for ((field, value, expected), revision) in edits.into_iter().zip(1..) {
        site.sql("UPDATE search_document SET body_length = -1").await;
        ann.change(
            "editPost",
            json!({ "postId": question, "baseRevision": revision, field: value }),
        )
        .await;
        indexed(&site).await;
        assert_eq!(site.count(untouched).await, expected, "{field}");
    }
    assert_eq!(events(&site, "AnswersLeftToIndex").await, 2);
    for (query, count) in [("rye", 1), ("stout ale oats", 1), ("porter oats", 0)] {
        assert_eq!(found(&node, query).await, count, "{query}");
    }
}

#[tokio::test]
async fn long_posts_enter_and_leave_the_index_one_in_a_commit() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    for _ in 0..4 {
        ann.answer(&question, &"啤酒花园".repeat(4000)).await;
    }
    let mut before = index_steps(&site).await;
    for (mutation, input, count) in [
        ("deletePost", json!({ "postId": question }), 0),
        ("restorePost", json!({ "postId": question }), 1),
        ("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" }), 0),
    ] {
        ann.change(mutation, input).await;
        // An erasure's job would wait a minute.
        site.sql("DELETE FROM job WHERE handler = 'erasure'").await;
        let after = index_steps(&site).await;
        assert!(after >= before + 4, "{mutation}: {before} and {after}");
        assert_eq!(
            (found(&node, "啤酒").await, site.count("search_document").await),
            (count, 5 * count as i64)
        );
        before = after;
    }
}

#[tokio::test]
async fn a_post_of_very_many_words_leaves_sqlites_index_in_steps_and_without_a_trace() {
    let site = Site::on_sqlite();
    let node = site.start().await;
    let ann = node.member("ann").await;
    let words = |stem: &str| (0..5000).map(|n| format!("{stem}{n} ")).collect::<String>();
    let answer = ann.answer(&node.member("bob").await.ask("Why zyx7?").await, &words("zyx")).await;
    indexed(&site).await;
    // Notes how much each removal takes out.
    site.sql( "CREATE TABLE step (bytes);
        CREATE TRIGGER note AFTER DELETE ON text_index_content BEGIN INSERT INTO step VALUES (length(old.c0)); END",
    )
    .await;
    ann.change("editPost", json!({ "postId": answer, "baseRevision": 1, "body": words("qvw") }))
        .await;
    indexed(&site).await;
    for (query, count) in [("zyx7", 1), ("zyx1", 0), ("zyx4999", 0), ("qvw1 qvw4999", 1)] {
        assert_eq!(found(&node, query).await, count, "{query}");
    }
    ann.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    assert_eq!((site.count("step").await, site.count("step WHERE bytes > 9000").await), (2 * 6, 0));
    assert_eq!(site.count("text_index_data WHERE instr(block, CAST('qvw' AS BLOB))").await, 0);
    site.sql("INSERT INTO text_index (text_index) VALUES ('integrity-check')").await;
}

#[tokio::test]
async fn a_member_keeps_only_their_last_used_sessions() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    site.sql(&format!(
        "{} INSERT INTO sign_in (token_hash, member_id, scopes, created_at, expires_at) SELECT 'h' || i, 1, 15, i, {} FROM n",
        numbers(999),
        i64::MAX
    ))
    .await;
    node.login("ann").await;
    assert_eq!(
        (site.count("sign_in").await, site.count("sign_in WHERE token_hash = 'h1'").await),
        (1000, 0)
    );
    assert!(ann.is_signed_in().await);
}

#[tokio::test]
async fn a_long_thread_goes_and_returns_in_steps() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    answer_often(&ann, &question, 250, "So.").await;
    let (answer, deleted) =
        (ann.answer(&question, "Barley.").await, ann.answer(&question, "No.").await);
    let comment = bob.comment(&answer, "Oats.").await;
    bob.comment(&deleted, "Why not?").await;
    ann.change("deletePost", json!({ "postId": deleted })).await;
    let expect = async |is_in_sight: bool| {
        indexed(&site).await;
        assert_eq!(
            site.count("post WHERE visibility = 0").await,
            if is_in_sight { 253 } else { 0 }
        );
        assert_eq!(node.node(&comment, "Comment", "id").await.is_object(), is_in_sight);
        assert_eq!(
            (found(&node, "barley").await, ann.inbox().await.len()),
            (is_in_sight.into(), is_in_sight.into())
        );
        site.assert_counters_are_exact().await;
    };
    expect(true).await;
    let change = async |mutation| ann.change(mutation, json!({ "postId": question })).await;
    change("deletePost").await;
    expect(false).await;
    // Two of answers, and one of comments.
    assert_eq!(events(&site, "Cascaded").await, 3);
    for mutation in ["restorePost", "deletePost", "restorePost"] {
        change(mutation).await;
    }
    expect(true).await;
    let answers = node.node(&question, "Question", "answers(first: 100) { nodes { id } }").await;
    assert_eq!(answers["answers"]["nodes"].as_array().unwrap().len(), 100);
}

#[tokio::test]
async fn a_long_history_is_purged_in_steps() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    for revision in 1..=35 {
        let body = format!("zyxq {revision}");
        ann.change(
            "editPost",
            json!({ "postId": question, "baseRevision": revision, "body": body }),
        )
        .await;
    }
    ann.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    assert_eq!(events(&site, "Erased").await, 4);
    assert!(!site.dump_tables().await.contains("zyxq"));
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn an_edit_of_a_post_full_of_mentions_tells_only_who_is_new() {
    let (site, node) = Site::running().await;
    let (ann, bob, cy) =
        (node.member("ann").await, node.member("bob").await, node.member("cy").await);
    let body = format!("@bob {}", format!("@{}，", "啤".repeat(30)).repeat(1555));
    let answer = ann.answer(&ann.ask("Why?").await, &body).await;
    site.finish_jobs().await;
    ann.change("editPost", json!({ "postId": answer, "baseRevision": 1, "body": body + " @cy" }))
        .await;
    site.finish_jobs().await;
    assert_eq!([bob.inbox().await, cy.inbox().await], [["MENTION ann"]; 2]);
    assert_eq!(site.count("event WHERE payload LIKE '%Edited%\"mentioned\":[3]%'").await, 1);
}

#[tokio::test]
async fn a_full_inbox_is_marked_read_in_steps() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    site.sql(&format!(
        "{} INSERT INTO notification (recipient_id, kind, subject_id, actor_count, is_read, created_at)
        SELECT 1, 7, i, 1, false, i FROM n",
        numbers(1001)
    ))
    .await;
    let read =
        ann.mutate("markNotificationsRead", json!({}), "viewer { unreadNotificationCount }").await;
    assert_eq!(read["viewer"]["unreadNotificationCount"], 0);
    assert_eq!(
        (site.count("notification WHERE is_read").await, events(&site, "InboxChanged").await),
        (1001, 5)
    );
}

#[tokio::test]
async fn a_long_conversation_is_read_and_cleared_in_steps() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let send = format!("sendMessage(input: {{recipientId: {}, body: \"Hi\"}})", ann.id().await);
    repeat(&bob, 119, &send).await;
    let last = bob.message(&ann, "Well?").await;
    bob.message(&ann, "Later").await;
    ann.change("markMessagesRead", json!({ "messageId": last })).await;
    assert_eq!(
        (site.count("message WHERE read_at IS NULL").await, events(&site, "Read").await),
        (1, 2 * 3)
    );
    for member in [&ann, &bob] {
        member.change("deleteMessage", json!({ "messageId": last, "andEarlier": true })).await;
    }
    assert_eq!((site.count("message").await, events(&site, "Cleared").await), (1, 2 * 3));
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn jobs_that_each_reach_a_crowd_share_no_commit() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    site.finish_jobs().await;
    add_members(&site, 1000).await;
    site.sql(&format!(
        "INSERT INTO follow (member_id, source) SELECT id, 1 * 4 + 2 FROM member WHERE id > 2;
        INSERT INTO follower_count SELECT source, COUNT(*) FROM follow GROUP BY source;
        INSERT INTO timeline SELECT member_id, 0, id, {} FROM follow",
        i64::MAX
    ))
    .await;
    answer_often(&bob, &question, 3, "So.").await;
    let answer = bob.answer(&question, "So.").await;
    site.finish_jobs().await;
    // The rows of one commit share their time.
    let commits = |table, most| {
        format!("(SELECT 1 FROM {table} GROUP BY created_at HAVING COUNT(*) > {most}) AS commits")
    };
    assert_eq!(
        (site.count("notification").await, site.count(&commits("notification", 500)).await),
        (4 * 1001, 0)
    );
    assert_eq!(
        (site.count("timeline_entry").await, site.count(&commits("activity", 1)).await),
        (4 * 1000, 0)
    );

    bob.change("deletePost", json!({ "postId": answer })).await;
    site.finish_jobs().await;
    let recounts = "event WHERE payload LIKE '%InboxChanged%'";
    assert_eq!((site.count(recounts).await, site.count(&commits(recounts, 500)).await), (1001, 0));
}
