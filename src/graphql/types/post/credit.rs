use async_graphql::Object;

use crate::types::wraps;

wraps!(Credit, entity::post_credit::Model);

/// The origin of an imported post.
#[Object]
impl Credit {
    /// The author's name at the source, as plain text. Null if the source gives none.
    async fn author_name(&self) -> Option<&str> {
        self.0.author_name.as_deref()
    }

    /// The author's page at the source, if it is known.
    async fn author_url(&self) -> Option<&str> {
        self.0.author_url.as_deref()
    }

    /// The original post, if its address is known.
    async fn source_url(&self) -> Option<&str> {
        self.0.source_url.as_deref()
    }

    /// Such as `CC BY-SA 4.0`. Null if the source names none.
    async fn license(&self) -> Option<&str> {
        Some(self.0.license.as_str()).filter(|license| !license.is_empty())
    }
}
