//! Checks an ID token: its signature over the bytes as they came, then the claims of the protocol.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use openidconnect::core::CoreJsonWebKeyType::Symmetric;
use openidconnect::core::{
    CoreIdToken, CoreIdTokenClaims, CoreIdTokenVerifier, CoreJsonWebKey, CoreJsonWebKeySet,
    CoreJwsSigningAlgorithm,
};
use openidconnect::{ClaimsVerificationError, ClientId, JsonWebKey, Nonce};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Options, Profile, explained, failure};
use crate::error::Result;

const PROTOCOL_CLAIMS: [&str; 8] = ["iss", "sub", "aud", "azp", "exp", "iat", "auth_time", "nonce"];

#[derive(Deserialize)]
struct Header {
    alg: CoreJwsSigningAlgorithm,
}

pub struct IdToken<'a> {
    /// The header and the claims, as they came.
    signed: &'a str,
    encoded_header: &'a str,
    header: Header,
    claims: Value,
    signature: Vec<u8>,
}

impl<'a> IdToken<'a> {
    pub fn parse(jwt: &'a str) -> Option<Self> {
        let decode = |part| URL_SAFE_NO_PAD.decode(part).ok();
        let (signed, signature) = jwt.rsplit_once('.')?;
        let (encoded_header, claims) = signed.split_once('.')?;
        Some(Self {
            signed,
            encoded_header,
            header: serde_json::from_slice(&decode(encoded_header)?).ok()?,
            claims: serde_json::from_slice(&decode(claims)?).ok()?,
            signature: decode(signature)?,
        })
    }

    /// By any of the provider's keys, or by HMAC with the client secret. The library holds each key
    /// to the algorithms of its type, and never accepts `none`.
    pub fn is_signed_by(&self, keys: &CoreJsonWebKeySet, options: &Options) -> bool {
        let secret = options.client_secret.clone();
        let secret = secret.map(|secret| CoreJsonWebKey::new_symmetric(secret.into_bytes()));
        let published = keys.keys().iter().filter(|key| *key.key_type() != Symmetric);
        published.chain(&secret).any(|key| {
            key.verify_signature(&self.header.alg, self.signed.as_bytes(), &self.signature).is_ok()
        })
    }

    /// `None` if it was issued for another flow.
    pub fn verify(
        &self,
        keys: &CoreJsonWebKeySet,
        options: &Options,
        nonce: &Nonce,
    ) -> Result<Option<CoreIdTokenClaims>> {
        if !self.is_signed_by(keys, options) {
            return Err(failure("none of its keys signed its ID token"));
        }
        let client = ClientId::new(options.client_id.clone());
        let verifier = CoreIdTokenVerifier::new_public_client(
            client.clone(),
            options.issuer.clone(),
            CoreJsonWebKeySet::default(),
        );
        // The signature was checked above, and does not fit the shortened token.
        let verifier =
            verifier.insecure_disable_signature_check().set_other_audience_verifier_fn(|_| true);
        let claims = match self.without_profile()?.into_claims(&verifier, nonce) {
            Err(ClaimsVerificationError::InvalidNonce(_)) => return Ok(None),
            outcome => outcome.map_err(explained)?,
        };
        if claims.audiences().len() > 1 && claims.authorized_party() != Some(&client) {
            return Err(failure("its ID token was issued to another client"));
        }
        Ok(Some(claims))
    }

    pub fn profile(&self) -> Profile {
        Profile::read(&self.claims)
    }

    fn without_profile(&self) -> Result<CoreIdToken> {
        let claim = |name: &&str| Some((name.to_string(), self.claims.get(name)?.clone()));
        let claims: Map<_, _> = PROTOCOL_CLAIMS.iter().filter_map(claim).collect();
        let claims = URL_SAFE_NO_PAD.encode(serde_json::to_vec(&claims)?);
        format!("{}.{claims}.", self.encoded_header).parse().map_err(explained)
    }
}
