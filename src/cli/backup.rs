//! `wenda backup` and `wenda restore`

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::Context;
use features::backup::{self, Manifest};
use features::search;
use platform::blobs::Blobs;
use platform::db::Db;
use platform::error::Error;
use platform::progress;

use crate::app::App;
use crate::config::Config;

pub async fn backup(config: &Config, file: &Path) -> anyhow::Result<()> {
    let (db, blobs) =
        (Db::open_as_it_is(&config.database).await?, Blobs::open(config.blobs.clone()).await?);
    let outcome = tokio::select! {
        outcome = async { backup::save(&db, &blobs, file, &progress::bar()?).await } => outcome,
        // Or the unfinished file would stay behind.
        () = super::stop_signal()? => anyhow::bail!("stopped; no backup was written"),
    };
    db.close().await;
    report("Saved", &outcome?)
}

pub async fn restore(config: &Config, file: &Path, takes_over: bool) -> anyhow::Result<()> {
    let blobs = Blobs::open(config.blobs.clone()).await?;
    let manifest =
        backup::load(&config.database, &blobs, file, takes_over, &progress::bar()?).await?;
    if takes_over {
        config.database.mark_data_folder();
    }
    report("Restored", &manifest)?;
    let indexing = async {
        let app = App::alone(Db::open(&config.database).await?, config).await?;
        app.store.db.expect_bulk_writes().await?;
        let outcome = search::build(&app.store, &progress::bar()?).await;
        app.close().await;
        outcome.map_err(Error::told)
    };
    indexing.await.context("the site is restored, and a server will finish its search index")
}

fn report(done: &str, manifest: &Manifest) -> anyhow::Result<()> {
    let Manifest { files, taken_at, missing_files, .. } = manifest;
    for file in missing_files {
        tracing::warn!("the upload {file} was missing from the site's storage");
    }
    Ok(writeln!(stdout(), "{done} {} rows and {files} files, as of {taken_at}.", manifest.rows())?)
}
