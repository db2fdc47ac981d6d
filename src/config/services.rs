//! The settings of what accounts lean on: mail, text messages, single sign-on and file storage.

use std::path::Path;

use anyhow::{Context, bail};
use clap::Args;
use lettre::message::Mailbox;
use openidconnect::IssuerUrl;
use platform::mail::Mailer;
use platform::{blobs, oidc, sms};
use reqwest::header::HeaderValue;
use url::Url;

use super::{is_whole_url, read, switch, web_url};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Services")]
pub struct ServiceSettings {
    /// Send mail through smtps://USER:PASSWORD@HOST, or smtp:// for STARTTLS [default: write it to the data folder]
    #[arg(long, global = true, env = "WENDA_SMTP_URL", hide_env_values = true, value_name = "URL")]
    pub smtp_url: Option<String>,

    /// The sender of mail: Name <address>
    #[arg(long, global = true, env = "WENDA_MAIL_FROM", value_name = "ADDRESS")]
    pub mail_from: Option<String>,

    /// The gateway that sign-in codes are posted to [default: no sign-in by phone]
    #[arg(long, global = true, env = "WENDA_SMS_URL", hide_env_values = true, value_name = "URL")]
    pub sms_url: Option<String>,

    /// The Authorization header for that gateway
    #[arg(
        long,
        global = true,
        env = "WENDA_SMS_AUTHORIZATION",
        hide_env_values = true,
        value_name = "VALUE"
    )]
    pub sms_authorization: Option<String>,

    /// The OpenID Connect provider, exactly as it names itself [default: no single sign-on]
    #[arg(long, global = true, env = "WENDA_OIDC_ISSUER", value_name = "URL")]
    pub oidc_issuer: Option<String>,

    /// This site's id at that provider
    #[arg(long, global = true, env = "WENDA_OIDC_CLIENT_ID", value_name = "ID")]
    pub oidc_client_id: Option<String>,

    /// This site's secret at that provider
    #[arg(
        long,
        global = true,
        env = "WENDA_OIDC_CLIENT_SECRET",
        hide_env_values = true,
        value_name = "SECRET"
    )]
    pub oidc_client_secret: Option<String>,

    /// What members know that provider as [default: its host]
    #[arg(long, global = true, env = "WENDA_OIDC_NAME", value_name = "NAME")]
    pub oidc_name: Option<String>,

    /// on counts all of that provider's addresses as verified, whatever it says [default: off]
    #[arg(long, global = true, env = "WENDA_OIDC_TRUST_EMAIL", value_name = "on|off")]
    pub oidc_trust_email: Option<String>,

    /// Keep uploads in S3: https://BUCKET.HOST or https://HOST/BUCKET, then any /PREFIX [default: the data folder]
    #[arg(long, global = true, env = "WENDA_S3_URL", value_name = "URL")]
    pub s3_url: Option<String>,

    /// The bucket's region [default: us-east-1]
    #[arg(long, global = true, env = "WENDA_S3_REGION", value_name = "REGION")]
    pub s3_region: Option<String>,

    /// The access key's id [default: the credentials that AWS's tools would find]
    #[arg(long, global = true, env = "WENDA_S3_KEY_ID", value_name = "ID")]
    pub s3_key_id: Option<String>,

    /// The access key's secret
    #[arg(
        long,
        global = true,
        env = "WENDA_S3_SECRET",
        hide_env_values = true,
        value_name = "SECRET"
    )]
    pub s3_secret: Option<String>,
}

const SMTP_FORM: &str = "a URL like smtps://USER:PASSWORD@HOST or smtp://USER:PASSWORD@HOST:587, with any @ / ? or # in the password percent-encoded";

fn text(flag: &str, typed: &Option<String>) -> anyhow::Result<Option<String>> {
    read(flag, typed, "one line of text", |text| {
        (!text.contains(char::is_control)).then(|| text.to_owned())
    })
}

impl ServiceSettings {
    pub(super) fn mailer(&self, data_folder: &Path) -> anyhow::Result<Mailer> {
        let url = read("smtp-url", &self.smtp_url, SMTP_FORM, |text| {
            is_whole_url(text, &["smtp", "smtps"]).then(|| Url::parse(text).ok())?
        })?;
        let from = read("mail-from", &self.mail_from, "an address, or Name <address>", |text| {
            text.parse::<Mailbox>().ok()
        })?;
        match (url, from) {
            (Some(url), Some(from)) => {
                Mailer::smtp(&url, from).context("cannot use WENDA_SMTP_URL")
            }
            (Some(_), None) => bail!("WENDA_SMTP_URL needs WENDA_MAIL_FROM"),
            (None, _) => Ok(Mailer::Folder(data_folder.join("mail"))),
        }
    }

    pub(super) fn sms(&self) -> anyhow::Result<Option<sms::Gateway>> {
        let url = read("sms-url", &self.sms_url, "an http or https URL", |text| {
            is_whole_url(text, &["http", "https"]).then(|| Url::parse(text).ok())?
        })?;
        let authorization = read(
            "sms-authorization",
            &self.sms_authorization,
            "a header's value, like Bearer KEY",
            |text| HeaderValue::from_str(text).ok(),
        )?;
        url.map(|url| sms::Gateway::new(url, authorization).context("cannot use WENDA_SMS_URL"))
            .transpose()
    }

    pub(super) fn oidc(&self) -> anyhow::Result<Option<oidc::Options>> {
        let issuer =
            read("oidc-issuer", &self.oidc_issuer, "a URL like https://id.example.com", |text| {
                web_url(text).and(IssuerUrl::new(text.to_owned()).ok())
            })?;
        let Some(issuer) = issuer else { return Ok(None) };
        let host = issuer.url().host_str().unwrap_or_default().to_owned();
        Ok(Some(oidc::Options {
            name: text("oidc-name", &self.oidc_name)?.unwrap_or(host),
            issuer,
            client_id: text("oidc-client-id", &self.oidc_client_id)?
                .context("WENDA_OIDC_ISSUER needs WENDA_OIDC_CLIENT_ID")?,
            client_secret: text("oidc-client-secret", &self.oidc_client_secret)?,
            trusts_email: switch("oidc-trust-email", &self.oidc_trust_email)?.unwrap_or(false),
        }))
    }

    pub(super) fn blobs(&self, data_folder: &Path) -> anyhow::Result<blobs::Location> {
        let form = "a URL like https://BUCKET.s3.eu-west-1.amazonaws.com or https://HOST/BUCKET";
        let Some(url) = read("s3-url", &self.s3_url, form, web_url)? else {
            return Ok(blobs::Location::Folder(data_folder.join("uploads")));
        };
        let key = match (text("s3-key-id", &self.s3_key_id)?, text("s3-secret", &self.s3_secret)?) {
            (Some(_), None) => bail!("WENDA_S3_KEY_ID needs WENDA_S3_SECRET"),
            (None, Some(_)) => bail!("WENDA_S3_SECRET needs WENDA_S3_KEY_ID"),
            (id, secret) => id.zip(secret),
        };
        let region = text("s3-region", &self.s3_region)?;
        Ok(blobs::Location::S3(blobs::Bucket { url, region, key }))
    }
}
