//! Keeps the source and the published schema as the docs describe them.

use std::path::{Path, PathBuf};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A module may import only from the ranks before its own. Cargo keeps the crates below these in order.
const LAYERS: &[&[&str]] = &[
    &["platform", "content", "features", "graphql"],
    &["http"],
    &["config"],
    &["app"],
    &["cli", "properties"],
];
const FEATURES: &[&[&str]] = &[
    &["events"],
    &["registry"],
    &["settings"],
    &["words", "audit"],
    &["accounts"],
    &["blocks", "media"],
    &["posts"],
    &["votes", "bookmarks", "follows", "messages"],
    &["notifications", "timeline", "ranking", "search", "moderation", "stats"],
    &["lifting"],
    &["import", "export", "erasure", "backup", "counters"],
    &["webhooks"],
    &["all"],
];

pub fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| kind == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

fn assert_imports_run_downward(folder: &str, ranks: &[&[&str]]) {
    let rank = |name: &str| ranks.iter().position(|rank| rank.contains(&name));
    for entry in Path::new(ROOT).join(folder).read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main", "Cargo"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give {module} a rank"));
        // In a crate of its own, `crate` means that one.
        let is_crate = path.join("Cargo.toml").exists();
        for file in sources(&path).into_iter().filter(|_| !is_crate) {
            for import in std::fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                let group = import.strip_prefix('{').map(|group| group.split(';').next().unwrap());
                let words =
                    group.unwrap_or(import).split(|c: char| !c.is_alphanumeric() && c != '_');
                for target in words.take(if group.is_some() { usize::MAX } else { 1 }) {
                    assert!(
                        target == module || rank(target).is_none_or(|rank| rank < own),
                        "{} imports {target}",
                        file.display()
                    );
                }
            }
        }
    }
}

#[test]
fn imports_run_downward() {
    assert_imports_run_downward("src", LAYERS);
    assert_imports_run_downward("src/features", FEATURES);
}

#[test]
fn features_know_no_transport_and_no_deployment() {
    for file in sources(&Path::new(ROOT).join("src/features")) {
        let source = std::fs::read_to_string(&file).unwrap();
        for name in ["async_graphql", "axum", "fred", "sqlx", "DbBackend"] {
            assert!(!source.contains(name), "{} uses {name}", file.display());
        }
    }
}

#[test]
fn the_docs_quote_the_apollo_set_up_that_is_tested() {
    let read = |file| std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
    assert!(read("docs/api.md").contains(&read("tests/clients/apollo.js")));
}

#[test]
fn schema_graphql_is_current() {
    let printed =
        std::process::Command::new(env!("CARGO_BIN_EXE_wenda")).arg("schema").output().unwrap();
    let stored = std::fs::read(Path::new(ROOT).join("schema.graphql")).unwrap();
    assert!(printed.stdout == stored, "run: cargo run -- schema > schema.graphql");
}

/// Or a post's shared JSON could outlive what it says.
#[test]
fn resolvers_read_the_clock_only_through_their_context() {
    for file in sources(&Path::new(ROOT).join("src/graphql")) {
        let reads_it = std::fs::read_to_string(&file).unwrap().contains("clock::now");
        assert_eq!(reads_it, file.ends_with("context.rs"), "{}", file.display());
    }
}
