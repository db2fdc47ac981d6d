use entity::vote::{Column, Entity};
use platform::clock::rfc3339;
use serde_json::json;

use super::withdrawal;
use crate::registry::InExport::{Included, LeftOut};
use crate::registry::OnErasure::Kept;
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    feature.table("vote").member(
        "member_id",
        Kept("votes that are over 30 days old stand"),
        Included,
    );
    let spammers = "only a banned spammer has any, and they cannot sign in";
    feature.table("set_aside_vote").member("member_id", Kept(spammers), LeftOut(spammers));
    feature.erases(|tx, erasure| Box::pin(withdrawal::forget(tx, erasure.member)));
    feature.exports(|export| {
        Box::pin(export.add_rows::<Entity>("votes.json", Column::MemberId, |row, ids| {
            let (post, created_at) = ((ids.post)(row.post_id), rfc3339(row.created_at));
            json!({ "postId": post, "value": row.value, "createdAt": created_at })
        }))
    });
    feature.counter(Counter {
        base: "base_upvotes",
        counted: Some("SELECT post_id AS k0, 0 AS k1, 1 AS amount FROM vote WHERE value = 1"),
        ..Counter::of("post", "upvotes")
    });
    feature.counter(Counter {
        base: "base_downvotes",
        counted: Some("SELECT post_id AS k0, 0 AS k1, 1 AS amount FROM vote WHERE value = -1"),
        ..Counter::of("post", "downvotes")
    });
    feature.counter(Counter { base: "upvotes - downvotes", ..Counter::of("post", "score") });
    feature.counter(Counter {
        keys: ["post_id", "tag_id"],
        base: "(SELECT post.score FROM post WHERE id = post_id)",
        ..Counter::of("post_tag", "score")
    });
    feature.counter(Counter {
        only: "NOT is_erased",
        counted: Some(
            "SELECT author_id AS k0, 0 AS k1, upvotes AS amount FROM post WHERE upvotes <> 0",
        ),
        ..Counter::of("member", "upvotes_received")
    });
}
