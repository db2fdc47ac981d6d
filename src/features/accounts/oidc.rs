//! Signing in through an OpenID Connect provider, and which account that leads to.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::Notice;
use content::names::{self, Email};
use entity::MemberId;
use entity::credential::{ActiveModel, Column, Model};
use platform::digest::random_hex;
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::oidc::{Identity, Profile, Provider};
use platform::store::Action;
use sea_orm::Set;
use serde::{Deserialize, Serialize};

use super::admission::{self, Admission, Visit};
use super::credentials::Method;
use super::gate::{self, Caller};
use super::proof::{self, Proof};
use super::registration::Newcomer;
use super::tickets::{self, Ticket};
use super::{credentials, mail, removed_methods};
use crate::events::Event;
use crate::{Services, Transaction, words};

/// Starts the key of a flow in which the provider was told to ask who the person is. If a member
/// began it, their number and a `-` follow. The flow's state derives from the key, so neither can change.
const ASKED_AGAIN: &str = "again-";

pub struct Flow {
    pub url: String,
    pub key: String,
}

/// What the provider sent back, and the key that the client kept meanwhile.
pub struct Callback {
    pub flow_key: String,
    pub state: String,
    pub code: String,
}

/// An identity that seems to be this member's. It is linked once they bring this ticket to `login`.
#[derive(Serialize, Deserialize)]
struct LinkOffer {
    member: MemberId,
    key: String,
}

impl Ticket for LinkOffer {
    const PURPOSE: &'static str = "oidc-link";
    const LIFETIME: Duration = Duration::from_secs(15 * 60);

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// The key of the ticket's identity. The ticket lasts until the link is made, so that a sign-in that
/// stops at the second factor can start again.
pub(super) async fn offered_key(
    tx: &Transaction,
    ticket: &str,
    member: MemberId,
) -> Result<String> {
    let offer = tickets::find::<LinkOffer>(tx, ticket).await?;
    let offer = offer.ok_or_else(|| stale("oidcLinkTicket"))?;
    // Or a form left open on a shared computer would link its identity to whoever signs in next.
    if offer.member != member {
        let message = "This page can link only the account that it found. Link any other in that account's settings.";
        return Err(Mistake::invalid("oidcLinkTicket", message).into());
    }
    Ok(offer.key)
}

fn stale(field: &'static str) -> Mistake {
    Mistake::invalid(field, "This sign-in has expired, or began in another browser. Start again.")
}

fn provider(services: &Services) -> Result<&Provider> {
    services.oidc.as_ref().ok_or(Error::Forbidden("Single sign-on is off on this site."))
}

pub async fn start(services: &Services, caller: &Caller, asks_again: bool) -> Result<Flow> {
    let provider = provider(services)?;
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    let prefix = match caller.session() {
        _ if !asks_again => String::new(),
        Ok(session) => format!("{ASKED_AGAIN}{}-", session.member().0),
        Err(_) => ASKED_AGAIN.into(),
    };
    let key = prefix + &random_hex::<32>();
    Ok(Flow { url: provider.authorization_url(&key, asks_again).await?, key })
}

/// The member who began this flow to sign in again.
fn returning_member(flow_key: &str) -> Option<MemberId> {
    let (number, _) = flow_key.strip_prefix(ASKED_AGAIN)?.split_once('-')?;
    number.parse().ok().map(MemberId)
}

async fn identify(
    provider: &Provider,
    Callback { flow_key, state, code }: Callback,
) -> Result<Identity> {
    Ok(provider.identify(&flow_key, &state, &code).await?.ok_or_else(|| stale("code"))?)
}

fn key(identity: &Identity) -> String {
    format!("{} {}", identity.issuer, identity.subject)
}

pub async fn login(
    services: &Services,
    caller: &Caller,
    callback: Callback,
    remember: bool,
) -> Result<Admission> {
    let provider = provider(services)?;
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    let (mut visit, was_asked) =
        (Visit::new(caller, remember), callback.flow_key.starts_with(ASKED_AGAIN));
    let returning = returning_member(&callback.flow_key);
    let (mut identity, screen) =
        (identify(provider, callback).await?, words::screen(services).await?);
    for name in identity.profile.iter_mut().flat_map(|it| [&mut it.username, &mut it.name]) {
        // Some providers give the address as the username, and a username is public.
        name.take_if(|name| name.contains('@') || screen.name(name).is_err());
    }
    // A provider that lets an open browser straight through proves nothing new. The browser can
    // take the demand to ask again out of the URL, so its word counts only if there is no other.
    let is_believed = was_asked && !identity.states_proof_time;
    visit.proved_at = identity.proved_at.unwrap_or(if is_believed { visit.proved_at } else { 0 });
    services.store.write(Enter { identity, visit, returning }).await
}

struct Enter {
    identity: Identity,
    visit: Visit,
    /// The only member who may be signed in.
    returning: Option<MemberId>,
}

async fn offer_link(tx: &Transaction, offer: LinkOffer, reason: Mistake) -> Result<Admission> {
    Ok(Admission::LinkOffered { ticket: tickets::issue(tx, &offer).await?, reason })
}

impl Enter {
    /// For an identity that no account is linked to.
    async fn first_visit(&self, tx: &Transaction, key: String) -> Result<Admission> {
        if let Some(member) = removed_methods::former_holder(tx, Method::Oidc, &key).await? {
            let message = "A password reset unlinked this identity from its account. Sign in with the password to link it again.";
            let reason = Mistake::general(MistakeKind::Conflict, message);
            return offer_link(tx, LinkOffer { member, key }, reason).await;
        }
        let Profile { email, is_email_verified, username, name } = self.identity.profile.clone()?;
        let email = email.and_then(|email| Email::parse(&email).ok());
        if let Some(email) = &email
            && let Some(holder) = credentials::find_by(tx, Column::EmailKey, &email.key).await?
        {
            return self.join_by_address(tx, holder, key, is_email_verified).await;
        }
        let email = email.filter(|_| is_email_verified);
        let wanted = username.or(name.clone()).unwrap_or_default();
        let newcomer = Newcomer {
            usernames: names::usernames_like(&wanted, rand::random_range(1000..10_000)),
            display_name: name.as_deref().and_then(names::display_name_like),
            credential: ActiveModel {
                oidc_key: Set(Some(key)),
                is_email_verified: Set(email.is_some()),
                ..Default::default()
            },
            email,
        };
        admission::admit(tx, newcomer.join(tx).await?, &self.visit, None).await
    }

