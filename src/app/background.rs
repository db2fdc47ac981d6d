//! What a server does beside answering requests.

use std::sync::Arc;
use std::time::Duration;

use features::{
    Services, accounts, erasure, lifting, media, moderation, notifications, posts, ranking, search,
    stats, timeline, webhooks,
};
use graphql::SPELLING;
use platform::error::Result;
use platform::store::Errand;
use tokio::task::JoinSet;
use tokio::time::sleep;

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);
const COMPACT_INTERVAL: Duration = Duration::from_secs(60);
const SAVE_VIEWS_INTERVAL: Duration = Duration::from_secs(5);
const SAVE_STATISTICS_INTERVAL: Duration = Duration::from_secs(5);
/// Without these jobs, what was meant to be removed would stay for good.
const REMOVALS: [&str; 3] = [
    erasure::Erasure::NAME,
    media::removal::DeadFiles::NAME,
    moderation::sanctions::SpamSweep::NAME,
];

pub fn start(tasks: &mut JoinSet<()>, services: &Arc<Services>) {
    macro_rules! spawn {
        (|$name:ident| $work:expr) => {{
            let owned = services.clone();
            tasks.spawn(async move {
                let $name = &owned;
                $work.await
            })
        }};
    }
    spawn!(|it| it.store.journal.follow(it.store.bus.heard()));
    spawn!(|it| it.store.run_jobs());
    spawn!(|it| it.store.run_errands(|mail| accounts::mail::deliver(it, mail)));
    spawn!(|it| it.store.run_errands(|files| media::removal::delete_files(it, files)));
    spawn!(|it| it.store.run_errands(|erasure| erasure::finish(&it.store, erasure)));
    spawn!(|it| it.store.run_errands(|sweep| moderation::sanctions::finish(&it.store, sweep)));
    spawn!(|it| it.store.run_errands(|attempt| webhooks::deliver(it, SPELLING, attempt)));
    spawn!(|it| it.store.run_errands(|cascade| posts::cascade::finish(&it.store, cascade)));
    spawn!(|it| it.store.run_errands(|job| notifications::recount::finish(&it.store, job)));
    if services.site.has_lifting {
        spawn!(|it| it.store.run_errands(|job| lifting::analysis::analyse(it, job)));
    }
    spawn!(|it| ranking::keep_ranking(&it.store));
    spawn!(|it| search::keep_indexing(&it.store));
    spawn!(|it| keep_saving_views(it));
    spawn!(|it| keep_saving_statistics(it));
    spawn!(|it| keep_compacting(it));
    spawn!(|it| keep_pruning(it));
}

async fn keep_compacting(services: &Services) {
    loop {
        if let Err(error) = ranking::compact_reputation(&services.store).await {
            tracing::warn!("cannot compact the reputation history: {}", error.cause());
        }
        sleep(COMPACT_INTERVAL).await;
    }
}

async fn keep_saving_views(services: &Services) {
    loop {
        sleep(SAVE_VIEWS_INTERVAL).await;
        save_views(services).await;
    }
}

pub async fn save_views(services: &Services) {
    if let Err(error) = services.views.save(&services.store).await {
        tracing::warn!("cannot save view counts: {}", error.cause());
    }
}

async fn keep_saving_statistics(services: &Services) {
    loop {
        sleep(SAVE_STATISTICS_INTERVAL).await;
        save_statistics(services).await;
    }
}

pub async fn save_statistics(services: &Services) {
    if let Err(error) = stats::save(services).await {
        tracing::warn!("cannot save statistics: {}", error.cause());
    }
}

/// Counts the events first, as a site that was down for a week would otherwise lose some.
async fn prune_journal(services: &Services) -> Result<()> {
    stats::save_counts(services).await?;
    services.store.prune_journal().await
}

async fn keep_pruning(services: &Services) {
    let Services { store, mailer, .. } = services;
    loop {
        for outcome in [
            prune_journal(services).await,
            store.prune_dead_jobs(&REMOVALS).await,
            accounts::sign_ins::prune(store).await,
            timeline::prune(store).await,
            posts::score_changes::prune(store).await,
            media::removal::sweep(store).await,
            lifting::videos::prune(store).await,
            webhooks::prune(store).await,
            mailer.prune().await,
        ] {
            if let Err(error) = outcome {
                tracing::warn!("cannot prune: {}", error.cause());
            }
        }
        sleep(PRUNE_INTERVAL).await;
    }
}
