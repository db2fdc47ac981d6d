//! What the journal says has changed. Reading it here spares each vote a job of its own.

use entity::event::{Column, Entity};
use entity::post::Kind;
use entity::{MemberId, Millis, PostId};
use platform::error::Result;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::progress;
use crate::events::Event;

const EVENTS_AT_ONCE: u64 = 5000;
/// Ahead of any backlog of votes or imports.
const FIRST: Millis = 0;

#[derive(Default)]
pub struct News {
    /// It covers the events after this position, up to `until`.
    pub after: i64,
    pub until: i64,
    /// Each with when it is due.
    pub questions: Vec<(PostId, Millis)>,
    /// Those whose accounts may have closed, or whose reputation was mended.
    pub members: Vec<MemberId>,
    /// Any question may have changed: events were lost before they were read, or counters mended.
    pub has_gap: bool,
    /// Something happened besides ranking.
    pub has_activity: bool,
    pub has_more: bool,
}

pub async fn read(db: &DatabaseConnection) -> Result<News> {
    let after = progress(db).await?.last_event;
    let rows = Entity::find().filter(Column::Id.gte(after)).order_by_asc(Column::Id);
    let rows = rows.limit(EVENTS_AT_ONCE).all(db).await?;
    let mut news = News {
        after,
        until: rows.last().map_or(0, |row| row.id),
        has_gap: rows.first().is_none_or(|row| row.id > after + 1),
        has_more: rows.len() as u64 == EVENTS_AT_ONCE,
        ..News::default()
    };
    for row in rows.iter().filter(|row| row.id > after) {
        // One that a newer release wrote is passed over.
        let event = serde_json::from_str(&row.payload).ok();
        news.has_activity |= !matches!(event, Some(Event::Ranked));
        event.into_iter().for_each(|event| news.note(event, row.created_at));
    }
    Ok(news)
}

impl News {
    fn note(&mut self, event: Event, at: Millis) {
        match event {
            Event::Posted { post, .. }
            | Event::Edited { post, .. }
            | Event::Deleted { post, .. }
            | Event::Restored { post, .. }
            | Event::Marked { post } => {
                let due = if post.kind == Kind::Question { FIRST } else { at };
                self.questions.push((post.thread, due));
            }
            Event::Voted { post, .. } if post.kind != Kind::Comment => {
                self.questions.push((post.thread, at));
            }
            Event::Cascaded { thread, .. } => self.questions.push((thread, at)),
            Event::Viewed { questions } => {
                self.questions.extend(questions.into_iter().map(|question| (question, at)));
            }
            Event::ProfileChanged { member } => self.members.push(member),
            Event::Recounted { members } => {
                self.members.extend(members);
                self.has_gap = true;
            }
            _ => {}
        }
    }
}
