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
use super::types::{Answer, NotificationEvent, ThreadChange, ThreadEvent, Votable, related};
use crate::events::{self, Event};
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
        if let Some((_, Some(&Event::Voted { post, upvotes, downvotes, .. }))) =
            watch(execution, &question_id, Topic::Votes, None).await?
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
        let answer = match watch(execution, &question_id, Topic::Answers, None).await? {
            Some((_, Some(Event::Posted { post, .. }))) => Some(PostById(post.id)),
            _ => None,
        };
        Ok(stream::iter(related(execution, answer).await.transpose()?))
    }

    /// What happens to a question and to its answers and comments, apart from votes. With `after`
    /// (`Question.eventCursor`, or an event's cursor), first replays what came since.
    async fn thread_changed(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question to watch.")] question_id: ID,
        #[graphql(desc = "The cursor to resume from.")] after: Option<String>,
    ) -> Result<impl Stream<Item = ThreadEvent> + use<>> {
        let execution = Execution::of(ctx);
        let topic = |question| Topic::Stream(events::Stream::Thread(question));
        Ok(stream::iter(match watch(execution, &question_id, topic, after).await? {
            Some((position, Some(event))) => thread_event(execution, position, event).await?,
            Some((position, None)) => Some(ThreadEvent {
                cursor: id::event_cursor(position),
                must_refetch: true,
                ..ThreadEvent::default()
            }),
            None => None,
        }))
    }

    /// The viewer's notifications. With `after` (`Viewer.eventCursor`, or an event's cursor), first
    /// replays what came since. A notification that merges several acts recurs under the same id.
    async fn notification_added(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The cursor to resume from.")] after: Option<String>,
    ) -> Result<impl Stream<Item = NotificationEvent> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.viewer().ok_or(Error::Unauthenticated)?;
        let step = |position, notification: Option<_>| NotificationEvent {
            cursor: id::event_cursor(position),
            must_refetch: notification.is_none(),
            notification,
        };
        Ok(stream::iter(match at_hand(execution) {
            Some((position, Some(&Event::Notified { notification: id, .. }))) => {
                let notification =
                    related(execution, Some(NotificationFor { viewer, id })).await.transpose()?;
                notification.map(|notification| step(position, Some(notification)))
            }
            Some((position, event)) => event.is_none().then(|| step(position, None)),
            None => open(execution, Topic::Stream(events::Stream::Member(viewer)), after)
                .map(|()| None)?,
        }))
    }
}

/// A position in the journal with its event, or with none where events were lost.
type Step<'a> = (i64, Option<&'a Event>);

/// `None` while the subscription is being opened.
fn at_hand(execution: &Execution) -> Option<Step<'_>> {
    match execution.moment.as_ref()? {
        Moment::Opening => None,
        Moment::Event(recorded) => Some((recorded.position, Some(&recorded.event))),
        Moment::Gap { resumes_at } => Some((*resumes_at, None)),
    }
}

fn open(execution: &Execution, topic: Topic, after: Option<String>) -> Result<()> {
    execution.set_interest(Interest {
        topic,
        after: after.as_deref().map(id::event_position).transpose()?,
    });
    Ok(())
}

/// Returns the step at hand, or opens a subscription to a readable question.
async fn watch<'a>(
    execution: &'a Execution,
    question: &str,
    topic: fn(PostId) -> Topic,
    after: Option<String>,
) -> Result<Option<Step<'a>>> {
    if let Some(step) = at_hand(execution) {
        return Ok(Some(step));
    }
    let question =
        related::<_, Arc<Model>>(execution, GlobalId::parse_post(question)?.map(PostById))
            .await
            .transpose()?;
    let question = question.filter(|post| post.kind == Kind::Question);
    let question = question.ok_or_else(|| Error::BadInput("There is no such question.".into()))?;
    open(execution, topic(question.id), after).map(|()| None)
}

/// Nothing is said of a post that is no longer readable, but that it was deleted.
async fn thread_event(
    execution: &Execution,
    position: i64,
    event: &Event,
) -> Result<Option<ThreadEvent>> {
    let (subject, change) = match event {
        Event::Posted { post, .. } => (post, ThreadChange::Posted),
        Event::Edited { post, .. } => (post, ThreadChange::Edited),
        Event::Deleted { post, .. } => (post, ThreadChange::Deleted),
        Event::Restored { post, .. } => (post, ThreadChange::Restored),
        Event::AcceptanceChanged { post, is_accepted: true, .. } => (post, ThreadChange::Accepted),
        Event::AcceptanceChanged { post, .. } => (post, ThreadChange::Unaccepted),
        _ => return Ok(None),
    };
    let standing = (change != ThreadChange::Deleted).then_some(PostById(subject.id));
    let post = related(execution, standing.clone()).await.transpose()?;
    if standing.is_some() && post.is_none() {
        return Ok(None);
    }
    Ok(Some(ThreadEvent {
        cursor: id::event_cursor(position),
        change: Some(change),
        post_id: Some(GlobalId::Post(subject.id).into()),
        post,
        parent: related(execution, subject.parent.map(PostById)).await.transpose()?,
        must_refetch: false,
    }))
}
