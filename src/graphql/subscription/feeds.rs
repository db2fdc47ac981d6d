//! Counts of what is new, so that a list never moves under its reader.

use async_graphql::{Context, Subscription};
use features::posts::lists::NewerQuestions;
use features::timeline::TimelinePage;
use futures_util::{Stream, stream};
use platform::error::Result;
use platform::page::{MAX_SIZE, Window};

use super::is_reading;
use crate::context::Execution;
use crate::live::Gauge;
use crate::query::{NEWEST, tag_filter};
use crate::types::TIMELINE;

#[derive(Default)]
pub struct FeedSubscriptions;

#[Subscription]
impl FeedSubscriptions {
    /// How many questions, up to 100, are newer than a page: at the start, and when that changes.
    async fn new_question_count(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The `startCursor` of the NEWEST list. Null if it was empty.")]
        since: Option<String>,
        #[graphql(desc = "Only those with this tag.")] tag: Option<String>,
    ) -> Result<impl Stream<Item = i32> + use<>> {
        let (execution, than) = (Execution::of(ctx), NEWEST.window(None, since)?.after);
        if !is_reading(execution, Gauge::NewQuestions) {
            return Ok(stream::iter(None));
        }
        let newer = match tag_filter(execution, tag).await? {
            Some(tag) => execution.loaders.load(NewerQuestions { tag, than }).await?,
            None => None,
        };
        Ok(stream::iter(Some(newer.map_or(0, |page| page.places.len() as i32))))
    }

    /// How many timeline items, up to 100, are newer than a page: at the start, and when that changes.
    async fn new_timeline_item_count(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The timeline's `startCursor`. Null if it was empty.")] since: Option<
            String,
        >,
    ) -> Result<impl Stream<Item = i32> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.signed_in_viewer()?;
        let newer_than = TIMELINE.window(None, since)?.after.map_or(0, |place| place.id());
        if !is_reading(execution, Gauge::NewTimelineItems) {
            return Ok(stream::iter(None));
        }
        let window = Window { first: MAX_SIZE, after: None };
        let newer = execution.loaders.load(TimelinePage { viewer, window, newer_than }).await?;
        Ok(stream::iter(newer.map(|timeline| timeline.items.iter().flatten().count() as i32)))
    }
}
