//! An index from terms to ids: FTS5 on SQLite, and `tsvector` under GIN on PostgreSQL.
//!
//! Neither database tokenises or ranks, so both give the same results. A term is made of small
//! ASCII letters, digits, `+`, `#` and characters outside ASCII.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, DbBackend, DbErr, Statement, Value};

/// PostgreSQL refuses a `tsvector` of a megabyte. No post that a member may write comes near.
const MAX_TERM_BYTES: usize = 700_000;

/// About 15 ms of work for FTS5, which overwrites each term that it removes.
const SHRUNK_BYTES: usize = 8 << 10;

/// Which terms an entry must have. A list is never empty.
#[derive(Clone)]
pub enum Match {
    Term(String),
    All(Vec<Match>),
    Any(Vec<Match>),
}

impl Match {
    fn spell(&self, backend: DbBackend) -> String {
        let (quote, and, or) = if backend == DbBackend::Postgres {
            ('\'', " & ", " | ")
        } else {
            ('"', " AND ", " OR ")
        };
        let (parts, operator) = match self {
            Self::Term(term) => return format!("{quote}{term}{quote}"),
            Self::All(parts) => (parts, and),
            Self::Any(parts) => (parts, or),
        };
        let parts: Vec<_> = parts.iter().map(|part| part.spell(backend)).collect();
        format!("({})", parts.join(operator))
    }
}

/// An id and its terms.
pub struct Entry(i64, String);

impl Entry {
    pub fn new(id: i64, terms: impl IntoIterator<Item = String>) -> Self {
        let mut spaced = String::new();
        for term in terms {
            if spaced.len() > MAX_TERM_BYTES {
                break;
            }
            spaced.push_str(&term);
            spaced.push(' ');
        }
        spaced.pop();
        Self(id, spaced)
    }

    pub fn id(&self) -> i64 {
        self.0
    }

    pub fn terms(&self) -> HashSet<&str> {
        // A term that starts with ~ names a block of ids.
        self.1.split(' ').filter(|term| !term.is_empty() && !term.starts_with('~')).collect()
    }
}

/// The statement for this database. Lists are bound as JSON, which both can read.
fn statement(
    db: &impl ConnectionTrait,
    [sqlite, postgres]: [&str; 2],
    values: impl IntoIterator<Item = Value>,
) -> Statement {
    let backend = db.get_database_backend();
    let sql = if backend == DbBackend::Postgres { postgres } else { sqlite };
    Statement::from_sql_and_values(backend, sql, values)
}

fn json<T: Into<serde_json::Value>>(items: impl IntoIterator<Item = T>) -> Value {
    serde_json::Value::from_iter(items).to_string().into()
}

pub async fn remove(db: &impl ConnectionTrait, ids: Vec<i64>) -> Result<(), DbErr> {
    let sql = [
        "DELETE FROM text_index WHERE rowid IN (SELECT value FROM json_each(?))",
        "DELETE FROM text_index \
         WHERE id = ANY(ARRAY(SELECT json_array_elements_text($1::JSON)::BIGINT))",
    ];
    db.execute_raw(statement(db, sql, [json(ids)])).await.map(drop)
}

/// Takes some terms out of an entry that is too long to remove at once, and tells whether it did.
pub async fn shrink(db: &impl ConnectionTrait, id: i64) -> Result<bool, DbErr> {
    let backend = db.get_database_backend();
    if backend == DbBackend::Postgres {
        return Ok(false);
    }
    let Some(Entry(_, terms)) = entries(db, id..=id).await?.pop() else { return Ok(false) };
    let mut spaces = terms.match_indices(' ').map(|(at, _)| at);
    let Some(cut) = spaces.find(|at| *at > SHRUNK_BYTES) else { return Ok(false) };
    // FTS5 removes the terms that its content table holds for the row, so that is shown only some.
    let hold = "UPDATE text_index_content SET c0 = ? WHERE id = ?";
    let clear = "UPDATE text_index SET terms = ? WHERE rowid = ?";
    for (sql, terms) in [(hold, &terms[..cut]), (clear, ""), (hold, &terms[cut + 1..])] {
        db.execute_raw(Statement::from_sql_and_values(backend, sql, [terms.into(), id.into()]))
            .await?;
    }
    Ok(true)
}

/// Adds entries whose ids are not in the index.
pub async fn add(db: &impl ConnectionTrait, entries: &[Entry]) -> Result<(), DbErr> {
    let sql = [
        "INSERT INTO text_index (rowid, terms) SELECT value ->> 0, value ->> 1 FROM json_each(?)",
        "INSERT INTO text_index SELECT id, text_index_terms(id, terms) FROM ( \
           SELECT (value ->> 0)::BIGINT AS id, value ->> 1 AS terms \
           FROM jsonb_array_elements($1::JSONB) OFFSET 0) AS entry",
    ];
    let entries = entries.iter().map(|Entry(id, terms)| serde_json::json!([id, terms]));
    db.execute_raw(statement(db, sql, [json(entries)])).await.map(drop)
}

pub async fn entries(
    db: &impl ConnectionTrait,
    ids: RangeInclusive<i64>,
) -> Result<Vec<Entry>, DbErr> {
    let sql = [
        "SELECT rowid, terms FROM text_index WHERE rowid BETWEEN ? AND ?",
        "SELECT id, array_to_string(tsvector_to_array(terms), ' ') FROM text_index \
         WHERE id BETWEEN $1 AND $2",
    ];
    let rows = db
        .query_all_raw(statement(db, sql, [ids.start(), ids.end()].map(|id| (*id).into())))
        .await?;
    rows.iter().map(|row| Ok(Entry(row.try_get_by_index(0)?, row.try_get_by_index(1)?))).collect()
}

/// Follows additions, which GIN gathers in a list that every search must read through. This is
/// most of their cost, and needs no write lock.
pub async fn settle(db: &impl ConnectionTrait) -> Result<(), DbErr> {
    if db.get_database_backend() == DbBackend::Postgres {
        db.execute_unprepared("SELECT gin_clean_pending_list('text_index_terms')").await?;
    }
    Ok(())
}

/// For each match, up to `most` ids, the highest first. It takes one statement, and stops reading
/// the index when it has enough.
pub async fn newest(
    db: &impl ConnectionTrait,
    matches: &[Match],
    most: u16,
) -> Result<Vec<Vec<i64>>, DbErr> {
    let sql = [
        "SELECT (SELECT json_group_array(id) FROM ( \
           SELECT rowid AS id FROM text_index WHERE text_index MATCH wanted.value \
           ORDER BY rowid DESC LIMIT ?)) \
         FROM json_each(?) AS wanted ORDER BY wanted.key",
        "SELECT to_json(text_index_newest(value::TSQUERY, $1))::TEXT \
         FROM json_array_elements_text($2::JSON) WITH ORDINALITY ORDER BY ordinality",
    ];
    let spelled = json(matches.iter().map(|wanted| wanted.spell(db.get_database_backend())));
    let rows = db.query_all_raw(statement(db, sql, [i32::from(most).into(), spelled])).await?;
    rows.iter()
        .map(|row| {
            serde_json::from_str(&row.try_get_by_index::<String>(0)?)
                .map_err(|error| DbErr::Json(error.to_string()))
        })
        .collect()
}

/// A text column that compares byte by byte, so that the values with one prefix form a range.
pub fn bytewise(db: &impl ConnectionTrait, column: impl ColumnTrait) -> Expr {
    match db.get_database_backend() {
        DbBackend::Postgres => Expr::cust_with_expr(r#"$1 COLLATE "C""#, column.into_expr()),
        _ => column.into_expr(),
    }
}
