//! Reads and converts batches on a thread of their own, while earlier ones are stored.

use std::sync::mpsc::sync_channel;

use anyhow::anyhow;

const BATCHES_AHEAD: usize = 2;

/// `read` hands each batch to the function that it is given, which fails once a write has.
pub fn overlap<T: Send>(
    read: impl FnOnce(&dyn Fn(T) -> anyhow::Result<()>) -> anyhow::Result<()> + Send,
    store: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (sender, batches) = sync_channel(BATCHES_AHEAD);
    std::thread::scope(|scope| {
        let reader = scope.spawn(move || {
            read(&|batch| sender.send(batch).map_err(|_| anyhow!("a write failed")))
        });
        let stored = batches.into_iter().try_for_each(store);
        stored.and(reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
