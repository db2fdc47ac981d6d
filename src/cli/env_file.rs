//! `--env-file`, which reads what systemd's `EnvironmentFile=` reads. The dotenv crates follow the
//! shell instead: they expand `$`, and refuse a space.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::Context;
use regex::Regex;

/// Stricter than systemd, which passes over a line that it cannot read.
const LINE: &str = r#"(?x) \A [\ \t]* (?:
    # Versions of systemd disagree on a comment that ends in a backslash.
    [\#;] (?: .* [^\\\n] )?
    | (?<name> [A-Za-z_][A-Za-z0-9_]* ) [\ \t]* = [\ \t]* (?:
        ' (?<single> [^']* ) '
        | " (?<double> (?: [^"\\] | \\(?s:.) )* ) "
        | (?<bare> (?: [^'"\\\s] | \\(?s:.) ) (?: [^\\\n] | \\(?s:.) )*? )
    )?
)? [\ \t\r]* (?: \n | \z )"#;

/// Returns only once the file's variables are in the environment. Changing that of a running process
/// is unsafe, so this runs the command again with them.
pub fn apply(path: &Path) -> anyhow::Result<()> {
    let read = || parse(&std::fs::read_to_string(path)?);
    let variables =
        read().with_context(|| format!("cannot read {} (--env-file)", path.display()))?;
    if variables.iter().all(|(name, value)| std::env::var(name).as_ref() == Ok(value)) {
        return Ok(());
    }
    let mut again = Command::new(std::env::current_exe()?);
    again.args(std::env::args_os().skip(1)).envs(variables);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut again).into());
    #[cfg(not(unix))]
    std::process::exit(again.status()?.code().unwrap_or(1));
}

fn parse(text: &str) -> anyhow::Result<BTreeMap<String, String>> {
    let (pattern, any_escape) = (Regex::new(LINE)?, Regex::new(r"\\(?:\n|(.))")?);
    let quoted_escape = Regex::new(r#"\\(?:\n|(["\\`$]))"#)?;
    let (mut variables, mut at) = (BTreeMap::new(), 0);
    while at < text.len() {
        // Only its number, since a line may hold a password.
        let line = pattern.captures(&text[at..]).with_context(|| {
            format!("line {} is not NAME=value or a comment", text[..at].split('\n').count())
        })?;
        at += line[0].len();
        let part = |name| line.name(name).map(|found| found.as_str());
        let value = match (part("bare"), part("double")) {
            (Some(bare), _) => any_escape.replace_all(bare, "$1"),
            (_, Some(double)) => quoted_escape.replace_all(double, "$1"),
            _ => part("single").unwrap_or_default().into(),
        };
        variables.extend(part("name").map(|name| (name.to_owned(), value.into_owned())));
    }
    Ok(variables)
}
