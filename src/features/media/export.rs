//! A member's images, in their export.

use entity::upload::{Column, Entity};
use futures_util::StreamExt;
use platform::error::{Error, Result};
use serde_json::json;

use super::lookups;
use crate::accounts::members;
use crate::registry::MemberExport;

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let uploads = export.rows::<Entity>(Column::OwnerId).await?;
    let member = members::acting(export.db, export.member).await?;
    let avatar = uploads.iter().find(|upload| member.avatar.as_ref() == Some(&upload.square_file));
    export.add_to_account(json!({ "avatar": avatar.map(|it| format!("uploads/{}", it.file)) }));

    let mut lost = Vec::new();
    for upload in uploads {
        let Some(blob) = lookups::stored(export.services, &upload.file).await? else {
            lost.push(upload.file);
            continue;
        };
        export.archive.start(&format!("uploads/{}", upload.file))?;
        let mut chunks = blob.into_stream();
        while let Some(chunk) = chunks.next().await {
            export.archive.add(&chunk.map_err(Error::unavailable)?).await?;
        }
    }
    if !lost.is_empty() {
        export.archive.add_object("lost-uploads.json", &lost.into()).await?;
    }
    Ok(())
}
