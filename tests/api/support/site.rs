//! A site with its own database, and the servers that run it.

use std::ops::Deref;
use std::process::Stdio;

use sea_orm::{ConnectionTrait, Database, DatabaseConnection, Statement, TryGetable};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use wenda::app::Server;
use wenda::config::Settings;

use super::{Client, Value, json};

pub struct Site {
    pub folder: TempDir,
    pub database_url: Option<String>,
    pub redis_url: Option<String>,
    database_name: String,
}

fn admin_url() -> Option<String> {
    std::env::var("WENDA_TEST_DATABASE_URL").ok()
}

async fn administer(statement: &str) {
    let admin = Database::connect(admin_url().unwrap()).await.unwrap();
    admin.execute_unprepared(statement).await.unwrap();
    admin.close().await.unwrap();
}

impl Site {
    pub async fn new() -> Self {
        let database_name = format!("wenda_test_{:016x}", rand::random::<u64>());
        let mut database_url = None;
        if let Some(admin) = admin_url() {
            administer(&format!("CREATE DATABASE {database_name}")).await;
            let mut url = url::Url::parse(&admin).unwrap();
            url.set_path(&database_name);
            database_url = Some(url.into());
        }
        let redis_url = std::env::var("WENDA_TEST_REDIS_URL").ok();
        Self { folder: TempDir::new().unwrap(), database_url, redis_url, database_name }
    }

    /// A new site and its one server.
    pub async fn running() -> (Self, Node) {
        let site = Self::new().await;
        let node = site.start().await;
        (site, node)
    }

    pub async fn start(&self) -> Node {
        self.start_with(|_| {}).await
    }

    pub async fn start_with(&self, adjust: impl FnOnce(&mut Settings)) -> Node {
        let mut settings = Settings {
            listen: Some("127.0.0.1:0".into()),
            data_dir: Some(self.folder.path().to_str().unwrap().into()),
            database_url: self.database_url.clone(),
            redis_url: self.redis_url.clone(),
            rate_limits: Some("off".into()),
            lifting: Some("on".into()),
            ..Settings::default()
        };
        adjust(&mut settings);
        let server = Server::start(settings.check().unwrap()).await.unwrap();
        Node { visitor: Client::new(&server.address().to_string()), server }
    }

