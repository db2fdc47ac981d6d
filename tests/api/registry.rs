//! What features declare must cover the whole database.

use std::collections::BTreeSet;
use std::path::Path;

use features::REGISTRY;
use regex::Regex;

use crate::structure::{ROOT, sources};
use crate::support::*;

#[tokio::test]
async fn each_table_belongs_to_one_feature() {
    let (site, _node) = Site::running().await;
    let mut stored = site.tables().await;
    stored.retain(|name| name != "seaql_migrations");
    stored.sort();
    let mut declared: Vec<_> = REGISTRY.tables.iter().map(|table| table.name).collect();
    declared.sort();
    assert_eq!(declared, stored, "declare each table in its feature's feature.rs");
}

#[test]
fn erasure_and_export_have_classified_every_members_id() {
    let table = Regex::new(r#"table_name = "(\w+)""#).unwrap();
    let column = Regex::new(r"pub (\w+): (Option<)?(\w+::)*MemberId").unwrap();
    let mut stored = BTreeSet::new();
    for file in sources(&Path::new(ROOT).join("entity/src")) {
        let source = std::fs::read_to_string(file).unwrap();
        let Some(table) = table.captures(&source) else { continue };
        let columns = column.captures_iter(&source);
        stored.extend(columns.map(|column| format!("{}.{}", &table[1], &column[1])));
    }
    let declared = REGISTRY.tables.iter().flat_map(|table| {
        table.member_columns.iter().map(|column| format!("{}.{}", table.name, column.name))
    });
    assert!(stored.contains("post.author_id"));
    assert_eq!(declared.collect::<BTreeSet<_>>(), stored, "add `.member(…)` to the table");
}
