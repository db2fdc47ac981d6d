//! What tells a site from others that share its Redis or its storage.

use anyhow::Context;
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::digest::random_hex;

/// Random. That of a restored copy is its original's, a dot, and more.
pub struct SiteId(pub(super) String);

impl SiteId {
    pub async fn read(db: &impl ConnectionTrait) -> anyhow::Result<Self> {
        let site = entity::site::Entity::find().one(db).await?;
        Ok(Self(site.context("the site table is empty")?.id))
    }

    /// The part that all copies have in common, as they do the names of their uploads.
    pub fn original(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }

    pub fn of_a_copy(&self) -> String {
        format!("{}.{}", self.original(), random_hex::<8>())
    }
}
