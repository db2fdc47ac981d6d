//! Codes from an authenticator app (TOTP), and the recovery codes that stand in for them.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::Notice;
use content::text;
use entity::credential::Model;
use entity::{MemberId, Millis};
use platform::digest::{random_hex, sha256_hex};
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use serde::{Deserialize, Serialize};
use totp_rs::{Builder, Secret};

use super::gate::{self, Caller};
use super::proof::{self, Proof};
use super::sign_ins::{self, Which};
use super::tickets::{self, Ticket};
use super::{credentials, mail, members};
use crate::events::Event;
use crate::{Services, Transaction};

const APP_CODE_LENGTH: usize = 6;
const RECOVERY_CODES: usize = 10;
/// Three codes in a million are right at any moment, so guesses must be few.
const FAILURES: [Limit; 2] = [
    Limit { name: "factor", attempts: 10, per: Duration::from_secs(15 * 60) },
    Limit { name: "factor-daily", attempts: 30, per: Duration::from_secs(24 * 3600) },
];

/// Runs something that checks a code, unless the member's codes have been wrong too often.
pub(super) async fn counting_failures<T>(
    services: &Services,
    member: MemberId,
    code: &str,
    checking: impl Future<Output = Result<T>>,
) -> Result<T> {
    // A recovery code cannot be guessed, and is the owner's way past someone else's guessing.
    if text::typed_code(code).len() > APP_CODE_LENGTH {
        return checking.await;
    }
    let subject = member.0.to_string();
    for limit in &FAILURES {
        services.limiter.attempt(limit, &subject).await?;
    }
    let outcome = checking.await;
    if !matches!(outcome, Err(Error::Mistakes(_))) {
        for limit in &FAILURES {
            services.limiter.refund(limit, &subject).await;
        }
    }
    outcome
}

/// The credential with a right code used up, to be saved.
pub(super) fn spend_code(credential: Model, typed: &str, now: Millis) -> Result<Model> {
    let off = || Mistake::invalid("code", "The second factor is off.");
    let secret = Secret::try_from_base32(credential.totp_secret.as_ref().ok_or_else(off)?);
    let totp = Builder::new()
        .with_secret(secret.map_err(Error::internal)?)
        .build()
        .map_err(Error::internal)?;
    let code = text::typed_code(typed);
    let step = totp.check(&code, now.unsigned_abs() / 1000).map(u64::cast_signed);
    if let Some(totp_step) = step.filter(|step| *step > credential.totp_step) {
        return Ok(Model { totp_step, ..credential });
    }
    let hash = sha256_hex(&code);
    let (used, left): (Vec<_>, Vec<_>) =
        credential.recovery_hashes.split(' ').partition(|known| *known == hash);
    if used.is_empty() {
        return Err(Mistake::invalid("code", "That code is wrong, or has been used.").into());
    }
    Ok(Model { recovery_hashes: left.join(" "), ..credential })
}

pub(super) fn turned_off(credential: Model) -> Model {
    Model { totp_secret: None, totp_step: 0, recovery_hashes: String::new(), ..credential }
}

/// Each has 80 random bits, so a fast hash is enough.
async fn save_with_recovery_codes(tx: &Transaction, credential: Model) -> Result<Vec<String>> {
    let code = || [(); 5].map(|()| random_hex::<2>()).join("-");
    let codes: Vec<_> = std::iter::repeat_with(code).take(RECOVERY_CODES).collect();
    let hashes: Vec<_> = codes.iter().map(|code| sha256_hex(&text::typed_code(code))).collect();
    credentials::save(tx, Model { recovery_hashes: hashes.join(" "), ..credential }).await?;
    Ok(codes)
}

/// A secret that waits for its first code. Its handle is the session that asked for it.
#[derive(Serialize, Deserialize)]
struct Pending {
    member: MemberId,
    secret: String,
}

