//! Tells whether two requests select the same of an object.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use async_graphql::parser::types::SelectionSet;
use async_graphql::{Pos, Positioned, Variables};
use platform::digest::sha256_hex;

pub fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    SERIALS.fetch_add(1, Ordering::Relaxed)
}

/// A flattened selection set has no place in the text, so its position holds its number instead.
pub fn numbered(set: SelectionSet, number: usize, has_variables: bool) -> Positioned<SelectionSet> {
    Positioned::new(set, Pos { line: number, column: has_variables.into() })
}

pub struct QueryId {
    serial: u64,
    variables: Arc<Variables>,
    digest: OnceLock<String>,
}

#[derive(Hash)]
pub struct SelectionId<'a> {
    serial: u64,
    number: usize,
    variables: &'a str,
}

impl QueryId {
    pub fn new(serial: u64, variables: Arc<Variables>) -> Self {
        Self { serial, variables, digest: OnceLock::new() }
    }

    pub fn id_of(&self, set: &Positioned<SelectionSet>) -> SelectionId<'_> {
        let Pos { line: number, column: has_variables } = set.pos;
        let variables = if has_variables != 0 {
            self.digest.get_or_init(|| sha256_hex(&serde_json::json!(self.variables).to_string()))
        } else {
            ""
        };
        SelectionId { serial: self.serial, number, variables }
    }
}
