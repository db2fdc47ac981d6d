use crate::support::*;

const FAQ: &str = "Question,Answer,Tags,Author,Date\n\
    How do I reset it?,\"Open Settings, then \"\"Security\"\".\nClick <Reset>.\",Account & login; beta,Zoë Li,2024-03-15\n\
    ,Or write to us.,,ann@corp.example,2024-03-16\n\
    如何退款？,联系客服。,,Zoë Li,2024-01-02\n";

impl Site {
    async fn import_file(
        &self,
        name: &str,
        content: impl AsRef<[u8]>,
        flags: &[&str],
    ) -> Result<String, String> {
        let folder = tempfile::TempDir::new().unwrap();
        std::fs::write(folder.path().join(name), content).unwrap();
        self.import_from("file", &folder.path().join(name), flags).await
    }

    pub async fn threads(&self) -> Value {
        let post = "body bodyHtml createdAt author { displayName } credit { authorName sourceUrl license }";
        let answers = format!("answers(order: OLDEST) {{ nodes {{ {post} isAccepted }} }}");
        let node = self.start().await;
        let found = node
            .get(&format!(
                "{{ questions {{ nodes {{ title tags {{ name }} {post} {answers} }} }} }}"
            ))
            .await;
        node.stop().await;
        found["nodes"].clone()
    }
}

async fn imported(name: &str, content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let site = Site::new().await;
    let summary = site.import_file(name, content, flags).await.unwrap();
    assert!(!summary.contains("Skipped"), "{summary}");
    site.threads().await
}

