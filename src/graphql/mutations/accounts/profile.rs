use async_graphql::{Context, ID, InputObject, Object};
use entity::UploadId;
use features::accounts::{profile, roles};
use features::media;
use platform::error::Result;

use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::mutations::UserPayload;
use crate::types::Role;

/// What the member says of themselves. What is left out or null stays as it is.
#[derive(InputObject)]
struct UpdateProfileInput {
    /// As in `register`. The old one becomes free. An API token cannot change it.
    username: Option<String>,
    /// Plain text, 1 to 64 characters.
    display_name: Option<String>,
    /// Plain text, up to 500 characters.
    bio: Option<String>,
}

/// The viewer's picture.
#[derive(InputObject)]
struct SetAvatarInput {
    /// One of their uploads. Null goes back to the generated picture.
    upload_id: Option<ID>,
}

/// A member and their new role.
#[derive(InputObject)]
struct SetRoleInput {
    /// A member with an active account.
    user_id: ID,
    /// The last administrator cannot be given another.
    role: Role,
}

#[derive(Default)]
pub struct ProfileMutations;

#[Object]
impl ProfileMutations {
    /// Changes the viewer's public profile.
    async fn update_profile(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The changes.")] input: UpdateProfileInput,
    ) -> Result<UserPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let UpdateProfileInput { username, display_name, bio } = input;
        UserPayload::new(
            profile::update(services, &caller, profile::Changes { username, display_name, bio })
                .await,
        )
    }

    /// Sets the viewer's `avatarUrl`.
    async fn set_avatar(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The picture.")] input: SetAvatarInput,
    ) -> Result<UserPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let upload = input.upload_id.map(|upload| id::number(&upload, id::UPLOAD)).transpose()?;
        UserPayload::new(
            media::set_avatar(services, &caller, upload.map(|number| number.map(UploadId))).await,
        )
    }

    /// Gives a member a role. Only an administrator may, and not by an API token.
    async fn set_role(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The member and the role.")] input: SetRoleInput,
    ) -> Result<UserPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        UserPayload::new(
            roles::set(services, &caller, GlobalId::parse_user(&input.user_id)?, input.role.into())
                .await,
        )
    }
}
