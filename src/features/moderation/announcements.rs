//! An administrator tells every member something.

use async_trait::async_trait;
use content::{client_key, text};
use entity::MemberId;
use entity::announcement::{self, Column};
use entity::post::Kind;
use platform::db::Dialect;
use platform::error::{Result, checked};
use platform::rate_limit::{HOUR, Limit};
use platform::store::Action;
use sea_orm::{EntityTrait, NotSet, Set};

use crate::accounts::{Caller, gate};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::posts::Body;
use crate::{Services, Transaction};

const ANNOUNCEMENTS: Limit = Limit { name: "announce", attempts: 10, per: HOUR };

pub async fn announce(
    services: &Services,
    caller: &Caller,
    body: String,
    client_key: Option<String>,
) -> Result<announcement::Model> {
    let administrator = gate::administrator(services, caller, &ANNOUNCEMENTS).await?;
    let body = checked(
        "body",
        tokio::task::spawn_blocking(|| Body::parse(body, Kind::Comment, None)).await?,
    )?;
    let client_key = checked("clientKey", client_key::parse(client_key))?;
    services.store.write(Announce { administrator, body, client_key }).await
}

struct Announce {
    administrator: MemberId,
    body: Body,
    client_key: Option<String>,
}

#[async_trait]
impl Action<Event> for Announce {
    type Output = announcement::Model;

    async fn run(&self, tx: &Transaction) -> Result<Self::Output> {
        if let Some(earlier) = tx
            .find_any::<announcement::Entity, _>(Column::ClientKey, self.client_key.clone())
            .await?
            .pop()
        {
            return Ok(earlier);
        }
        let row = announcement::ActiveModel {
            id: NotSet,
            source_body: Set(self.body.source.clone()),
            html: Set(self.body.html.clone()),
            client_key: Set(self.client_key.clone()),
        };
        let row = announcement::Entity::insert(row).exec_with_returning(tx).await?;
        uses::attach_mentioned(tx, Holder::Announcement(row.id), &row.source_body).await?;
        tx.record(Event::Announced { announcement: row.id, after: MemberId(0) });
        audit::record(
            tx,
            Some(self.administrator),
            Act::Announce,
            Target::default(),
            &text::shorten(&row.source_body, 200),
        )
        .await?;
        Ok(row)
    }
}

platform::row_by_id!(AnnouncementById(i64) => announcement::Entity, Column::Id, announcement::Model);
