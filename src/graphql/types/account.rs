//! What members see of their own account, and what a sign-in form needs to know of the site.

use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object, SimpleObject};
use entity::{credential, sign_in};
use features::accounts::api_tokens::NEVER;
use features::accounts::confirmation::{Status, StatusOf};
use features::accounts::gate::Scope;
use features::accounts::removed_methods::{Removed, RemovedFrom};
use features::accounts::sign_ins::SignInsOf;
use platform::error::Result;

use super::date_time::DateTime;
use crate::context::Execution;
use crate::id;

/// What a member may do beyond taking part.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::member::Role")]
pub enum Role {
    /// Nothing more.
    Member,
    /// May also settle cases, hide posts, mark questions, and suspend and ban members.
    Moderator,
    /// May also do what a moderator does, and set roles, settings and the word list.
    Administrator,
}

/// What an API token allows. None of them implies another.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Scope")]
pub enum TokenScope {
    /// Reading as the member, their notifications and messages included.
    Read,
    /// Posting, voting, following, sending messages and uploading.
    Write,
    /// What a moderator may do, for as long as the member is one.
    Moderate,
}

/// What became of a mail.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Status")]
pub enum MailStatus {
    /// The mail server has not taken it yet. Ask again in a moment.
    Queued,
    /// The mail server took it. On a site that sends no mail, it is in the operator's folder.
    Sent,
    /// The mail server refused the address for good, so the member should give another.
    Refused,
}

/// The ways in that the site offers, beside a password.
#[derive(SimpleObject)]
pub struct SignInOptions {
    /// Whether mail reaches members. If so, a new account must be activated before it can write.
    pub sends_mail: bool,
    /// Whether `requestPhoneCode` works.
    pub has_phone: bool,
    /// What to call the OpenID Connect provider. Null if there is none.
    pub oidc_name: Option<String>,
}

pub struct Account {
    pub credential: Arc<credential::Model>,
    /// The viewer's.
    pub session: i64,
}

/// How the viewer signs in, and where they are signed in.
#[Object]
impl Account {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("Account", &[self.credential.member_id.0]).into()
    }

    /// Whether a link that was mailed to `Viewer.email` has been opened.
    async fn is_email_verified(&self) -> bool {
        self.credential.is_email_verified
    }

    /// The address that `changeEmail` asked for, until it is confirmed.
    async fn pending_email(&self) -> Option<&str> {
        self.credential.pending_email.as_deref()
    }

    /// What became of the latest link to the address that awaits confirmation. Null if none does, or
    /// if no link was asked for in 30 days.
    async fn confirmation_mail(&self, ctx: &Context<'_>) -> Result<Option<MailStatus>> {
        let Some(key) = StatusOf::account(&self.credential) else { return Ok(None) };
        Ok(Execution::of(ctx).loaders.load(key).await?.map(|status| (*status).into()))
    }

    /// In E.164 form, like `+8613800138000`. Null if the account has none.
    async fn phone(&self) -> Option<&str> {
        self.credential.phone.as_deref()
    }

    /// If not, leave `password` out of the mutations that ask for it.
    async fn has_password(&self) -> bool {
        self.credential.password_hash.is_some()
    }

    /// Whether it is linked to the OpenID Connect provider.
    async fn has_oidc(&self) -> bool {
        self.credential.oidc_key.is_some()
    }

    /// The last four digits of a number that a password reset removed in the last 90 days. Null once
    /// the member has kept it with `changePhone`, or given it up with `removeSignInMethod`.
    async fn removed_phone_ending(&self, ctx: &Context<'_>) -> Result<Option<String>> {
        Ok(self.removed(ctx).await?.and_then(|removed| removed.phone_ending.clone()))
    }

    /// Whether a password reset removed its link to the provider in the last 90 days. False once the
    /// member has kept it with `linkOidc`, or given it up with `removeSignInMethod`.
    async fn has_removed_oidc(&self, ctx: &Context<'_>) -> Result<bool> {
        Ok(self.removed(ctx).await?.is_some_and(|removed| removed.has_link))
    }

    /// Whether the second factor is on.
    async fn has_totp(&self) -> bool {
        self.credential.totp_secret.is_some()
    }

    /// How many recovery codes are unused.
    async fn recovery_codes_left(&self) -> i32 {
        self.credential.recovery_hashes.split_whitespace().count() as i32
    }

    /// At most 100, the latest first.
    async fn sessions(&self, ctx: &Context<'_>) -> Result<Vec<Session>> {
        let rows = self.sign_ins(ctx).await?.into_iter().filter(|row| row.token_name.is_none());
        Ok(rows.map(|row| Session { is_current: row.id == self.session, row }).collect())
    }

    /// At most 50, the latest first.
    async fn api_tokens(&self, ctx: &Context<'_>) -> Result<Vec<ApiToken>> {
        let rows = self.sign_ins(ctx).await?.into_iter().filter(|row| row.token_name.is_some());
        Ok(rows.map(ApiToken).collect())
    }
}

impl Account {
    async fn removed(&self, ctx: &Context<'_>) -> Result<Option<Arc<Removed>>> {
        Execution::of(ctx).loaders.load(RemovedFrom(self.credential.member_id)).await
    }

    async fn sign_ins(&self, ctx: &Context<'_>) -> Result<Vec<sign_in::Model>> {
        let rows = Execution::of(ctx).loaders.load(SignInsOf(self.credential.member_id)).await?;
        Ok(rows.map(Arc::unwrap_or_clone).unwrap_or_default())
    }
}

pub struct Session {
    row: sign_in::Model,
    is_current: bool,
}

/// One sign-in of a browser or an app.
#[Object]
impl Session {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::SIGN_IN, &[self.row.id]).into()
    }

    /// Whether it made this request.
    async fn is_current(&self) -> bool {
        self.is_current
    }

    /// The IP address that it began from, or that address's /64 on IPv6.
    async fn address(&self) -> Option<&str> {
        self.row.address.as_deref()
    }

    /// The User-Agent header that it began with, as plain text.
    async fn user_agent(&self) -> Option<&str> {
        self.row.user_agent.as_deref()
    }

    /// When it began.
    async fn created_at(&self) -> DateTime {
        DateTime(self.row.created_at)
    }

    /// Up to an hour behind.
    async fn last_used_at(&self) -> DateTime {
        DateTime(self.row.used_at.unwrap_or(self.row.created_at))
    }

    /// When it ends, unless it is used before then.
    async fn expires_at(&self) -> DateTime {
        DateTime(self.row.expires_at)
    }
}

pub struct ApiToken(pub sign_in::Model);

/// A token for a bot.
#[Object]
impl ApiToken {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::SIGN_IN, &[self.0.id]).into()
    }

    /// Plain text.
    async fn name(&self) -> &str {
        self.0.token_name.as_deref().unwrap_or_default()
    }

    /// What it allows.
    async fn scopes(&self) -> Vec<TokenScope> {
        let all = [Scope::Read, Scope::Write, Scope::Moderate].into_iter();
        all.filter(|scope| self.0.scopes & *scope as i32 != 0).map(Into::into).collect()
    }

    /// When it was made.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }

    /// Up to an hour behind. Null if never.
    async fn last_used_at(&self) -> Option<DateTime> {
        self.0.used_at.map(DateTime)
    }

    /// Null if never.
    async fn expires_at(&self) -> Option<DateTime> {
        (self.0.expires_at != NEVER).then_some(DateTime(self.0.expires_at))
    }
}
