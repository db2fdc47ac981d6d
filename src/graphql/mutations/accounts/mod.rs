//! The mutations of accounts, and the payloads that they share.

mod data;
mod email;
mod oidc;
mod passwords;
mod phone;
mod profile;
mod second_factor;
mod sign_in;
mod sign_ins;

use async_graphql::{Context, InputObject, MergedObject, SimpleObject};
use features::accounts::{Admission, captcha};
use platform::error::Result;

use super::{UserError, ViewerPayload, settle};
use crate::CookieChange;
use crate::context::Execution;
use crate::types::Viewer;

#[derive(Default, MergedObject)]
pub struct AccountMutations(
    sign_in::SignInMutations,
    passwords::PasswordMutations,
    email::EmailMutations,
    phone::PhoneMutations,
    oidc::OidcMutations,
    second_factor::SecondFactorMutations,
    sign_ins::SessionMutations,
    profile::ProfileMutations,
    data::DataMutations,
);

/// The answer to `createCaptcha`.
#[derive(InputObject)]
struct CaptchaInput {
    /// The captcha's `key`.
    key: String,
    /// The digits in its picture.
    text: String,
}

impl From<CaptchaInput> for captcha::Answer {
    fn from(CaptchaInput { key, text }: CaptchaInput) -> Self {
        Self { key, text }
    }
}

/// The result of signing up or in. Over HTTP, a success also sets the session cookie.
#[derive(Default, SimpleObject)]
struct AuthPayload {
    /// Send `Bearer <token>` as the Authorization header, or as `authorization` in a socket's
    /// connectionParams. A page that uses the cookie should not select it. Null unless signed in.
    token: Option<String>,
    /// Null unless signed in.
    viewer: Option<Viewer>,
    /// Set if the account has a second factor. Pass it to `completeLogin` within 5 minutes.
    second_factor_ticket: Option<String>,
    /// Set, beside a mistake, if `loginWithOidc` found an account that has the person's address
    /// (`TAKEN`) or lost their identity in a password reset (`CONFLICT`). Pass it to `login` within 15
    /// minutes to link the two.
    oidc_link_ticket: Option<String>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl AuthPayload {
    fn new(ctx: &Context<'_>, outcome: Result<Admission>) -> Result<Self> {
        let (admission, user_errors) = settle(outcome)?;
        Ok(match admission {
            None => Self { user_errors, ..Self::default() },
            Some(Admission::SecondFactorNeeded { ticket }) => {
                Self { second_factor_ticket: Some(ticket), ..Self::default() }
            }
            Some(Admission::LinkOffered { ticket, reason }) => {
                Self { oidc_link_ticket: Some(ticket), ..Self::new(ctx, Err(reason.into()))? }
            }
            Some(Admission::SignedIn { issued, is_remembered }) => {
                let viewer = Some(Viewer(issued.sign_in.member()));
                let reads_tokens = ctx.look_ahead().field("token").exists();
                let cookie =
                    CookieChange::Set { token: issued.token.clone(), is_remembered, reads_tokens };
                Execution::of(ctx).switch_sign_in(Some(issued.sign_in), cookie);
                Self { token: Some(issued.token), viewer, ..Self::default() }
            }
        })
    }
}
