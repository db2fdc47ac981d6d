//! A member's export while the features add to it. It must hold no secret, and nothing that
//! others keep private.

use std::fmt::Debug;

use entity::MemberId;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::{DatabaseConnection, EntityTrait};
use serde_json::{Map, Value};

use super::Archive;
use crate::{IdEncoder, Services};

pub struct MemberExport<'a> {
    pub services: &'a Services,
    pub db: &'a DatabaseConnection,
    pub member: MemberId,
    pub ids: IdEncoder,
    pub archive: Archive,
    account: Map<String, Value>,
}

impl<'a> MemberExport<'a> {
    pub fn new(services: &'a Services, member: MemberId, archive: Archive) -> Self {
        let (db, ids) = (&services.store.db.reader, services.ids);
        Self { services, db, member, ids, archive, account: Map::new() }
    }

    /// The rows that have the member in this column.
    pub async fn rows<E: EntityTrait>(&self, owner: E::Column) -> Result<Vec<E::Model>> {
        Ok(self.db.find_any::<E, _>(owner, [self.member]).await?)
    }

    /// A file with a record for each row that has the member in the column `owner`.
    pub async fn add_rows<E: EntityTrait>(
        &mut self,
        name: &str,
        owner: E::Column,
        record: fn(&E::Model, IdEncoder) -> Value,
    ) -> Result<()> {
        let (rows, ids) = (self.rows::<E>(owner).await?, self.ids);
        let records = |rows: &[E::Model]| rows.iter().map(|row| record(row, ids)).collect();
        self.archive.add_list(name, &rows, |rows| std::future::ready(Ok(records(rows)))).await
    }

    /// Adds the fields of a JSON object to `account.json`.
    pub fn add_to_account(&mut self, object: Value) {
        if let Value::Object(fields) = object {
            self.account.extend(fields);
        }
    }

    pub async fn finish(mut self) -> Result<()> {
        self.archive.add_object("account.json", &self.account.into()).await?;
        self.archive.finish().await
    }
}

/// How an export writes a value of an enum.
pub fn variant_name(variant: impl Debug) -> String {
    format!("{variant:?}")
}
