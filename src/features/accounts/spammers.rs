//! Leaving removed spammers out of a list.

use entity::member::{Column, Entity};
use platform::db::is_not_among;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, QueryTrait};

/// The filter for rows that name a member or none.
pub fn is_no_spammer(member: Expr) -> Expr {
    let spammers = Entity::find().filter(Column::IsSpammer.into_expr());
    is_not_among(member, spammers.select_only().column(Column::Id).into_query())
}
