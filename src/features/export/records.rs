//! What goes into each JSON file of an export. It holds no secret, and nothing that others keep private.

use std::collections::HashMap;
use std::fmt::Debug;

use entity::{
    Followed, MemberId, MessageId, PostId, TagId, audit_entry, block, bookmark, follow, member,
    message, message_copy, muted_notification, notification, post, post_tag, post_text, report,
    reputation_change, review_case, tag, upload, vote,
};
use platform::clock::{self, rfc3339};
use platform::db::Dialect;
use platform::error::{Error, Result};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde_json::{Value, json};

use super::Archive;
use crate::accounts::{credentials, members, sign_ins};
use crate::lifting;
use crate::posts::revisions::{self, EarlierRevision};

/// How the API spells ids.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub post: fn(PostId) -> String,
    pub member: fn(MemberId) -> String,
}

/// Returns the names of the member's uploaded files.
pub(super) async fn write_all(
    archive: &mut Archive,
    db: &DatabaseConnection,
    me: MemberId,
    ids: Spelling,
) -> Result<Vec<String>> {
    archive.add_object("account.json", &account(db, me, ids).await?).await?;

    let own = post::Entity::find()
        .filter(post::Column::AuthorId.eq(me))
        .select_only()
        .columns([post::Column::Id, post::Column::Revision]);
    let own: Vec<(PostId, i32)> = own.order_by_asc(post::Column::Id).into_tuple().all(db).await?;
    let replaced = own.iter().flat_map(|&(post, current)| {
        (1..current).map(move |number| EarlierRevision { post, number })
    });
    archive
        .add_list("revisions.json", &replaced.collect::<Vec<_>>(), async |keys| {
            revisions(db, keys, ids).await
        })
        .await?;
    let own: Vec<_> = own.into_iter().map(|(post, _)| post).collect();
    archive.add_list("posts.json", &own, async |own| posts(db, own, ids).await).await?;

    let held = message_copy::Entity::find().filter(message_copy::Column::OwnerId.eq(me));
    let held = held.select_only().column(message_copy::Column::MessageId);
    let held: Vec<MessageId> =
        held.order_by_asc(message_copy::Column::MessageId).into_tuple().all(db).await?;
    archive.add_list("messages.json", &held, async |held| messages(db, me, held).await).await?;

    let followed = rows_of::<follow::Entity>(db, follow::Column::MemberId, me).await?;
    archive
        .add_list("follows.json", &followed, async |followed| follows(db, followed, ids).await)
        .await?;

    let votes = rows_of::<vote::Entity>(db, vote::Column::MemberId, me).await?;
    add_rows(archive, "votes.json", &votes, |row| {
        json!({ "postId": (ids.post)(row.post_id), "value": row.value, "createdAt": rfc3339(row.created_at) })
    }).await?;
    let bookmarks = rows_of::<bookmark::Entity>(db, bookmark::Column::MemberId, me).await?;
    add_rows(
        archive,
        "bookmarks.json",
        &bookmarks,
        |row| json!({ "postId": (ids.post)(row.post_id), "createdAt": rfc3339(row.created_at) }),
    )
    .await?;
    let blocks = rows_of::<block::Entity>(db, block::Column::MemberId, me).await?;
    add_rows(archive, "blocks.json", &blocks, |row| {
        json!({ "userId": (ids.member)(row.blocked_id), "createdAt": rfc3339(row.created_at) })
    }).await?;
    let told = rows_of::<notification::Entity>(db, notification::Column::RecipientId, me).await?;
    archive
        .add_list("notifications.json", &told, async |told| notifications(db, told, ids).await)
        .await?;
    let changes =
        rows_of::<reputation_change::Entity>(db, reputation_change::Column::MemberId, me).await?;
    add_rows(archive, "reputation.json", &changes, |row| {
        json!({ "reason": word(row.reason), "points": row.points, "postId": (ids.post)(row.post_id), "createdAt": rfc3339(row.created_at) })
    }).await?;
    let reports = rows_of::<report::Entity>(db, report::Column::ReporterId, me).await?;
    add_rows(archive, "reports.json", &reports, |row| {
        json!({ "reason": word(row.reason), "details": row.details, "createdAt": rfc3339(row.created_at) })
    }).await?;
    if let Some(records) = lifting::records::of(db, me).await? {
        archive.add_object("lifting.json", &records).await?;
    }
    let uploads = rows_of::<upload::Entity>(db, upload::Column::OwnerId, me).await?;
    Ok(uploads.into_iter().map(|upload| upload.file).collect())
}

async fn rows_of<E: EntityTrait>(
    db: &DatabaseConnection,
    owner: E::Column,
    me: MemberId,
) -> Result<Vec<E::Model>> {
    Ok(db.find_any::<E, _>(owner, [me]).await?)
}

async fn add_rows<T>(
    archive: &mut Archive,
    name: &str,
    rows: &[T],
    record: impl Fn(&T) -> Value,
) -> Result<()> {
    archive.add_list(name, rows, async |rows| Ok(rows.iter().map(&record).collect())).await
}