    /// The real binary, set up for this site.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wenda"));
        command
            .env_clear()
            .env("WENDA_LISTEN", "127.0.0.1:0")
            .env("WENDA_DATA_DIR", self.folder.path())
            .env("WENDA_DATABASE_URL", self.database_url.as_deref().unwrap_or_default())
            .env("WENDA_REDIS_URL", self.redis_url.as_deref().unwrap_or_default())
            .env("WENDA_RATE_LIMITS", "off")
            // Or S3 with no key would ask the machine's own metadata service for one.
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .kill_on_drop(true);
        command
    }

    /// Runs a shell command. Gives what it printed, which after a failure includes its error.
    pub async fn shell(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.command().args(arguments).output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() {
            Ok(text(output.stdout))
        } else {
            Err(text(output.stdout) + &text(output.stderr))
        }
    }

    /// A site on SQLite, whichever database the suite runs on.
    pub fn on_sqlite() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            database_url: None,
            redis_url: None,
            database_name: String::new(),
        }
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    pub async fn tables(&self) -> Vec<String> {
        self.select(match self.database_url {
            Some(_) => "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = 'public' ORDER BY 1",
            None => "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*' ORDER BY 1",
        })
        .await
    }

    /// Starts a server in its own process.
    pub async fn spawn(&self) -> (Child, Client) {
        Self::spawn_from(self.command()).await
    }

    pub async fn spawn_from(mut command: Command) -> (Child, Client) {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut banner = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let line = banner.next_line().await.unwrap().expect("the server stopped");
        let client = Client::new(line.strip_prefix("wenda is listening on ").unwrap());
        (process, client)
    }

    async fn connect(&self) -> DatabaseConnection {
        let sqlite = format!("sqlite://{}", self.folder.path().join("wenda.db").display());
        Database::connect(self.database_url.clone().unwrap_or(sqlite)).await.unwrap()
    }

    /// Reaches behind the API, to set up what it cannot.
    pub async fn sql(&self, statement: &str) {
        let db = self.connect().await;
        db.execute_unprepared(statement).await.unwrap();
        db.close().await.unwrap();
    }

    /// The first column of a query.
    pub async fn select<T: TryGetable>(&self, query: &str) -> Vec<T> {
        let db = self.connect().await;
        let rows = db
            .query_all_raw(Statement::from_string(db.get_database_backend(), query))
            .await
            .unwrap();
        db.close().await.unwrap();
        rows.iter().map(|row| row.try_get_by_index(0).unwrap()).collect()
    }

    /// The number of rows in `from`, which may go on to a WHERE clause.
    pub async fn count(&self, from: &str) -> i64 {
        self.select(&format!("SELECT COUNT(*) FROM {from}")).await[0]
    }

    /// The text of every column of every table.
    pub async fn dump_tables(&self) -> String {
        let columns = if self.database_url.is_some() {
            "SELECT table_name AS t, column_name AS c FROM information_schema.columns \
             WHERE table_schema = 'public' AND data_type = 'text'"
        } else {
            "SELECT m.name AS t, i.name AS c FROM sqlite_master m, pragma_table_info(m.name) i \
             WHERE m.type = 'table' AND i.type = 'TEXT'"
        };
        let reads = format!(
            "SELECT 'SELECT COALESCE(' || c || ', '''') FROM ' || t FROM ({columns}) AS found"
        );
        self.select::<String>(&self.select::<String>(&reads).await.join(" UNION ALL "))
            .await
            .join("\n")
    }

    /// A new captcha with its answer, as a `CaptchaInput`.
    pub async fn solve_captcha(&self, node: &Client) -> Value {
        self.sql("DELETE FROM ticket WHERE purpose = 'captcha'").await;
        let key = node.get("mutation { createCaptcha { key } }").await["key"].take();
        let stored =
            self.select::<String>("SELECT payload FROM ticket WHERE purpose = 'captcha'").await;
        json!({ "key": key, "text": serde_json::from_str::<Value>(&stored[0]).unwrap()["digits"] })
    }

    /// Sets a role from the shell, and waits for the node to learn of it.
    pub async fn appoint(&self, node: &Client, username: &str, role: &str) {
        let output =
            self.command().args(["user", "set-role", username, role]).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        // A node applies the journal up to its own write before it answers.
        node.member(&format!("witness{}", rand::random::<u32>())).await;
    }

    /// Every stored counter equals a count of the rows behind it.
    pub async fn assert_counters_are_exact(&self) {
        let votes =
            |value| format!("(SELECT COUNT(*) FROM vote WHERE post_id = p.id AND value = {value})");
        let children = |kind| {
            format!(
                "(SELECT COUNT(*) FROM post c WHERE c.parent_id = p.id AND c.kind = {kind} AND c.visibility IN (0, 4))"
            )
        };
        let earned = "(SELECT COALESCE(SUM(CASE WHEN value = 1 THEN 10 ELSE -2 END), 0) FROM vote \
                      JOIN post ON post.id = post_id WHERE author_id = m.id AND kind <> 3)";
        let accepted = "15 * (SELECT COUNT(*) FROM post a JOIN post q ON q.id = a.parent_id WHERE a.author_id = m.id \
                        AND a.is_accepted AND COALESCE(q.author_id, 0) <> m.id AND a.id NOT IN \
                        (SELECT local_id FROM imported_row WHERE source_table IN ('Posts.xml', 'answers')))";
        let history =
            "(SELECT COALESCE(SUM(points), 0) FROM reputation_change WHERE member_id = m.id)";
        for wrong in [
            format!("post p WHERE upvotes <> base_upvotes + {}", votes(1)),
            format!("post p WHERE downvotes <> base_downvotes + {}", votes(-1)),
            format!("post p WHERE answer_count <> {}", children(2)),
            format!("post p WHERE comment_count <> {}", children(3)),
            format!("member m WHERE NOT is_erased AND reputation <> base_reputation + {earned} + {accepted}"),
            format!("member m WHERE NOT is_erased AND reputation <> base_reputation + {history}"),
            "member m WHERE NOT is_erased AND upvotes_received <> (SELECT COALESCE(SUM(upvotes), 0) FROM post WHERE author_id = m.id)".into(),
            "tag t WHERE question_count <> (SELECT COUNT(*) FROM post_tag JOIN post p ON p.id = post_id WHERE tag_id = t.id AND visibility = 0)".into(),
            "post p WHERE revision <> 1 + (SELECT COUNT(*) FROM post_revision WHERE post_id = p.id)".into(),
            "post p WHERE 1 < (SELECT COUNT(*) FROM post WHERE parent_id = p.id AND is_accepted)".into(),
            "post c JOIN post p ON p.id = c.parent_id WHERE c.visibility IN (0, 4) AND (c.visibility = 0) <> (p.visibility = 0)".into(),
            "post WHERE (visibility IN (1, 2)) <> (id IN (SELECT post_id FROM withheld_post))".into(),
            "post WHERE score <> upvotes - downvotes".into(),
            "follower_count c WHERE followers <> (SELECT COUNT(*) FROM follow WHERE source = c.source)".into(),
            "follow WHERE source NOT IN (SELECT source FROM follower_count)".into(),
            "conversation c WHERE unread_count <> (SELECT COUNT(*) FROM message_copy WHERE owner_id = c.owner_id AND other_id = c.other_id AND is_unread)".into(),
            "notification n WHERE kind = 3 AND actor_count <> (SELECT COUNT(*) FROM notified_upvote WHERE post_id = n.post_id)".into(),
            "post_tag t JOIN post p ON p.id = post_id WHERE t.score <> p.score".into(),
        ] {
            assert_eq!(self.count(&wrong).await, 0, "{wrong}");
        }
    }

    /// After this, ranking adds no event of its own to a quiet site's journal.
    pub async fn finish_ranking(&self) {
        let unread = "event, rank_progress WHERE event.id > last_event AND payload <> '\"Ranked\"'";
        super::eventually("ranking", async || self.count(unread).await == 0).await;
    }

    pub async fn finish_jobs(&self) {
        super::eventually("an empty outbox", async || self.count("job").await == 0).await;
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if self.database_url.is_some() {
            let statement = format!("DROP DATABASE {} WITH (FORCE)", self.database_name);
            let runtime =
                || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            let _ = std::thread::spawn(move || runtime().block_on(administer(&statement))).join();
        }
    }
}

/// A server in this process. It acts as a visitor's client.
pub struct Node {
    pub server: Server,
    visitor: Client,
}

impl Node {
    pub async fn stop(self) {
        self.server.stop().await;
    }
}

impl Deref for Node {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.visitor
    }
}
