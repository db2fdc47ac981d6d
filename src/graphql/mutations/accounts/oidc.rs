use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::accounts::oidc::{self, Callback, Flow};
use platform::error::Result;

use super::{AuthPayload, UserError, ViewerPayload};
use crate::context::Execution;

/// What to ask of the provider.
#[derive(InputObject)]
struct StartOidcInput {
    /// Makes it ask who the person is, even if they are signed in there. Set it after `SIGN_IN_AGAIN`.
    /// If the viewer is signed in, `loginWithOidc` then takes only their own identity.
    #[graphql(default)]
    reauthenticate: bool,
}

/// The start of a visit to the provider.
#[derive(SimpleObject)]
struct StartOidcPayload {
    /// Send the browser here. It returns to the page `/account/oidc`.
    url: String,
    /// A secret. Keep it in `sessionStorage` until then, and never take it from a URL.
    flow_key: String,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The end of a visit to the provider.
#[derive(InputObject)]
struct LoginWithOidcInput {
    /// The `flowKey` of `startOidc`.
    flow_key: String,
    /// From the query of the page that the provider returned to.
    state: String,
    /// From the same query.
    code: String,
    /// Lasts 30 days after its last use, and not one. The cookie then outlives the browser window.
    #[graphql(default)]
    remember: bool,
}

/// The end of a visit to the provider, by someone who is signed in.
#[derive(InputObject)]
struct LinkOidcInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// The `flowKey` of `startOidc`.
    flow_key: String,
    /// From the query of the page that the provider returned to.
    state: String,
    /// From the same query.
    code: String,
}

#[derive(Default)]
pub struct OidcMutations;

#[Object]
impl OidcMutations {
    /// Begins single sign-on with the site's OpenID Connect provider.
    async fn start_oidc(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How to begin.")] input: Option<StartOidcInput>,
    ) -> Result<StartOidcPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let Flow { url, key } =
            oidc::start(services, &caller, input.is_some_and(|input| input.reauthenticate)).await?;
        Ok(StartOidcPayload { url, flow_key: key, user_errors: Vec::new() })
    }

    /// Signs in through the provider. A first visit joins the account whose address both sides have
    /// verified. If an account has the address without that, or lost this identity in a password reset, it
    /// gives an `oidcLinkTicket`. Otherwise it makes an account.
    async fn login_with_oidc(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What came back.")] input: LoginWithOidcInput,
    ) -> Result<AuthPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let LoginWithOidcInput { flow_key, state, code, remember } = input;
        AuthPayload::new(
            ctx,
            oidc::login(services, &caller, Callback { flow_key, state, code }, remember).await,
        )
    }

    /// Lets the viewer sign in through the provider from now on.
    async fn link_oidc(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What came back.")] input: LinkOidcInput,
    ) -> Result<ViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let LinkOidcInput { password, flow_key, state, code } = input;
        ViewerPayload::new(
            ctx,
            oidc::link(services, &caller, password, Callback { flow_key, state, code }).await,
        )
    }
}
