//! Taking in an image.

use std::io::Read;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use content::image::{self, Picture, Prepared};
use entity::MemberId;
use entity::upload::{ActiveModel, Entity, Model};
use futures_util::future::join_all;
use platform::digest::random_hex;
use platform::error::{Error, Mistake, Result, checked};
use platform::rate_limit::Limit;
use platform::store::Action;
use platform::workers::Workers;
use sea_orm::{EntityTrait, NotSet, Set};
use tokio::sync::Mutex;

use super::lookups::used_bytes;
use super::{STEM_BYTES, removal};
use crate::accounts::{Caller, gate, members};
use crate::events::Event;
use crate::{Services, Transaction};

const PER_MEMBER: Limit = Limit { name: "upload", attempts: 60, per: Duration::from_secs(600) };
/// So that the quota also bounds the number of files.
const LEAST_CHARGE: usize = 16 << 10;

/// An image may take about 110 MiB to decode.
static DECODERS: LazyLock<Workers> = LazyLock::new(|| Workers::new("images", 2, 32));
/// By member id, so that one member's images are decoded one at a time.
static TURNS: [Mutex<()>; 64] = [const { Mutex::const_new(()) }; 64];

/// Someone who has passed the gate, so that their file is worth reading.
pub struct Uploader(pub MemberId);

pub async fn admit(services: &Services, caller: &Caller) -> Result<Uploader> {
    gate::member(services, caller, &PER_MEMBER).await.map(Uploader)
}

pub async fn store(
    services: Arc<Services>,
    Uploader(owner): Uploader,
    mut file: impl Read + Send + 'static,
) -> Result<Model> {
    let turn = TURNS[owner.0 as usize % TURNS.len()].lock().await;
    let preparing = DECODERS.run(move || {
        let (_turn, mut bytes) = (turn, Vec::new());
        file.read_to_end(&mut bytes).map_err(Error::unavailable)?;
        checked("file", image::prepare(bytes))
    });
    let prepared = preparing.await??;
    // In a task, so that a client who hangs up leaves no row without its files.
    tokio::spawn(async move { keep(&services, owner, prepared).await }).await?
}

/// The row comes first, so that no file is ever left without one to delete it by.
async fn keep(
    services: &Services,
    owner: MemberId,
    Prepared { full, thumbnail, square }: Prepared,
) -> Result<Model> {
    let (store, storage) = (&services.store, &services.uploads);
    storage.require_shared(store).await?;
    let stem = random_hex::<STEM_BYTES>();
    let name =
        |suffix, picture: &Picture| Set(format!("{stem}{suffix}.{}", picture.format.extension()));
    let bytes =
        (full.bytes.len() + thumbnail.bytes.len() + square.bytes.len()).max(LEAST_CHARGE) as i32;
    let row = ActiveModel {
        id: NotSet,
        owner_id: Set(Some(owner)),
        file: name("", &full),
        thumbnail_file: name("-thumbnail", &thumbnail),
        square_file: name("-square", &square),
        width: Set(full.width.cast_signed()),
        height: Set(full.height.cast_signed()),
        bytes: Set(bytes),
        stem: Set(stem.clone()),
        ..ActiveModel::default()
    };
    let room = storage.quota - i64::from(bytes);
    removal::make_room(store, owner, room).await?;
    let upload = store.write(Reserve { owner, row, room }).await?;

    let files = upload.files().into_iter().zip([full, thumbnail, square]);
    let written =
        join_all(files.map(|(name, picture)| storage.blobs.put(name, picture.bytes))).await;
    // The account may have been deleted meanwhile, and the row with it.
    let outcome = written
        .into_iter()
        .collect::<Result<()>>()
        .and(members::acting(&store.db.reader, owner).await);
    if outcome.is_err() {
        store.write(removal::Discard(vec![upload.id])).await?;
    }
    outcome.map(|_| upload)
}

struct Reserve {
    owner: MemberId,
    row: ActiveModel,
    /// The most that their other uploads may take.
    room: i64,
}

#[async_trait]
impl Action<Event> for Reserve {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        if used_bytes(tx, self.owner).await? > self.room {
            return Err(Mistake::invalid(
                "file",
                "Your uploads have filled your quota. Delete some first.",
            )
            .into());
        }
        let row = ActiveModel { created_at: Set(tx.now()), ..self.row.clone() };
        Ok(Entity::insert(row).exec_with_returning(tx).await?)
    }
}
