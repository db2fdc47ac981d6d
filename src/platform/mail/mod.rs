//! Outgoing mail: over SMTP, or else into a folder.

mod refusal;
mod smtp;

use std::path::{Path, PathBuf};
use std::time::Duration;

use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::{Address, Message};
use url::Url;

use super::digest::random_hex;
use super::error::{Error, Result};
use super::{clock, folders};

/// Its links have expired by then.
const KEPT_IN_FOLDER: Duration = Duration::from_secs(2 * 24 * 3600);

pub enum Delivery {
    Sent,
    /// The recipient can never get it, for this reason.
    Refused(String),
}

#[derive(Clone)]
pub enum Mailer {
    Smtp(Box<smtp::Server>),
    Folder(PathBuf),
}

impl Mailer {
    pub fn smtp(url: &Url, from: Mailbox) -> anyhow::Result<Self> {
        Ok(Self::Smtp(Box::new(smtp::Server::new(url, from)?)))
    }

    /// Whether mail reaches members.
    pub fn delivers(&self) -> bool {
        matches!(self, Self::Smtp(_))
    }

    pub async fn send(&self, to: &str, subject: &str, text: String) -> Result<Delivery> {
        match self {
            Self::Smtp(server) => {
                let Ok(to) = to.parse::<Address>() else {
                    return Ok(Delivery::Refused("SMTP cannot carry the address".into()));
                };
                let from = &server.from;
                let automatic = HeaderName::new_from_ascii_str("Auto-Submitted");
                let message = Message::builder()
                    .from(from.clone())
                    .to(Mailbox::new(None, to.clone()))
                    .subject(subject)
                    .message_id(Some(format!("<{}@{}>", random_hex::<16>(), from.email.domain())))
                    .raw_header(HeaderValue::new(automatic, "auto-generated".into()))
                    .header(ContentType::TEXT_PLAIN)
                    .body(text)
                    .map_err(Error::internal)?;
                server.send(&to, &message).await.map_err(|error| {
                    Error::unavailable(format!("cannot send mail (WENDA_SMTP_URL): {error}"))
                })
            }
            // Plain text, so that a link can be copied out whole.
            Self::Folder(folder) => {
                let file = folder.join(format!("{}-{}.txt", clock::now(), random_hex::<4>()));
                let contents = format!("To: {to}\nSubject: {subject}\n\n{text}");
                self.in_folder(|folder| {
                    folders::create_private(folder)?;
                    std::fs::write(file, contents)
                })
                .await
                .map(|()| Delivery::Sent)
            }
        }
    }

    /// Deletes old mail from the folder.
    pub async fn prune(&self) -> Result<()> {
        self.in_folder(|folder| {
            for entry in folder.read_dir().into_iter().flatten() {
                let entry = entry?;
                if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEPT_IN_FOLDER) {
                    std::fs::remove_file(entry.path())?;
                }
            }
            Ok(())
        })
        .await
    }

    async fn in_folder(
        &self,
        work: impl FnOnce(&Path) -> std::io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let Self::Folder(folder) = self.clone() else { return Ok(()) };
        let outcome = tokio::task::spawn_blocking(move || work(&folder)).await?;
        outcome.map_err(|error| Error::unavailable(format!("the mail folder: {error}")))
    }
}
