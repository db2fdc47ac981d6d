//! The one list of features.

use std::sync::LazyLock;

use crate::registry::InExport::LeftOut;
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;
use crate::*;

/// A deleted account's rows are removed in this order. Posts come first, since removing them changes
/// uploads, cases and reputation. Any other feature comes before those that it builds on.
const FEATURES: &[fn(&mut Registry)] = &[
    posts::feature::register,
    notifications::feature::register,
    timeline::feature::register,
    lifting::feature::register,
    moderation::feature::register,
    search::feature::register,
    ranking::feature::register,
    stats::feature::register,
    messages::feature::register,
    follows::feature::register,
    bookmarks::feature::register,
    votes::feature::register,
    media::feature::register,
    blocks::feature::register,
    accounts::feature::register,
    audit::feature::register,
    words::feature::register,
    settings::feature::register,
    import::feature::register,
    erasure::feature::register,
    webhooks::feature::register,
];

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    // The journal and the outbox, which `platform` writes.
    registry.table("event");
    registry.table("job").member("owner_id", Removed, LeftOut("it is mail on its way"));
    FEATURES.iter().for_each(|register| register(&mut registry));
    registry
});
