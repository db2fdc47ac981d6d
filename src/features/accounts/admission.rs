//! Where every way in ends: with a session, or with a demand for the second factor.

use std::time::Duration;

use async_trait::async_trait;
use entity::{MemberId, Millis, credential, sign_in};
use platform::clock::{self, millis};
use platform::error::{Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::Set;
use serde::{Deserialize, Serialize};

use super::gate::{self, Caller, SESSION_SCOPES};
use super::sign_ins::{self, Issued, Which};
use super::tickets::{self, Ticket};
use super::{credentials, oidc, password_change, second_factor, suspension};
use crate::events::Event;
use crate::{Services, Transaction};

const IDLE_LIMIT: Duration = Duration::from_secs(24 * 3600);
const REMEMBERED_IDLE_LIMIT: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_SESSIONS: usize = 100;
/// Every way in shares it.
pub(super) const PER_ADDRESS: Limit =
    Limit { name: "login", attempts: 100, per: Duration::from_secs(15 * 60) };

pub enum Admission {
    SignedIn {
        issued: Issued,
        is_remembered: bool,
    },
    SecondFactorNeeded {
        ticket: String,
    },
    /// Single sign-on met an account that it is not linked to, which they must prove is theirs.
    LinkOffered {
        ticket: String,
        reason: Mistake,
    },
}

/// Where a session is to begin, and for how long.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Visit {
    address: String,
    user_agent: Option<String>,
    is_remembered: bool,
    pub proved_at: Millis,
    /// The key of a provider's identity, to link once every factor is shown.
    pub oidc_link: Option<String>,
}

impl Visit {
    pub fn new(caller: &Caller, is_remembered: bool) -> Self {
        let user_agent = caller.user_agent.as_deref().map(str::to_owned);
        Self {
            address: caller.address.to_string(),
            user_agent,
            is_remembered,
            proved_at: clock::now(),
            oidc_link: None,
        }
    }
}

/// Someone who has shown the first factor.
#[derive(Serialize, Deserialize)]
struct Entry {
    member: MemberId,
    visit: Visit,
    /// Set by a reset, which takes effect only with the second factor.
    new_password_hash: Option<String>,
}

impl Ticket for Entry {
    const PURPOSE: &'static str = "entry";
    const LIFETIME: Duration = Duration::from_secs(5 * 60);
    const TRIES: i32 = 5;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

pub(super) async fn admit(
    tx: &Transaction,
    credential: credential::Model,
    visit: &Visit,
    new_password_hash: Option<String>,
) -> Result<Admission> {
    suspension::refuse_if_banned(tx, credential.member_id).await?;
    let entry = Entry { member: credential.member_id, visit: visit.clone(), new_password_hash };
    if credential.totp_secret.is_some() {
        return Ok(Admission::SecondFactorNeeded { ticket: tickets::issue(tx, &entry).await? });
    }
    open_session(tx, credential, entry).await
}

async fn open_session(
    tx: &Transaction,
    credential: credential::Model,
    entry: Entry,
) -> Result<Admission> {
    let Entry {
        member,
        visit: Visit { address, user_agent, is_remembered, proved_at, oidc_link },
        new_password_hash,
    } = entry;
    if let Some(hash) = new_password_hash {
        password_change::recover_by_mail(tx, credential, hash).await?;
    } else if let Some(key) = oidc_link {
        oidc::attach(tx, credential, key, "oidcLinkTicket").await?;
    }
    let mut sessions = sign_ins::all_of(tx, member, tx.now()).await?;
    sessions.retain(|row| row.token_name.is_none());
    if sessions.len() >= MAX_SESSIONS {
        let stalest = sessions.iter().min_by_key(|row| (row.used_at, row.id)).map(|row| row.id);
        sign_ins::revoke(tx, member, Which::These(stalest.into_iter().collect())).await?;
    }
    let idle_limit = millis(if is_remembered { REMEMBERED_IDLE_LIMIT } else { IDLE_LIMIT });
    let row = sign_in::ActiveModel {
        member_id: Set(member),
        scopes: Set(SESSION_SCOPES),
        address: Set(Some(address)),
        user_agent: Set(user_agent),
        proved_at: Set(proved_at),
        idle_limit: Set(Some(idle_limit)),
        used_at: Set(Some(tx.now())),
        expires_at: Set(tx.now() + idle_limit),
        ..Default::default()
    };
    Ok(Admission::SignedIn { issued: sign_ins::issue(tx, row).await?, is_remembered })
}

fn no_such_ticket() -> Mistake {
    Mistake::invalid("ticket", "That took too long or too many tries. Start again.")
}

/// Spends the ticket of a reset that stopped at the second factor, and gives the account whose
/// mail its holder has shown that they read.
pub(super) async fn abandon_reset(tx: &Transaction, ticket: &str) -> Result<credential::Model> {
    let entry = tickets::find::<Entry>(tx, ticket).await?;
    let entry = entry.filter(|it| it.new_password_hash.is_some()).ok_or_else(no_such_ticket)?;
    tickets::spend::<Entry>(tx, ticket).await?;
    Ok(credentials::find(tx, entry.member).await?.ok_or_else(no_such_ticket)?)
}

pub async fn complete_login(
    services: &Services,
    caller: &Caller,
    ticket: String,
    code: String,
) -> Result<Admission> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let entry = tickets::find::<Entry>(&services.store.db.reader, &ticket).await?;
    let member = entry.ok_or_else(no_such_ticket)?.member;
    let completing = async { services.store.write(Complete { ticket, code: code.clone() }).await? };
    second_factor::counting_failures(services, member, &code, completing).await
}

struct Complete {
    ticket: String,
    code: String,
}

#[async_trait]
impl Action<Event> for Complete {
    type Output = Result<Admission>;

    async fn run(&self, tx: &Transaction) -> Result<Result<Admission>> {
        let entry =
            tickets::try_once::<Entry>(tx, &self.ticket).await?.ok_or_else(no_such_ticket)?;
        let credential = credentials::find(tx, entry.member).await?.ok_or_else(no_such_ticket)?;
        let credential = match second_factor::spend_code(credential, &self.code, tx.now()) {
            Ok(spent) => credentials::save(tx, spent).await?,
            Err(wrong) => return Ok(Err(wrong)),
        };
        tickets::spend::<Entry>(tx, &self.ticket).await?;
        open_session(tx, credential, entry).await.map(Ok)
    }
}
