//! A moderator takes down a username.

use async_trait::async_trait;
use entity::MemberId;
use entity::member::Model;
use platform::error::Result;
use platform::store::Action;

use super::{PER_STAFF_MEMBER, sanctions};
use crate::accounts::{Caller, gate, username_reset};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::{Services, Transaction};

pub async fn reset(
    services: &Services,
    caller: &Caller,
    member: Option<MemberId>,
    reason: String,
) -> Result<Model> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    services.store.write(Reset { moderator, member, reason: super::reason(reason)? }).await
}

struct Reset {
    moderator: MemberId,
    member: Option<MemberId>,
    reason: String,
}

#[async_trait]
impl Action<Event> for Reset {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let member = sanctions::outranked(tx, self.moderator, self.member).await?;
        // The old name is not logged, since the log outlives the account.
        let target = Some(member.id).into();
        audit::record(tx, Some(self.moderator), Act::ResetUsername, target, &self.reason).await?;
        username_reset::reset(tx, &member).await
    }
}
