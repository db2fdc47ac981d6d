use std::sync::Arc;

use async_graphql::{Context, InputObject, Object, SimpleObject};

use super::{UserError, settle};
use crate::features::accounts::{self, Registration, SignedIn, profile};
use crate::graphql::context::Execution;
use crate::graphql::types::{User, Viewer};
use crate::platform::error::Result;

/// A new account.
#[derive(InputObject)]
struct RegisterInput {
    /// 2 to 32 letters and digits of any script, with `_`, `-` or `.` after the first.
    username: String,
    /// Never shown to other members.
    email: String,
    /// 8 to 256 characters, and hard to guess.
    password: String,
    /// A retry with the same key and password signs in to the account that the first try made.
    client_key: Option<String>,
}

/// The proof of who one is.
#[derive(InputObject)]
struct LoginInput {
    /// A username or an e-mail address.
    login: String,
    /// The account's password.
    password: String,
}

/// The result of signing up or in.
#[derive(SimpleObject)]
struct AuthPayload {
    /// Send `Bearer <token>` as the Authorization header, or as `authorization` in a socket's
    /// connectionParams. It lasts for 30 days. Null after an error.
    token: Option<String>,
    /// The member who is now signed in. Null after an error.
    viewer: Option<Viewer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl AuthPayload {
    fn new(execution: &Execution, outcome: Result<SignedIn>) -> Result<Self> {
        let (signed_in, user_errors) = settle(outcome)?;
        let Some(SignedIn { token, sign_in }) = signed_in else {
            return Ok(Self { token: None, viewer: None, user_errors });
        };
        let viewer = Viewer(sign_in.member_id);
        execution.switch_sign_in(Some(sign_in));
        Ok(Self { token: Some(token), viewer: Some(viewer), user_errors })
    }
}

/// The result of signing out.
#[derive(SimpleObject)]
struct LogoutPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// What the member says of themselves. What is left out or null stays as it is.
#[derive(InputObject)]
struct UpdateProfileInput {
    /// Plain text, 1 to 64 characters.
    display_name: Option<String>,
    /// Plain text, up to 500 characters.
    bio: Option<String>,
}

/// The result of changing a profile.
#[derive(SimpleObject)]
struct UpdateProfilePayload {
    /// Null after an error.
    user: Option<User>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct AccountMutations;

#[Object]
impl AccountMutations {
    /// Makes an account and signs in to it.
    async fn register(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The account to make.")] input: RegisterInput,
    ) -> Result<AuthPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let RegisterInput { username, email, password, client_key } = input;
        let form = Registration { username, email, password, client_key };
        AuthPayload::new(execution, accounts::register(services, &caller, form).await)
    }

    /// Signs in with a password.
    async fn login(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Who is signing in.")] input: LoginInput,
    ) -> Result<AuthPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        AuthPayload::new(
            execution,
            accounts::login(services, &caller, &input.login, &input.password).await,
        )
    }

    /// Changes the viewer's public profile.
    async fn update_profile(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The changes.")] input: UpdateProfileInput,
    ) -> Result<UpdateProfilePayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (user, user_errors) =
            settle(profile::update(services, &caller, input.display_name, input.bio).await)?;
        Ok(UpdateProfilePayload { user: user.map(|user| Arc::new(user).into()), user_errors })
    }

    /// Revokes this request's token, and closes the sockets that use it.
    async fn logout(&self, ctx: &Context<'_>) -> Result<LogoutPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let (_, user_errors) = settle(accounts::logout(services, &caller).await)?;
        execution.switch_sign_in(None);
        Ok(LogoutPayload { user_errors })
    }
}
