//! Hands a mail to the operator's server. lettre's transport does not tell which command a server
//! refused, and so whose fault it is, so the commands are sent from here.

use std::time::Duration;

use anyhow::{Context, bail};
use lettre::message::Mailbox;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use lettre::transport::smtp::{Error, SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT};
use lettre::{Address, Message};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{Delivery, refusal};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const QUIT_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
enum Encryption {
    None,
    Implicit(TlsParameters),
    StartTls(TlsParameters),
}

#[derive(Clone)]
pub struct Server {
    host: String,
    port: u16,
    tls: Encryption,
    credentials: Option<Credentials>,
    /// The name to greet it with.
    hello: ClientId,
    pub from: Mailbox,
}

impl Server {
    /// `smtp://` needs STARTTLS, unless the server is on this machine or the URL says `tls=none`.
    pub fn new(url: &Url, from: Mailbox) -> anyhow::Result<Self> {
        let host = url.host_str().context("it has no host")?.trim_matches(['[', ']']).to_owned();
        let is_local = ["localhost", "127.0.0.1", "::1"].contains(&&*host);
        let parameters = || TlsParameters::new(host.clone());
        let (tls, port) = match (url.scheme(), url.query().unwrap_or_default()) {
            (_, query) if !["", "tls=none", "tls=required"].contains(&query) => {
                bail!("it may end in ?tls=none or ?tls=required, and in no other query")
            }
            ("smtps", _) => (Encryption::Implicit(parameters()?), SUBMISSIONS_PORT),
            (_, "tls=none") => (Encryption::None, SMTP_PORT),
            (_, "") if is_local => (Encryption::None, SMTP_PORT),
            _ => (Encryption::StartTls(parameters()?), SUBMISSION_PORT),
        };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials = url
            .password()
            .map(|password| Credentials::new(decode(url.username()), decode(password)));
        let hello = Some(url.path().trim_matches('/')).filter(|name| !name.is_empty());
        let hello = ClientId::Domain(hello.unwrap_or(from.email.domain()).to_owned());
        Ok(Self { host, port: url.port().unwrap_or(port), tls, credentials, hello, from })
    }

    /// An error is the operator's to mend, or will pass.
    pub async fn send(&self, to: &Address, message: &Message) -> Result<Delivery, Error> {
        let implicit = match &self.tls {
            Encryption::Implicit(parameters) => Some(parameters.clone()),
            _ => None,
        };
        let (address, timeout) = ((&*self.host, self.port), Some(CONNECT_TIMEOUT));
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, timeout, &self.hello, implicit, None)
                .await?;
        let outcome = self.converse(&mut connection, to, message).await;
        // The outcome stands even if the server never answers the goodbye.
        let _ = tokio::time::timeout(QUIT_TIMEOUT, connection.abort()).await;
        outcome
    }

    async fn converse(
        &self,
        connection: &mut AsyncSmtpConnection,
        to: &Address,
        message: &Message,
    ) -> Result<Delivery, Error> {
        if let Encryption::StartTls(parameters) = &self.tls {
            connection.starttls(parameters.clone(), &self.hello).await?;
        }
        if let Some(credentials) = &self.credentials {
            connection.auth(DEFAULT_MECHANISMS, credentials).await?;
        }
        let takes_utf8 = connection.server_info().supports_feature(Extension::SmtpUtfEight);
        if !takes_utf8 && !to.user().is_ascii() {
            return Ok(Delivery::Refused("the server takes only ASCII addresses".into()));
        }
        let text = message.formatted();
        let options = (takes_utf8 && !text.is_ascii()).then_some(MailParameter::SmtpUtfEight);
        let sender = Mail::new(Some(self.from.email.clone()), Vec::from_iter(options));
        connection.command(sender).await?;

        if let Err(error) = connection.command(Rcpt::new(to.clone(), Vec::new())).await {
            return refusal::of_recipient(&error, to).map(Delivery::Refused).ok_or(error);
        }
        connection.command(Data).await?;
        match connection.message(&text).await {
            Ok(_) => Ok(Delivery::Sent),
            Err(error) => refusal::of_message(&error, to).map(Delivery::Refused).ok_or(error),
        }
    }
}
