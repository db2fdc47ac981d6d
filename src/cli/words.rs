//! `wenda words`

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use clap::{Subcommand, ValueEnum};
use content::words::read_list;
use entity::word;
use features::moderation::word_list::import_words;
use features::words::list::Words;
use platform::db::Db;
use platform::error::Error;

use crate::app::App;
use crate::config::Config;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Subcommand)]
pub enum Command {
    /// Add the words of a text file, one on each line, to the word filter
    Import {
        file: PathBuf,
        /// What the words do
        #[arg(long, value_enum, ignore_case = true, default_value = "mask")]
        rule: Rule,
        /// The file's encoding, if it is not UTF-8 and has no byte order mark: gbk, big5, utf-16le
        #[arg(long, value_name = "NAME")]
        encoding: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Rule {
    Allow,
    Mask,
    Hold,
    Reject,
}

pub async fn run(
    config: &Config,
    Command::Import { file, rule, encoding }: Command,
) -> anyhow::Result<()> {
    let (name, mut bytes) = (file.display(), Vec::new());
    let reading = std::fs::File::open(&file)
        .and_then(|open| open.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    ensure!(
        reading.with_context(|| format!("cannot read {name}"))? as u64 <= MAX_FILE_BYTES,
        "{name} is larger than 64 MiB"
    );
    let (mut words, mut report) = (Words::default(), String::new());
    for (line, word) in
        read_list(&bytes, encoding.as_deref()).map_err(|cause| anyhow!("{name}: {cause}"))?
    {
        if let Err(cause) = words.add(&word) {
            report += &format!("Skipped a word on line {line}: {cause}\n");
        }
    }
    let count = words.0.len();
    ensure!(count > 0, "{name} holds no word");

    let rule = match rule {
        Rule::Allow => word::Rule::Allow,
        Rule::Mask => word::Rule::Mask,
        Rule::Hold => word::Rule::Hold,
        Rule::Reject => word::Rule::Reject,
    };
    let app = App::alone(Db::open(&config.database).await?, config).await?;
    let outcome = import_words(&app.store, words, rule).await;
    app.close().await;
    outcome.map_err(Error::told)?;
    Ok(writeln!(std::io::stdout(), "{report}Words listed as {rule:?}: {count}")?)
}