fn word(variant: impl Debug) -> String {
    format!("{variant:?}")
}

async fn account(db: &DatabaseConnection, me: MemberId, ids: Spelling) -> Result<Value> {
    let member = members::acting(db, me).await?;
    let credential = credentials::find(db, me).await?.ok_or(Error::Unauthenticated)?;
    let sign_ins = sign_ins::all_of(db, me, clock::now()).await?.into_iter().map(|row| {
        json!({
            "apiTokenName": row.token_name,
            "address": row.address,
            "userAgent": row.user_agent,
            "createdAt": rfc3339(row.created_at),
            "lastUsedAt": row.used_at.map(rfc3339),
        })
    });
    let muted =
        rows_of::<muted_notification::Entity>(db, muted_notification::Column::MemberId, me).await?;
    let described = rows_of::<tag::Entity>(db, tag::Column::DescribedBy, me).await?;
    let uploads = rows_of::<upload::Entity>(db, upload::Column::OwnerId, me).await?;
    let case = review_case::Entity::find()
        .filter(review_case::Column::SubjectId.eq(me.0))
        .filter(review_case::Column::Kind.eq(review_case::Kind::Member));
    let reported_profile = case.one(db).await?.and_then(|case| case.quote);
    let avatar = uploads.iter().find(|upload| member.avatar.as_ref() == Some(&upload.square_file));
    Ok(json!({
        "id": (ids.member)(me),
        "username": member.username,
        "displayName": member.display_name,
        "bio": member.bio,
        "avatar": avatar.map(|upload| format!("uploads/{}", upload.file)),
        "reportedProfile": reported_profile,
        "role": word(member.role),
        "reputation": member.reputation,
        "createdAt": rfc3339(member.created_at),
        "email": credential.email,
        "isEmailVerified": credential.is_email_verified,
        "pendingEmail": credential.pending_email,
        "phone": credential.phone,
        "singleSignOn": credential.oidc_key,
        "hasTotp": credential.totp_secret.is_some(),
        "mutedNotifications": Value::from_iter(muted.iter().map(|row| word(row.kind))),
        "tagDescriptions": Value::from_iter(described.into_iter().map(|tag| (tag.name, tag.description))),
        "signIns": Value::from_iter(sign_ins),
    }))
}

/// As they were typed, deleted ones too.
async fn posts(db: &DatabaseConnection, own: &[PostId], ids: Spelling) -> Result<Vec<Value>> {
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
            "kind": word(post.kind),
            "state": word(post.visibility),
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
    ids: Spelling,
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

async fn messages(db: &DatabaseConnection, me: MemberId, held: &[MessageId]) -> Result<Vec<Value>> {
    let mut messages =
        db.find_any::<message::Entity, _>(message::Column::Id, held.to_vec()).await?;
    messages.sort_by_key(|message| message.id);
    let names =
        usernames(db, messages.iter().flat_map(|row| [row.sender_id, row.recipient_id]).collect())
            .await?;
    let records = messages.iter().map(|row| {
        json!({
            "from": names.get(&row.sender_id),
            "to": names.get(&row.recipient_id),
            "body": if row.sender_id == me { &row.source_body } else { row.public_body() },
            "createdAt": rfc3339(row.created_at),
            "readAt": row.read_at.map(rfc3339),
        })
    });
    Ok(records.collect())
}

async fn notifications(
    db: &DatabaseConnection,
    told: &[notification::Model],
    ids: Spelling,
) -> Result<Vec<Value>> {
    let entry_of = |row: &notification::Model| {
        (row.kind == notification::Kind::Moderated).then_some(row.subject_id)
    };
    let entries: Vec<_> = told.iter().filter_map(entry_of).collect();
    let entries = db.find_any::<audit_entry::Entity, _>(audit_entry::Column::Id, entries).await?;
    let records = told.iter().map(|row| {
        let entry = entries.iter().find(|entry| Some(entry.id) == entry_of(row));
        json!({
            "kind": word(row.kind),
            "postId": row.post_id.map(ids.post),
            "moderation": entry.map(|it| json!({ "act": word(it.act), "reason": it.details })),
            "isRead": row.is_read,
            "createdAt": rfc3339(row.created_at),
        })
    });
    Ok(records.collect())
}

async fn follows(
    db: &DatabaseConnection,
    follows: &[follow::Model],
    ids: Spelling,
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

async fn usernames(
    db: &DatabaseConnection,
    ids: Vec<MemberId>,
) -> Result<HashMap<MemberId, String>> {
    let members = db.find_any::<member::Entity, _>(member::Column::Id, ids).await?;
    Ok(members.into_iter().map(|member| (member.id, member.username)).collect())
}

async fn tag_names(db: &DatabaseConnection, ids: Vec<TagId>) -> Result<HashMap<TagId, String>> {
    let tags = db.find_any::<tag::Entity, _>(tag::Column::Id, ids).await?;
    Ok(tags.into_iter().map(|tag| (tag.id, tag.name)).collect())
}
