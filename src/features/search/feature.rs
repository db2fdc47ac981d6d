use super::{backlog, indexer};
use crate::registry::InExport::LeftOut;
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    let derived = LeftOut("it is made from the posts");
    feature
        .table("search_document")
        .member("author_id", Removed, derived)
        .member("asker_id", Removed, derived);
    feature.tables(&["search_backlog", "search_progress", "text_index"]);
    feature.handler(backlog::HANDLER);
    feature.task(|services| async move { indexer::keep_indexing(&services.store).await });
    feature.erases_last(|store, member| Box::pin(indexer::forget(store, member)));
}
