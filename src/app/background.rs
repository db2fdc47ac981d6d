//! What a server does beside answering requests.

use std::sync::Arc;
use std::time::Duration;

use features::registry::Saver;
use features::{REGISTRY, Services, stats};
use platform::error::Result;
use tokio::task::JoinSet;
use tokio::time::sleep;

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

pub fn start(tasks: &mut JoinSet<()>, services: &Arc<Services>) {
    let store = services.store.clone();
    tasks.spawn(async move { store.journal.follow(store.bus.heard()).await });
    let store = services.store.clone();
    tasks.spawn(async move { store.run_jobs().await });
    tasks.spawn(keep_pruning(services.clone()));
    for task in &REGISTRY.tasks {
        tasks.spawn(task(services.clone()));
    }
    for saver in &REGISTRY.savers {
        tasks.spawn(keep_saving(services.clone(), saver));
    }
}

async fn keep_saving(services: Arc<Services>, saver: &Saver) {
    loop {
        sleep(saver.interval).await;
        save(&services, saver).await;
    }
}

pub async fn save_all(services: &Services) {
    for saver in &REGISTRY.savers {
        save(services, saver).await;
    }
}

async fn save(services: &Services, saver: &Saver) {
    if let Err(error) = (saver.save)(services).await {
        tracing::warn!("cannot save {}: {}", saver.what, error.cause());
    }
}

/// Counts the events first, as a site that was down for a week would otherwise lose some.
async fn prune_journal(services: &Services) -> Result<()> {
    stats::save_counts(services).await?;
    services.store.prune_journal().await
}

async fn keep_pruning(services: Arc<Services>) {
    let report = |outcome: Result<()>| {
        if let Err(error) = outcome {
            tracing::warn!("cannot prune: {}", error.cause());
        }
    };
    loop {
        report(prune_journal(&services).await);
        report(services.store.prune_dead_jobs(&REGISTRY.essential_jobs).await);
        for prune in &REGISTRY.pruners {
            report(prune(&services).await);
        }
        sleep(PRUNE_INTERVAL).await;
    }
}
