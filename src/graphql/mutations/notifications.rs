use async_graphql::{Context, ID, InputObject, Object};
use features::notifications::{self, Selection};
use platform::error::{Error, Result};

use super::ViewerPayload;
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::NotificationKind;

/// Which notifications were read. With neither field, all of them.
#[derive(InputObject)]
struct MarkNotificationsReadInput {
    /// Only this one.
    notification_id: Option<ID>,
    /// Only those of this kind.
    kind: Option<NotificationKind>,
}

/// Whether the viewer wants a kind of notification.
#[derive(InputObject)]
struct SetNotificationPreferenceInput {
    /// The kind.
    kind: NotificationKind,
    /// While false, none of this kind are made.
    is_enabled: bool,
}

#[derive(Default)]
pub struct NotificationMutations;

#[Object]
impl NotificationMutations {
    /// Marks one notification, one kind or all as read.
    async fn mark_notifications_read(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Which.")] input: MarkNotificationsReadInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let selection =
            match (input.notification_id.map(|id| GlobalId::parse(&id)).transpose()?, input.kind) {
                (Some(_), Some(_)) => {
                    return Err(Error::BadInput("Give notificationId or kind, not both.".into()));
                }
                (Some(Some(GlobalId::Notification(id))), None) => Selection::One(Some(id)),
                (Some(_), None) => Selection::One(None),
                (None, Some(kind)) => Selection::Kind(kind.into()),
                (None, None) => Selection::All,
            };
        ViewerPayload::new(ctx, notifications::mark_read(services, &caller, selection).await)
    }

    /// Turns a kind of notification on or off.
    async fn set_notification_preference(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The preference.")] input: SetNotificationPreferenceInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(
            ctx,
            notifications::set_enabled(services, &caller, input.kind.into(), input.is_enabled)
                .await,
        )
    }
}
