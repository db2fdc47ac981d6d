//! Tokens for bots. They have only the scopes that they were made with, and never manage the account.

use std::ops::RangeInclusive;

use async_trait::async_trait;
use content::names;
use entity::Millis;
use entity::sign_in::ActiveModel;
use platform::error::{Checklist, Mistake, MistakeKind, Result};
use platform::store::Action;
use sea_orm::Set;

use super::gate::{Caller, Scope};
use super::proof::{self, Proof};
use super::sign_ins::{self, Issued};
use crate::events::Event;
use crate::{Services, Transaction};

pub const NEVER: Millis = Millis::MAX;
const MAX_TOKENS: usize = 50;
const DAYS: RangeInclusive<i32> = 1..=3650;

pub struct Form {
    pub name: String,
    pub scopes: Vec<Scope>,
    pub days: Option<i32>,
}

pub async fn create(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    form: Form,
) -> Result<Issued> {
    let proof = proof::demand_of_active(services, caller, password).await?;
    let mut checklist = Checklist::default();
    let name = checklist.check("name", names::display_name(&form.name));
    if form.scopes.is_empty() {
        checklist.add(Mistake::invalid("scopes", "Choose at least one scope."));
    }
    if form.scopes.contains(&Scope::Moderate) && !caller.may_moderate() {
        checklist.add(Mistake::invalid("scopes", "Only a moderator's token can moderate."));
    }
    if form.days.is_some_and(|days| !DAYS.contains(&days)) {
        let (min, max) = DAYS.into_inner();
        checklist.add(Mistake::invalid(
            "expiresInDays",
            format!("A token lasts {min} to {max} days, or for ever."),
        ));
    }
    checklist.finish()?;
    let scopes = form.scopes.iter().fold(0, |bits, scope| bits | *scope as i32);
    services.store.write(Create { proof, name, scopes, days: form.days }).await
}

struct Create {
    proof: Proof,
    name: String,
    scopes: i32,
    days: Option<i32>,
}

#[async_trait]
impl Action<Event> for Create {
    type Output = Issued;

    async fn run(&self, tx: &Transaction) -> Result<Issued> {
        let member = self.proof.credential(tx).await?.member_id;
        let sign_ins = sign_ins::all_of(tx, member, tx.now()).await?;
        if sign_ins.iter().filter(|row| row.token_name.is_some()).count() >= MAX_TOKENS {
            let message =
                format!("A member has at most {MAX_TOKENS} API tokens. Revoke one first.");
            return Err(Mistake::general(MistakeKind::Invalid, &message).into());
        }
        let row = ActiveModel {
            member_id: Set(member),
            scopes: Set(self.scopes),
            token_name: Set(Some(self.name.clone())),
            expires_at: Set(self
                .days
                .map_or(NEVER, |days| tx.now() + i64::from(days) * 86_400_000)),
            ..ActiveModel::default()
        };
        sign_ins::issue(tx, row).await
    }
}
