use super::changes;
use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    for (table, columns) in [
        ("message", ["sender_id", "recipient_id"]),
        ("message_copy", ["owner_id", "other_id"]),
        ("conversation", ["owner_id", "other_id"]),
    ] {
        feature
            .table(table)
            .member(columns[0], Removed, Included)
            .member(columns[1], Removed, Included);
    }
    feature.erases(|tx, erasure| Box::pin(changes::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
    feature.counter(Counter {
        keys: ["owner_id", "other_id"],
        counted: Some(
            "SELECT owner_id AS k0, other_id AS k1, 1 AS amount FROM message_copy WHERE is_unread",
        ),
        ..Counter::of("conversation", "unread_count")
    });
}
