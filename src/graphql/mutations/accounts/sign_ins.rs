use async_graphql::{Context, Enum, ID, InputObject, Object, SimpleObject};
use features::accounts::{api_tokens, credentials, sign_ins};
use platform::error::Result;

use super::{UserError, ViewerPayload, settle};
use crate::context::Execution;
use crate::id;
use crate::types::{ApiToken, TokenScope, Viewer};

/// What to revoke.
#[derive(InputObject)]
struct RevokeSignInInput {
    /// Of a `Session` or an `ApiToken`.
    id: ID,
}

/// A token for a bot.
#[derive(InputObject)]
struct CreateApiTokenInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// Plain text, 1 to 64 characters.
    name: String,
    /// At least one.
    scopes: Vec<TokenScope>,
    /// 1 to 3,650. By default it never expires.
    expires_in_days: Option<i32>,
}

/// The result of making an API token.
#[derive(SimpleObject)]
struct CreateApiTokenPayload {
    /// A bearer token, which is never shown again. Null after an error.
    token: Option<String>,
    /// Null after an error.
    api_token: Option<ApiToken>,
    /// Null after an error.
    viewer: Option<Viewer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A way in that an account can do without.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "credentials::Method")]
enum SignInMethod {
    /// Its phone number.
    Phone,
    /// Its link to the OpenID Connect provider.
    Oidc,
}

/// The way in to remove.
#[derive(InputObject)]
struct RemoveSignInMethodInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// It must not be the last one.
    method: SignInMethod,
}

#[derive(Default)]
pub struct SessionMutations;

#[Object]
impl SessionMutations {
    /// Revokes one of the viewer's sessions or API tokens, and closes the sockets that use it.
    async fn revoke_sign_in(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Which one.")] input: RevokeSignInInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(
            ctx,
            sign_ins::revoke_one(services, &caller, id::number(&input.id, id::SIGN_IN)?).await,
        )
    }

    /// Revokes every session of the viewer but this one. API tokens stay.
    async fn revoke_other_sessions(&self, ctx: &Context<'_>) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(ctx, sign_ins::revoke_other_sessions(services, &caller).await)
    }

    /// Makes a token that acts as the viewer within its scopes. It can never manage the account.
    async fn create_api_token(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The token to make.")] input: CreateApiTokenInput,
    ) -> Result<CreateApiTokenPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let scopes = input.scopes.into_iter().map(Into::into).collect();
        let form = api_tokens::Form { name: input.name, scopes, days: input.expires_in_days };
        let (issued, user_errors) =
            settle(api_tokens::create(services, &caller, input.password, form).await)?;
        Ok(CreateApiTokenPayload {
            api_token: issued.as_ref().map(|issued| ApiToken(issued.sign_in.row.clone())),
            viewer: issued.as_ref().map(|issued| Viewer(issued.sign_in.member())),
            token: issued.map(|issued| issued.token),
            user_errors,
        })
    }

    /// Takes the phone number or the provider's link off the viewer's account, or gives up one that a
    /// password reset removed.
    async fn remove_sign_in_method(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Which one.")] input: RemoveSignInMethodInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(
            ctx,
            credentials::remove_method(services, &caller, input.password, input.method.into())
                .await,
        )
    }
}
