use async_graphql::{Context, Enum, ID, Object};
use entity::audit_entry::{Act, Model};
use features::accounts::members::MemberById;
use features::posts::withholding::AnyPost;

use super::record::PostRecord;
use crate::context::Execution;
use crate::types::{DateTime, Nullable, User, related, wraps};
use crate::{id, lifting};

/// What a member of staff did.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Act")]
pub enum AuditAct {
    /// Gave a member a role.
    SetRole,
    /// Hid a post.
    HidePost,
    /// Approved a held post, or showed a hidden one again.
    ShowPost,
    /// Pinned, featured, locked or closed a question, or took that back.
    MarkQuestion,
    /// Kept something that was reported.
    DismissCase,
    /// Let a held message through.
    DeliverMessage,
    /// Deleted a message for both sides.
    RemoveMessage,
    /// Removed a member's display name, bio and avatar.
    ClearProfile,
    /// Suspended a member.
    Suspend,
    /// Banned a member.
    Ban,
    /// Banned a member, and set their posts and votes aside.
    RemoveSpammer,
    /// Undid a suspension, a ban or a spammer's removal.
    Reinstate,
    /// Changed the word list.
    ChangeWords,
    /// Changed the site's settings.
    ChangeSettings,
    /// Sent an announcement.
    Announce,
    /// Deleted someone else's upload.
    DeleteUpload,
    /// Changed someone else's description of a tag.
    DescribeTag,
    /// Added, changed or deleted a webhook.
    ChangeWebhook,
    /// Hid an earlier version of a post.
    HideRevision,
    /// Showed a hidden version again.
    ShowRevision,
    /// Replaced a member's username.
    ResetUsername,
    /// Struck a lift.
    #[graphql(visible = "lifting::is_on")]
    StrikeLift,
    /// Let a struck lift stand again.
    #[graphql(visible = "lifting::is_on")]
    RestoreLift,
}

wraps!(AuditEntry, Model);

/// One act of the staff.
#[Object]
impl AuditEntry {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("AuditEntry", &[self.0.id]).into()
    }

    /// What was done.
    async fn act(&self) -> AuditAct {
        self.0.act.into()
    }

    /// Null for the operator's shell, and when the account is gone.
    async fn actor(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), self.0.actor_id.map(MemberById)).await
    }

    /// Whom it was done to, if anyone.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), self.0.member_id.map(MemberById)).await
    }

    /// The post that it was done to, if any, as it is now.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<PostRecord> {
        related(Execution::of(ctx), self.0.post_id.map(AnyPost)).await
    }

    /// The reason given, or what was set, as plain text.
    async fn details(&self) -> &str {
        &self.0.details
    }

    /// When.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

wraps!(ModerationNotice, Model);

/// What a moderator did to the viewer, and why. It does not name the moderator.
#[Object]
impl ModerationNotice {
    /// REMOVE_MESSAGE, CLEAR_PROFILE, RESET_USERNAME or HIDE_REVISION.
    async fn act(&self) -> AuditAct {
        self.0.act.into()
    }

    /// Plain text.
    async fn reason(&self) -> &str {
        &self.0.details
    }

    /// The viewer, as they are now.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), self.0.member_id.map(MemberById)).await
    }

    /// The post that it was done to, if any, as it is now.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<PostRecord> {
        PostRecord::for_viewer(Execution::of(ctx), Some(self.0.post_id?)).await
    }
}
