//! The writes to posts. Members' posts and imported ones take the same path.

use std::collections::HashSet;

use content::text;
use entity::post::{ActiveModel, Column, Entity, Kind, Model, Visibility};
use entity::{MemberId, Millis, PostId, post_credit, post_revision, post_text};
use platform::db::{Dialect, Keyed};
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QuerySelect, Set};

use super::{Body, access, removal, score_changes, tags};
use crate::Transaction;
use crate::accounts::reputation;

#[derive(Clone)]
pub struct NewPost {
    pub placement: Placement,
    pub author: Option<MemberId>,
    pub body: Body,
    pub masked_title: Option<String>,
    pub created_at: Millis,
    pub client_key: Option<String>,
    pub origin: Option<Origin>,
}

#[derive(Clone)]
pub enum Placement {
    Question { title: String, tags: Vec<String> },
    Answer { question: PostId, is_accepted: bool },
    Comment { question: PostId, parent: PostId, reply_to: Option<PostId> },
}

/// What an imported post brings with it.
#[derive(Clone, Default)]
pub struct Origin {
    pub upvotes: i32,
    pub downvotes: i32,
    pub views: i32,
    pub credit: Option<Credit>,
    pub history: History,
}

#[derive(Clone, Default)]
pub struct History {
    /// The versions before the current one, oldest first.
    pub replaced: Vec<Version>,
    pub edited_at: Option<Millis>,
}

#[derive(Clone, Default)]
pub struct Version {
    pub title: Option<String>,
    pub body: String,
    pub tags: Vec<String>,
    pub created_at: Millis,
}

#[derive(Clone)]
pub struct Credit {
    pub author_name: Option<String>,
    pub author_url: Option<String>,
    pub source_url: Option<String>,
    pub license: String,
}

impl NewPost {
    fn title(&self) -> Option<&String> {
        match &self.placement {
            Placement::Question { title, .. } => Some(title),
            _ => None,
        }
    }

    fn row(&self) -> ActiveModel {
        let (kind, question, parent, reply_to) = match self.placement {
            Placement::Question { .. } => (Kind::Question, None, None, None),
            Placement::Answer { question, .. } => {
                (Kind::Answer, Some(question), Some(question), None)
            }
            Placement::Comment { question, parent, reply_to } => {
                (Kind::Comment, Some(question), Some(parent), reply_to)
            }
        };
        let (upvotes, downvotes) =
            self.origin.as_ref().map_or((0, 0), |origin| (origin.upvotes, origin.downvotes));
        let history = self.origin.as_ref().map(|origin| &origin.history);
        ActiveModel {
            id: NotSet,
            kind: Set(kind),
            visibility: Set(Visibility::Visible),
            revision: Set(1 + history.map_or(0, |it| it.replaced.len() as i32)),
            author_id: Set(self.author),
            question_id: Set(question),
            parent_id: Set(parent),
            reply_to_id: Set(reply_to),
            is_accepted: Set(matches!(self.placement, Placement::Answer { is_accepted: true, .. })),
            answer_count: Set(0),
            comment_count: Set(0),
            upvotes: Set(upvotes),
            downvotes: Set(downvotes),
            score: Set(upvotes - downvotes),
            base_upvotes: Set(upvotes),
            base_downvotes: Set(downvotes),
            view_count: Set(self.origin.as_ref().map_or(0, |origin| origin.views)),
            created_at: Set(self.created_at),
            edited_at: Set(history.and_then(|it| it.edited_at)),
            client_key: Set(self.client_key.clone()),
            title: Set(self
                .masked_title
                .as_ref()
                .or(self.title())
                .map(|title| text::single_line(title))),
            excerpt: Set(self.body.excerpt.clone()),
            ..ActiveModel::default()
        }
    }

    fn text_row(&self, post_id: PostId) -> post_text::ActiveModel {
        let (source_body, html) = (self.body.source.clone(), self.body.html.clone());
        let source_title = self.title().cloned();
        post_text::Model {
            post_id,
            source_title,
            source_body,
            masked_body: self.body.masked.clone(),
            html,
        }
        .into_active_model()
    }

    fn revision_rows(&self, post_id: PostId) -> impl Iterator<Item = post_revision::ActiveModel> {
        let replaced = self.origin.iter().flat_map(|origin| &origin.history.replaced);
        (1..).zip(replaced).map(move |(number, version)| {
            let row = post_revision::Model {
                post_id,
                number,
                title: version.title.as_deref().map(text::single_line),
                source_body: version.body.clone(),
                masked_body: None,
                tags: version.tags.join(" "),
                created_at: version.created_at,
                is_hidden: false,
            };
            row.into_active_model()
        })
    }

