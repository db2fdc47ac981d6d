//! Suspending, banning and reinstating a member, and setting aside all that a spammer did.

use std::ops::RangeInclusive;
use std::time::Duration;

use async_trait::async_trait;
use entity::member::Model;
use entity::post::{self, Visibility};
use entity::{MemberId, PostId, withheld_post};
use platform::clock::millis;
use platform::error::{Error, Mistake, Result};
use platform::rate_limit::HOUR;
use platform::store::{Action, ExternalJob};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect};
use serde::{Deserialize, Serialize};

use super::PER_STAFF_MEMBER;
use crate::accounts::suspension::{self, FOR_GOOD};
use crate::accounts::{Caller, gate, members};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::posts::withholding::{self, Cause};
use crate::votes::withdrawal;
use crate::{Services, Store, Transaction};

const HOURS: RangeInclusive<i32> = 1..=87_600;
const POSTS_AT_ONCE: u64 = 50;
/// A spammer's posts in these states are left as they are.
const ALREADY_GONE: [Visibility; 2] = [Visibility::Hidden, Visibility::Deleted];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sanction {
    Suspend {
        hours: i32,
    },
    Ban,
    RemoveSpammer,
    /// Undoes any of the others.
    Reinstate,
}

pub async fn impose(
    services: &Services,
    caller: &Caller,
    member: Option<MemberId>,
    sanction: Sanction,
    reason: String,
) -> Result<Model> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    let reason =
        if sanction == Sanction::Reinstate { String::new() } else { super::reason(reason)? };
    if matches!(sanction, Sanction::Suspend { hours } if !HOURS.contains(&hours)) {
        let (min, max) = HOURS.into_inner();
        return Err(
            Mistake::invalid("hours", format!("A suspension lasts {min} to {max} hours.")).into()
        );
    }
    let (member, moves_posts) =
        services.store.write(Impose { moderator, member, sanction, reason }).await?;
    if !moves_posts {
        return Ok(member);
    }
    finish(&services.store, SpamSweep(member.id)).await?;
    members::acting(&services.store.db.reader, member.id).await
}

/// The member, if the moderator's role is above theirs.
pub(super) async fn outranked(
    tx: &Transaction,
    moderator: MemberId,
    member: Option<MemberId>,
) -> Result<Model> {
    let member = members::find(tx, member).await?.ok_or_else(members::no_such_member)?;
    if member.role >= members::acting(tx, moderator).await?.role {
        return Err(Error::Forbidden("That can be done only to someone of a lower role."));
    }
    Ok(member)
}

struct Impose {
    moderator: MemberId,
    member: Option<MemberId>,
    sanction: Sanction,
    reason: String,
}

#[async_trait]
impl Action<Event> for Impose {
    /// The member, and whether their posts and votes must now go or return.
    type Output = (Model, bool);

    async fn run(&self, tx: &Transaction) -> Result<(Model, bool)> {
        let before = outranked(tx, self.moderator, self.member).await?;
        let (act, until, is_spammer) = match self.sanction {
            Sanction::Suspend { .. } if before.suspended_until == FOR_GOOD => {
                return Err(Mistake::invalid(
                    "userId",
                    "That member is banned. Reinstate them first.",
                )
                .into());
            }
            Sanction::Suspend { hours } => {
                (Act::Suspend, tx.now() + i64::from(hours) * millis(HOUR), false)
            }
            Sanction::Ban => (Act::Ban, FOR_GOOD, before.is_spammer),
            Sanction::RemoveSpammer => (Act::RemoveSpammer, FOR_GOOD, true),
            Sanction::Reinstate => (Act::Reinstate, 0, false),
        };
        let member = suspension::set(tx, before.id, until, &self.reason, is_spammer).await?;
        let details = match self.sanction {
            Sanction::Suspend { hours } => format!("{hours} h: {}", self.reason),
            _ => self.reason.clone(),
        };
        audit::record(tx, Some(self.moderator), act, Some(member.id).into(), &details).await?;
        let moves_posts = is_spammer || before.is_spammer;
        if moves_posts {
            tx.record(Event::CasesChanged);
            tx.record(Event::LiftsChanged);
            tx.defer(&SpamSweep(member.id)).await?;
        }
        Ok((member, moves_posts))
    }
}

/// Brings a member's posts and votes in line with whether they count as a spammer, a few at a time.
/// The request does the steps itself; the job finishes them after a crash or a hang-up.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SpamSweep(MemberId);

impl ExternalJob for SpamSweep {
    const NAME: &'static str = "spam-sweep";
    const IS_ESSENTIAL: bool = true;

    fn delay(&self) -> Duration {
        Duration::from_secs(10)
    }
}

pub async fn finish(store: &Store, SpamSweep(member): SpamSweep) -> Result<()> {
    let db = &store.db.reader;
    while let Some(Model { is_spammer, .. }) = members::find(db, Some(member)).await? {
        let posts = posts_to_move(db, member, is_spammer).await?;
        if !store.write(SweepStep { member, is_spammer, posts }).await? {
            break;
        }
    }
    Ok(())
}

/// It reads past all that have moved, so it runs outside the write lock.
async fn posts_to_move(
    db: &DatabaseConnection,
    member: MemberId,
    is_spammer: bool,
) -> Result<Vec<PostId>> {
    Ok(if is_spammer {
        use post::Column::{AuthorId, Id, Visibility};
        let posts = post::Entity::find()
            .filter(AuthorId.eq(member))
            .filter(Visibility.is_not_in(ALREADY_GONE));
        posts.select_only().column(Id).limit(POSTS_AT_ONCE).into_tuple().all(db).await?
    } else {
        use withheld_post::Column::{AuthorId, IsSpam, PostId};
        let posts =
            withheld_post::Entity::find().filter(AuthorId.eq(member)).filter(IsSpam.eq(true));
        posts.select_only().column(PostId).limit(POSTS_AT_ONCE).into_tuple().all(db).await?
    })
}

struct SweepStep {
    member: MemberId,
    /// As it was when the posts were listed.
    is_spammer: bool,
    posts: Vec<PostId>,
}

#[async_trait]
impl Action<Event> for SweepStep {
    /// Whether there may be more.
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let member = members::find(tx, Some(self.member)).await?;
        let Some(member) = member.filter(|member| member.is_spammer == self.is_spammer) else {
            return Ok(true);
        };
        for &id in &self.posts {
            // Read afresh, since it may have moved with another post, or in another sweep.
            let Some(post) = post::Entity::find_by_id(id).one(tx).await? else { continue };
            if !member.is_spammer {
                if withheld_post::Entity::find_by_id(id)
                    .one(tx)
                    .await?
                    .is_some_and(|row| row.is_spam)
                {
                    withholding::release(tx, post, None).await?;
                }
            } else if !ALREADY_GONE.contains(&post.visibility) {
                withholding::withhold(tx, post, Cause::Spam, &member.suspension_reason).await?;
            }
            if tx.is_overdue() {
                break;
            }
        }
        Ok(!self.posts.is_empty()
            || if member.is_spammer {
                withdrawal::set_aside(tx, member.id).await?
            } else {
                withdrawal::bring_back(tx, member.id).await?
            })
    }
}
