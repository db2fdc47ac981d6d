//! Keeps the index in step with the posts. Text is read and cut into words outside the write lock.
//!
//! New posts are found by id, since ids follow commit order. That covers imports too, and the
//! posts that are older than the index. Changed posts wait in a backlog.

use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use entity::{MemberId, PostId, post, search_backlog, search_document, search_progress};
use futures_util::TryFutureExt;
use indicatif::ProgressBar;
use platform::db::{Dialect, text_index};
use platform::error::{Error, Result};
use platform::progress;
use platform::store::Action;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder,
    QuerySelect,
};

use super::documents::{self, Documents};
use crate::events::Event;
use crate::{Store, Transaction};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
const NEW_AT_ONCE: u64 = 1024;
const CHANGED_AT_ONCE: u64 = 32;
/// The text that one commit adds and takes out, unless a single post has more.
const SERVER_STEP_BYTES: i64 = 64 << 10;
/// A shell command has much to index, and gains from fewer commits.
const COMMAND_STEP_BYTES: i64 = 512 << 10;

/// Runs until dropped. Any number of nodes may.
pub async fn keep_indexing(store: &Store) {
    keep_up(store, SERVER_STEP_BYTES).await
}

async fn keep_up(store: &Store, step_bytes: i64) {
    loop {
        match index_due(store, step_bytes).await {
            Ok(()) | Err(Error::Unavailable { .. }) => {}
            Err(error) => tracing::warn!("cannot index posts: {}", error.cause()),
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// Indexes posts while `work` adds them, and then all that are left.
pub async fn index_during<T>(store: &Store, work: impl Future<Output = T>) -> (T, Result<()>) {
    let mut work = pin!(work);
    let outcome = tokio::select! {
        outcome = &mut work => outcome,
        () = keep_up(store, COMMAND_STEP_BYTES) => work.await,
    };
    (outcome, catch_up(store).await)
}

/// Indexes the posts of a site that has no index yet.
pub async fn build(store: &Store, bar: &ProgressBar) -> Result<()> {
    let last = post::Entity::find().order_by_desc(post::Column::Id).one(&store.db.reader).await?;
    progress::begin(bar, "Search index", last.map_or(0, |post| post.id.0.unsigned_abs()));
    let showing = async {
        loop {
            bar.set_position(progress(&store.db.reader).await?.last_post_id.0.unsigned_abs());
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    };
    tokio::select! {
        outcome = catch_up(store) => outcome,
        failure = showing => failure,
    }
}

/// Indexes all that is due, for a shell command.
pub(super) async fn catch_up(store: &Store) -> Result<()> {
    index_due(store, COMMAND_STEP_BYTES).await
}

async fn index_due(store: &Store, step_bytes: i64) -> Result<()> {
    let next_batch = || Batch::next(&store.db.background, step_bytes);
    let mut next = next_batch().await?;
    while let Some(batch) = next {
        let is_last = batch.is_last;
        let settle = text_index::settle(&store.db.background).err_into();
        next = if !batch.write(store).await? {
            // Another process is at it, and racing it would only do the work twice.
            tokio::time::sleep(POLL_INTERVAL).await;
            next_batch().await?
        } else if is_last {
            settle.await.map(|()| None)?
        } else {
            tokio::try_join!(settle, next_batch())?.1
        };
    }
    Ok(())
}

struct Batch {
    /// As it was before the posts were read.
    version: i64,
    last_post: PostId,
    /// The rows of the backlog that it settles.
    changes: Vec<i64>,
    posts: Vec<PostId>,
    documents: Documents,
    /// Its one post is more than a step should take.
    is_oversize: bool,
    is_last: bool,
}

impl Batch {
    async fn next(db: &DatabaseConnection, step_bytes: i64) -> Result<Option<Self>> {
        let progress = progress(db).await?;
        let changes = search_backlog::Entity::find().order_by_asc(search_backlog::Column::Id);
        let mut changes = changes.limit(CHANGED_AT_ONCE + 1).all(db).await?;
        let new = post::Entity::find()
            .select_only()
            .column(post::Column::Id)
            .filter(post::Column::Id.gt(progress.last_post_id))
            .order_by_asc(post::Column::Id);
        let mut new: Vec<PostId> = new.limit(NEW_AT_ONCE + 1).into_tuple().all(db).await?;
        let is_all = changes.len() as u64 <= CHANGED_AT_ONCE && new.len() as u64 <= NEW_AT_ONCE;
        changes.truncate(CHANGED_AT_ONCE as usize);
        new.truncate(NEW_AT_ONCE as usize);
        // New posts first, or one member's edits could keep everyone's out of the index.
        let due: Vec<_> = new.iter().copied().chain(changes.iter().map(|it| it.post_id)).collect();
        if due.is_empty() {
            return Ok(None);
        }
        let mut batch = Self::of_first(db, &progress, &due, step_bytes).await?;
        batch.last_post =
            new.into_iter().take(batch.posts.len()).next_back().unwrap_or(batch.last_post);
        let settled = changes.iter().filter(|change| batch.posts.contains(&change.post_id));
        batch.changes = settled.map(|change| change.id).collect();
        batch.is_last = is_all && batch.posts.len() == due.len();
        Ok(Some(batch))
    }

    /// Of as many of the posts as fit in a step, from the first. It moves no position on.
    async fn of_first(
        db: &DatabaseConnection,
        progress: &search_progress::Model,
        posts: &[PostId],
        step_bytes: i64,
    ) -> Result<Self> {
        let (sizes, mut bytes) = (documents::sizes(db, posts).await?, 0);
        let overflows = |post| {
            bytes += sizes.get(post).copied().unwrap_or_default();
            bytes > step_bytes
        };
        let first_left = posts.iter().position(overflows);
        let is_oversize = first_left == Some(0);
        let posts = posts[..first_left.map_or(posts.len(), |at| Ord::max(at, 1))].to_vec();
        let documents = Documents::from_texts(documents::read(db, posts.clone()).await?).await?;
        let (version, last_post) = (progress.version, progress.last_post_id);
        Ok(Self {
            version,
            last_post,
            changes: Vec::new(),
            posts,
            documents,
            is_oversize,
            is_last: false,
        })
    }

    /// Tells whether it was still current.
    async fn write(self, store: &Store) -> Result<bool> {
        if self.is_oversize {
            while store.write(Shrink { version: self.version, post: self.posts[0] }).await? {}
        }
        store.write(self).await
    }
}

/// Takes some of a post's old terms out of the index. It stays due, so a crash leaves no harm.
struct Shrink {
    version: i64,
    post: PostId,
}

#[async_trait]
impl Action<Event> for Shrink {
    /// Whether there may be more.
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let is_current = progress(tx).await?.version == self.version;
        Ok(is_current && text_index::shrink(tx, self.post.0).await?)
    }
}

pub(super) async fn progress(db: &impl ConnectionTrait) -> Result<search_progress::Model> {
    let progress = search_progress::Entity::find_by_id(1).one(db).await?;
    progress.ok_or_else(|| Error::internal("search_progress is empty"))
}

/// Does nothing, and says so, if the index was written meanwhile, perhaps from newer text.
#[async_trait]
impl Action<Event> for Batch {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        use search_progress::Column::{LastPostId, Version};
        let claim = search_progress::Entity::update_many()
            .col_expr(Version, Version.into_expr().add(1))
            .col_expr(LastPostId, Expr::val(self.last_post))
            .filter(Version.eq(self.version));
        if claim.exec(tx).await?.rows_affected == 0 {
            return Ok(false);
        }
        let done = tx.any_of(search_backlog::Column::Id, self.changes.clone());
        search_backlog::Entity::delete_many().filter(done).exec(tx).await?;
        self.documents.replace(tx, &self.posts).await?;
        Ok(true)
    }
}

/// Indexes again the posts that were a deleted member's or stood under their questions. Their posts
/// must have been disowned.
pub async fn forget(store: &Store, member: MemberId) -> Result<()> {
    use search_document::{Column, Entity};
    let db = &store.db.background;
    for column in [Column::AuthorId, Column::AskerId] {
        loop {
            let progress = progress(db).await?;
            let posts =
                Entity::find().select_only().column(Column::PostId).filter(column.eq(member));
            let posts: Vec<PostId> = posts.limit(CHANGED_AT_ONCE).into_tuple().all(db).await?;
            let batch = Batch::of_first(db, &progress, &posts, SERVER_STEP_BYTES).await?;
            // An empty one is written too, since that voids any batch that was read before the erasure.
            if batch.write(store).await? && posts.is_empty() {
                break;
            }
        }
    }
    Ok(text_index::settle(db).await?)
}
