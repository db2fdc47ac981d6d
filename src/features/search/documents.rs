//! What the index holds of a post.
//!
//! Each question and each answer is a document of its own, so a new answer costs the same in a
//! thread of any length, and one that is out of sight can be left out as a search runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use content::html;
use content::search::{Word, spaced, terms, words};
use entity::post::Kind;
use entity::search_document::{Column, Entity, Model};
use entity::{MemberId, PostId, post, post_tag, post_text, tag};
use platform::db::Dialect;
use platform::db::text_index::{self, Entry};
use platform::error::Result;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect,
};

use crate::Transaction;
use crate::posts::access;

/// What a title and tags add to each document, roughly.
const HEADING_BYTES: i64 = 200;
/// Taking words out of the index is the slower part.
const REMOVAL_COST: i64 = 4;

/// Where a term comes from. It is stored as the term's first letter, so that the index alone tells
/// a title from a body, and applies the filters.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Field {
    /// A question's title and tags.
    Heading = b'h',
    Question = b'q',
    Answer = b'a',
    /// The heading of an answer's question.
    Context = b'c',
    Tag = b't',
    Asker = b'u',
}

impl Field {
    pub fn term(self, text: impl Display) -> String {
        format!("{}{text}", char::from(self as u8))
    }
}

struct Thread {
    title: String,
    asker: Option<MemberId>,
    tags: Vec<tag::Model>,
}

/// The public text of a readable question or answer.
pub struct Text {
    post: post::Model,
    html: String,
    thread: Arc<Thread>,
}

/// About how many bytes indexing each post adds and takes out. No text is read for this.
pub async fn sizes(db: &impl ConnectionTrait, ids: &[PostId]) -> Result<HashMap<PostId, i64>> {
    let new = "SELECT octet_length(html) FROM post_text WHERE post_id = post.id";
    let old = "SELECT octet_length(body) FROM search_document WHERE post_id = post.id";
    let size =
        format!("{HEADING_BYTES} + COALESCE(({new}), 0) + {REMOVAL_COST} * COALESCE(({old}), 0)");
    let sizes = post::Entity::find()
        .select_only()
        .column(post::Column::Id)
        .expr_as(Expr::cust(format!("CAST({size} AS BIGINT)")), "size")
        .filter(db.any_of(post::Column::Id, ids.iter().copied()))
        .filter(post::Column::Kind.ne(Kind::Comment));
    Ok(sizes.into_tuple::<(PostId, i64)>().all(db).await?.into_iter().collect())
}

/// Leaves out comments, and what is not readable.
pub async fn read(db: &impl ConnectionTrait, ids: Vec<PostId>) -> Result<BTreeMap<PostId, Text>> {
    let mut posts = access::find_all(db, ids).await?;
    posts.retain(|post| post.kind != Kind::Comment);
    if posts.is_empty() {
        return Ok(BTreeMap::new());
    }
    let threads = threads(db, posts.iter().map(post::Model::thread_id).collect()).await?;
    let bodies = post_text::Entity::find()
        .select_only()
        .columns([post_text::Column::PostId, post_text::Column::Html])
        .filter(db.any_of(post_text::Column::PostId, posts.iter().map(|post| post.id)));
    let mut bodies: HashMap<PostId, String> =
        bodies.into_tuple::<(PostId, String)>().all(db).await?.into_iter().collect();
    let texts = posts.into_iter().filter_map(|post| {
        let (html, thread) = (bodies.remove(&post.id)?, threads.get(&post.thread_id())?.clone());
        Some((post.id, Text { post, html, thread }))
    });
    Ok(texts.collect())
}

async fn threads(
    db: &impl ConnectionTrait,
    ids: HashSet<PostId>,
) -> Result<HashMap<PostId, Arc<Thread>>> {
    let questions = access::find_all(db, ids.iter().copied().collect()).await?;
    let links = db.find_any::<post_tag::Entity, _>(post_tag::Column::PostId, ids).await?;
    let tag_ids: HashSet<_> = links.iter().map(|link| link.tag_id).collect();
    let tags = db.find_any::<tag::Entity, _>(tag::Column::Id, tag_ids).await?;
    let tags: HashMap<_, _> = tags.iter().map(|tag| (tag.id, tag)).collect();
    let threads = questions.into_iter().map(|question| {
        let own = links.iter().filter(|link| link.post_id == question.id);
        let tags = own.filter_map(|link| tags.get(&link.tag_id).copied()).cloned().collect();
        let title = question.title.unwrap_or_default();
        (question.id, Arc::new(Thread { title, asker: question.author_id, tags }))
    });
    Ok(threads.collect())
}

impl Text {
    fn document(&self) -> (Model, Entry) {
        let Self { post, html, thread } = self;
        let names = thread.tags.iter().map(|tag| &tag.name);
        let heading: Vec<Vec<Word>> =
            [&thread.title].into_iter().chain(names).map(|text| words(text)).collect();
        let body = words(&html::excerpt(html, usize::MAX));
        let (heading_field, body_field) = match post.kind {
            Kind::Question => (Field::Heading, Field::Question),
            _ => (Field::Context, Field::Answer),
        };
        let in_heading: foldhash::HashSet<_> =
            heading.iter().flat_map(|part| terms(part)).collect();
        let in_body: foldhash::HashSet<_> = terms(&body).collect();
        let all = (thread.tags.iter().map(|tag| Field::Tag.term(tag.id.0)))
            .chain(thread.asker.map(|asker| Field::Asker.term(asker.0)))
            .chain(in_heading.iter().map(|term| heading_field.term(term)))
            .chain(in_body.iter().map(|term| body_field.term(term)));
        let row = Model {
            post_id: post.id,
            question_id: post.thread_id(),
            author_id: post.author_id,
            asker_id: thread.asker,
            body_length: body.len().try_into().unwrap_or(i32::MAX),
            // Two spaces then stand between the parts, so no phrase runs from one into the next.
            heading: heading.iter().map(|part| spaced(part)).collect(),
            body: spaced(&body),
        };
        (row, Entry::new(post.id.0, all))
    }
}

pub struct Documents {
    pub rows: Vec<Model>,
    pub entries: Vec<Entry>,
}

impl Documents {
    pub async fn from_texts(texts: BTreeMap<PostId, Text>) -> Result<Self> {
        let cut = move || texts.values().map(Text::document).unzip();
        let (rows, entries) = tokio::task::spawn_blocking(cut).await?;
        Ok(Self { rows, entries })
    }

    /// Puts these in place of whatever the index holds of `posts`.
    pub async fn replace(&self, tx: &Transaction, posts: &[PostId]) -> Result<()> {
        let old = Entity::delete_many().filter(tx.any_of(Column::PostId, posts.iter().copied()));
        if old.exec(tx).await?.rows_affected > 0 {
            text_index::remove(tx, posts.iter().map(|post| post.0).collect()).await?;
        }
        if !self.rows.is_empty() {
            tx.insert_all(self.rows.iter().map(|row| row.clone().into_active_model()).collect())
                .await?;
            text_index::add(tx, &self.entries).await?;
        }
        Ok(())
    }
}
