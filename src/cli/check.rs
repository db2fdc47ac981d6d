//! `wenda check`

use std::io::{Write, stdout};

use anyhow::ensure;
use features::REGISTRY;
use features::registry::Counter;
use features::{Store, search};
use platform::db::Db;
use platform::error::Error;
use platform::progress;

use crate::app::App;
use crate::config::Config;

const EXAMPLES: usize = 5;
/// A counter that members are changing may slip away from a round.
const ROUNDS: usize = 10;

pub async fn run(config: &Config, repair: bool) -> anyhow::Result<()> {
    let app = App::alone(Db::open_as_it_is(&config.database).await?, config).await?;
    let checking = async {
        let mut wrong = 0;
        for counter in &REGISTRY.counters {
            wrong += check_counter(&app.store, counter, repair).await?;
        }
        anyhow::Ok(wrong + check_index(&app.store, repair).await?)
    };
    let outcome = checking.await;
    app.close().await;
    let wrong = outcome?;
    ensure!(wrong == 0, "{wrong} wrong; run wenda check --repair");
    Ok(())
}

/// These two return how many are left wrong.
async fn check_counter(
    store: &Store,
    counter: &'static Counter,
    repair: bool,
) -> anyhow::Result<usize> {
    let mut wrong = counter.miscounts(store).await.map_err(Error::told)?;
    let examples = wrong
        .iter()
        .map(|it| format!("{}: {} stored, {} counted", counter.row_of(it), it.stored, it.counted));
    report(&format!("{}.{}", counter.table, counter.column), examples)?;
    for _ in 0..ROUNDS {
        if !repair || wrong.is_empty() {
            break;
        }
        counter.mend(store, &wrong).await.map_err(Error::told)?;
        wrong = counter.miscounts(store).await.map_err(Error::told)?;
        if wrong.is_empty() {
            writeln!(stdout(), "  repaired")?;
        }
    }
    Ok(wrong.len())
}

async fn check_index(store: &Store, repair: bool) -> anyhow::Result<usize> {
    let wrong = search::check::wrong_posts(store, &progress::bar()?).await.map_err(Error::told)?;
    report("search index", wrong.iter().map(|post| format!("post {}", post.0)))?;
    if !repair || wrong.is_empty() {
        return Ok(wrong.len());
    }
    search::check::repair(store, &wrong).await.map_err(Error::told)?;
    writeln!(stdout(), "  repaired")?;
    Ok(0)
}

fn report(name: &str, wrong: impl ExactSizeIterator<Item = String>) -> std::io::Result<()> {
    match wrong.len() {
        0 => writeln!(stdout(), "{name}: right")?,
        count => writeln!(stdout(), "{name}: {count} wrong")?,
    }
    wrong.take(EXAMPLES).try_for_each(|example| writeln!(stdout(), "  {example}"))
}
