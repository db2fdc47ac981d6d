use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::accounts::phone::{self, Number, PhoneLogin};
use platform::error::Result;

use super::{AuthPayload, CaptchaInput, UserError, ViewerPayload, settle};
use crate::context::Execution;

/// Where to send a code.
#[derive(InputObject)]
struct RequestPhoneCodeInput {
    /// As it was typed.
    phone: String,
    /// The country of a number with no `+`, like `CN` or `US`. The site may have a default.
    region: Option<String>,
    /// Needed after a `CAPTCHA_REQUIRED` mistake.
    captcha: Option<CaptchaInput>,
}

/// The same whether or not the number has an account.
#[derive(SimpleObject)]
struct RequestPhoneCodePayload {
    /// The number that the code went to, in E.164 form. Null after an error.
    phone: Option<String>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A number and the code that it got.
#[derive(InputObject)]
struct LoginWithPhoneInput {
    /// As it was typed.
    phone: String,
    /// The country of a number with no `+`, like `CN` or `US`. The site may have a default.
    region: Option<String>,
    /// Six digits.
    code: String,
    /// Used only if the number has no account yet. By default one is made up.
    username: Option<String>,
    /// Lasts 30 days after its last use, and not one. The cookie then outlives the browser window.
    #[graphql(default)]
    remember: bool,
}

/// A number for the viewer's account, and the code that it got.
#[derive(InputObject)]
struct ChangePhoneInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// As it was typed.
    phone: String,
    /// The country of a number with no `+`, like `CN` or `US`. The site may have a default.
    region: Option<String>,
    /// Six digits.
    code: String,
}

#[derive(Default)]
pub struct PhoneMutations;

#[Object]
impl PhoneMutations {
    /// Sends a code that works once, within 5 minutes and 5 tries. It replaces any earlier one.
    async fn request_phone_code(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The number.")] input: RequestPhoneCodeInput,
    ) -> Result<RequestPhoneCodePayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let RequestPhoneCodeInput { phone, region, captcha } = input;
        let outcome = phone::request_code(
            services,
            &caller,
            Number { phone, region },
            captcha.map(Into::into),
        );
        let (phone, user_errors) = settle(outcome.await)?;
        Ok(RequestPhoneCodePayload { phone, user_errors })
    }

    /// Signs in with a code, and first makes an account if the number has none. A number that a
    /// password reset removed gets `CONFLICT` instead.
    async fn login_with_phone(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The number and the code.")] input: LoginWithPhoneInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let LoginWithPhoneInput { phone, region, code, username, remember } = input;
        let form = PhoneLogin { number: Number { phone, region }, code, username, remember };
        AuthPayload::new(ctx, phone::login(services, &caller, form).await)
    }

    /// Gives the viewer's account a number to sign in with, in place of any other.
    async fn change_phone(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The number and the code.")] input: ChangePhoneInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let ChangePhoneInput { password, phone, region, code } = input;
        ViewerPayload::new(
            ctx,
            phone::change(services, &caller, password, Number { phone, region }, code).await,
        )
    }
}