    async fn join_by_address(
        &self,
        tx: &Transaction,
        holder: Model,
        key: String,
        is_email_verified: bool,
    ) -> Result<Admission> {
        // Anyone could have given an unverified address, and a provider may hand on an old one.
        let same_issuer = format!("{} ", self.identity.issuer);
        let is_someone_else =
            holder.oidc_key.as_ref().is_some_and(|key| key.starts_with(&same_issuer));
        let is_proved = is_email_verified && holder.is_email_verified;
        if !is_proved || is_someone_else || holder.has_left_oidc {
            let message = "An account has your e-mail address. Sign in to it, or reset its password, then link it.";
            let reason = Mistake::general(MistakeKind::Taken, message);
            return offer_link(tx, LinkOffer { member: holder.member_id, key }, reason).await;
        }
        // The address is one factor, so the link waits for any second one.
        let mut visit = self.visit.clone();
        visit.oidc_link = Some(key);
        admission::admit(tx, holder, &visit, None).await
    }
}

#[async_trait]
impl Action<Event> for Enter {
    type Output = Admission;

    async fn run(&self, tx: &Transaction) -> Result<Admission> {
        let key = key(&self.identity);
        let known = credentials::find_by(tx, Column::OidcKey, &key).await?;
        if self.returning.is_some() && self.returning != known.as_ref().map(|it| it.member_id) {
            let message =
                "That identity is not linked to your account. Try again with the one that is.";
            return Err(Mistake::general(MistakeKind::Conflict, message).into());
        }
        match known {
            Some(credential) => admission::admit(tx, credential, &self.visit, None).await,
            None => self.first_visit(tx, key).await,
        }
    }
}

/// Lets the caller's account be signed in to through the provider, whatever its address.
pub async fn link(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    callback: Callback,
) -> Result<MemberId> {
    let proof = proof::demand_of_active(services, caller, password).await?;
    let key = key(&identify(provider(services)?, callback).await?);
    services.store.write(Link { proof, key }).await.map(|()| proof.member)
}

struct Link {
    proof: Proof,
    key: String,
}

#[async_trait]
impl Action<Event> for Link {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        attach(tx, self.proof.credential(tx).await?, self.key.clone(), "code").await
    }
}

/// Links an identity to an account whose owner has proved both. `field` is the input that named it.
pub(super) async fn attach(
    tx: &Transaction,
    credential: Model,
    key: String,
    field: &'static str,
) -> Result<()> {
    let holder = credentials::find_by(tx, Column::OidcKey, &key).await?;
    if holder.is_some_and(|holder| holder.member_id != credential.member_id) {
        return Err(Mistake::taken(field, "That identity belongs to another account here.").into());
    }
    tickets::spend_all_of::<LinkOffer>(tx, credential.member_id).await?;
    removed_methods::note_added(tx, credential.member_id, Method::Oidc, &key).await?;
    mail::notify(tx, &credential, Notice::WayIn).await?;
    let linked = Model { oidc_key: Some(key), oidc_linked_at: tx.now(), ..credential };
    credentials::save(tx, linked).await.map(drop)
}
