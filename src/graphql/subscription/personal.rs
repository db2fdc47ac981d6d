use async_graphql::{Context, Subscription};
use features::accounts::members::MemberById;
use features::events::{self, Event};
use features::messages::Side;
use features::messages::lookups::MessageFor;
use features::notifications::NotificationFor;
use futures_util::{Stream, stream};
use platform::error::Result;

use super::{is_reading, step_of};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::live::{Gauge, Topic};
use crate::types::{MessageEvent, NotificationEvent, User, Viewer, related};

#[derive(Default)]
pub struct PersonalSubscriptions;

#[Subscription]
impl PersonalSubscriptions {
    /// The viewer's notifications. With `after` (`Viewer.eventCursor`, or an event's cursor), first
    /// replays what came since. A notification that merges several acts recurs under the same id.
    async fn notification_added(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The cursor to resume from.")] after: Option<String>,
    ) -> Result<impl Stream<Item = NotificationEvent> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.signed_in_viewer()?;
        let step = |position, notification: Option<_>| NotificationEvent {
            cursor: id::event_cursor(position),
            must_refetch: notification.is_none(),
            notification,
        };
        Ok(stream::iter(
            match step_of(execution, Topic::Stream(events::Stream::Member(viewer)), after)? {
                Some((position, Some(&Event::Notified { notification: id, .. }))) => {
                    let notification = related(execution, Some(NotificationFor { viewer, id }))
                        .await
                        .transpose()?;
                    notification.map(|notification| step(position, Some(notification)))
                }
                Some((position, None)) => Some(step(position, None)),
                _ => None,
            },
        ))
    }

    /// The viewer's messages, read receipts and deletions. With `after` (`Viewer.eventCursor`, or an
    /// event's cursor), first replays what came since.
    async fn message_events(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The cursor to resume from.")] after: Option<String>,
    ) -> Result<impl Stream<Item = MessageEvent> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.signed_in_viewer()?;
        let step = |position| MessageEvent {
            cursor: id::event_cursor(position),
            ..MessageEvent::default()
        };
        Ok(stream::iter(
            match step_of(execution, Topic::Stream(events::Stream::Messages(viewer)), after)? {
                Some((
                    position,
                    Some(&Event::MessagesChanged { other, change, message: id, .. }),
                )) => {
                    let message =
                        related(execution, Some(MessageFor { viewer, id })).await.transpose()?;
                    let conversation = related(execution, Some(Side { owner: viewer, other }))
                        .await
                        .transpose()?;
                    (message.is_some() || change != events::MessageChange::Added).then(|| {
                        MessageEvent {
                            change: Some(change.into()),
                            message_id: Some(GlobalId::Message(id).into()),
                            message,
                            conversation,
                            viewer: Some(Viewer(viewer)),
                            ..step(position)
                        }
                    })
                }
                Some((position, None)) => {
                    Some(MessageEvent { must_refetch: true, ..step(position) })
                }
                _ => None,
            },
        ))
    }

    /// Each member who signals that they are typing to the viewer. Show it for a few seconds.
    async fn user_typing(&self, ctx: &Context<'_>) -> Result<impl Stream<Item = User> + use<>> {
        let execution = Execution::of(ctx);
        let typist = match step_of(execution, Topic::Typing(execution.signed_in_viewer()?), None)? {
            Some((_, Some(Event::Typing { typist, .. }))) => Some(MemberById(*typist)),
            _ => None,
        };
        Ok(stream::iter(related(execution, typist).await.transpose()?))
    }

    /// The viewer, at the start and whenever notifications or messages arrive or are read.
    async fn unread_counts_changed(
        &self,
        ctx: &Context<'_>,
    ) -> Result<impl Stream<Item = Viewer> + use<>> {
        let execution = Execution::of(ctx);
        let viewer = execution.signed_in_viewer()?;
        Ok(stream::iter(is_reading(execution, Gauge::Unread(viewer)).then_some(Viewer(viewer))))
    }
}
