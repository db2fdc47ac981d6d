//! Completes the names of members and tags.

use std::cmp::Reverse;

use content::names::{self, UsernamePrefix};
use entity::{member, tag};
use platform::db::text_index::bytewise;
use platform::error::Result;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect, Select,
};

/// How many names, in alphabetical order, the best are chosen from.
const EXAMINED: u64 = 500;

/// The member with just that name first, then the highest reputation.
pub async fn members(
    db: &DatabaseConnection,
    typed: &str,
    most: usize,
) -> Result<Vec<member::Model>> {
    use member::{Column, Entity};
    let prefix = UsernamePrefix::new(typed);
    if prefix.caseless_key.is_empty() {
        return Ok(Vec::new());
    }
    let named = starting_with::<Entity>(db, Column::CaselessKey, &prefix.caseless_key);
    let mut members = named.all(db).await?;
    members.retain(|member| !member.is_erased && prefix.starts(&member.username));
    members.sort_by_key(|it| (it.caseless_key != prefix.caseless_key, Reverse(it.reputation)));
    members.truncate(most);
    Ok(members)
}

/// The tag with just that name first, then the most used.
pub async fn tags(db: &DatabaseConnection, typed: &str, most: usize) -> Result<Vec<tag::Model>> {
    let prefix = names::tag_prefix(typed);
    if prefix.is_empty() {
        return Ok(Vec::new());
    }
    let mut tags = starting_with::<tag::Entity>(db, tag::Column::Name, &prefix).all(db).await?;
    tags.retain(crate::posts::tags::is_readable);
    tags.sort_by_key(|tag| (tag.name != prefix, Reverse(tag.question_count)));
    tags.truncate(most);
    Ok(tags)
}

fn starting_with<E: EntityTrait>(
    db: &DatabaseConnection,
    column: impl ColumnTrait,
    prefix: &str,
) -> Select<E> {
    let name = || bytewise(db, column);
    E::find()
        .filter(name().gte(prefix))
        .filter(name().lt(format!("{prefix}{}", char::MAX)))
        .order_by_asc(name())
        .limit(EXAMINED)
}
