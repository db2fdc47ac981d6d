//! What a provider publishes about itself: its endpoints and its signing keys.

use openidconnect::core::CoreJsonWebKeySet;
use openidconnect::{AuthUrl, IssuerUrl};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::{explained, failure};
use crate::error::Result;
use crate::web;

#[derive(Deserialize)]
pub struct Discovery {
    issuer: String,
    pub authorization_endpoint: AuthUrl,
    pub token_endpoint: Url,
    jwks_uri: String,
    #[serde(skip)]
    pub keys: CoreJsonWebKeySet,
    /// The optional fields, of which a malformed one counts as absent.
    #[serde(flatten)]
    rest: Value,
}

/// How the site proves itself at the token endpoint.
pub enum ClientAuth<'a> {
    Basic(&'a str),
    Post(&'a str),
    Public,
}

impl Discovery {
    pub async fn fetch(http: &reqwest::Client, issuer: &IssuerUrl) -> Result<Self> {
        let url = issuer.join(".well-known/openid-configuration").map_err(explained)?;
        let document: Self = get(http, url.as_str()).await.map_err(explained)?;
        if document.issuer != **issuer {
            return Err(failure(format!("it calls itself {}", document.issuer)));
        }
        Ok(Self { keys: get(http, &document.jwks_uri).await.map_err(explained)?, ..document })
    }

    pub fn userinfo_endpoint(&self) -> Option<Url> {
        web::http_url(self.rest["userinfo_endpoint"].as_str()?)
    }

    pub fn states_auth_time(&self) -> bool {
        self.lists("claims_supported", "auth_time")
    }

    /// The ways to try, in order. Both are tried, since a provider that lists both may hold each
    /// client to one.
    pub fn client_auths<'a>(&self, secret: Option<&'a str>) -> Vec<ClientAuth<'a>> {
        let takes = |method| self.lists("token_endpoint_auth_methods_supported", method);
        match secret {
            None => vec![ClientAuth::Public],
            Some(secret) if takes("client_secret_post") && !takes("client_secret_basic") => {
                vec![ClientAuth::Post(secret), ClientAuth::Basic(secret)]
            }
            Some(secret) => vec![ClientAuth::Basic(secret), ClientAuth::Post(secret)],
        }
    }

    fn lists(&self, field: &str, item: &str) -> bool {
        self.rest[field].as_array().is_some_and(|items| items.iter().any(|each| each == item))
    }
}

async fn get<T: DeserializeOwned>(http: &reqwest::Client, url: &str) -> reqwest::Result<T> {
    http.get(url).send().await?.error_for_status()?.json().await
}
