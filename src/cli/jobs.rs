//! `wenda jobs`

use std::io::{Write, stdout};

use anyhow::ensure;
use clap::{Args, Subcommand};
use features::Store;
use platform::db::Db;
use platform::error::Error;
use platform::store::Fate;

use crate::app::App;
use crate::config::Config;

#[derive(Subcommand)]
pub enum Command {
    /// List the dead jobs, each with its id, its kind and its last error
    List,
    /// Have a server run dead jobs again
    Retry(Chosen),
    /// Delete dead jobs
    Drop(Chosen),
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Chosen {
    /// Their ids
    ids: Vec<i64>,
    /// Every dead job
    #[arg(long)]
    all: bool,
}

pub async fn run(config: &Config, command: Command) -> anyhow::Result<()> {
    let app = App::alone(Db::open_as_it_is(&config.database).await?, config).await?;
    let outcome = act(&app.store, command).await;
    app.close().await;
    outcome
}

async fn act(store: &Store, command: Command) -> anyhow::Result<()> {
    let dead = store.dead_jobs().await.map_err(Error::told)?;
    let (Chosen { ids, all }, fate, done) = match command {
        Command::Retry(chosen) => (chosen, Fate::Retry, "Queued again"),
        Command::Drop(chosen) => (chosen, Fate::Drop, "Dropped"),
        Command::List => {
            for job in dead {
                let error = job.last_error.unwrap_or_default().replace(char::is_control, " ");
                writeln!(stdout(), "{}\t{}\t{error}", job.id, job.handler)?;
            }
            return Ok(());
        }
    };
    let dead: Vec<_> = dead.iter().map(|job| job.id).collect();
    for id in &ids {
        ensure!(dead.contains(id), "no dead job has the id {id}");
    }
    let count =
        store.settle_dead_jobs(if all { dead } else { ids }, fate).await.map_err(Error::told)?;
    Ok(writeln!(stdout(), "{done}: {count}")?)
}
