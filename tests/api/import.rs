use crate::support::*;

fn rows(rows: &[&str]) -> Vec<String> {
    rows.iter().map(ToString::to_string).collect()
}

/// A made-up site with the quirks of real dumps. `year` tells one site from another.
fn tea_site(year: u32) -> Dump {
    let users = rows(&[
        r#"Id="-1" Reputation="1" CreationDate="2014-01-01T00:00:00.000" DisplayName="Community""#,
        r#"Id="1" Reputation="101" CreationDate="2014-01-02T00:00:00.000" DisplayName="Ann O'Leaf""#,
        r#"Id="2" Reputation="7" CreationDate="2014-01-03T00:00:00.000" DisplayName="ann o'leaf""#,
        r#"Id="3" Reputation="1" CreationDate="2014-01-04T00:00:00.000" DisplayName="茶""#,
        r#"Id="4" Reputation="1" CreationDate="2014-01-05T00:00:00.000""#,
    ]);
    let posts = [
        r#"Id="1" PostTypeId="2" ParentId="5" CreationDate="YEAR-01-01T09:00:00.000" Score="-2" OwnerDisplayName="Gone" Body="&lt;p&gt;&lt;em&gt;Merged here:&lt;/em&gt;so&lt;/p&gt;""#,
        r#"Id="2" PostTypeId="1" AcceptedAnswerId="4" CreationDate="YEAR-02-01T10:00:00.123" Score="5" OwnerUserId="1" Title="Steep &amp; &quot;stir&quot;?" Tags="&lt;green-tea&gt;&lt;c++&gt;" ContentLicense="CC BY-SA 3.0" Body="&lt;p&gt;Use &lt;strong&gt;H&lt;sub&gt;2&lt;/sub&gt;O&lt;/strong&gt;, 2 * 3 and &amp;lt;T&amp;gt;. &lt;a href=&quot;/q/5&quot; rel=&quot;nofollow&quot;&gt;More&lt;/a&gt;&lt;/p&gt;&#xA;&lt;pre class=&quot;lang-py&quot;&gt;&lt;code&gt;a &amp;lt; b&#xA;&lt;/code&gt;&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;""#,
        r#"Id="3" PostTypeId="2" ParentId="2" CreationDate="YEAR-02-02T10:00:00.000" Score="9" OwnerUserId="2" Body="&lt;p&gt;Popular.&lt;/p&gt;""#,
        r#"Id="4" PostTypeId="2" ParentId="2" CreationDate="YEAR-02-03T10:00:00.000" Score="1" OwnerUserId="3" Body="&lt;p&gt;Accepted.&lt;/p&gt;""#,
        r#"Id="6" PostTypeId="4" CreationDate="YEAR-03-02T10:00:00.000" Score="0" OwnerUserId="-1" Body="A tag wiki""#,
        r#"Id="7" PostTypeId="2" ParentId="99" CreationDate="YEAR-03-03T10:00:00.000" Score="0" Body="An orphan""#,
        r#"Id="8" PostTypeId="1" CreationDate="last Tuesday" Title="Undated" Body="x""#,
    ];
    let mut posts: Vec<_> =
        posts.iter().map(|row| row.replace("YEAR", &year.to_string())).collect();
    // Enough rows to put the first answer and its question in different batches.
    posts.extend(
        (100..400)
            .map(|id| format!(r#"Id="{id}" PostTypeId="5" CreationDate="{year}-03-04T00:00:00""#)),
    );
    posts.push(format!(r#"Id="5" PostTypeId="1" CreationDate="{year}-03-01T10:00:00.000" Score="0" OwnerUserId="77" Title="Oolong?" Tags="|oolong|green-tea|" Body="&lt;p&gt;&lt;em&gt;Hm?&lt;/em&gt;&lt;br&gt;So.&lt;/p&gt;""#));
    let comments = rows(&[
        r#"Id="1" PostId="3" Score="2" Text="1. Thanks, *really*." CreationDate="2019-01-01T00:00:00.000" UserDisplayName="Guest""#,
        r#"Id="2" PostId="6" Score="0" Text="On a tag wiki" CreationDate="2019-01-01T00:00:00.000" UserId="1""#,
    ]);
    let votes = rows(&[
        r#"Id="1" PostId="2" VoteTypeId="3""#,
        r#"Id="2" PostId="2" VoteTypeId="2""#,
        r#"Id="3" PostId="99" VoteTypeId="3""#,
    ]);
    Dump::new(&[("Comments", comments), ("Posts", posts), ("Users", users), ("Votes", votes)])
}

const EVERYTHING: &str = "{ questions(order: TOP, first: 5) { nodes { id title body createdAt score upvoteCount downvoteCount
    tags { name } author { username displayName reputation createdAt } credit { authorName authorUrl sourceUrl license }
    answers { nodes { body isAccepted score downvoteCount author { username } credit { authorName authorUrl }
    comments { nodes { bodyHtml score author { id } credit { authorName sourceUrl license } } } } } } } }";

#[tokio::test]
async fn an_archive_is_imported_whole_under_a_running_server() {
    let (site, node) = Site::running().await;
    assert_eq!(node.get(EVERYTHING).await["nodes"], json!([]));
    let summary = site.import(&tea_site(2015).archived("tea.stackexchange.com.7z")).await.unwrap();
    for line in [
        "users 5 0 questions 2 0 tags 3 0 answers 3 0 accepted answers 1 0 comments 1 0",
        "Skipped 301 in Posts.xml: it is a tag wiki or another page of the site (Id 6, 100 to 399)",
        "Skipped 1 in Posts.xml: its question is not in the dump (Id 7)",
        "Skipped 1 in Posts.xml: its CreationDate is not a date like 2014-01-21T20:26:05 (Id 8)",
        "Skipped 1 in Comments.xml: its post was not imported (Id 2)",
    ] {
        assert!(summary.contains(line), "{line} in {summary}");
    }

    let has_comment = async || node.get(EVERYTHING).await.to_string().contains("Thanks");
    eventually("the import, on the running server", has_comment).await;
    let questions = node.get(EVERYTHING).await["nodes"].clone();
    let (top, other) = (&questions[0], &questions[1]);
    assert_eq!(top["title"], "Steep & \"stir\"?");
    assert_eq!(
        top["body"],
        "Use **H<sub>2</sub>O**, 2 \\* 3 and \\<T>. [More](https://tea.stackexchange.com/q/5)\n\n```py\na < b\n```"
    );
    assert_eq!(top["createdAt"], "2015-02-01T10:00:00.123Z");
    assert_eq!(
        (&top["score"], &top["upvoteCount"], &top["downvoteCount"]),
        (&json!(5), &json!(6), &json!(1))
    );
    assert_eq!(pluck(&top["tags"], "/name"), json!(["green-tea", "c++"]));
    assert_eq!(
        top["author"],
        json!({ "username": "Ann-O-Leaf", "displayName": "Ann O'Leaf", "reputation": 101, "createdAt": "2014-01-02T00:00:00.000Z" })
    );
    let credit = json!({ "authorName": "Ann O'Leaf", "authorUrl": "https://tea.stackexchange.com/users/1", "sourceUrl": "https://tea.stackexchange.com/q/2", "license": "CC BY-SA 3.0" });
    assert_eq!(top["credit"], credit);

    let answers = &top["answers"]["nodes"];
    assert_eq!(pluck(answers, "/body"), json!(["Accepted.", "Popular."]));
    assert_eq!(pluck(answers, "/isAccepted"), json!([true, false]));
    assert_eq!(pluck(answers, "/author/username"), json!(["茶-3", "ann-o-leaf-2"]));
    let credit = json!({ "authorName": "Guest", "sourceUrl": "https://tea.stackexchange.com/posts/comments/1", "license": "CC BY-SA 4.0" });
    assert_eq!(
        answers[1]["comments"]["nodes"],
        json!([{ "bodyHtml": "<p>1. Thanks, <em>really</em>.</p>\n", "score": 2, "author": null, "credit": credit }])
    );

    assert_eq!(
        (&other["author"], pluck(&other["tags"], "/name")),
        (&Value::Null, json!(["oolong", "green-tea"]))
    );
    let merged = &other["answers"]["nodes"][0];
    assert_eq!(other["body"], "*Hm?*  \nSo.");
    assert_eq!(merged["body"], "<em>Merged here:</em>so", "stars would not render here");
    assert_eq!((&merged["score"], &merged["downvoteCount"]), (&json!(-2), &json!(2)));
    assert_eq!(merged["credit"], json!({ "authorName": "Gone", "authorUrl": null }));
    assert_eq!(
        site.count("notification").await + site.count("job").await + site.count("vote").await,
        0
    );
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn importing_again_duplicates_nothing_and_keeps_new_votes() {
    let site = Site::new().await;
    let dump = tea_site(2015);
    site.import(&dump.archived("tea.stackexchange.com.7z")).await.unwrap();
    let node = site.start().await;
    let question = node.get(EVERYTHING).await["nodes"][0]["id"].clone();
    assert_eq!(node.member("reader").await.vote(&question, "UP").await["score"], 6);
    let before = node.get(EVERYTHING).await;
    assert_eq!(before["nodes"][0]["author"]["reputation"], 111);
    node.stop().await;

    let summary = site.import(&dump.unpacked("under another name")).await.unwrap();
    assert!(
        summary.contains(
            "users 0 5 questions 0 2 tags 0 3 answers 0 3 accepted answers 0 1 comments 0 1"
        ),
        "{summary}"
    );
    assert_eq!(site.start().await.get(EVERYTHING).await, before);
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn two_imports_at_once_take_each_row_once() {
    let site = Site::new().await;
    let dump = tea_site(2015);
    let path = dump.unpacked("dump");
    let (first, second) = tokio::join!(site.import(&path), site.import(&path));
    first.and(second).unwrap();
    assert_eq!((site.count("post").await, site.count("member").await), (6, 5));
}

#[tokio::test]
async fn another_site_with_the_same_ids_is_added_beside_the_first() {
    let site = Site::new().await;
    for year in [2015, 2016] {
        let summary = site.import(&tea_site(year).unpacked("dump")).await.unwrap();
        assert!(
            summary.contains("users 5 0 questions 2 0")
                && summary.contains("credits have no links"),
            "{summary}"
        );
    }
    assert_eq!((site.count("post").await, site.count("tag").await), (12, 3));
}

#[tokio::test]
async fn a_later_dump_adds_its_new_rows() {
    let site = Site::new().await;
    let mut dump = tea_site(2015);
    site.import(&dump.unpacked("old")).await.unwrap();
    let new_answer = r#"<row Id="500" PostTypeId="2" ParentId="2" CreationDate="2020-01-01T00:00:00" Body="Newer." /></posts>"#;
    let posts = String::from_utf8(dump.files[1].1.clone()).unwrap().replace("</posts>", new_answer);
    let posts = posts.replace(r#"AcceptedAnswerId="4""#, r#"AcceptedAnswerId="500""#);
    dump.files[1].1 =
        posts.lines().filter(|line| !line.contains("Merged here")).collect::<String>().into_bytes();
    assert!(site.import(&dump.unpacked("new")).await.unwrap().contains("answers 1 2"));

    let answers = site.start().await.get(EVERYTHING).await["nodes"][0]["answers"]["nodes"].clone();
    assert_eq!(pluck(&answers, "/body"), json!(["Newer.", "Popular.", "Accepted."]));
    assert_eq!(pluck(&answers, "/isAccepted"), json!([true, false, false]));
}

#[tokio::test]
async fn imported_members_cannot_be_signed_in_as_and_displace_nobody() {
    let (site, node) = Site::running().await;
    let own = node.member("community").await;
    site.import(&tea_site(2015).unpacked("dump")).await.unwrap();
    assert_eq!(own.get("{ viewer { user { username } } }").await["user"]["username"], "community");
    for password in ["", PASSWORD] {
        let payload = node
            .mutate("login", json!({ "login": "Ann-O-Leaf", "password": password }), "token")
            .await;
        assert_eq!(mistakes(&payload), ["INVALID -"]);
    }
    assert_eq!(
        mistakes(&node.register("ann-o-leaf", "a@example.com", PASSWORD).await),
        ["TAKEN username"]
    );
}

#[tokio::test]
async fn files_saved_again_in_utf_16_with_other_names_read_the_same() {
    let site = Site::new().await;
    let mut dump = tea_site(2015);
    for (name, content) in &mut dump.files {
        *name = name.to_uppercase();
        *content =
            str::from_utf8(content).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    assert!(site.import(&dump.unpacked("dump")).await.unwrap().contains("users 5 0 questions 2 0"));
    assert_eq!(site.count("member WHERE display_name = '茶'").await, 1);
}

#[tokio::test]
async fn a_damaged_dump_is_named_and_a_whole_one_finishes_the_job() {
    let site = Site::new().await;
    let mut dump = tea_site(2015);
    let archive = dump.archived("tea.7z");
    let bytes = std::fs::read(&archive).unwrap();
    std::fs::write(&archive, &bytes[..bytes.len() / 2]).unwrap();
    assert!(site.import(&archive).await.unwrap_err().contains("not a whole .7z archive"));
    assert!(
        site.import(&archive.with_extension("missing")).await.unwrap_err().contains("cannot read")
    );
    assert!(site.import(site.folder.path()).await.unwrap_err().contains("holds no Posts.xml"));

    let posts = &mut dump.files[1].1;
    posts.truncate(posts.len() - "</posts>".len());
    assert!(
        site.import(&dump.unpacked("cut"))
            .await
            .unwrap_err()
            .contains("Posts.xml: the file is cut short")
    );
    site.import(&tea_site(2015).unpacked("whole")).await.unwrap();
    assert_eq!((site.count("post").await, site.count("member").await), (6, 5));
    site.assert_counters_are_exact().await;
}

/// Question 1 was edited twice. 2 duplicates 3, which duplicates 1. 4 was closed, 5 was reopened,
/// 6 and 7 duplicate each other, and 8's original is gone.
fn edited_site() -> Dump {
    let question = |id: u32| {
        let closed = if [1, 5].contains(&id) { "" } else { r#"ClosedDate="2016-01-01T00:00:00""# };
        format!(
            r#"Id="{id}" PostTypeId="1" CreationDate="2015-01-0{id}T00:00:00" Title="Q{id}" Tags="|tea|" {closed} Body="&lt;h1&gt;Steep&lt;/h1&gt;&lt;p&gt;&lt;a href=&quot;/q/2&quot; onclick=&quot;x()&quot;&gt;it&lt;/a&gt;&lt;/p&gt;""#
        )
    };
    let change = |(kind, post, day, text): (u32, u32, u32, &str)| {
        format!(
            r#"Id="{kind}{day}" PostHistoryTypeId="{kind}" PostId="{post}" RevisionGUID="{post}-{day}" CreationDate="2015-01-0{day}T00:00:00" Text="{text}""#
        )
    };
    let history = [
        (2, 1, 1, "first&#xD;&#xA;draft"),
        (1, 1, 1, "Old title"),
        (3, 1, 1, "&lt;tee&gt;&lt;leaf&gt;"),
        (2, 2, 2, "Another's"),
        (8, 1, 5, "#Steep&#xA;[it][1]&#xA;&#xA;  [1]: /q/2"),
        (4, 1, 3, "Q1"),
        (6, 1, 3, "&lt;tea&gt;"),
        (10, 1, 4, "{}"),
    ];
    let link = |(from, to, kind): (u32, u32, u32)| {
        format!(r#"Id="{from}" PostId="{from}" RelatedPostId="{to}" LinkTypeId="{kind}""#)
    };
    let links = [(2, 3, 3), (3, 1, 3), (4, 1, 1), (5, 1, 3), (6, 7, 3), (7, 6, 3), (8, 99, 3)];
    Dump::new(&[
        ("Users", Vec::new()),
        ("Posts", (1..=8).map(question).collect()),
        ("PostHistory", history.map(change).into()),
        ("PostLinks", links.map(link).into()),
    ])
}

#[tokio::test]
async fn a_large_sites_archives_bring_history_markdown_and_closures() {
    let (site, dump) = (Site::new().await, edited_site());
    let folder = dump.archived_by_table("tea.stackexchange.com");
    let summary = site.import(folder).await.unwrap();
    assert!(summary.contains("questions 8 0 tags 1 0 duplicates 2 0 closed 4 0"), "{summary}");
    let fields = "title body bodyHtml editedAt isLocked duplicateOf { title } revisions { nodes { title body tags createdAt } }";
    let node = site.start().await;
    let mut questions =
        node.get(&format!("{{ questions {{ nodes {{ {fields} }} }} }}")).await["nodes"].take();
    questions.as_array_mut().unwrap().reverse();

    let markdown = "#Steep\n[it][1]\n\n  [1]: /q/2";
    assert_eq!(
        (&questions[0]["body"], &questions[0]["editedAt"]),
        (&json!(markdown), &json!("2015-01-05T00:00:00.000Z"))
    );
    let link = r#"<a href="https://tea.stackexchange.com/q/2" rel="nofollow ugc noopener noreferrer">it</a>"#;
    assert_eq!(questions[0]["bodyHtml"], format!("<h1>Steep</h1><p>{link}</p>"));
    assert_eq!(
        questions[0]["revisions"]["nodes"],
        json!([
            { "title": "Q1", "body": markdown, "tags": ["tea"], "createdAt": "2015-01-05T00:00:00.000Z" },
            { "title": "Q1", "body": "first\ndraft", "tags": ["tea"], "createdAt": "2015-01-03T00:00:00.000Z" },
            { "title": "Old title", "body": "first\ndraft", "tags": ["tee", "leaf"], "createdAt": "2015-01-01T00:00:00.000Z" },
        ])
    );
    assert_eq!(
        (&questions[1]["body"], &questions[1]["editedAt"]),
        (&json!("Another's"), &Value::Null)
    );
    assert!(questions[2]["body"].as_str().unwrap().starts_with("# Steep"), "made from its HTML");
    assert_eq!(
        pluck(&questions, "/isLocked"),
        json!([false, false, false, true, false, true, true, true])
    );
    let original = json!({ "title": "Q1" });
    assert_eq!(
        pluck(&questions, "/duplicateOf"),
        json!([null, original, original, null, null, null, null, null])
    );
    site.assert_counters_are_exact().await;

    // What a moderator has reopened stays open. One archive leads to those of its own site.
    site.sql("UPDATE post SET is_locked = false").await;
    std::fs::copy(folder.join("tea.stackexchange.com-Posts.7z"), folder.join("other.com-Posts.7z"))
        .unwrap();
    assert!(site.import(folder).await.unwrap_err().contains("one site at a time"));
    let summary = site.import(&folder.join("tea.stackexchange.com-Users.7z")).await.unwrap();
    assert!(summary.contains("duplicates 0 2 closed 0 4"), "{summary}");
    assert_eq!(site.count("post WHERE is_locked").await, 0);
}

#[tokio::test]
async fn a_dry_run_says_what_the_import_will_and_writes_nothing() {
    for dump in [tea_site(2015), edited_site()] {
        let (site, path) = (Site::new().await, dump.unpacked("dump"));
        let dry_run = async || {
            let summary = site.import_from("stackexchange", &path, &["--dry-run"]).await.unwrap();
            summary
                .strip_suffix(" This was a dry run, and nothing was written.")
                .unwrap()
                .to_owned()
        };
        let foretold = dry_run().await;
        assert_eq!(site.folder.path().read_dir().unwrap().count(), 0);
        assert!(site.shell(&["check"]).await.unwrap_err().contains("there is no site"));
        assert_eq!(site.import(&path).await.unwrap(), foretold);
        assert_eq!(dry_run().await, site.import(&path).await.unwrap());
    }
}

#[tokio::test]
async fn an_import_that_was_killed_is_finished_by_running_it_again() {
    let post = |id: u32| match id % 2 {
        0 => format!(
            r#"Id="{id}" PostTypeId="1" CreationDate="2015-01-01T00:00:00" Title="Q{id}" Body="x""#
        ),
        _ => format!(
            r#"Id="{id}" PostTypeId="2" ParentId="{}" CreationDate="2015-01-01T00:00:00" Body="x""#,
            id - 1
        ),
    };
    let (site, dump) = (
        Site::new().await,
        Dump::new(&[("Users", Vec::new()), ("Posts", (0..4000).map(post).collect())]),
    );
    site.kill_import_from("stackexchange", &dump.unpacked("dump")).await;
    site.import(&dump.unpacked("dump")).await.unwrap();
    assert_eq!(
        (site.count("post").await, site.count("post WHERE answer_count = 1").await),
        (4000, 2000)
    );
    site.shell(&["check"]).await.unwrap();
}
