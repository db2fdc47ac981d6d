//! What the site itself tells members: announcements, and what a moderator did. These name no
//! actor, so no block stops them and no moderator is exposed.

use entity::notification::{ActiveModel, Column, Kind};
use entity::{MemberId, credential, muted_notification};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, Set};

use crate::Transaction;
use crate::events::{Event, PostRef};

const MEMBERS_PER_JOB: usize = 250;

pub fn wants(event: &Event) -> bool {
    matches!(
        event,
        Event::Announced { .. }
            | Event::PostHidden { .. }
            | Event::PostApproved { .. }
            | Event::Moderated { .. }
    )
}

/// Returns how many it told.
pub async fn handle(tx: &Transaction, event: &Event) -> Result<usize> {
    match *event {
        Event::PostHidden { post } => {
            tell(tx, Kind::PostHidden, post.id.0, None, Vec::from_iter(post.author)).await
        }
        Event::PostApproved { post } => {
            tell(tx, Kind::PostApproved, post.id.0, Some(post), Vec::from_iter(post.author)).await
        }
        Event::Moderated { member, entry } => {
            tell(tx, Kind::Moderated, entry, None, vec![member]).await
        }
        Event::Announced { announcement, after } => {
            use credential::Column::MemberId as Id;
            let accounts = credential::Entity::find()
                .select_only()
                .column(Id)
                .filter(Id.gt(after))
                .order_by_asc(Id);
            let members: Vec<MemberId> =
                accounts.limit(MEMBERS_PER_JOB as u64).into_tuple().all(tx).await?;
            if let Some(&after) = members.get(MEMBERS_PER_JOB - 1) {
                tx.record(Event::Announced { announcement, after });
            }
            tell(tx, Kind::Announcement, announcement, None, members).await
        }
        _ => Ok(0),
    }
}

/// With a `post`, the notification goes out of sight when that does.
async fn tell(
    tx: &Transaction,
    kind: Kind,
    subject: i64,
    post: Option<PostRef>,
    mut members: Vec<MemberId>,
) -> Result<usize> {
    let muted = tx
        .find_any::<muted_notification::Entity, _>(
            muted_notification::Column::MemberId,
            members.clone(),
        )
        .await?;
    members.retain(|member| !muted.iter().any(|row| (row.member_id, row.kind) == (*member, kind)));
    let rows = members.into_iter().map(|member| ActiveModel {
        recipient_id: Set(member),
        kind: Set(kind),
        subject_id: Set(subject),
        actor_count: Set(0),
        post_id: Set(post.map(|post| post.id)),
        question_id: Set(post.map(|post| post.thread)),
        is_read: Set(false),
        created_at: Set(tx.now()),
        ..ActiveModel::default()
    });
    let mut again = OnConflict::columns([Column::SubjectId, Column::Kind, Column::RecipientId]);
    again.update_columns([Column::IsRead, Column::CreatedAt]);
    let told = tx.upsert_all(rows.collect(), again).await?;
    for row in &told {
        tx.record(Event::Notified { recipient: row.recipient_id, notification: row.id });
    }
    Ok(told.len())
}
