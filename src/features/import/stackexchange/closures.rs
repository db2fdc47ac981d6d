//! Closed questions. A duplicate is closed as one, and any other is locked.

use std::collections::HashMap;

use entity::PostId;
use platform::error::{Error, Result};

use super::xml::Row;
use crate::Transaction;
use crate::import::sink::Importable;
use crate::posts::access;
use crate::posts::marks::{self, Marks};

const DUPLICATE_TYPE: u32 = 3;
/// Longer than any real chain, so that only a circle is.
const MAX_LINKS: usize = 20;

/// A duplicate and its original, if the row of PostLinks.xml links such.
pub fn duplicate(link: &Row) -> Result<Option<(i64, i64)>, String> {
    let pair = || Ok((link.number("PostId")?, link.number("RelatedPostId")?));
    (link.number::<u32>("LinkTypeId")? == DUPLICATE_TYPE).then(pair).transpose()
}

/// Where the links from a duplicate end, since here an original is no duplicate itself.
pub fn original(originals: &HashMap<i64, i64>, duplicate: i64) -> Option<i64> {
    let chain = std::iter::successors(originals.get(&duplicate), |id| originals.get(id));
    chain.take(MAX_LINKS).last().filter(|last| !originals.contains_key(last)).copied()
}

pub struct Closure {
    pub question: PostId,
    pub original: Option<PostId>,
}

impl Importable for Closure {
    /// Each takes a few statements.
    const AT_ONCE: usize = 64;

    async fn insert(tx: &Transaction, closures: &[&Self]) -> Result<Vec<i64>> {
        let none =
            Marks { is_pinned: None, is_featured: None, is_locked: None, duplicate_of: None };
        for &&Self { question, original } in closures {
            let Some(question) = access::find(tx, Some(question)).await? else { continue };
            if original.is_some() {
                match marks::set(tx, &question, Marks { duplicate_of: Some(original), ..none })
                    .await
                {
                    Ok(_) => continue,
                    // The original has been hidden or closed here.
                    Err(Error::Mistakes(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            marks::set(tx, &question, Marks { is_locked: Some(true), ..none }).await?;
        }
        Ok(closures.iter().map(|closure| closure.question.0).collect())
    }
}