impl Ticket for Pending {
    const PURPOSE: &'static str = "totp";
    const LIFETIME: Duration = Duration::from_secs(30 * 60);

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

pub struct Setup {
    pub secret: String,
    pub url: String,
}

pub async fn start(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
) -> Result<Setup> {
    let proof = proof::demand_of_active(services, caller, password).await?;
    let username = members::acting(&services.store.db.reader, proof.member).await?.username;
    let totp = Builder::new()
        .with_secret(Secret::new_stack(rand::random()))
        // A colon parts the issuer from the account, and an IPv6 host has some.
        .with_issuer(Some(services.site.name.replace(':', "-")))
        .with_account_name(username);
    let totp = totp.build().map_err(Error::internal)?;
    let setup =
        Setup { secret: totp.secret().to_base32(), url: totp.to_url().map_err(Error::internal)? };
    services.store.write(Start { proof, secret: setup.secret.clone() }).await.map(|()| setup)
}

/// Replacing a secret would otherwise be a way to turn it off without a code.
fn refuse_if_on(credential: &Model) -> Result<()> {
    let on = || Mistake::general(MistakeKind::Conflict, "The second factor is already on.").into();
    credential.totp_secret.is_none().then_some(()).ok_or_else(on)
}

struct Start {
    proof: Proof,
    secret: String,
}

#[async_trait]
impl Action<Event> for Start {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        refuse_if_on(&self.proof.credential(tx).await?)?;
        let pending = Pending { member: self.proof.member, secret: self.secret.clone() };
        tickets::issue_as(tx, &self.proof.session.to_string(), &pending).await
    }
}

/// Returns the recovery codes.
pub async fn enable(services: &Services, caller: &Caller, code: String) -> Result<Vec<String>> {
    let session = gate::session(services, caller).await?;
    caller.require_activation()?;
    // The pending secret shows that this session gave proof.
    let proof = Proof { member: session.member(), session: session.row.id };
    services.store.write(Enable { proof, code }).await
}

struct Enable {
    proof: Proof,
    code: String,
}

#[async_trait]
impl Action<Event> for Enable {
    type Output = Vec<String>;

    async fn run(&self, tx: &Transaction) -> Result<Vec<String>> {
        let (credential, handle) =
            (self.proof.credential(tx).await?, self.proof.session.to_string());
        refuse_if_on(&credential)?;
        let expired =
            || Mistake::general(MistakeKind::NotFound, "The set-up has expired. Start it again.");
        let Pending { member, secret } = tickets::find(tx, &handle).await?.ok_or_else(expired)?;
        let credential =
            spend_code(Model { totp_secret: Some(secret), ..credential }, &self.code, tx.now())?;
        tickets::spend::<Pending>(tx, &handle).await?;
        mail::notify(tx, &credential, Notice::WayIn).await?;
        // They never showed the second factor.
        sign_ins::revoke(tx, member, Which::SessionsBut(self.proof.session)).await?;
        save_with_recovery_codes(tx, credential).await
    }
}

#[derive(Clone, Copy)]
pub enum Change {
    Disable,
    RenewRecoveryCodes,
}

/// Returns the recovery codes that the account then has.
pub async fn change(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    code: String,
    change: Change,
) -> Result<Vec<String>> {
    let proof = proof::demand(services, caller, password).await?;
    let applying = services.store.write(Apply { proof, code: code.clone(), change });
    counting_failures(services, proof.member, &code, applying).await
}

struct Apply {
    proof: Proof,
    code: String,
    change: Change,
}

#[async_trait]
impl Action<Event> for Apply {
    type Output = Vec<String>;

    async fn run(&self, tx: &Transaction) -> Result<Vec<String>> {
        let credential = spend_code(self.proof.credential(tx).await?, &self.code, tx.now())?;
        mail::notify(tx, &credential, Notice::WayIn).await?;
        match self.change {
            Change::Disable => {
                credentials::save(tx, turned_off(credential)).await.map(|_| Vec::new())
            }
            Change::RenewRecoveryCodes => save_with_recovery_codes(tx, credential).await,
        }
    }
}
