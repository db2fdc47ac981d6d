//! What the three `Followable` types share.

use async_graphql::Context;
use entity::{Followed, MemberId, Source};
use features::accounts::members::MemberById;
use features::follows::lookups::{FolloweePage, FollowerCount, FollowerPage};
use features::posts::lookups::PostById;
use features::posts::tag_lookups::TagById;
use platform::error::Result;

use super::{Followable, Nullable, Post, related};
use crate::connection::{List, UserConnection};
use crate::context::Execution;

pub const FOLLOWS: List = List { label: "follows", sort_keys: 2 };

pub async fn followable(execution: &Execution, source: Source) -> Nullable<Followable> {
    Some(match source.followed() {
        Followed::Member(id) => {
            related(execution, Some(MemberById(id))).await?.map(Followable::User)
        }
        Followed::Question(id) => match related(execution, Some(PostById(id))).await? {
            Ok(Post::Question(question)) => Ok(question.into()),
            Ok(_) => return None,
            Err(error) => Err(error),
        },
        Followed::Tag(id) => related(execution, Some(TagById(id))).await?.map(Followable::Tag),
    })
}

pub async fn follower_count(ctx: &Context<'_>, source: Source) -> Result<i32> {
    Ok(Execution::of(ctx).loaders.load(FollowerCount(source)).await?.map_or(0, |count| *count))
}

pub async fn followers(
    ctx: &Context<'_>,
    source: Source,
    first: Option<i32>,
    after: Option<String>,
) -> Result<UserConnection> {
    let page = |window| FollowerPage { source, window };
    Box::pin(FOLLOWS.page(ctx, first, after, page, |id| MemberById(MemberId(id))))
        .await
        .map(UserConnection)
}

pub async fn followees(
    ctx: &Context<'_>,
    member: MemberId,
    shared_with: Option<MemberId>,
    first: Option<i32>,
    after: Option<String>,
) -> Result<UserConnection> {
    let page = |window| FolloweePage { member, like: member.into(), shared_with, window };
    let row = |source| MemberById(MemberId(source / Source::KINDS));
    Box::pin(FOLLOWS.page(ctx, first, after, page, row)).await.map(UserConnection)
}
