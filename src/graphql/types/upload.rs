use async_graphql::{Context, ID, Object, SimpleObject};
use entity::upload::Model;
use features::Site;
use features::media::addresses;
pub use features::media::addresses::file_url;
use platform::error::Result;

use super::date_time::DateTime;
use super::wraps;
use crate::context::Execution;
use crate::id;

/// The Markdown or HTML of a post, a message or an announcement, as a response holds it.
pub async fn body_text(execution: &Execution, text: &str) -> Result<String> {
    let text = addresses::relocate(execution.site(), text, |key| execution.loaders.load(key));
    execution.spend_text(&text.await?)
}

/// The answer to an upload, with the names of the GraphQL type.
pub fn upload_json(site: &Site, upload: &Model) -> serde_json::Value {
    serde_json::json!({
        "id": id::encode(id::UPLOAD, &[upload.id.0]),
        "url": file_url(site, &upload.file),
        "thumbnailUrl": file_url(site, &upload.thumbnail_file),
        "squareUrl": file_url(site, &upload.square_file),
        "width": upload.width,
        "height": upload.height,
    })
}

wraps!(Image, Model);

/// An image that the viewer sent to `POST /uploads`. Anyone who has one of its URLs can fetch it,
/// unless every post that shows it is out of sight.
#[Object]
impl Image {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::UPLOAD, &[self.0.id.0]).into()
    }

    /// The whole image.
    async fn url(&self, ctx: &Context<'_>) -> String {
        file_url(Execution::of(ctx).site(), &self.0.file)
    }

    /// A still of at most 640 pixels a side.
    async fn thumbnail_url(&self, ctx: &Context<'_>) -> String {
        file_url(Execution::of(ctx).site(), &self.0.thumbnail_file)
    }

    /// A still of its middle, of at most 256 pixels a side.
    async fn square_url(&self, ctx: &Context<'_>) -> String {
        file_url(Execution::of(ctx).site(), &self.0.square_file)
    }

    /// In pixels, upright.
    async fn width(&self) -> i32 {
        self.0.width
    }

    /// In pixels, upright.
    async fn height(&self) -> i32 {
        self.0.height
    }

    /// What it counts against the quota.
    async fn bytes(&self) -> i32 {
        self.0.bytes
    }

    /// When it was uploaded.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

/// The room for the viewer's uploads. The numbers are whole, but can outgrow `Int`.
#[derive(SimpleObject)]
pub struct UploadQuota {
    /// What their uploads take.
    pub used_bytes: f64,
    /// The most that they may take.
    pub limit_bytes: f64,
}
