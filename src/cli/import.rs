//! `wenda import` and `wenda seed`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::{Args, Subcommand};
use features::import::crawl::{self, Charset, Recipe};
use features::import::dates::{DateOrder, Dates};
use features::import::{Import, Summary, Target, file, sample, stackexchange};
use features::search;
use platform::db::Db;
use platform::progress;
use url::Url;

use crate::app::App;
use crate::config::Config;

#[derive(Args)]
pub struct Command {
    #[command(subcommand)]
    source: Source,
    /// Read everything and print the summary, but write nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(Subcommand)]
enum Source {
    /// Import one site of a Stack Exchange data dump
    Stackexchange {
        /// The .7z archive as published, any one of a large site's archives, or a folder of the files
        path: PathBuf,
        /// The site that credits link to, if PATH is not named after it: beer.stackexchange.com
        #[arg(long, value_name = "HOST", value_parser = site_url)]
        site: Option<Url>,
    },
    /// Import questions and answers from CSV, or from JSON Lines if FILE ends in .jsonl or .json
    File {
        file: PathBuf,
        /// The file's encoding, if it is not UTF-8 and has no byte order mark: gbk, windows-1252
        #[arg(long, value_name = "NAME", value_parser = |label: &str| Charset::try_from(label.to_owned()))]
        encoding: Option<Charset>,
        /// The order of a date like 01/02/24, if no other date shows it
        #[arg(long, value_name = "ORDER")]
        date_order: Option<DateOrder>,
        /// What bodies and answers are written in
        #[arg(long, value_name = "MARKUP", default_value = "markdown")]
        text: file::Markup,
        /// The licence to show with each post
        #[arg(long, value_name = "NAME")]
        license: Option<String>,
    },
    /// Import a forum by reading its pages, as a TOML recipe says
    Crawl {
        recipe: PathBuf,
        /// Fetch the threads that an earlier run finished too, for their new answers
        #[arg(long)]
        revisit: bool,
    },
}

fn site_url(typed: &str) -> anyhow::Result<Url> {
    let host = typed.trim_start_matches("https://").trim_start_matches("http://");
    Url::parse(&format!("https://{host}")).context("expected a host name")
}

pub async fn run(config: &Config, Command { source, dry_run }: Command) -> anyhow::Result<()> {
    let zone = config.utc_offset;
    let read = move |import: Import<'_>| match source {
        Source::Stackexchange { path, site } => stackexchange::import(import, &path, site),
        Source::File { file, encoding, date_order, text, license } => {
            let (encoding, dates) = (encoding.map(|it| it.0), Dates { order: date_order, zone });
            file::import(import, &file, file::Options { encoding, dates, text, license })
        }
        Source::Crawl { recipe, revisit } => {
            crawl::import(import, &Recipe::read(&recipe)?, zone, revisit)
        }
    };
    import(config, dry_run, read).await
}

pub async fn seed(config: &Config, questions: u32) -> anyhow::Result<()> {
    import(config, false, move |import| sample::import(import, questions)).await
}

async fn import(
    config: &Config,
    is_dry_run: bool,
    source: impl FnOnce(Import<'_>) -> anyhow::Result<()> + Send + 'static,
) -> anyhow::Result<()> {
    let db = if is_dry_run {
        Db::find(&config.database).await?
    } else {
        Some(Db::open(&config.database).await?)
    };
    let app = match db {
        Some(db) => Some(App::alone(db, config).await?),
        None => None,
    };
    let written = app.as_ref().filter(|_| !is_dry_run).map(|app| app.store.clone());
    if let Some(store) = &written {
        store.db.expect_bulk_writes().await?;
    }
    let (progress, store) = (progress::bar()?, app.as_ref().map(|app| app.store.clone()));
    let importing = tokio::task::spawn_blocking(move || {
        let target = match store.as_deref() {
            Some(store) if !is_dry_run => Target::Site(store),
            store => Target::DryRun(store),
        };
        let mut summary = Summary::default();
        (source(Import { target, summary: &mut summary, progress: &progress }), summary)
    });
    let (ended, indexed) = match &written {
        Some(store) => search::index_during(store, importing).await,
        None => (importing.await, Ok(())),
    };
    if let Some(app) = app {
        app.close().await;
    }
    // Also after a failure, since what was taken until then is kept.
    let (outcome, mut summary) = ended?;
    if is_dry_run {
        summary.note("This was a dry run, and nothing was written.");
    }
    write!(std::io::stdout(), "{summary}")?;
    outcome?;
    indexed.map_err(|error| anyhow!("cannot finish the search index: {}", error.cause()))
}
