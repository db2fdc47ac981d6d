//! The OpenID Connect code flow.
//!
//! Its state, nonce and PKCE verifier all derive from one secret, the flow key, which the client
//! keeps while the member is at the provider. So nothing is stored, any node can finish the flow,
//! and a code is of no use outside the browser that asked for it.
//!
//! The library refuses a whole reply if any field is off the spec, and real providers all stray
//! somewhere. So replies are read here, and only for the fields that a sign-in needs.

mod discovery;
mod id_token;
mod profile;

use std::sync::Arc;
use std::time::{Duration, Instant};

use entity::Millis;
use openidconnect::core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient};
use openidconnect::{
    ClientId, CsrfToken, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
};
use parking_lot::Mutex;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use serde::Deserialize;
use serde_json::Value;
use url::form_urlencoded;

use self::discovery::{ClientAuth, Discovery};
use self::id_token::IdToken;
pub use self::profile::Profile;
use super::digest::sha256_hex;
use super::error::{Error, Result};
use super::web;

/// Short, so that a key which the provider withdraws is soon refused.
const DISCOVERY_LIFETIME: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Options {
    /// What the sign-in button calls it.
    pub name: String,
    pub issuer: IssuerUrl,
    pub client_id: String,
    pub client_secret: Option<String>,
    /// The operator vouches that every address from this provider is verified.
    pub trusts_email: bool,
}

/// What the provider vouches for.
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    /// When the person last showed the provider who they are, if it says.
    pub proved_at: Option<Millis>,
    /// Whether the provider says that it can state `proved_at`.
    pub states_proof_time: bool,
    /// An error if userinfo is down. Only a first visit needs it.
    pub profile: Result<Profile>,
}

pub struct Provider {
    pub options: Options,
    redirect: RedirectUrl,
    http: reqwest::Client,
    discovered: Mutex<Option<(Instant, Arc<Discovery>)>>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
    access_token: Option<String>,
}

fn derive(flow_key: &str, purpose: &str) -> String {
    sha256_hex(&format!("{purpose} {flow_key}"))
}

impl Provider {
    pub fn new(options: Options, redirect: String) -> anyhow::Result<Self> {
        let redirect = RedirectUrl::new(redirect)?;
        Ok(Self { options, redirect, http: web::client()?, discovered: Mutex::default() })
    }

