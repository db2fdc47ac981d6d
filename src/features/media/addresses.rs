//! Text is stored as it was typed, with the addresses that its images had then. A site may have moved
//! since, so they are brought up to date as the text is read.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use entity::upload::{Column, Entity};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Lookup;
use regex::Regex;
use sea_orm::{DatabaseConnection, EntityTrait, QueryFilter, QuerySelect};

use super::{PATH, STEM_BYTES};
use crate::Site;
use crate::events::Subject;

/// An upload's address on any site, up to the end of its stem.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let base = r"https?://(\[[0-9a-f:.]+\]|[\w.%-]+)(:\d+)?(/[\w.~%@+-]+)*?";
    let pattern = format!("(?-u){base}{PATH}[0-9a-f]{{{}}}", 2 * STEM_BYTES);
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn file_url(site: &Site, file: &str) -> String {
    [&site.public_url, PATH, file].concat()
}

/// Markdown or HTML with this site's uploads at its present address. Stems are random, so one that
/// this site knows is its own, and another site's image is left alone. `look_up` is called only if
/// the text has an address elsewhere.
pub async fn relocate<'a, F: Future<Output = Result<Option<Arc<HashSet<String>>>>>>(
    site: &Site,
    text: &'a str,
    look_up: impl FnOnce(OwnStems) -> F,
) -> Result<Cow<'a, str>> {
    let elsewhere: BTreeSet<_> = addresses(text)
        .filter(|address| address.base != site.public_url)
        .map(|address| address.stem.to_owned())
        .collect();
    if elsewhere.is_empty() {
        return Ok(text.into());
    }
    let own = Box::pin(look_up(OwnStems(elsewhere))).await?.unwrap_or_default();
    let (mut relocated, mut copied) = (String::with_capacity(text.len()), 0);
    for address in addresses(text).filter(|address| own.contains(address.stem)) {
        relocated.extend([&text[copied..address.start], &site.public_url]);
        copied = address.start + address.base.len();
    }
    Ok((relocated + &text[copied..]).into())
}

struct Address<'a> {
    start: usize,
    /// The public URL of its site.
    base: &'a str,
    stem: &'a str,
}

fn addresses(text: &str) -> impl Iterator<Item = Address<'_>> {
    // Most texts have none, and this finds that out fastest.
    let found = text.contains(PATH).then(|| ADDRESS.find_iter(text)).into_iter().flatten();
    found.filter_map(|found| {
        let (base, stem) = found.as_str().rsplit_once(PATH)?;
        Some(Address { start: found.start(), base, stem })
    })
}

/// Which of these stems are of this site's uploads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnStems(BTreeSet<String>);

#[async_trait]
impl Lookup for OwnStems {
    type Value = HashSet<String>;

    /// Any scope would do: no later upload has one of these stems, and a deleted one is gone at any address.
    fn scope(&self) -> Option<Scope> {
        Subject::Upload(self.0.first()?).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let named =
            Entity::find().filter(db.any_of(Column::Stem, keys.iter().flat_map(|key| &key.0)));
        let own: Vec<String> =
            named.select_only().column(Column::Stem).into_tuple().all(db).await?;
        let own: HashSet<_> = own.into_iter().collect();
        let among = |key: &Self| key.0.iter().filter(|stem| own.contains(*stem)).cloned().collect();
        Ok(keys.iter().map(|key| (key.clone(), among(key))).collect())
    }

    fn heap_bytes(stems: &Self::Value) -> usize {
        stems.capacity() * (size_of::<String>() + 2 * STEM_BYTES)
    }
}
