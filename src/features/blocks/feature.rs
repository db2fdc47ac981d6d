use entity::block::{Column, Entity};
use platform::clock::rfc3339;
use serde_json::json;

use crate::registry::InExport::{Included, LeftOut};
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("block").member("member_id", Removed, Included).member(
        "blocked_id",
        Removed,
        LeftOut("nobody learns who blocks them"),
    );
    feature.erases(|tx, erasure| Box::pin(super::forget(tx, erasure.member)));
    feature.exports(|export| {
        Box::pin(export.add_rows::<Entity>("blocks.json", Column::MemberId, |row, ids| {
json!({ "userId": (ids.member)(row.blocked_id), "createdAt": rfc3339(row.created_at) })
}))
    });
}
