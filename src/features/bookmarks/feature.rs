use entity::bookmark::{Column, Entity};
use platform::clock::rfc3339;
use serde_json::json;

use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("bookmark").member("member_id", Removed, Included);
    feature.erases(|tx, erasure| Box::pin(super::forget(tx, erasure.member)));
    feature.exports(|export| {
        Box::pin(export.add_rows::<Entity>("bookmarks.json", Column::MemberId, |row, ids| {
json!({ "postId": (ids.post)(row.post_id), "createdAt": rfc3339(row.created_at) })
}))
    });
}
