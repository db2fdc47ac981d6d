//! Writing tags. One comes into being when a question first uses it.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use content::text;
use entity::tag::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, PostId, TagId, post, post_tag};
use platform::db::{Dialect, Keyed};
use platform::error::{Error, Mistake, Result, checked};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, Set};

use super::tag_lookups::links_of;
use crate::accounts::{Caller, gate};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::{Services, Transaction, words};

const MAX_DESCRIPTION_LENGTH: usize = 500;
const DESCRIPTIONS_PER_MEMBER: Limit =
    Limit { name: "describe", attempts: 30, per: Duration::from_secs(3600) };

/// Files questions that have no tags under the given ones.
pub(super) async fn attach(
    tx: &Transaction,
    questions: Vec<(&post::Model, &[String])>,
) -> Result<()> {
    let names: BTreeSet<&String> = questions.iter().flat_map(|(_, names)| *names).collect();
    if names.is_empty() {
        return Ok(());
    }
    let by_name = |tag: Model| (tag.name, tag.id);
    let known = tx.find_any::<Entity, _>(Column::Name, names.iter().copied()).await?;
    let mut ids: HashMap<_, _> = known.into_iter().map(by_name).collect();
    let missing = names.into_iter().filter(|name| !ids.contains_key(*name));
    let missing =
        missing.map(|name| ActiveModel { name: Set(name.clone()), ..ActiveModel::default() });
    let created = tx.insert_numbered(missing.collect(), |tag| tag.id).await?;
    ids.extend(created.into_iter().map(by_name));

    let mut links = Vec::new();
    for (&post::Model { id: post_id, score, created_at, .. }, names) in questions {
        let link = |(name, place)| post_tag::Model {
            post_id,
            tag_id: ids[name],
            place,
            score,
            created_at,
        };
        links.extend(names.iter().zip(0..).map(link));
    }
    count(tx, &links, 1).await?;
    Ok(tx.insert_all(links.into_iter().map(IntoActiveModel::into_active_model).collect()).await?)
}

pub(super) async fn replace(
    tx: &Transaction,
    question: &post::Model,
    names: &[String],
) -> Result<()> {
    recount(tx, question.id, -1).await?;
    post_tag::Entity::delete_many()
        .filter(post_tag::Column::PostId.eq(question.id))
        .exec(tx)
        .await?;
    attach(tx, vec![(question, names)]).await
}

/// Counts a question in or out of its tags.
pub(super) async fn recount(tx: &Transaction, question: PostId, step: i32) -> Result<()> {
    count(tx, &links_of(tx, vec![question]).await?, step).await
}

async fn count(tx: &Transaction, links: &[post_tag::Model], step: i32) -> Result<()> {
    let steps = links.iter().map(|link| (link.tag_id.0, [step]));
    tx.add_to_counters::<Entity, _>(Column::Id, [Column::QuestionCount], steps).await?;
    tx.record(Event::TagsChanged { tags: links.iter().map(|link| link.tag_id).collect() });
    Ok(())
}

pub(super) async fn copy_scores(tx: &Transaction, questions: Vec<&post::Model>) -> Result<()> {
    let scores: Vec<_> = questions.iter().map(|it| [it.id.0, it.score.into()]).collect();
    Ok(tx.update_each::<post_tag::Entity>(post_tag::Column::PostId, "score = c1", &scores).await?)
}

/// Any member may write a description where there is none, and only they may then change it.
/// A moderator may change any.
pub fn may_describe(tag: &Model, is: impl Fn(MemberId) -> bool) -> bool {
    tag.described_by.is_none_or(is)
}

pub async fn describe(
    services: &Services,
    caller: &Caller,
    tag: Option<TagId>,
    description: String,
) -> Result<Model> {
    let member = gate::member_or_moderator(services, caller, &DESCRIPTIONS_PER_MEMBER).await?;
    let description = checked("description", text::at_most(MAX_DESCRIPTION_LENGTH, description))?;
    let description = checked("description", words::screen(services).await?.at_once(description))?;
    services
        .store
        .write(Describe { member, is_moderator: caller.may_moderate(), tag, description })
        .await
}

struct Describe {
    member: MemberId,
    is_moderator: bool,
    tag: Option<TagId>,
    description: String,
}

#[async_trait]
impl Action<Event> for Describe {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let tag = tx.find_any::<Entity, _>(Column::Id, self.tag).await?.pop().filter(is_readable);
        let tag = tag.ok_or(Mistake::not_found("tagId", "There is no such tag."))?;
        if !may_describe(&tag, |member| member == self.member) {
            if !self.is_moderator {
                return Err(Error::Forbidden("Another member wrote this description."));
            }
            audit::record(
                tx,
                Some(self.member),
                Act::DescribeTag,
                tag.described_by.into(),
                &tag.name,
            )
            .await?;
        }
        let described = ActiveModel {
            description: Set(self.description.clone()),
            described_by: Set((!self.description.is_empty()).then_some(self.member)),
            ..tag.into_active_model()
        };
        let tag = Entity::update(described).exec(tx).await?;
        uses::replace(tx, vec![(Holder::Tag(tag.id), &tag.description)]).await?;
        tx.record(Event::TagsChanged { tags: vec![tag.id] });
        Ok(tag)
    }
}

/// A tag with no readable question is missing, or it would give away a deleted one's topic.
pub fn is_readable(tag: &Model) -> bool {
    tag.question_count > 0
}
