//! A bucket in S3, or in any service that speaks its protocol.

use std::time::Duration;

use anyhow::{anyhow, bail};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use url::Url;

/// The standard variables that say where credentials come from. Of two with one key, the later wins.
const AWS_VARIABLES: [(&str, Key); 13] = [
    ("AWS_DEFAULT_REGION", Key::Region),
    ("AWS_REGION", Key::Region),
    ("AWS_ACCESS_KEY_ID", Key::AccessKeyId),
    ("AWS_SECRET_ACCESS_KEY", Key::SecretAccessKey),
    ("AWS_SESSION_TOKEN", Key::Token),
    ("AWS_WEB_IDENTITY_TOKEN_FILE", Key::WebIdentityTokenFile),
    ("AWS_ROLE_ARN", Key::RoleArn),
    ("AWS_ROLE_SESSION_NAME", Key::RoleSessionName),
    ("AWS_ENDPOINT_URL_STS", Key::StsEndpoint),
    ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", Key::ContainerCredentialsRelativeUri),
    ("AWS_CONTAINER_CREDENTIALS_FULL_URI", Key::ContainerCredentialsFullUri),
    ("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", Key::ContainerAuthorizationTokenFile),
    ("AWS_EC2_METADATA_SERVICE_ENDPOINT", Key::MetadataEndpoint),
];

#[derive(Clone)]
pub struct Bucket {
    /// What each file's URL starts with. The bucket's name may be in its host or in its path.
    pub url: Url,
    pub region: Option<String>,
    /// An access key's id and secret. Without one, credentials are found as AWS's tools find them.
    pub key: Option<(String, String)>,
}

impl Bucket {
    pub(super) fn connect(&self) -> anyhow::Result<Box<dyn ObjectStore>> {
        let mut s3 = match &self.key {
            Some((id, secret)) => {
                AmazonS3Builder::new().with_access_key_id(id).with_secret_access_key(secret)
            }
            None => with_ambient_credentials()?,
        };
        if let Some(region) = &self.region {
            s3 = s3.with_region(region);
        }
        let retry_timeout = Duration::from_secs(10);
        // Only listing and copying need to know the bucket's name, and wenda does neither. So the
        // whole path serves as a prefix, and both styles of address work with no setting.
        let s3 = s3
            .with_endpoint(self.url.origin().ascii_serialization())
            .with_virtual_hosted_style_request(true)
            .with_bucket_name("unused")
            .with_allow_http(self.url.scheme() == "http")
            // Alibaba OSS and Google Cloud Storage lack it.
            .with_disable_bulk_delete(true)
            .with_retry(RetryConfig { max_retries: 2, retry_timeout, ..RetryConfig::default() });
        Ok(Box::new(PrefixStore::new(s3.build()?, Path::from_url_path(self.url.path())?)))
    }
}

/// Asks for a file that is never there. Only the reply's body tells that from a missing bucket.
pub(super) async fn check(bucket: &dyn ObjectStore) -> anyhow::Result<()> {
    match bucket.get(&"none".into()).await {
        Err(error) if !error.to_string().contains("NoSuchKey") => Err(anyhow!("{error}")),
        _ => Ok(()),
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The library's `from_env` would also let the environment change the endpoint and the signing.
fn with_ambient_credentials() -> anyhow::Result<AmazonS3Builder> {
    let mut s3 = AmazonS3Builder::new();
    for (name, key) in AWS_VARIABLES {
        if let Some(value) = variable(name) {
            // The library adds its own slash to this one.
            let slash = |c| c == '/' && key == Key::MetadataEndpoint;
            s3 = s3.with_config(key, value.trim_end_matches(slash));
        }
    }
    let has = |key| s3.get_config_value(&key).is_some();
    let has_source = has(Key::AccessKeyId)
        || (has(Key::WebIdentityTokenFile) && has(Key::RoleArn))
        || has(Key::ContainerCredentialsRelativeUri)
        || (has(Key::ContainerCredentialsFullUri) && has(Key::ContainerAuthorizationTokenFile));
    if has_source {
        return Ok(s3);
    }
    // The library would go on to the machine's own role, which is not the one that was meant.
    if has(Key::WebIdentityTokenFile) {
        bail!("AWS_WEB_IDENTITY_TOKEN_FILE needs AWS_ROLE_ARN");
    }
    if has(Key::ContainerCredentialsFullUri) {
        bail!("AWS_CONTAINER_CREDENTIALS_FULL_URI needs AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    }
    if variable("AWS_EC2_METADATA_DISABLED").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
        bail!("there are no credentials: set WENDA_S3_KEY_ID and WENDA_S3_SECRET");
    }
    Ok(s3)
}
