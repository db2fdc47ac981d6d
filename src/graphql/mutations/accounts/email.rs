use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::accounts::email;
use platform::error::Result;

use super::{UserError, ViewerPayload, settle};
use crate::context::Execution;

/// A mailed link's token.
#[derive(InputObject)]
struct ConfirmEmailInput {
    /// What follows `#token=` in the link.
    token: String,
}

/// A new address for the viewer.
#[derive(InputObject)]
struct ChangeEmailInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// Give the current one to call a change off.
    email: String,
}

/// The proof that one reads an address's mail.
#[derive(InputObject)]
struct ReleaseEmailInput {
    /// The `secondFactorTicket` of `resetPassword`.
    ticket: String,
}

/// The result of taking an address back.
#[derive(SimpleObject)]
struct ReleaseEmailPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct EmailMutations;

#[Object]
impl EmailMutations {
    /// Confirms an address, which activates a new account or completes `changeEmail`. It needs no
    /// sign-in, and makes none.
    async fn confirm_email(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The token.")] input: ConfirmEmailInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(ctx, email::confirm(services, &caller, input.token).await)
    }

    /// Mails another link to the viewer's unconfirmed address. It works once, within 24 hours.
    async fn resend_confirmation(&self, ctx: &Context<'_>) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(ctx, email::resend_confirmation(services, &caller).await)
    }

    /// Takes one's address off a stranger's account that never confirmed it, when that account's second
    /// factor stops `resetPassword`. The address can then register.
    async fn release_email(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The ticket.")] input: ReleaseEmailInput,
    ) -> Result<ReleaseEmailPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome = email::release(services, &caller, input.ticket).await;
        Ok(ReleaseEmailPayload { user_errors: settle(outcome)?.1 })
    }

    /// Mails a link to a new address. The old one stays until that is opened.
    async fn change_email(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The new address.")] input: ChangeEmailInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        ViewerPayload::new(
            ctx,
            email::change(services, &caller, input.password, &input.email).await,
        )
    }
}
