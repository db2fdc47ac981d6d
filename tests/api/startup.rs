use std::net::TcpListener;

use crate::support::*;

/// What the binary says as it refuses to start.
async fn refusal(site: &Site, settings: &[(&str, &str)]) -> String {
    let finished = site.command().arg("serve").envs(settings.iter().copied()).output();
    let output = tokio::time::timeout(PATIENCE, finished).await.expect("it started").unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_bad_setting_or_a_missing_service_is_named_without_its_password() {
    let site = Site::new().await;
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let file = site.folder.path().join("file");
    std::fs::write(&file, "").unwrap();
    for (name, value) in [
        ("WENDA_LISTEN", "8000".into()),
        ("WENDA_LISTEN", taken.local_addr().unwrap().to_string()),
        ("WENDA_PUBLIC_URL", "ask.example.com".into()),
        ("WENDA_PUBLIC_URL", "https://example.com//forum".into()),
        ("WENDA_DATA_DIR", file.to_str().unwrap().into()),
        ("WENDA_RATE_LIMITS", "maybe".into()),
        ("WENDA_CORS_ORIGINS", "*".into()),
        ("WENDA_TRUSTED_PROXIES", "proxy".into()),
        ("WENDA_CACHE_MIB", "lots".into()),
        ("WENDA_METRICS_LISTEN", taken.local_addr().unwrap().to_string()),
        ("WENDA_LOG", "loud".into()),
        ("WENDA_LOG_FORMAT", "xml".into()),
        ("WENDA_MAX_CONNECTIONS", "0".into()),
        ("WENDA_WEBHOOK_NETWORKS", "all".into()),
        ("WENDA_REDIS_URL", format!("redis-sentinel://:hunter2@{closed}")),
        ("WENDA_APP_URL", "app".into()),
        ("WENDA_LANGUAGE", "tlh".into()),
        ("WENDA_PHONE_REGION", "86".into()),
        ("WENDA_DAILY_MAIL", "-1".into()),
        ("WENDA_MAIL_FROM", "nobody".into()),
        ("WENDA_SMTP_URL", format!("smtp://me:12/hunter2@{closed}")),
        ("WENDA_SMTP_URL", format!("smtps://me:hunter2@{closed}")),
        ("WENDA_SMS_URL", format!("ftp://me:hunter2@{closed}")),
        ("WENDA_OIDC_ISSUER", format!("http://{closed}")),
        ("WENDA_S3_URL", format!("http://me:hunter2@{closed}/bucket")),
        ("WENDA_S3_URL", format!("http://{closed}/bucket")),
        ("WENDA_DATABASE_URL", format!("mysql://me:hunter2@{closed}/db")),
        ("WENDA_DATABASE_URL", format!("postgres://me:hunter2@{closed}/db")),
        ("WENDA_DATABASE_URL", format!("postgres://me:12/hunter2@{closed}/db")),
        ("WENDA_DATABASE_URL", format!("postgres://me@{closed}/db?password=hunter2")),
        ("WENDA_REDIS_URL", format!("http://:hunter2@{closed}")),
    ] {
        let message = refusal(&site, &[("WENDA_DATABASE_URL", ""), (name, &value)]).await;
        assert!(message.contains(name) && !message.contains("hunter2"), "{value}: {message}");
    }
    let help = site
        .command()
        .env("WENDA_REDIS_URL", "redis://:hunter2@localhost")
        .arg("--help")
        .output()
        .await
        .unwrap();
    assert!(!String::from_utf8(help.stdout).unwrap().contains("hunter2"));
}

#[tokio::test]
async fn without_redis_a_second_server_refuses_to_start() {
    let mut site = Site::new().await;
    let redis_url = site.redis_url.take();
    let (mut first, visitor) = site.spawn().await;
    let ann = visitor.member("ann").await;
    for redis_url in [Some(String::new()), redis_url].into_iter().flatten() {
        assert!(
            refusal(&site, &[("WENDA_REDIS_URL", &redis_url)])
                .await
                .contains("another wenda server")
        );
    }
    first.kill().await.unwrap();
    let (_second, visitor) = site.spawn().await;
    assert_eq!(ann.at(&visitor).get("{ viewer { email } }").await["email"], "ann@example.com");
}

#[tokio::test]
async fn flags_win_over_the_environment() {
    let site = Site::new().await;
    let output = site.command().args(["serve", "--rate-limits", "maybe"]).output().await.unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("--rate-limits"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_new_data_folder_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new().await;
    let folder = site.folder.path().join("new");
    let _node = site
        .start_with(|settings| {
            settings.database_url = None;
            settings.data_dir = Some(folder.to_str().unwrap().into());
        })
        .await;
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[cfg(unix)]
#[tokio::test]
async fn every_file_is_private_even_in_a_folder_that_is_not() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new().await;
    std::fs::set_permissions(site.folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
    let (_process, visitor) = site.spawn().await;
    visitor.member("ann").await.upload(picture(8)).await.unwrap();
    site.shell(&["backup", &site.path("backup.zip")]).await.unwrap();
    let (mut folders, mut files) = (vec![site.folder.path().to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            assert_eq!(
                path.metadata().unwrap().permissions().mode() & 0o077,
                0,
                "{}",
                path.display()
            );
            if path.is_dir() { folders.push(path) } else { files += 1 }
        }
    }
    assert!(files >= 5);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_cannot_hold_all_text_is_refused() {
    let site = Site::new().await;
    site.sql("UPDATE pg_database SET encoding = pg_char_to_encoding('LATIN1'), datcollate = 'C', datctype = 'C' WHERE datname = current_database()").await;
    assert!(refusal(&site, &[]).await.contains("is in LATIN1"));
}

/// Whether it succeeded, and what it wrote to standard output and standard error.
async fn with_env_file(site: &Site, text: &str, arguments: &[&str]) -> (bool, String, String) {
    let file = site.path("wenda.env");
    std::fs::write(&file, text).unwrap();
    let output = site.command().args(["--env-file", &file]).args(arguments).output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[tokio::test]
async fn a_settings_file_is_read_as_systemd_reads_it() {
    let site = Site::on_sqlite();
    for (typed, meant) in [
        (r#"/a&b$HOME;c #d"e'f=g"#, r#"/a&b$HOME;c #d"e'f=g"#),
        (" \t/a b \r", "/a b"),
        (r"'/a\$b'", r"/a\$b"),
        (r#""/a\"\$\\\n${b}" "#, r#"/a"$\\n${b}"#),
        ("/a\\\nb\\&c", "/ab&c"),
    ] {
        let text = format!(
            "# One\n; Two\n\nWENDA_DATA_DIR=/earlier\nWENDA_LOG=error\nEMPTY=\n WENDA_DATA_DIR ={typed}\n"
        );
        let (_, _, log) = with_env_file(&site, &text, &["check"]).await;
        assert!(log.contains(&format!("using the SQLite file {meant}/wenda.db\n")), "{log}");
    }
    let (_, _, log) =
        with_env_file(&site, "WENDA_DATA_DIR=/file", &["check", "--data-dir", "/flag"]).await;
    assert!(log.contains("/flag/wenda.db"), "{log}");

    for bad in ["export A=hunter2", "A='hunter2", "hunter2", "# hunter2 \\"] {
        let (is_done, _, log) = with_env_file(&site, &format!("B=1\n{bad}\n"), &["seed"]).await;
        assert!(!is_done && log.contains("line 2 ") && !log.contains("hunter2"), "{log}");
    }
    let missing = site.shell(&["seed", "--env-file", &site.path("none")]).await.unwrap_err();
    assert!(missing.contains("--env-file"), "{missing}");
}

#[tokio::test]
async fn only_commands_that_add_something_make_a_site_and_they_say_so() {
    let (site, file) = (Site::new().await, Site::on_sqlite());
    let backup = file.path("backup.zip");
    for command in [
        &["backup", &backup][..],
        &["check"],
        &["jobs", "list"],
        &["user", "set-role", "ann", "admin"],
        &["user", "reset-password", "ann"],
    ] {
        assert!(site.shell(command).await.unwrap_err().contains("no site"), "{command:?}");
    }
    for (name, is_new) in [("ann", true), ("bob", false)] {
        let (_, printed, log) = with_env_file(&site, "", &["user", "create", name]).await;
        assert!(printed.starts_with(&format!("Created {name}.")), "{printed}");
        assert_eq!(log.contains("made a new site"), is_new, "{log}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_sqlite_file_left_by_a_move_is_not_taken_for_the_site() {
    let (site, postgres) = (Site::on_sqlite(), Site::new().await);
    site.shell(&["user", "create", "ann"]).await.unwrap();
    let backup = crate::backup::backup_of(&site, "backup.zip").await;
    let url = postgres.database_url.as_ref().unwrap();
    let settings = format!("WENDA_DATABASE_URL={url}?sslmode=prefer&password=hunter2$x\n");
    let (is_done, _, log) =
        with_env_file(&site, &settings, &["restore", &backup, "--take-over"]).await;
    let name = url.rsplit('/').next().unwrap();
    assert!(is_done && log.contains(&format!("using the PostgreSQL database {name} at ")), "{log}");
    assert!(!log.contains("hunter2"), "{log}");
    assert_eq!(postgres.count("member").await, 1);

    for command in
        [&["backup", &site.path("stale.zip")][..], &["user", "create", "bob"], &["serve"]]
    {
        let refusal = site.shell(command).await.unwrap_err();
        assert!(refusal.contains("WENDA_DATABASE_URL is not set"), "{refusal}");
    }
    std::fs::remove_file(site.path("uses-postgresql")).unwrap();
    site.shell(&["check"]).await.unwrap();

    // A server marks its folder too.
    let _node = postgres.start().await;
    let (is_done, _, log) = with_env_file(&postgres, "WENDA_DATABASE_URL=", &["seed"]).await;
    assert!(!is_done && log.contains("WENDA_DATABASE_URL is not set"), "{log}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn another_applications_tables_are_not_taken_for_ours() {
    let site = Site::new().await;
    site.sql(
        "CREATE TABLE seaql_migrations (version TEXT, applied_at BIGINT); CREATE TABLE lift (floor INTEGER);
         INSERT INTO seaql_migrations VALUES ('m20240101_000001_init', 0)",
    )
    .await;
    // It is of a format that had no `lift`.
    let backup = format!("{}/tests/formats/8/backup.zip", crate::structure::ROOT);
    for command in [&["serve"][..], &["restore", &backup]] {
        assert!(site.shell(command).await.unwrap_err().contains("another application's"));
    }

    let user_schema = "CREATE SCHEMA AUTHORIZATION CURRENT_USER";
    site.sql(user_schema).await;
    site.shell(&["user", "create", "ann"]).await.unwrap();
    site.sql(&format!(
        "DO $$ BEGIN EXECUTE format('DROP SCHEMA %I CASCADE', user); END $$; {user_schema}"
    ))
    .await;
    site.shell(&["restore", &backup]).await.unwrap();
    site.start().await.read_everything().await;
    assert_eq!(site.count("public.seaql_migrations").await, 1);
    assert_eq!(site.count("public.lift WHERE floor IS NULL").await, 0);
}
