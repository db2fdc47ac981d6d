//! A member picks one of their uploads as their avatar.

use async_trait::async_trait;
use entity::upload::{Column, Entity};
use entity::{MemberId, UploadId, member};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Action;

use super::no_such_upload;
use super::uses::{self, Holder};
use crate::accounts::{Caller, gate, profile};
use crate::events::Event;
use crate::{Services, Transaction};

/// `None` goes back to the generated one. `Some(None)` is an id that names no upload.
pub async fn set_avatar(
    services: &Services,
    caller: &Caller,
    upload: Option<Option<UploadId>>,
) -> Result<member::Model> {
    let member = gate::member(services, caller, &profile::PER_MEMBER).await?;
    services.store.write(SetAvatar { member, upload }).await
}

struct SetAvatar {
    member: MemberId,
    upload: Option<Option<UploadId>>,
}

#[async_trait]
impl Action<Event> for SetAvatar {
    type Output = member::Model;

    async fn run(&self, tx: &Transaction) -> Result<member::Model> {
        let found = tx.find_any::<Entity, _>(Column::Id, self.upload.flatten()).await?.pop();
        let own = found.filter(|upload| upload.owner_id == Some(self.member));
        if self.upload.is_some() && own.is_none() {
            return Err(no_such_upload().into());
        }
        let holder = Holder::Avatar(self.member);
        uses::release(tx, vec![holder]).await?;
        uses::attach(tx, holder, own.iter().map(|upload| upload.id).collect()).await?;
        profile::set_avatar(tx, self.member, own.map(|upload| upload.square_file)).await
    }
}
