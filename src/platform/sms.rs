//! Text messages, through the operator's HTTP gateway.

use reqwest::StatusCode;
use reqwest::header::{AUTHORIZATION, HeaderValue};
use url::Url;

use super::error::{Error, Result};
use super::mail::Delivery;
use super::web;

#[derive(Clone)]
pub struct Gateway {
    url: Url,
    authorization: Option<HeaderValue>,
    client: reqwest::Client,
}

impl Gateway {
    pub fn new(url: Url, authorization: Option<HeaderValue>) -> anyhow::Result<Self> {
        Ok(Self { url, authorization, client: web::client()? })
    }

    /// The code goes by itself too, for carriers that send only approved templates.
    pub async fn send(&self, to: &str, code: &str, text: &str) -> Result<Delivery> {
        let body = serde_json::json!({ "to": to, "code": code, "text": text });
        let mut request = self.client.post(self.url.clone()).json(&body);
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let cause = match request.send().await {
            Ok(response) if response.status().is_success() => return Ok(Delivery::Sent),
            Ok(response) if response.status() == StatusCode::UNPROCESSABLE_ENTITY => {
                return Ok(Delivery::Refused(response.status().to_string()));
            }
            Ok(response) => format!("it answered {}", response.status()),
            // The URL may hold a key.
            Err(error) => web::explain(&error.without_url()),
        };
        Err(Error::unavailable(format!("cannot send a code (WENDA_SMS_URL): {cause}")))
    }
}
