use std::sync::Arc;

use async_graphql::{Context, ID, Subscription};
use entity::PostId;
use entity::post::Model;
use features::events::{self, Event};
use features::posts::access;
use features::posts::lookups::PostById;
use futures_util::{Stream, stream};
use platform::error::Result;

use super::{Step, at_hand, is_reading, step_of};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::live::{Gauge, Topic};
use crate::types::{Answer, ThreadChange, ThreadEvent, Votable, related};

#[derive(Default)]
pub struct ThreadSubscriptions;

#[Subscription]
impl ThreadSubscriptions {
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

    /// How many are viewing a question, on all nodes: at the start, and when that changes. Each of
    /// these subscriptions counts as one.
    async fn viewer_count(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question being viewed.")] question_id: ID,
    ) -> Result<impl Stream<Item = i32> + use<>> {
        let execution = Execution::of(ctx);
        let question = readable_question(execution, &question_id).await?;
        Ok(stream::iter(
            is_reading(execution, Gauge::Viewers(question))
                .then(|| execution.viewer_count(question)),
        ))
    }
}

async fn readable_question(execution: &Execution, id: &str) -> Result<PostId> {
    let post = related::<_, Arc<Model>>(execution, GlobalId::parse_post(id)?.map(PostById))
        .await
        .transpose()?;
    Ok(access::question(post)?.id)
}

/// Returns the step at hand, or opens a subscription to a readable question.
async fn watch<'a>(
    execution: &'a Execution,
    question: &str,
    topic: fn(PostId) -> Topic,
    after: Option<String>,
) -> Result<Option<Step<'a>>> {
    match at_hand(execution) {
        Some(step) => Ok(Some(step)),
        // The question may have been deleted since the cursor, which the replay will say.
        None if after.is_some()
            && let Some(question) = GlobalId::parse_post(question)? =>
        {
            step_of(execution, topic(question), after)
        }
        None => step_of(execution, topic(readable_question(execution, question).await?), after),
    }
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
        Event::Marked { post } => (post, ThreadChange::Marked),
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
