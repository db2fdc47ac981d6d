use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::accounts::mail::ReturnPath;
use features::accounts::password_change;
use platform::error::Result;

use super::{AuthPayload, CaptchaInput, UserError, ViewerPayload, settle};
use crate::context::Execution;

/// A new password for the viewer.
#[derive(InputObject)]
struct ChangePasswordInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// 8 to 256 characters, and hard to guess.
    new_password: String,
    /// The account's `pendingEmail`, if the member has seen it and wants that change to go on.
    keep_pending_email: Option<String>,
}

/// Where to send a link.
#[derive(InputObject)]
struct RequestPasswordResetInput {
    /// The account's address.
    email: String,
    /// Needed after a `CAPTCHA_REQUIRED` mistake.
    captcha: Option<CaptchaInput>,
    /// A path on the site, which the mailed link then has as `?next=`. One that is not a path of at
    /// most 200 ASCII characters is left out.
    return_path: Option<String>,
}

/// The same whether or not the address has an account.
#[derive(SimpleObject)]
struct RequestPasswordResetPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A mailed link's token, and a new password.
#[derive(InputObject)]
struct ResetPasswordInput {
    /// What follows `#token=` in the link.
    token: String,
    /// 8 to 256 characters, and hard to guess.
    new_password: String,
    /// Lasts 30 days after its last use, and not one. The cookie then outlives the browser window.
    #[graphql(default)]
    remember: bool,
}

#[derive(Default)]
pub struct PasswordMutations;

#[Object]
impl PasswordMutations {
    /// Sets the viewer's password, and revokes their other sessions and their API tokens. It calls off
    /// a change of address, which an intruder may have begun, unless `keepPendingEmail` names it.
    async fn change_password(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The old and the new.")] input: ChangePasswordInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let ChangePasswordInput { password, new_password, keep_pending_email } = input;
        let outcome =
            password_change::change(services, &caller, password, &new_password, keep_pending_email);
        ViewerPayload::new(ctx, outcome.await)
    }

    /// Mails a link for `resetPassword`, if the address has an account. It works once, within an hour.
    async fn request_password_reset(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The address.")] input: RequestPasswordResetInput,
    ) -> Result<RequestPasswordResetPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome = password_change::request_reset(
            services,
            &caller,
            &input.email,
            input.captcha.map(Into::into),
            input.return_path.and_then(ReturnPath::parse),
        );
        Ok(RequestPasswordResetPayload { user_errors: settle(outcome.await)?.1 })
    }

    /// Sets a password, revokes every session and API token, and signs in. It removes a phone or provider
    /// link of the last 30 days: see `Account.removedPhoneEnding` and `Account.hasRemovedOidc`. With a
    /// second factor, none of that happens until `completeLogin`, and until then the link allows 3 tries.
    async fn reset_password(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The token and the password.")] input: ResetPasswordInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let ResetPasswordInput { token, new_password, remember } = input;
        AuthPayload::new(
            ctx,
            password_change::reset(services, &caller, token, &new_password, remember).await,
        )
    }
}
