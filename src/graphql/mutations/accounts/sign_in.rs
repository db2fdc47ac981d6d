use async_graphql::{Context, InputObject, Object, SimpleObject};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use features::accounts::mail::ReturnPath;
use features::accounts::{self, Login, Registration, captcha, sign_ins};
use platform::error::Result;

use super::{AuthPayload, CaptchaInput, UserError, settle};
use crate::CookieChange;
use crate::context::Execution;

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
    /// Lasts 30 days after its last use, and not one. The cookie then outlives the browser window.
    #[graphql(default)]
    remember: bool,
    /// Needed after a `CAPTCHA_REQUIRED` mistake.
    captcha: Option<CaptchaInput>,
    /// A path on the site, which the mailed link then has as `?next=`. One that is not a path of at
    /// most 200 ASCII characters is left out.
    return_path: Option<String>,
}

/// The proof of who one is.
#[derive(InputObject)]
struct LoginInput {
    /// A username or an e-mail address.
    login: String,
    /// The account's password.
    password: String,
    /// Lasts 30 days after its last use, and not one. The cookie then outlives the browser window.
    #[graphql(default)]
    remember: bool,
    /// Needed after a `CAPTCHA_REQUIRED` mistake.
    captcha: Option<CaptchaInput>,
    /// From `loginWithOidc`. Signing in to the account that it found then links the identity.
    oidc_link_ticket: Option<String>,
}

/// The second factor.
#[derive(InputObject)]
struct CompleteLoginInput {
    /// The `secondFactorTicket`. It allows 5 tries.
    ticket: String,
    /// From the authenticator app, or a recovery code.
    code: String,
}

/// The result of signing out.
#[derive(SimpleObject)]
struct LogoutPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A picture of six digits. It allows one try, within 5 minutes.
#[derive(SimpleObject)]
struct CreateCaptchaPayload {
    /// Send it back with the digits.
    key: String,
    /// A PNG, as a `data:` URL.
    image_url: String,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct SignInMutations;

#[Object]
impl SignInMutations {
    /// Makes an account, signs in to it, and mails a link that confirms its address.
    async fn register(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The account to make.")] input: RegisterInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let RegisterInput { username, email, password, client_key, remember, captcha, return_path } =
            input;
        let form = Registration {
            username,
            email,
            password,
            client_key,
            remember,
            captcha: captcha.map(Into::into),
            return_path: return_path.and_then(ReturnPath::parse),
        };
        AuthPayload::new(ctx, accounts::register(services, &caller, form).await)
    }

    /// Signs in with a password.
    async fn login(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Who is signing in.")] input: LoginInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let LoginInput { login, password, remember, captcha, oidc_link_ticket } = input;
        let captcha = captcha.map(Into::into);
        let form = Login { login, password, remember, captcha, oidc_link_ticket };
        AuthPayload::new(ctx, accounts::login(services, &caller, form).await)
    }

    /// Finishes any way in that answered with a `secondFactorTicket`.
    async fn complete_login(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The ticket and a code.")] input: CompleteLoginInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        AuthPayload::new(
            ctx,
            accounts::complete_login(services, &caller, input.ticket, input.code).await,
        )
    }

    /// Revokes this request's session or API token, and closes the sockets that use it.
    async fn logout(&self, ctx: &Context<'_>) -> Result<LogoutPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (_, user_errors) = settle(sign_ins::logout(services, &caller).await)?;
        Execution::of(ctx).switch_sign_in(None, CookieChange::Clear);
        Ok(LogoutPayload { user_errors })
    }

    /// Makes a captcha, for a form that was refused with `CAPTCHA_REQUIRED`.
    async fn create_captcha(&self, ctx: &Context<'_>) -> Result<CreateCaptchaPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let captcha::Challenge { key, png } = captcha::create(services, &caller).await?;
        let image_url = format!("data:image/png;base64,{}", STANDARD.encode(png));
        Ok(CreateCaptchaPayload { key, image_url, user_errors: Vec::new() })
    }
}
