//! A whole site in one ZIP archive, which loads into either database. It holds `manifest.json`,
//! `uploads/FILE`, and `tables/TABLE.jsonl`, whose first line names the columns.

mod copy;
mod load;
mod save;

use std::collections::{BTreeMap, BTreeSet};

use entity::UploadId;
use entity::upload::{Column, Entity};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DbErr, EntityTrait, QueryFilter, QueryOrder, QuerySelect,
};
use serde::{Deserialize, Serialize};

pub use self::load::load;
pub use self::save::save;

const MANIFEST: &str = "manifest.json";
const UPLOADS_AT_ONCE: u64 = 500;

/// A released shape must stay readable.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The version that wrote it.
    pub wenda: String,
    pub taken_at: String,
    pub migrations: Vec<String>,
    pub tables: BTreeMap<String, TableNotes>,
    pub files: u64,
    /// Those that a row names, and that the storage had lost.
    pub missing_files: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct TableNotes {
    pub rows: u64,
    /// So that the id of a deleted row is never used again.
    pub last_id: Option<i64>,
}

impl Manifest {
    pub fn rows(&self) -> u64 {
        self.tables.values().map(|table| table.rows).sum()
    }
}

fn table_entry(table: &str) -> String {
    format!("tables/{table}.jsonl")
}

fn upload_entry(file: &str) -> String {
    format!("uploads/{file}")
}

/// Walks the uploads in the order of their ids, which is the order of their commits.
#[derive(Default)]
struct Uploads {
    after: i64,
}

impl Uploads {
    /// The file names of the next few.
    async fn next(&mut self, db: &impl ConnectionTrait) -> Result<Option<Vec<String>>, DbErr> {
        let next =
            Entity::find().filter(Column::Id.gt(UploadId(self.after))).order_by_asc(Column::Id);
        let next = next.limit(UPLOADS_AT_ONCE).all(db).await?;
        let Some(last) = next.last() else { return Ok(None) };
        self.after = last.id.0;
        Ok(Some(next.iter().flat_map(|upload| upload.files()).cloned().collect()))
    }
}
