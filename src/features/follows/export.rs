//! What a member follows, in their export.

use entity::{Followed, follow};
use platform::error::Result;
use sea_orm::DatabaseConnection;
use serde_json::{Value, json};

use crate::IdEncoder;
use crate::accounts::export::usernames;
use crate::posts::export::tag_names;
use crate::registry::MemberExport;

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let (db, ids) = (export.db, export.ids);
    let rows = export.rows::<follow::Entity>(follow::Column::MemberId).await?;
    export.archive.add_list("follows.json", &rows, |rows| follows(db, rows, ids)).await
}

async fn follows(
    db: &DatabaseConnection,
    follows: &[follow::Model],
    ids: IdEncoder,
) -> Result<Vec<Value>> {
    let followed = || follows.iter().map(|follow| follow.source.followed());
    let (mut members, mut tags) = (Vec::new(), Vec::new());
    for followed in followed() {
        match followed {
            Followed::Member(member) => members.push(member),
            Followed::Tag(tag) => tags.push(tag),
            Followed::Question(_) => {}
        }
    }
    let (members, tags) = (usernames(db, members).await?, tag_names(db, tags).await?);
    let records = followed().map(|followed| match followed {
        Followed::Member(member) => json!({ "username": members.get(&member) }),
        Followed::Question(question) => json!({ "questionId": (ids.post)(question) }),
        Followed::Tag(tag) => json!({ "tag": tags.get(&tag) }),
    });
    Ok(records.collect())
}
