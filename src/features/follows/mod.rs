//! Following members, questions and tags, and blocking.

mod export;
pub(crate) mod feature;
pub mod lookups;

use std::time::Duration;

use async_trait::async_trait;
use entity::follow::{ActiveModel, Column, Entity};
use entity::{Followed, MemberId, Source, follower_count, member, post, tag};
use platform::db::{Dialect, Keyed};
use platform::error::{Error, Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::sea_query::{ExprTrait, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QuerySelect, Set};

use crate::accounts::{Caller, gate, members};
use crate::events::Event;
use crate::posts::{access, tags};
use crate::{ERASED_AT_ONCE, Services, Transaction, blocks};

/// Bounds what a timeline has to pull.
const MAX_FOLLOWS: u64 = 5000;
const PER_MEMBER: Limit = Limit { name: "follow", attempts: 300, per: Duration::from_secs(600) };

pub async fn set_following(
    services: &Services,
    caller: &Caller,
    source: Option<Source>,
    is_following: bool,
) -> Result<Source> {
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    let source = source.ok_or_else(nothing_to_follow)?;
    services.store.write(SetFollowing { member, source, is_following }).await?;
    Ok(source)
}

pub async fn set_blocked(
    services: &Services,
    caller: &Caller,
    other: Option<MemberId>,
    is_blocked: bool,
) -> Result<member::Model> {
    let member = gate::recipient(services, caller, &PER_MEMBER).await?;
    services.store.write(SetBlocked { member, other, is_blocked }).await
}

/// Ends some of the follows by and of a closed account, and tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    use follower_count::Column::{Followers, Source as Counted};
    let mut steps = Vec::new();
    for side in [Column::MemberId.eq(member), Column::Source.eq(Source::from(member))] {
        let ended = tx.delete_some(Entity::find().filter(side), ERASED_AT_ONCE).await?;
        steps.extend(ended.iter().map(|follow| (follow.source.0, [-1])));
    }
    let has_any = !steps.is_empty();
    if has_any {
        tx.record(Event::Erased);
    }
    tx.add_to_counters::<follower_count::Entity, _>(Counted, [Followers], steps).await?;
    Ok(has_any)
}

fn nothing_to_follow() -> Mistake {
    Mistake::not_found("subjectId", "There is no such member, question or tag.")
}

struct SetFollowing {
    member: MemberId,
    source: Source,
    is_following: bool,
}

impl SetFollowing {
    async fn check(&self, tx: &Transaction) -> Result<()> {
        let exists = match self.source.followed() {
            Followed::Member(other) if other == self.member => {
                return Err(Mistake::invalid("subjectId", "You cannot follow yourself.").into());
            }
            Followed::Member(other) if blocks::stand_between(tx, self.member, other).await? => {
                return Err(Error::Forbidden("You cannot follow this member."));
            }
            Followed::Member(other) => members::find(tx, Some(other)).await?.is_some(),
            Followed::Question(id) => access::find(tx, Some(id))
                .await?
                .is_some_and(|post| post.kind == post::Kind::Question),
            Followed::Tag(id) => tag::Entity::find_by_id(id)
                .one(tx)
                .await?
                .is_some_and(|tag| tags::is_readable(&tag)),
        };
        if !exists {
            return Err(nothing_to_follow().into());
        }
        let follows = Entity::find().filter(Column::MemberId.eq(self.member));
        if follows
            .select_only()
            .column(Column::Id)
            .offset(MAX_FOLLOWS - 1)
            .into_tuple::<i64>()
            .one(tx)
            .await?
            .is_some()
        {
            return Err(Mistake::invalid(
                "subjectId",
                format!("A member follows at most {MAX_FOLLOWS} things."),
            )
            .into());
        }
        Ok(())
    }
}

#[async_trait]
impl Action<Event> for SetFollowing {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let Self { member, source, is_following } = *self;
        let standing =
            Entity::find().filter(Column::MemberId.eq(member)).filter(Column::Source.eq(source));
        match (standing.one(tx).await?, is_following) {
            (None, true) => {
                self.check(tx).await?;
                tx.insert_all(vec![ActiveModel {
                    id: NotSet,
                    member_id: Set(member),
                    source: Set(source),
                }])
                .await?;
            }
            (Some(follow), false) => {
                Entity::delete_by_id(follow.id).exec(tx).await?;
            }
            _ => return Ok(()),
        }
        let followers = follower_count::Column::Followers;
        let mut add = OnConflict::column(follower_count::Column::Source);
        add.value(followers, followers.into_expr().add(if is_following { 1 } else { -1 }));
        let first = follower_count::Model { source, followers: 1 }.into_active_model();
        follower_count::Entity::insert(first).on_conflict(add).exec_without_returning(tx).await?;
        tx.record(Event::FollowChanged { member, source, is_following });
        Ok(())
    }
}

struct SetBlocked {
    member: MemberId,
    other: Option<MemberId>,
    is_blocked: bool,
}

#[async_trait]
impl Action<Event> for SetBlocked {
    type Output = member::Model;

    async fn run(&self, tx: &Transaction) -> Result<member::Model> {
        let other = members::find(tx, self.other).await?.ok_or_else(members::no_such_member)?;
        if other.id == self.member {
            return Err(Mistake::invalid("userId", "You cannot block yourself.").into());
        }
        blocks::set(tx, self.member, other.id, self.is_blocked).await?;
        if self.is_blocked {
            for (member, followed) in [(self.member, other.id), (other.id, self.member)] {
                SetFollowing { member, source: followed.into(), is_following: false }
                    .run(tx)
                    .await?;
            }
        }
        Ok(other)
    }
}
