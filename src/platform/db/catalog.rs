//! What a database says of its own schema. Every name given here is one of ours.

use sea_orm::{ConnectionTrait, DbBackend, DbErr, Statement, TryGetableMany};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Integer,
    Boolean,
    Text,
    Bytes,
}

pub fn is_postgres(db: &impl ConnectionTrait) -> bool {
    db.get_database_backend() == DbBackend::Postgres
}

pub async fn select<T: TryGetableMany>(
    db: &impl ConnectionTrait,
    sql: &str,
) -> Result<Vec<T>, DbErr> {
    let rows = db.query_all_raw(Statement::from_string(db.get_database_backend(), sql)).await?;
    rows.iter().map(|row| row.try_get_many_by_index()).collect()
}

pub async fn texts(db: &impl ConnectionTrait, sql: &str) -> Result<Vec<String>, DbErr> {
    select(db, sql).await
}

pub async fn tables(db: &impl ConnectionTrait) -> Result<Vec<String>, DbErr> {
    let sql = if is_postgres(db) {
        "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = current_schema()"
    } else {
        "SELECT name FROM pragma_table_list \
         WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"
    };
    texts(db, sql).await
}

/// In order. There are none if there is no such table. One further along the search path is not ours.
pub async fn columns(db: &impl ConnectionTrait, table: &str) -> Result<Vec<(String, Kind)>, DbErr> {
    let sql = if is_postgres(db) {
        format!(
            "SELECT attname::TEXT, format_type(atttypid, NULL) FROM pg_attribute \
             WHERE attrelid = to_regclass(quote_ident(current_schema()) || '.{table}') \
             AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
        )
    } else {
        format!("SELECT name, lower(type) FROM pragma_table_info('{table}') ORDER BY cid")
    };
    let columns = select::<(String, String)>(db, &sql).await?.into_iter().map(|(name, kind)| {
        let kind = match kind.as_str() {
            "smallint" | "integer" | "bigint" => Kind::Integer,
            "boolean" => Kind::Boolean,
            "text" | "varchar" | "character varying" => Kind::Text,
            "bytea" => Kind::Bytes,
            _ => return Err(DbErr::Type(format!("{table}.{name} is of the unknown type {kind}"))),
        };
        Ok((name, kind))
    });
    columns.collect()
}

/// The highest id that a table has handed out, whether or not its row is still there.
pub async fn last_id(db: &impl ConnectionTrait, table: &str) -> Result<Option<i64>, DbErr> {
    let sql = if is_postgres(db) {
        format!(
            "SELECT pg_sequence_last_value(pg_get_serial_sequence('{table}', 'id')) \
             FROM pg_attribute WHERE attrelid = '{table}'::REGCLASS AND attidentity <> ''"
        )
    } else {
        format!("SELECT seq FROM sqlite_sequence WHERE name = '{table}'")
    };
    Ok(select::<Option<i64>>(db, &sql).await?.pop().flatten().filter(|id| *id > 0))
}

pub async fn set_last_id(db: &impl ConnectionTrait, table: &str, id: i64) -> Result<(), DbErr> {
    let sql = if is_postgres(db) {
        format!("SELECT setval(pg_get_serial_sequence('{table}', 'id'), {id})")
    } else {
        format!(
            "DELETE FROM sqlite_sequence WHERE name = '{table}'; \
             INSERT INTO sqlite_sequence VALUES ('{table}', {id})"
        )
    };
    db.execute_unprepared(&sql).await.map(drop)
}

/// For each index and foreign key that can be left off while rows are loaded, the statement that
/// drops it and the one that makes it again.
pub async fn removable_parts(db: &impl ConnectionTrait) -> Result<Vec<(String, String)>, DbErr> {
    let sql = if is_postgres(db) {
        "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::REGCLASS, conname), \
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::REGCLASS, conname, pg_get_constraintdef(oid)) \
         FROM pg_constraint WHERE contype = 'f' AND connamespace = to_regnamespace(quote_ident(current_schema())) \
         UNION ALL SELECT format('DROP INDEX %I', indexname), indexdef FROM pg_indexes \
         WHERE schemaname = current_schema() AND indexname NOT IN (SELECT conname FROM pg_constraint)"
    } else {
        "SELECT 'DROP INDEX ' || name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
    };
    select(db, sql).await
}
