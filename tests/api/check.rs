use crate::support::*;

#[tokio::test]
async fn every_counter_and_the_index_are_checked_and_mended_under_a_running_server() {
    let site = Site::new().await;
    let node = site.live_in().await;
    let before = node.read_everything().await;
    let all_right = site.shell(&["check"]).await.unwrap();
    assert!(all_right.lines().all(|line| line.ends_with(": right")), "{all_right}");

    let id = if site.database_url.is_some() { "id" } else { "rowid" };
    site.sql(&format!(
        "UPDATE post SET upvotes = 7, downvotes = 5, score = 9, answer_count = 3, comment_count = 4 WHERE id = 1;
         UPDATE member SET reputation = 500, upvotes_received = 8 WHERE username = 'ann';
         UPDATE tag SET question_count = 6; DELETE FROM follower_count;
         UPDATE conversation SET unread_count = 2; UPDATE notification SET actor_count = 5 WHERE kind = 3;
         DELETE FROM text_index WHERE {id} = 1; DELETE FROM search_document WHERE post_id = 2;
         INSERT INTO search_document VALUES (4, 4, NULL, NULL, 1, ' cheap ', ' ')"
    ))
    .await;
    let report = site.shell(&["check"]).await.unwrap_err();
    assert!(!report.contains(": right"), "{report}");
    assert!(report.contains("post.upvotes: 1 wrong\n  id = 1: 7 stored, 1 counted\n"), "{report}");
    assert!(report.contains("search index: 3 wrong\n  post 1\n  post 2\n  post 4\n"), "{report}");
    assert_eq!(site.count("post WHERE upvotes = 7").await, 1);

    site.shell(&["check", "--repair"]).await.unwrap();
    site.assert_counters_are_exact().await;
    assert_eq!(site.shell(&["check"]).await.unwrap(), all_right);
    assert_eq!(node.read_everything().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_busy_site_is_not_reported_wrong() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask_tagged("Why?", &["ale"]).await;
    crate::search::indexed(&site).await;
    let writing = async {
        for revision in 1..=i32::MAX {
            let edit = json!({ "postId": question, "baseRevision": revision, "title": format!("Why {revision}?") });
            ann.change("editPost", edit).await;
            ann.vote(&bob.answer(&question, "So.").await, "UP").await;
        }
    };
    tokio::select! {
        report = site.shell(&["check"]) => drop(report.unwrap()),
        () = writing => unreachable!(),
    }
}

#[tokio::test]
async fn dead_jobs_are_listed_retried_and_dropped() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    site.sql("ALTER TABLE muted_notification RENAME TO away").await;
    bob.follow(&ann.id().await).await;
    ann.follow(&bob.id().await).await;
    eventually("two dead jobs", async || {
        site.sql("UPDATE job SET attempts = 12, run_at = 0 WHERE handler = 'notifications' AND run_at > 0").await;
        site.count("job WHERE run_at IS NULL").await == 2
    })
    .await;
    site.sql("ALTER TABLE away RENAME TO muted_notification").await;

    let listed = site.shell(&["jobs", "list"]).await.unwrap();
    let jobs: Vec<Vec<_>> = listed.lines().map(|line| line.split('\t').collect()).collect();
    assert!(
        jobs.len() == 2
            && jobs[0][1] == "notifications"
            && jobs[0][2].contains("muted_notification"),
        "{listed}"
    );
    assert!(
        site.shell(&["jobs", "retry", jobs[0][0], "999"]).await.unwrap_err().contains("the id 999")
    );
    assert_eq!(site.shell(&["jobs", "retry", jobs[0][0]]).await.unwrap(), "Queued again: 1\n");
    assert_eq!(site.shell(&["jobs", "drop", "--all"]).await.unwrap(), "Dropped: 1\n");
    site.finish_jobs().await;
    assert_eq!((ann.inbox().await, bob.inbox().await), (vec!["FOLLOWER bob".to_owned()], vec![]));
}

#[tokio::test]
async fn an_erasure_that_is_half_done_is_not_reported_wrong() {
    let (site, node) = Site::running().await;
    node.member("ann").await.ask("Why?").await;
    crate::search::indexed(&site).await;
    node.stop().await;
    site.sql("UPDATE member SET is_erased = TRUE; UPDATE post SET author_id = NULL").await;
    assert!(site.shell(&["check"]).await.unwrap_err().contains("search index: 1 wrong"));
    site.sql("INSERT INTO job (handler, payload, attempts, run_at) VALUES ('erasure', '', 0, 0)")
        .await;
    site.shell(&["check"]).await.unwrap();
}

#[tokio::test]
async fn old_dead_jobs_are_pruned_but_a_removal_is_tried_again() {
    let (site, node) = Site::running().await;
    let image = node.member("ann").await.upload(picture(8)).await.unwrap();
    let name = image["url"].as_str().unwrap().rsplit('/').next().unwrap();
    site.finish_jobs().await;
    node.stop().await;
    let now = site.select::<i64>("SELECT MAX(created_at) FROM event").await[0];
    let days_ago = |days: i64| now - days * 24 * 3600 * 1000;
    let (old, new) = (days_ago(31), days_ago(29));
    site.sql(&format!(
        r#"INSERT INTO job (handler, payload, attempts, died_at) VALUES
           ('mail', 'old', 13, {old}), ('mail', 'new', 13, {new}), ('dead-files', '["{name}"]', 13, {old})"#
    ))
    .await;
    let _node = site.start().await;
    eventually("a pruning", async || site.count("job").await == 1).await;
    assert_eq!(site.count("job WHERE payload = 'new'").await, 1);
    assert!(!std::fs::exists(site.path(&format!("uploads/{}/{name}", &name[..2]))).unwrap());
}

#[tokio::test]
async fn a_seeded_site_is_right_in_whichever_order_its_tags_were_indexed() {
    let site = Site::new().await;
    site.shell(&["seed"]).await.unwrap();
    site.shell(&["check"]).await.unwrap();
    let node = site.start().await;
    node.member("ann").await.ask_tagged("Beer?", &["malt", "oat"]).await;
    crate::search::indexed(&site).await;
    for (heading, is_right) in
        [(" beer  malt  oat ", true), (" beer  oat  malt ", true), (" beer  malt ", false)]
    {
        let last = "post_id = (SELECT MAX(id) FROM post)";
        site.sql(&format!("UPDATE search_document SET heading = '{heading}' WHERE {last}")).await;
        assert_eq!(site.shell(&["check"]).await.is_ok(), is_right, "{heading}");
    }
}