    /// With `asks_again`, the provider is told not to rest on its own session.
    pub async fn authorization_url(&self, flow_key: &str, asks_again: bool) -> Result<String> {
        let (state, nonce) = (derive(flow_key, "state"), derive(flow_key, "nonce"));
        let verifier = PkceCodeVerifier::new(derive(flow_key, "verifier"));
        let Options { client_id, issuer, .. } = self.options.clone();
        let client = CoreClient::new(ClientId::new(client_id), issuer, Default::default())
            .set_auth_uri(self.discovery().await?.authorization_endpoint.clone())
            .set_redirect_uri(self.redirect.clone());
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        let request = client
            .authorize_url(flow, || CsrfToken::new(state), || Nonce::new(nonce))
            .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.into())))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier));
        let request = if asks_again {
            request.add_prompt(CoreAuthPrompt::Login).set_max_age(Duration::ZERO)
        } else {
            request
        };
        Ok(request.url().0.into())
    }

    /// `None` if the code is spent, or belongs to another flow.
    pub async fn identify(
        &self,
        flow_key: &str,
        state: &str,
        code: &str,
    ) -> Result<Option<Identity>> {
        if state != derive(flow_key, "state") {
            return Ok(None);
        }
        let mut discovery = self.discovery().await?;
        let Some(tokens) = self.redeem(&discovery, flow_key, code).await? else { return Ok(None) };
        let token = IdToken::parse(&tokens.id_token).ok_or(failure("its ID token is no JWT"))?;
        if !token.is_signed_by(&discovery.keys, &self.options) {
            // The key may be newer than our list.
            discovery = self.discover().await?;
        }
        let nonce = Nonce::new(derive(flow_key, "nonce"));
        let Some(claims) = token.verify(&discovery.keys, &self.options, &nonce)? else {
            return Ok(None);
        };

        let subject = claims.subject().to_string();
        let profile = self.complete(token.profile(), &discovery, &tokens, &subject).await;
        Ok(Some(Identity {
            issuer: claims.issuer().to_string(),
            subject,
            proved_at: claims.auth_time().map(|time| time.timestamp_millis()),
            states_proof_time: discovery.states_auth_time(),
            profile: profile.map(|profile| Profile {
                is_email_verified: profile.is_email_verified || self.options.trusts_email,
                ..profile
            }),
        }))
    }

    /// Trades the code for tokens. `None` if it is spent.
    async fn redeem(
        &self,
        discovery: &Discovery,
        flow_key: &str,
        code: &str,
    ) -> Result<Option<Tokens>> {
        let mut refusals = Vec::new();
        for auth in discovery.client_auths(self.options.client_secret.as_deref()) {
            let request = self.token_request(discovery, auth, flow_key, code);
            let response = request.send().await.map_err(explained)?;
            let status = response.status();
            if status.is_success() {
                return response.json().await.map(Some).map_err(explained);
            }
            let reply: Value = response.json().await.unwrap_or_default();
            if reply["error"] == "invalid_grant" {
                return Ok(None);
            }
            refusals.push(format!("{status} {} {}", reply["error"], reply["error_description"]));
            if !status.is_client_error() {
                break;
            }
        }
        Err(failure(format!("its token endpoint answered {}", refusals.join(", and then "))))
    }

    fn token_request(
        &self,
        discovery: &Discovery,
        auth: ClientAuth,
        flow_key: &str,
        code: &str,
    ) -> reqwest::RequestBuilder {
        let id = &self.options.client_id;
        let mut request = self.http.post(discovery.token_endpoint.clone());
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "authorization_code")
            .append_pair("code", code)
            .append_pair("redirect_uri", &self.redirect)
            .append_pair("code_verifier", &derive(flow_key, "verifier"));
        match auth {
            ClientAuth::Basic(secret) => {
                let encode =
                    |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_ref()));
                request = request.basic_auth(encode(id), Some(encode(secret)));
            }
            ClientAuth::Post(secret) => {
                form.append_pair("client_id", id).append_pair("client_secret", secret);
            }
            ClientAuth::Public => {
                form.append_pair("client_id", id);
            }
        }
        request
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(form.finish())
    }

    /// Adds what userinfo knows to the ID token's profile, which may lack some or all of it.
    async fn complete(
        &self,
        profile: Profile,
        discovery: &Discovery,
        tokens: &Tokens,
        subject: &str,
    ) -> Result<Profile> {
        let endpoint = discovery.userinfo_endpoint().filter(|_| !profile.is_whole());
        let (Some(endpoint), Some(token)) = (endpoint, &tokens.access_token) else {
            return Ok(profile);
        };
        let request = self.http.get(endpoint).bearer_auth(token).header(ACCEPT, "application/json");
        let response = request.send().await.map_err(explained)?;
        let status = response.status();
        if status.is_server_error() || status == reqwest::StatusCode::TOO_MANY_REQUESTS {
            return Err(failure(format!("its userinfo endpoint answered {status}")));
        }
        // A refusal is for good: AD FS issues tokens that its own userinfo does not take.
        let body = response.bytes().await.map_err(explained)?;
        Ok(match serde_json::from_slice::<Value>(&body) {
            Ok(info) if status.is_success() && info["sub"] == subject => {
                profile.or(Profile::read(&info))
            }
            _ => profile,
        })
    }

    async fn discovery(&self) -> Result<Arc<Discovery>> {
        let known = self.discovered.lock().clone();
        match known.filter(|(at, _)| at.elapsed() < DISCOVERY_LIFETIME) {
            Some((_, discovery)) => Ok(discovery),
            None => self.discover().await,
        }
    }

    async fn discover(&self) -> Result<Arc<Discovery>> {
        let discovery = Arc::new(Discovery::fetch(&self.http, &self.options.issuer).await?);
        *self.discovered.lock() = Some((Instant::now(), discovery.clone()));
        Ok(discovery)
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("the provider (WENDA_OIDC_ISSUER): {cause}"))
}

fn explained(error: impl std::error::Error + 'static) -> Error {
    failure(web::explain(&error))
}
