//! A member asks, answers or comments.

use std::time::Duration;

use async_trait::async_trait;
use content::client_key;
use entity::post::{Column, Entity, Kind, Model, Visibility};
use entity::{MemberId, PostId};
use platform::error::{Checklist, Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};

use super::access;
use super::draft::{self, Body};
use super::rows::{self, NewPost, Placement};
use super::withholding::{self, Cause};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::words::{self, Screen};
use crate::{Services, Transaction, settings};

const PER_MEMBER: Limit = Limit { name: "post", attempts: 120, per: Duration::from_secs(600) };

pub struct Form {
    pub target: Target,
    pub body: String,
    pub client_key: Option<String>,
}

/// What the new post is. A parent is `None` when the given id names no fitting kind of thing.
pub enum Target {
    Question { title: String, tags: Vec<String> },
    Answer { question: Option<PostId> },
    Comment { parent: Option<PostId> },
}

impl Target {
    fn kind(&self) -> Kind {
        match self {
            Self::Question { .. } => Kind::Question,
            Self::Answer { .. } => Kind::Answer,
            Self::Comment { .. } => Kind::Comment,
        }
    }
}

pub async fn publish(services: &Services, caller: &Caller, form: Form) -> Result<Model> {
    let author = gate::member(services, caller, &PER_MEMBER).await?;
    let (screen, is_staff) = (words::screen(services).await?, caller.may_moderate());
    let reviews_newcomers =
        !is_staff && settings::current(&services.store).await?.reviews_first_posts;
    let mut draft = tokio::task::spawn_blocking(move || Draft::check(form, screen)).await??;
    let mentioned = draft.body.link_mentions(&services.store).await?;
    services.store.write(Publish { author, is_staff, reviews_newcomers, draft, mentioned }).await
}

struct Draft {
    target: Target,
    masked_title: Option<String>,
    body: Body,
    client_key: Option<String>,
    held_for: Option<String>,
}

impl Draft {
    fn check(Form { mut target, body, client_key }: Form, mut screen: Screen) -> Result<Self> {
        let (mut checklist, mut masked_title) = (Checklist::default(), None);
        if let Target::Question { title, tags } = &mut target {
            masked_title = checklist.check("title", draft::check_title(title, &mut screen));
            *tags = checklist.check("tags", draft::parse_tags(tags, &mut screen));
        }
        let body = checklist.check("body", Body::parse(body, target.kind(), Some(&mut screen)));
        let client_key = checklist.check("clientKey", client_key::parse(client_key));
        checklist.finish()?;
        Ok(Self { target, masked_title, body, client_key, held_for: screen.held_for })
    }
}

struct Publish {
    author: MemberId,
    is_staff: bool,
    reviews_newcomers: bool,
    draft: Draft,
    mentioned: Vec<MemberId>,
}

impl Publish {
    async fn reason_to_hold(&self, tx: &Transaction) -> Result<Option<&str>> {
        if self.draft.held_for.is_some() || !self.reviews_newcomers {
            return Ok(self.draft.held_for.as_deref());
        }
        let passed = Column::Visibility.is_not_in([Visibility::Held, Visibility::Hidden]);
        let passed = Entity::find().filter(Column::AuthorId.eq(self.author)).filter(passed);
        Ok(passed
            .one(tx)
            .await?
            .is_none()
            .then_some("A newcomer's posts wait until one has been approved."))
    }

    /// The post that an earlier try with the same key made.
    async fn first_result(&self, tx: &Transaction) -> Result<Option<Model>> {
        let Some(key) = &self.draft.client_key else { return Ok(None) };
        let same_key = Entity::find()
            .filter(Column::AuthorId.eq(self.author))
            .filter(Column::ClientKey.eq(key));
        let Some(earlier) = same_key.one(tx).await? else { return Ok(None) };
        let is_same_target = earlier.kind == self.draft.target.kind()
            && match self.draft.target {
                Target::Question { .. } => true,
                Target::Answer { question: parent } | Target::Comment { parent } => {
                    earlier.reply_to_id.or(earlier.parent_id) == parent
                }
            };
        // Handing back a post from elsewhere would drop this one's text without a word.
        let stands = matches!(earlier.visibility, Visibility::Visible | Visibility::Held);
        let reused = || Mistake::invalid("clientKey", "That client key belongs to another post.");
        Ok(Some((is_same_target && stands).then_some(earlier).ok_or_else(reused)?))
    }

    async fn placement(&self, tx: &Transaction) -> Result<Placement> {
        Ok(match &self.draft.target {
            Target::Question { title, tags } => {
                Placement::Question { title: title.clone(), tags: tags.clone() }
            }
            Target::Answer { question } => {
                let question = access::question(access::find(tx, *question).await?)?;
                let original = access::find(tx, question.duplicate_of_id).await?;
                if let Some(closure) = access::closure(&question, original.is_some()) {
                    return Err(Mistake::invalid("questionId", closure).into());
                }
                if !self.is_staff {
                    access::refuse_if_locked(&question)?;
                }
                Placement::Answer { question: question.id, is_accepted: false }
            }
            Target::Comment { parent } => {
                let parent = access::require(tx, "parentId", *parent).await?;
                if !self.is_staff {
                    access::refuse_if_locked(&access::thread_of(tx, &parent).await?)?;
                }
                // A reply stands beside the comment that it answers.
                let beside = parent.parent_id.filter(|_| parent.kind == Kind::Comment);
                Placement::Comment {
                    question: parent.thread_id(),
                    parent: beside.unwrap_or(parent.id),
                    reply_to: beside.map(|_| parent.id),
                }
            }
        })
    }
}

#[async_trait]
impl Action<Event> for Publish {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        if let Some(earlier) = self.first_result(tx).await? {
            return Ok(earlier);
        }
        let new = NewPost {
            placement: self.placement(tx).await?,
            author: Some(self.author),
            body: self.draft.body.clone(),
            masked_title: self.draft.masked_title.clone(),
            created_at: tx.now(),
            client_key: self.draft.client_key.clone(),
            origin: None,
        };
        let held_for = self.reason_to_hold(tx).await?;
        let post = rows::insert(tx, &[&new]).await?.remove(0);
        uses::attach_mentioned(tx, Holder::Post(post.id), &self.draft.body.source).await?;
        if let Some(reason) = held_for {
            return withholding::withhold(tx, post, Cause::HeldFromTheStart, reason).await;
        }
        tx.record(Event::Posted { post: (&post).into(), mentioned: self.mentioned.clone() });
        Ok(post)
    }
}
