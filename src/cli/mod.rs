//! The `wenda` command.

mod backup;
mod check;
mod env_file;
mod import;
mod jobs;
mod serve;
mod signal;
mod user;
mod words;

use std::io::Write;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use self::signal::stop_signal;
use crate::config::{Config, Logging, Settings};

/// The target of the line that names the database, which is logged at every level.
const DATABASE_LINE: &str = "wenda::database";

/// A self-hosted Q&A community server with a live GraphQL API.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Read settings from a file of NAME=value lines, as systemd's EnvironmentFile does
    #[arg(long, global = true, value_name = "FILE")]
    env_file: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the API (the default)
    Serve,
    /// Bring in content from elsewhere. Running it again adds only what is new
    Import(import::Command),
    /// Fill the site with sample content, tagged `sample`, whose members cannot sign in
    Seed {
        /// How many sample questions the site should have. Those already there count
        #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
        questions: u32,
    },
    /// Make accounts, set roles and reset passwords
    #[command(subcommand)]
    User(user::Command),
    /// Fill the word filter's list
    #[command(subcommand)]
    Words(words::Command),
    /// Save the whole site, uploads included, to a new file. Servers may go on running
    Backup { file: PathBuf },
    /// Load a backup into an empty database, of either kind
    Restore {
        file: PathBuf,
        /// Replace the site that was backed up: keep its webhooks, waiting mail and storage of uploads
        #[arg(long)]
        take_over: bool,
    },
    /// Count the counters again, and compare the search index with the posts
    Check {
        /// Mend what is wrong
        #[arg(long)]
        repair: bool,
    },
    /// See and retry the background jobs that have used up their attempts
    #[command(subcommand)]
    Jobs(jobs::Command),
    /// Print the GraphQL schema
    Schema,
    /// Print a script of completions for a shell
    Completions { shell: Shell },
}

pub async fn run() -> anyhow::Result<()> {
    let Arguments { command, env_file, settings } = Arguments::parse();
    if let Some(path) = env_file {
        env_file::apply(&path)?;
    }
    start_logging(&settings.operations.logging()?);
    // Whatever folder it is in, a file of the site is for its owner alone.
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    match command.unwrap_or(Command::Serve) {
        Command::Serve => serve::run(configure(&settings)?).await,
        Command::Import(source) => import::run(&configure(&settings)?, source).await,
        Command::Seed { questions } => import::seed(&configure(&settings)?, questions).await,
        Command::User(command) => user::run(&configure(&settings)?, command).await,
        Command::Words(command) => words::run(&configure(&settings)?, command).await,
        Command::Schema => Ok(std::io::stdout().write_all(graphql::sdl().as_bytes())?),
        Command::Backup { file } => backup::backup(&configure(&settings)?, &file).await,
        Command::Restore { file, take_over } => {
            backup::restore(&configure(&settings)?, &file, take_over).await
        }
        Command::Check { repair } => check::run(&configure(&settings)?, repair).await,
        Command::Jobs(command) => jobs::run(&configure(&settings)?, command).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "wenda", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}

fn configure(settings: &Settings) -> anyhow::Result<Config> {
    let config = settings.check()?;
    tracing::info!(target: DATABASE_LINE, "using {}", config.database);
    Ok(config)
}

fn start_logging(&Logging { level, is_json }: &Logging) {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let lines = if is_json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    // Libraries log statements and URLs, which may hold secrets.
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("wenda", level).with_target(DATABASE_LINE, Level::INFO))
        .init();
}
