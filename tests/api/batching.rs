//! Statement counts. Each is taken on a server that has just started, so nothing is cached.

use crate::support::*;

const POST: &str = "score viewerVote bodyHtml credit { license } author { username }";

/// Every post has an author of its own, and every question a tag of its own.
fn community(threads: usize, answers: usize) -> Dump {
    let (mut users, mut posts, mut comments) = (Vec::new(), Vec::new(), Vec::new());
    let mut common = || {
        let id = users.len() + 1;
        users.push(format!(
            r#"Id="{id}" DisplayName="User {id}" CreationDate="2020-01-01T00:00:00""#
        ));
        (
            id,
            format!(
                r#"Id="{id}" OwnerUserId="{id}" UserId="{id}" Body="Text" Text="Text" CreationDate="2020-01-01T00:00:00""#
            ),
        )
    };
    for _ in 0..threads {
        let (question, row) = common();
        posts.push(format!(r#"{row} PostTypeId="1" Title="Why?" Tags="|all|t{question}|""#));
        comments.push(format!(r#"{} PostId="{question}""#, common().1));
        for _ in 0..answers {
            let (answer, row) = common();
            posts.push(format!(r#"{row} PostTypeId="2" ParentId="{question}""#));
            comments.push(format!(r#"{} PostId="{answer}""#, common().1));
        }
    }
    Dump::new(&[("Users", users), ("Posts", posts), ("Comments", comments)])
}

/// The statements that a query takes on a cold server, and then again at once.
async fn statements(site: &Site, member: &Client, query: &str, first: usize) -> (u64, u64) {
    let node = site.start().await;
    let mut counts = Vec::new();
    for _ in 0..2 {
        let before = node.server.read_statements();
        let root = member.at(&node).run(query, json!({ "first": first })).await;
        let list = root.get("list").unwrap_or(&root);
        assert_eq!(list["nodes"].as_array().unwrap().len(), first);
        counts.push(node.server.read_statements() - before);
    }
    node.stop().await;
    (counts[0], counts[1])
}

async fn reader_of(threads: usize, answers: usize) -> (Site, Client) {
    let (site, node) = Site::running().await;
    let reader = node.member("reader").await;
    node.stop().await;
    site.import(&community(threads, answers).unpacked("dump")).await.unwrap();
    (site, reader)
}

#[tokio::test]
async fn a_page_of_a_hundred_threads_costs_what_a_page_of_two_does() {
    let (site, reader) = reader_of(100, 2).await;
    let comments =
        format!("comments(first: 2) {{ nodes {{ {POST} replyTo {{ id }} parent {{ id }} }} }}");
    let query = format!(
        r#"query($first: Int) {{ questions(first: $first, tag: "all") {{ nodes {{ {POST} tags {{ name }} {comments}
        answers(first: 3) {{ edges {{ node {{ {POST} question {{ title }} {comments} }} }} }} }} }} }}"#
    );
    let (cold, warm) = statements(&site, &reader, &query, 2).await;
    assert!((10..=25).contains(&cold), "{cold} statements");
    assert_eq!(warm, 0);
    for first in [50, 100] {
        assert_eq!(statements(&site, &reader, &query, first).await, (cold, 0), "a page of {first}");
    }
}

#[tokio::test]
async fn long_lists_inside_a_long_list_stay_in_one_batch() {
    let (site, reader) = reader_of(32, 32).await;
    let query = "query($first: Int) { questions(first: $first) { nodes { answers(first: $first) { nodes { body author { username } } } } } }";
    assert_eq!(
        statements(&site, &reader, query, 32).await,
        statements(&site, &reader, query, 2).await
    );
}

#[tokio::test]
async fn a_page_of_fifty_notifications_costs_what_a_page_of_two_does() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    for _ in 0..50 {
        bob.answer(&ann.ask("Why?").await, "So.").await;
    }
    site.finish_jobs().await;
    node.stop().await;
    let query = format!(
        "query($first: Int) {{ viewer {{ unreadNotificationCount eventCursor list: notifications(first: $first) {{
        nodes {{ actor {{ username }} question {{ {POST} }} post {{ ... on Answer {{ {POST} }} }} }} }} }} }}"
    );
    assert_eq!(statements(&site, &ann, &query, 50).await, statements(&site, &ann, &query, 2).await);
}

