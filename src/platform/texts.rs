//! Reading what members wrote, of which one operation may have only so much.

use std::pin::pin;

use futures_util::TryStreamExt;
use sea_orm::sea_query::{Expr, Func};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, Select, TryGetableMany};
use tokio::sync::Mutex;

use super::error::{Error, Result};

pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// Far more than a page of ordinary posts.
const LARGE_READ_BYTES: usize = 2 << 20;

pub fn too_much_text() -> Error {
    Error::TooComplex("The response would hold over 16 MiB of text. Ask for less.".into())
}

/// The rows as tuples. It fails as soon as their `bytes` are more than a response may hold.
pub async fn read<Row: TryGetableMany + Send + 'static>(
    db: &DatabaseConnection,
    rows: Select<impl EntityTrait>,
    bytes: impl Fn(&Row) -> usize,
) -> Result<Vec<Row>> {
    if let Some(read) = read_within(db, rows.clone(), &bytes, LARGE_READ_BYTES).await? {
        return Ok(read);
    }
    // One at a time, and holding neither rows nor a connection while it waits.
    static LARGE_READS: Mutex<()> = Mutex::const_new(());
    let _turn = LARGE_READS.lock().await;
    read_within(db, rows, &bytes, MAX_TEXT_BYTES).await?.ok_or_else(too_much_text)
}

async fn read_within<Row: TryGetableMany + Send + 'static>(
    db: &DatabaseConnection,
    rows: Select<impl EntityTrait>,
    bytes: impl Fn(&Row) -> usize,
    max_bytes: usize,
) -> Result<Option<Vec<Row>>> {
    let (mut stream, mut read, mut total) =
        (pin!(rows.into_tuple().stream(db).await?), Vec::new(), 0);
    while let Some(row) = stream.try_next().await? {
        total += bytes(&row);
        if total > max_bytes {
            return Ok(None);
        }
        read.push(row);
    }
    Ok(Some(read))
}

/// The masked Markdown where there is any, and otherwise the source.
pub fn public_body<C: ColumnTrait>(masked: C, source: C) -> Expr {
    Func::coalesce([masked.into_expr(), source.into_expr()]).into()
}

/// Keeps a statement's columns in their places, without reading one that nobody asked for.
pub fn only_if(is_wanted: bool, text: Expr) -> Expr {
    if is_wanted { text } else { Expr::cust("CAST(NULL AS TEXT)") }
}
