//! Each resolver runs once when a client subscribes, to say what it wants, and then once for each
//! event, to yield what there is to say of it. `live` does the waiting in between.

use std::sync::Arc;

use async_graphql::{Context, ID, Subscription};
use entity::PostId;
use entity::post::{Kind, Model};
use futures_util::{Stream, stream};

use super::context::Execution;
use super::id::{self, GlobalId};
use super::live::{Interest, Moment, Topic};
use super::types::{Answer, NotificationEvent, Votable, related};
use crate::events::Event;
use crate::features::notifications::NotificationFor;
use crate::features::posts::lookups::PostById;
use crate::platform::error::{Error, Result};

pub struct Subscription;

/// Live events, over a WebSocket.
#[Subscription]
impl Subscription {
    /// New counts for a question, or for one of its answers or comments. Bursts may be merged, but
    /// an older state never follows a newer one, and the last event holds the stored counts.
    async fn votes_changed(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question to watch.")] question_id: ID,
    ) -> Result<impl Stream<Item = Votable> + use<>> {
        let execution = Execution::of(ctx);
        let mut changed = None;
        if let Some(&Event::Voted { post, upvotes, downvotes, .. }) =
            watch(execution, &question_id, Topic::Votes).await?
        {
            // The row may be ahead of this event, and the next event would then step back.
            changed = execution.loaders.load(PostById(post.id)).await?.map(|row| {
                Arc::new(Model {
                    upvotes,
                    downvotes,
                    score: upvotes - downvotes,
                    ..Model::clone(&row)
                })
                .into()
            });
        }
        Ok(stream::iter(changed))
    }

    /// Each new answer to a question.
    async fn answer_posted(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question to watch.")] question_id: ID,
    ) -> Result<impl Stream<Item = Answer> + use<>> {
        let execution = Execution::of(ctx);
        let answer = match watch(execution, &question_id, Topic::Answers).await? {
            Some(Event::Posted { post }) => Some(PostById(post.id)),
            _ => None,
        };
        Ok(stream::iter(related(execution, answer).await.transpose()?))
    }

    /// The viewer's notifications. With `after` (`Viewer.eventCursor`, or an event's cursor), first
    /// replays what came since. A notification that merges several acts recurs under the same id.
    async fn notification_added(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The cursor to resume from. Cursors last for 7 days.")] after: Option<
            String,
        >,
    ) -> Result<impl Stream<Item = NotificationEvent> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.viewer().ok_or(Error::Unauthenticated)?;
        let step = |position, notification: Option<_>| NotificationEvent {
            cursor: id::event_cursor(position),
            must_refetch: notification.is_none(),
            notification,
        };
        let event = match &execution.moment {
            Some(Moment::Event(recorded)) => {
                let Event::Notified { notification: id, .. } = *recorded.event else {
                    return Ok(stream::iter(None));
                };
                let notification =
                    related(execution, Some(NotificationFor { viewer, id })).await.transpose()?;
                notification.map(|notification| step(recorded.position, Some(notification)))
            }
            Some(Moment::Gap { resumes_at }) => Some(step(*resumes_at, None)),
            Some(Moment::Opening) | None => {
                let after = after.as_deref().map(id::event_position).transpose()?;
                execution.set_interest(Interest { topic: Topic::Inbox(viewer), after });
                None
            }
        };
        Ok(stream::iter(event))
    }
}

/// Opens a subscription to a question, or returns the event at hand if the question is readable.
async fn watch<'a>(
    execution: &'a Execution,
    question: &str,
    topic: fn(PostId) -> Topic,
) -> Result<Option<&'a Event>> {
    let question = match GlobalId::parse_post(question)? {
        Some(id) => {
            execution.loaders.load(PostById(id)).await?.filter(|post| post.kind == Kind::Question)
        }
        None => None,
    };
    if let Some(Moment::Event(recorded)) = &execution.moment {
        return Ok(question.map(|_| &*recorded.event));
    }
    let question = question.ok_or_else(|| Error::BadInput("There is no such question.".into()))?;
    execution.set_interest(Interest { topic: topic(question.id), after: None });
    Ok(None)
}