#[tokio::test]
async fn a_faq_becomes_threads_once() {
    let site = Site::new().await;
    let foretold = site.import_file("faq.csv", FAQ, &["--dry-run"]).await.unwrap();
    let summary = site.import_file("faq.csv", FAQ, &[]).await.unwrap();
    assert_eq!(summary, "imported already there users 2 0 questions 2 0 answers 3 0");
    assert!(foretold.starts_with(&summary));
    let threads = site.threads().await;
    assert_eq!(pluck(&threads, "/title"), json!(["How do I reset it?", "如何退款？"]));
    assert_eq!(pluck(&threads[0]["tags"], "/name"), json!(["account-login", "beta"]));
    let answers = &threads[0]["answers"]["nodes"];
    assert_eq!(answers[0]["body"], "Open Settings, then \"Security\".\nClick <Reset>.");
    assert_eq!(
        answers[0]["bodyHtml"],
        "<p>Open Settings, then \"Security\".<br>\nClick &lt;Reset&gt;.</p>\n"
    );
    assert_eq!(pluck(answers, "/author/displayName"), json!(["Zoë Li", "ann"]));
    assert_eq!(
        pluck(answers, "/createdAt"),
        json!(["2024-03-15T00:00:00.000Z", "2024-03-16T00:00:00.000Z"])
    );

    let later = format!("{}Is it free?,Yes.\n", FAQ.replace("How do", "How  do"));
    let summary = site.import_file("copy.csv", later, &[]).await.unwrap();
    assert_eq!(summary, "imported already there users 0 2 questions 1 2 answers 1 3");
    site.shell(&["check"]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faq_reads_alike_however_it_was_saved() {
    let clean = imported("faq.csv", FAQ, &[]).await;
    let with = |separator: &str| {
        let quoted = FAQ.replace("Account & login; beta", "\"Account & login; beta\"");
        quoted
            .replace("Settings, then", "\0")
            .replace(',', separator)
            .replace('\0', "Settings, then")
    };
    let (header, rows) = FAQ.split_once('\n').unwrap();
    let dated = |dates: [&str; 3]| {
        FAQ.replace("2024-03-15", dates[0])
            .replace("2024-03-16", dates[1])
            .replace("2024-01-02", dates[2])
    };
    let chinese = format!("问题,答案,分类,作者,日期\n{rows}");
    let utf_16: Vec<u8> =
        format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(Vec<u8>, &[&str]); _] = [
        (format!("\u{feff}sep=;\n{}", with(";")).replace('\n', "\r\n").into(), &[]),
        (with(", ").replace('\n', "\r").trim_end().into(), &[]),
        (utf_16, &[]),
        (format!("Questions,,\n\n{} ,No.\n,,,\n{rows}\n \n", header.to_uppercase()).into(), &[]),
        (
            FAQ.replace("\n如何", &format!("\n{header}\n如何"))
                .replace("\n,Or", "\nHow do I reset it?,Or")
                .into(),
            &[],
        ),
        (dated(["15/03/2024", "16/03/2024", "02/01/2024"]).into(), &[]),
        (dated(["3/15/24", "45367", "1/2/24"]).into(), &[]),
        (encoding_rs::GB18030.encode(&chinese).0.into(), &["--encoding", "gbk"]),
    ];
    for (file, flags) in files {
        assert_eq!(
            imported("faq.CSV", &file, flags).await,
            clean,
            "{}",
            String::from_utf8_lossy(&file)
        );
    }

    let answers = json!([
        { "body": "Open Settings, then \"Security\".\r\nClick <Reset>.", "author": "Zoë Li" },
        { "text": "Or write to us.", "author": "ann@corp.example", "date": "2024-03-16" },
    ]);
    let objects = [
        json!({ "title": "How do I reset it?", "answers": answers, "tags": ["Account & login", "beta"], "author": "Zoë Li", "created_at": "2024-03-15" }),
        json!({ "Question": "如何退款？", "Answer": "联系客服。", "tags": null, "Author": "Zoë Li", "Date": 1_704_153_600 }),
    ];
    for file in
        [format!("\u{feff}{}\r\n\r\n{}", objects[0], objects[1]), format!("{:#}", json!(objects))]
    {
        assert_eq!(imported("faq.jsonl", &file, &[]).await, clean, "{file}");
    }
}

#[tokio::test]
async fn a_file_in_doubt_is_refused_whole_with_its_cause() {
    let site = Site::new().await;
    let late = |row: &str| {
        format!("Question,Answer,Date\n{}{row}\nAnd?,\"So, so\",\n", "Why?,So.,\n".repeat(1500))
            .into_bytes()
    };
    for (name, content, cause) in [
        (
            "a.csv",
            late("How?,So.,01/02/2024"),
            "\"01/02/2024\" on line 1502 could be read in more than one order; pass --date-order",
        ),
        ("a.csv", late("How?,\"So."), "the quote that opens a cell on line 1502 is never closed"),
        ("a.csv", b"Question,Answer\nHow?,\"So.\nWhy?,So.".into(), "line 2 is never closed"),
        (
            "a.csv",
            b"Question,Answer\nCaf\xe9?,So.".into(),
            "line 2 is not UTF-8 text; save it as UTF-8, or name its encoding",
        ),
        ("a.csv", encoding_rs::GBK.encode("问题,答案\n何？,此。").0.into(), "it is not UTF-8 text"),
        ("a.csv", b"Why?,So.\n".into(), "names a Question or a Title column"),
        ("a.csv", b"Question,Answer,Reply\n".into(), "\"Answer\" and \"Reply\" mean the same"),
        ("a.csv", b"Question,Answer\n".into(), "holds no questions"),
        (
            "a.jsonl",
            b"{\n\"title\": \"Why?\"\n}".into(),
            "on line 1, it is not one whole JSON object",
        ),
        ("a.json", b"[{\"title\": \"Why?\"},".into(), "EOF"),
        ("a.xlsx", b"PK".into(), "save the sheet as CSV"),
    ] {
        let error = site.import_file(name, content, &[]).await.unwrap_err();
        assert!(error.contains(cause), "{cause} in {error}");
    }
    assert_eq!(site.count("post").await, 0);
    let dated = imported(
        "a.csv",
        "Question,Date\nHow?,01/02/2024",
        &["--date-order", "dmy", "--utc-offset", "+08:00"],
    );
    assert_eq!(dated.await[0]["createdAt"], "2024-01-31T16:00:00.000Z");
}

#[tokio::test]
async fn each_skipped_row_is_named_and_the_rest_are_taken() {
    let file = format!(
        "Title,Details,Answer 1,Answer 2,Answer 2 accepted,Answered by,URL,Date,Owner\n\
        ,,An orphan\n\
        \"Two\nlines?\",<b>Bold</b><script>x()</script>,First,Second,Yes,bob,https://old.example/1\n\n\n\
        Late?,,So,,,,,soon\n\
        ,,To the late one\n\
        Commas, in, text, that, was, never, quoted, at, all, here\n\
        Linked?,,,,,,javascript:x()\n\
        Long?,{}\n\
        {}?\n",
        "x".repeat(50_001),
        "Wordy ".repeat(40)
    );
    let site = Site::new().await;
    let summary =
        site.import_file("a.csv", file, &["--text", "html", "--license", "CC0"]).await.unwrap();
    for line in [
        "questions 2 0 answers 2 0",
        "Skipped 2 in the file: it has no question, and is no answer to the one above (line 2, 8)",
        "its date is not one like 2024-01-31 (line 7)",
        "quote text that holds the separator (line 9)",
        "its URL does not start with http:// or https:// (line 10)",
        "longer than 50000 characters (line 11)",
        "These columns were not read: [\"Owner\"]",
    ] {
        assert!(summary.contains(line), "{line} in {summary}");
    }
    let threads = site.threads().await;
    assert!(
        threads[0]["title"].as_str().unwrap().ends_with('…')
            && threads[0]["body"].as_str().unwrap().ends_with(" ?")
    );
    assert_eq!(
        (&threads[1]["title"], &threads[1]["bodyHtml"]),
        (&json!("Two lines?"), &json!("<p><strong>Bold</strong></p>\n"))
    );
    let answers = &threads[1]["answers"]["nodes"];
    assert_eq!(pluck(answers, "/isAccepted"), json!([false, true]));
    assert_eq!(
        answers[0]["credit"],
        json!({ "authorName": "bob", "sourceUrl": "https://old.example/1", "license": "CC0" })
    );
}

#[tokio::test]
async fn an_import_that_was_killed_is_finished_by_running_it_again() {
    let site = Site::new().await;
    let rows =
        (0..1500).map(|number| format!("Why {number}?,So.,Member {}\n,Or so.,\n", number % 50));
    std::fs::write(
        site.path("faq.csv"),
        format!("Question,Answer,Author\nOdd one out?\n{}", String::from_iter(rows)),
    )
    .unwrap();
    let path = site.folder.path().join("faq.csv");
    site.kill_import_from("file", &path).await;
    site.import_from("file", &path, &[]).await.unwrap();
    assert_eq!(
        (site.count("post").await, site.count("post WHERE answer_count = 2").await),
        (4501, 1500)
    );
    assert_eq!(site.count("member").await, 51);
    site.shell(&["check"]).await.unwrap();
}

#[tokio::test]
async fn what_only_looks_alike_stays_apart() {
    let file = "Category,Question,Answer,Author,Date,Link\n\
        iOS,How do I reset?,\"| Title | Author | Date | Tags | URL | Body | Answer |\nSee \\\\server\\*.txt, 2*3*4\",john@a.example,N/A,www.example.com/a\n\
        Android,How do I reset?,Hold it.,john@b.example,-,\n";
    let site = Site::new().await;
    let summary = site.import_file("a.csv", file, &["--text", "plain"]).await.unwrap();
    assert_eq!(summary, "imported already there users 2 0 questions 2 0 answers 2 0");
    let threads = site.threads().await;
    assert_eq!(pluck(&threads, "/tags/0/name"), json!(["android", "ios"]));
    let answer = &threads[1]["answers"]["nodes"][0];
    assert!(
        answer["bodyHtml"].as_str().unwrap().contains(r"See \\server\*.txt, 2*3*4"),
        "{answer}"
    );
    assert_eq!(answer["credit"]["sourceUrl"], "https://www.example.com/a");
    let summary =
        site.import_file("a.csv", file.replace("iOS", "iPhone"), &["--text", "plain"]).await;
    assert!(summary.unwrap().contains("questions 0 2 answers 0 2"));
}
