use async_graphql::{ID, Object};

use super::wraps;
use crate::graphql::id::GlobalId;

wraps!(Tag, entity::tag::Model);

/// A topic that questions are filed under.
#[Object]
impl Tag {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::Tag(self.0.id).into()
    }

    /// In lower case, with hyphens for spaces.
    async fn name(&self) -> &str {
        &self.0.name
    }
}