#[tokio::test]
async fn a_live_event_costs_the_same_for_any_number_of_viewers() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let mut viewers = Vec::new();
    for n in 0..12 {
        viewers.push(node.member(&format!("viewer{n}")).await);
    }
    let question = ann.ask("Why?").await;
    for (viewer, direction) in viewers.iter().zip(["UP", "DOWN", "NONE"].into_iter().cycle()) {
        viewer.vote(&question, direction).await;
    }
    node.stop().await;

    let query = format!(
        "subscription($id: ID!) {{ votesChanged(questionId: $id) {{ ... on Question {{ {POST} }} }} }}"
    );
    let mut counts = Vec::new();
    for (audience, direction) in [(3, "UP"), (12, "DOWN")] {
        let node = site.start().await;
        let mut sockets = Vec::new();
        for viewer in &viewers[..audience] {
            sockets.push(viewer.at(&node).watch(&query, json!({ "id": question })).await);
        }
        let before = node.server.read_statements();
        bob.at(&node).vote(&question, direction).await;
        for (socket, own) in sockets.iter_mut().zip(["UP", "DOWN", "NONE"].into_iter().cycle()) {
            assert_eq!(socket.event().await["viewerVote"], own);
        }
        counts.push(node.server.read_statements() - before);
        drop(sockets);
        node.stop().await;
    }
    assert_eq!(counts[0], counts[1]);
}

#[tokio::test]
async fn every_list_of_community_life_costs_the_same_at_any_size() {
    const SIZE: usize = 35;
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let (ann_id, edited) = (ann.id().await, ann.ask("Why?").await);
    for n in 0..SIZE {
        let other = node.member(&format!("other{n}")).await;
        ann.follow(&other.id().await).await;
        other.follow(&ann_id).await;
        other.message(&ann, "Hi").await;
        ann.change("block", json!({ "userId": node.member(&format!("pest{n}")).await.id().await }))
            .await;
        let question = other.ask_tagged("How?", &[&format!("tag{n}")]).await;
        ann.follow(&question).await;
        ann.follow(&node.node(&question, "Question", "tags { id }").await["tags"][0]["id"]).await;
        ann.change("addBookmark", json!({ "postId": question })).await;
        other.vote(&ann.answer(&question, "So.").await, "UP").await;
        ann.change("deletePost", json!({ "postId": ann.comment(&question, "Hm.").await })).await;
        ann.change(
            "editPost",
            json!({ "postId": edited, "baseRevision": n + 1, "body": format!("Edit {n}") }),
        )
        .await;
    }
    site.finish_jobs().await;
    ann.get("{ viewer { timeline { __typename } } }").await;
    eventually("the timeline built", async || site.count("timeline").await == 1).await;
    node.stop().await;

    let following = "followerCount viewerIsFollowing followers(first: 2) { nodes { id } }";
    let user = format!(
        "{following} viewerIsBlocking followees(first: 2) {{ nodes {{ id }} }} questions(first: 2) {{ nodes {{ title }} }}"
    );
    let post =
        "body viewerHasBookmarked viewerCanDelete revisions(first: 2) { nodes { body tags } }";
    let of_ann = r#"user(username: "ann")"#;
    for (parent, list, fields) in [
        ("viewer", "timeline", format!("actors {{ username }} post {{ {post} }}")),
        (
            "viewer",
            "conversations",
            format!(
                "user {{ {user} }} lastMessage {{ body }} messages(first: 2) {{ nodes {{ sender {{ id }} }} }}"
            ),
        ),
        (
            "viewer",
            "bookmarks",
            format!("{post} ... on Question {{ {following} acceptedAnswer {{ id }} }}"),
        ),
        ("viewer", "deletedPosts", "body".into()),
        ("viewer", "blockedUsers", "viewerIsBlocking".into()),
        ("viewer", "followedTags", following.into()),
        (of_ann, "followers", user.clone()),
        (
            of_ann,
            "followees",
            format!("sharedFollowees(userId: {ann_id}, first: 2) {{ nodes {{ id }} }}"),
        ),
        (of_ann, "answers", post.into()),
        (of_ann, "reputationHistory", "post { body }".into()),
        (&format!("question(id: {edited})"), "revisions", "body tags".into()),
    ] {
        let query = format!(
            "query($first: Int) {{ {parent} {{ list: {list}(first: $first) {{ nodes {{ {fields} }} }} }} }}"
        );
        let (small, large) =
            (statements(&site, &ann, &query, 2).await, statements(&site, &ann, &query, SIZE).await);
        assert!(large.0 <= small.0 && large.1 <= small.1, "{list}: {small:?} and {large:?}");
    }
    for list in ["tags(first: $first)", "questions(first: $first, followed: true)"] {
        let query = format!("query($first: Int) {{ {list} {{ nodes {{ {following} }} }} }}");
        assert_eq!(
            statements(&site, &ann, &query, SIZE).await,
            statements(&site, &ann, &query, 2).await,
            "{list}"
        );
    }
}

#[tokio::test]
async fn a_page_of_eight_lifters_costs_what_a_page_of_two_does() {
    let (site, node) = Site::running().await;
    for number in 0..8 {
        let lifter = node.member(&format!("lifter{number}")).await;
        lifter.lift("SQUAT", f64::from(100 + number), 80.0, "MALE").await;
    }
    let reader = node.login("lifter0").await;
    node.stop().await;
    let query = "query($first: Int) { strengthLeaderboard(by: SQUAT, first: $first) {
        nodes { rank user { username } countedLifts { weight } } } }";
    assert_eq!(
        statements(&site, &reader, query, 8).await,
        statements(&site, &reader, query, 2).await
    );
}