    fn credit_row(&self, post_id: PostId) -> Option<post_credit::ActiveModel> {
        let Credit { author_name, author_url, source_url, license } =
            self.origin.as_ref()?.credit.clone()?;
        Some(
            post_credit::Model { post_id, author_name, author_url, source_url, license }
                .into_active_model(),
        )
    }
}

/// Adds posts with their text, tags and credit, and counts them on their parents.
/// Returns them in the same order.
pub async fn insert(tx: &Transaction, new: &[&NewPost]) -> Result<Vec<Model>> {
    unseat_accepted_answers(tx, new).await?;
    let posts =
        tx.insert_numbered(new.iter().map(|post| post.row()).collect(), |post| post.id).await?;
    let pairs = || new.iter().zip(&posts);
    tx.insert_all(pairs().map(|(new, post)| new.text_row(post.id)).collect()).await?;
    tx.insert_all(pairs().filter_map(|(new, post)| new.credit_row(post.id)).collect()).await?;
    tx.insert_all(pairs().flat_map(|(new, post)| new.revision_rows(post.id)).collect()).await?;
    let tagged = pairs().filter_map(|(new, post)| match &new.placement {
        Placement::Question { tags, .. } => Some((post, tags.as_slice())),
        _ => None,
    });
    tags::attach(tx, tagged.collect()).await?;
    count_on_parents(tx, &posts, 1).await?;
    let upvotes = posts.iter().filter_map(|post| Some((post.author_id?, post.upvotes)));
    reputation::count_imported_upvotes(tx, upvotes.collect()).await?;
    Ok(posts)
}

/// As [`insert`], for posts whose parents may have gone out of sight since an earlier import.
pub async fn insert_imported(tx: &Transaction, new: &[&NewPost]) -> Result<Vec<PostId>> {
    let posts = insert(tx, new).await?;
    let parents: HashSet<_> = posts.iter().filter_map(|post| post.parent_id).collect();
    let gone =
        Entity::find().select_only().column(Column::Id).filter(tx.any_of(Column::Id, parents));
    let gone: Vec<PostId> = gone.filter(access::readable().not()).into_tuple().all(tx).await?;
    let under = posts.iter().filter(|post| post.parent_id.is_some_and(|id| gone.contains(&id)));
    removal::set_state(tx, under.map(|post| post.id).collect(), Visibility::UnderRemoved).await?;
    Ok(posts.iter().map(|post| post.id).collect())
}

/// A question has one accepted answer, and a later dump may bring another.
async fn unseat_accepted_answers(tx: &Transaction, new: &[&NewPost]) -> Result<()> {
    let questions = new.iter().filter_map(|post| match post.placement {
        Placement::Answer { question, is_accepted: true } => Some(question),
        _ => None,
    });
    let questions: Vec<_> = questions.collect();
    if !questions.is_empty() {
        Entity::update_many()
            .col_expr(Column::IsAccepted, Expr::val(false))
            .filter(access::is_kind(Kind::Answer))
            .filter(Column::IsAccepted.eq(true))
            .filter(tx.any_of(Column::ParentId, questions))
            .exec(tx)
            .await?;
    }
    Ok(())
}

/// Counts answers and comments in or out of the posts that they stand under.
pub(super) async fn count_on_parents(tx: &Transaction, posts: &[Model], step: i32) -> Result<()> {
    for (kind, counter) in
        [(Kind::Answer, Column::AnswerCount), (Kind::Comment, Column::CommentCount)]
    {
        let parents =
            posts.iter().filter(|post| post.kind == kind).filter_map(|post| post.parent_id);
        let steps = parents.map(|parent| (parent.0, [step]));
        tx.add_to_counters::<Entity, _>(Column::Id, [counter], steps).await?;
    }
    Ok(())
}

/// Stores the vote counts of posts.
pub async fn set_votes(tx: &Transaction, posts: Vec<&Model>) -> Result<()> {
    let ranked = posts.iter().filter(|post| post.kind != Kind::Comment);
    score_changes::record(tx, ranked.map(|post| post.id).collect()).await?;
    let counts = posts.iter().map(|post| [post.id.0, post.upvotes.into(), post.downvotes.into()]);
    let assignments = "upvotes = c1, downvotes = c2, score = c1 - c2";
    tx.update_each::<Entity>(Column::Id, assignments, &counts.collect::<Vec<_>>()).await?;
    tags::copy_scores(tx, posts.into_iter().filter(|post| post.kind == Kind::Question).collect())
        .await
}
