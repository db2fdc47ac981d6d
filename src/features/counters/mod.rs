//! Counts again what is stored as a count, and mends it. That aside, each counter is written only
//! by the feature that owns its table.

use async_trait::async_trait;
use entity::MemberId;
use platform::error::Result;
use platform::store::Action;
use sea_orm::{ConnectionTrait, Statement};

use crate::events::Event;
use crate::registry::Counter;
use crate::{Store, Transaction};

const MENDED_AT_ONCE: usize = 200;

#[derive(Clone, Copy)]
pub struct Miscount {
    keys: [i64; 2],
    pub stored: i64,
    pub counted: i64,
}

impl Counter {
    /// The row, as an SQL condition.
    pub fn row_of(&self, miscount: &Miscount) -> String {
        let keys = self.keys.iter().zip(miscount.keys).filter(|(column, _)| **column != "0");
        keys.map(|(column, key)| format!("{column} = {key}")).collect::<Vec<_>>().join(" AND ")
    }

    /// One statement, so it sees one moment. It needs no join, for which no index may exist.
    pub async fn miscounts(&self, store: &Store) -> Result<Vec<Miscount>> {
        let Self { table, column, keys: [first, second], only, base, .. } = self;
        let counted = self.counted.map_or(String::new(), |rows| {
            format!(
                "UNION ALL SELECT k0, k1, 0, amount, {} FROM ({rows}) AS found",
                u8::from(self.is_sparse)
            )
        });
        let sql = format!(
            "SELECT CAST(k0 AS BIGINT), CAST(k1 AS BIGINT), CAST(SUM(held) AS BIGINT), CAST(SUM(amount) AS BIGINT) \
             FROM (SELECT {first} AS k0, {second} AS k1, {column} AS held, {base} AS amount, 1 AS is_kept \
                   FROM {table} WHERE {only} {counted}) AS parts \
             GROUP BY k0, k1 HAVING SUM(held) <> SUM(amount) AND SUM(is_kept) > 0 ORDER BY k0, k1"
        );
        let snapshot = store.db.begin_snapshot().await?;
        let rows = snapshot
            .query_all_raw(Statement::from_string(snapshot.get_database_backend(), sql))
            .await?;
        snapshot.commit().await?;
        let miscounts = rows.iter().map(|row| {
            let (first, second, stored, counted) = row.try_get_many_by_index()?;
            Ok(Miscount { keys: [first, second], stored, counted })
        });
        miscounts.collect()
    }

    /// Passes over a counter that has moved since it was read, so count again afterwards.
    pub async fn mend(&'static self, store: &Store, miscounts: &[Miscount]) -> Result<()> {
        for some in miscounts.chunks(MENDED_AT_ONCE) {
            store.write(Mend(self, some.into())).await?;
        }
        Ok(())
    }
}

struct Mend(&'static Counter, Vec<Miscount>);

#[async_trait]
impl Action<Event> for Mend {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let Self(counter @ Counter { table, column, keys: [key, _], .. }, miscounts) = self;
        for miscount @ Miscount { keys: [id, _], stored, counted } in miscounts {
            if counter.is_sparse {
                let add = format!(
                    "INSERT INTO {table} ({key}, {column}) VALUES ({id}, 0) ON CONFLICT DO NOTHING"
                );
                tx.execute_unprepared(&add).await?;
            }
            let row = counter.row_of(miscount);
            let set = format!(
                "UPDATE {table} SET {column} = {counted} WHERE {row} AND {column} = {stored}"
            );
            tx.execute_unprepared(&set).await?;
        }
        let members =
            miscounts.iter().filter(|_| *table == "member").map(|it| MemberId(it.keys[0]));
        tx.record(Event::Recounted { members: members.collect() });
        Ok(())
    }
}
