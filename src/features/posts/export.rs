//! Posts, their earlier versions and tag descriptions, in a member's export.

use std::collections::HashMap;

use entity::{PostId, TagId, post, post_tag, post_text, tag};
use platform::clock::rfc3339;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde_json::{Value, json};

use super::revisions::{self, EarlierRevision};
use crate::IdEncoder;
use crate::registry::{MemberExport, variant_name};

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let described = export.rows::<tag::Entity>(tag::Column::DescribedBy).await?;
    let descriptions = described.into_iter().map(|tag| (tag.name, tag.description));
    export.add_to_account(json!({ "tagDescriptions": Value::from_iter(descriptions) }));

    let (db, me, ids) = (export.db, export.member, export.ids);
    let own = post::Entity::find()
        .filter(post::Column::AuthorId.eq(me))
        .select_only()
        .columns([post::Column::Id, post::Column::Revision]);
    let own: Vec<(PostId, i32)> = own.order_by_asc(post::Column::Id).into_tuple().all(db).await?;
    let replaced = own.iter().flat_map(|&(post, current)| {
        (1..current).map(move |number| EarlierRevision { post, number })
    });
    let replaced: Vec<_> = replaced.collect();
    export.archive.add_list("revisions.json", &replaced, |keys| revisions(db, keys, ids)).await?;
    let own: Vec<_> = own.into_iter().map(|(post, _)| post).collect();
    export.archive.add_list("posts.json", &own, |own| posts(db, own, ids)).await
}

/// As they were typed, deleted ones too.
async fn posts(db: &DatabaseConnection, own: &[PostId], ids: IdEncoder) -> Result<Vec<Value>> {
    let mut posts = db.find_any::<post::Entity, _>(post::Column::Id, own.to_vec()).await?;
    posts.sort_by_key(|post| post.id);
    let texts =
        db.find_any::<post_text::Entity, _>(post_text::Column::PostId, own.to_vec()).await?;
    let mut links =
        db.find_any::<post_tag::Entity, _>(post_tag::Column::PostId, own.to_vec()).await?;
    links.sort_by_key(|link| link.place);
    let tags = tag_names(db, links.iter().map(|link| link.tag_id).collect()).await?;
    let records = posts.iter().map(|post| {
        let text = texts.iter().find(|text| text.post_id == post.id);
        let tags =
            links.iter().filter(|link| link.post_id == post.id).map(|link| tags.get(&link.tag_id));
        json!({
            "id": (ids.post)(post.id),
            "kind": variant_name(post.kind),
            "state": variant_name(post.visibility),
            "parentId": post.parent_id.map(ids.post),
            "replyToId": post.reply_to_id.map(ids.post),
            "title": text.and_then(|text| text.source_title.as_ref()),
            "body": text.map(|text| &text.source_body),
            "tags": tags.collect::<Vec<_>>(),
            "score": post.score,
            "isAccepted": post.is_accepted,
            "createdAt": rfc3339(post.created_at),
            "editedAt": post.edited_at.map(rfc3339),
        })
    });
    Ok(records.collect())
}

async fn revisions(
    db: &DatabaseConnection,
    keys: &[EarlierRevision],
    ids: IdEncoder,
) -> Result<Vec<Value>> {
    let rows = revisions::rows_of(db, keys.iter()).all(db).await?;
    let found: HashMap<_, _> = rows.iter().map(|row| ((row.post_id, row.number), row)).collect();
    let records = keys.iter().filter_map(|key| found.get(&(key.post, key.number))).map(|row| {
        json!({
            "postId": (ids.post)(row.post_id),
            "number": row.number,
            "title": row.title,
            "body": row.source_body,
            "tags": row.tags.split_whitespace().collect::<Vec<_>>(),
            "isHidden": row.is_hidden,
            "createdAt": rfc3339(row.created_at),
        })
    });
    Ok(records.collect())
}

pub async fn tag_names(db: &DatabaseConnection, ids: Vec<TagId>) -> Result<HashMap<TagId, String>> {
    let tags = db.find_any::<tag::Entity, _>(tag::Column::Id, ids).await?;
    Ok(tags.into_iter().map(|tag| (tag.id, tag.name)).collect())
}
