use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::accounts::second_factor::{self, Change, Setup};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::types::Viewer;

/// The proof that the account is the viewer's.
#[derive(InputObject)]
struct StartTotpInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
}

/// What to put into an authenticator app.
#[derive(SimpleObject)]
struct StartTotpPayload {
    /// In base 32, for typing. Null after an error.
    secret: Option<String>,
    /// An `otpauth:` URL, for a QR code. Null after an error.
    url: Option<String>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The proof that the app has the secret.
#[derive(InputObject)]
struct EnableTotpInput {
    /// The six digits that it shows.
    code: String,
}

/// Both factors.
#[derive(InputObject)]
struct DisableTotpInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// From the authenticator app, or a recovery code.
    code: String,
}

/// Both factors.
#[derive(InputObject)]
struct RenewRecoveryCodesInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// From the authenticator app, or a recovery code.
    code: String,
}

/// The result of changing the second factor.
#[derive(SimpleObject)]
struct SecondFactorPayload {
    /// Each stands in for the app once. They are never shown again.
    recovery_codes: Vec<String>,
    /// Null after an error.
    viewer: Option<Viewer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl SecondFactorPayload {
    fn new(ctx: &Context<'_>, outcome: Result<Vec<String>>) -> Result<Self> {
        let (codes, user_errors) = settle(outcome)?;
        let viewer = codes.as_ref().and(Execution::of(ctx).viewer()).map(Viewer);
        Ok(Self { recovery_codes: codes.unwrap_or_default(), viewer, user_errors })
    }
}

#[derive(Default)]
pub struct SecondFactorMutations;

#[Object]
impl SecondFactorMutations {
    /// Makes a secret for an authenticator app. Follow with `enableTotp` within 30 minutes.
    async fn start_totp(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The password.")] input: StartTotpInput,
    ) -> Result<StartTotpPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (setup, user_errors) =
            settle(second_factor::start(services, &caller, input.password).await)?;
        let (secret, url) = setup.map(|Setup { secret, url }| (secret, url)).unzip();
        Ok(StartTotpPayload { secret, url, user_errors })
    }

    /// Turns the second factor on for every way in, and revokes the viewer's other sessions.
    async fn enable_totp(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "A first code.")] input: EnableTotpInput,
    ) -> Result<SecondFactorPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        SecondFactorPayload::new(ctx, second_factor::enable(services, &caller, input.code).await)
    }

    /// Turns the second factor off.
    async fn disable_totp(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The password and a code.")] input: DisableTotpInput,
    ) -> Result<SecondFactorPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome =
            second_factor::change(services, &caller, input.password, input.code, Change::Disable);
        SecondFactorPayload::new(ctx, outcome.await)
    }

    /// Replaces all recovery codes.
    async fn renew_recovery_codes(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The password and a code.")] input: RenewRecoveryCodesInput,
    ) -> Result<SecondFactorPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome = second_factor::change(
            services,
            &caller,
            input.password,
            input.code,
            Change::RenewRecoveryCodes,
        );
        SecondFactorPayload::new(ctx, outcome.await)
    }
}
