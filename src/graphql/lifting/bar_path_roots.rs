//! Reading, changing and watching the viewer's bar paths.

use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject, Subscription};
use features::lifting::bar_paths::{self, BarPathById, BarPathPage, Plate};
use futures_util::{Stream, stream};
use platform::error::Result;

use super::bar_path::{BarPath, PlateBox};
use super::{admitted, is_on};
use crate::connection::{BarPathConnection, List};
use crate::context::Execution;
use crate::id;
use crate::live::Gauge;
use crate::mutations::{UserError, settle};
use crate::subscription::is_reading;
use crate::types::Nullable;

async fn own(ctx: &Context<'_>, id: &str) -> Result<Option<BarPath>> {
    let execution = admitted(ctx)?;
    let viewer = execution.signed_in_viewer()?;
    let Some(id) = id::number(id, id::BAR_PATH)? else { return Ok(None) };
    let row = execution.loaders.load(BarPathById(id)).await?;
    Ok(row.filter(|row| row.member_id == viewer).map(Into::into))
}

#[derive(Default)]
pub struct BarPathQueries;

#[Object]
impl BarPathQueries {
    /// One of the viewer's bar paths. Null if they have none with this id.
    #[graphql(visible = "is_on")]
    async fn bar_path(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The bar path's `id`.")] id: ID,
    ) -> Nullable<BarPath> {
        own(ctx, &id).await.transpose()
    }

    /// The viewer's bar paths, the latest first.
    #[graphql(visible = "is_on")]
    async fn bar_paths(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<BarPathConnection> {
        let (viewer, list) =
            (admitted(ctx)?.signed_in_viewer()?, List { label: "bar-paths", sort_keys: 1 });
        let page =
            list.page(ctx, first, after, |window| BarPathPage { viewer, window }, BarPathById);
        page.await.map(BarPathConnection)
    }
}

/// Where the plate is in a video's first frame.
#[derive(InputObject)]
struct TrackBarPathInput {
    /// One of the viewer's own.
    bar_path_id: ID,
    /// Closely round the plate, and within the frame.
    plate: PlateBox,
}

/// The result of asking for an analysis.
#[derive(SimpleObject)]
struct TrackBarPathPayload {
    /// Null after an error.
    bar_path: Option<BarPath>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A bar path to delete.
#[derive(InputObject)]
struct DeleteBarPathInput {
    /// One of the viewer's own.
    bar_path_id: ID,
}

/// The result of deleting a bar path.
#[derive(SimpleObject)]
struct DeleteBarPathPayload {
    /// Null after an error.
    deleted_id: Option<ID>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct BarPathMutations;

#[Object]
impl BarPathMutations {
    /// Queues an analysis. Another box replaces the last one's result; the same box changes nothing,
    /// unless it failed.
    #[graphql(visible = "is_on")]
    async fn track_bar_path(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The video and the box.")] input: TrackBarPathInput,
    ) -> Result<TrackBarPathPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let id = id::number(&input.bar_path_id, id::BAR_PATH)?;
        let PlateBox { x, y, width, height } = input.plate;
        let tracked = bar_paths::track(services, &caller, id, Plate { x, y, width, height }).await;
        let (row, user_errors) = settle(tracked)?;
        Ok(TrackBarPathPayload { bar_path: row.map(|row| Arc::new(row).into()), user_errors })
    }

    /// Deletes a bar path with its video, and those of its pictures that no post or message shows.
    #[graphql(visible = "is_on")]
    async fn delete_bar_path(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The bar path.")] input: DeleteBarPathInput,
    ) -> Result<DeleteBarPathPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let id = id::number(&input.bar_path_id, id::BAR_PATH)?;
        let (deleted, user_errors) = settle(bar_paths::delete(services, &caller, id).await)?;
        Ok(DeleteBarPathPayload { deleted_id: deleted.map(|()| input.bar_path_id), user_errors })
    }
}

#[derive(Default)]
pub struct BarPathSubscriptions;

#[Subscription]
impl BarPathSubscriptions {
    /// One of the viewer's bar paths, at the start and whenever it changes. Null if they have none with this id.
    #[graphql(visible = "is_on")]
    async fn bar_path_changed(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The bar path's `id`.")] bar_path_id: ID,
    ) -> Result<impl Stream<Item = Option<BarPath>> + use<>> {
        let bar_path = own(ctx, &bar_path_id).await?;
        let gauge = Gauge::BarPath(id::number(&bar_path_id, id::BAR_PATH)?.unwrap_or_default());
        Ok(stream::iter(is_reading(Execution::of(ctx), gauge).then_some(bar_path)))
    }
}
