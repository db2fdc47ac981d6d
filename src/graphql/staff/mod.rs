//! What staff read, and the types that show it. The two root fields check the role, so nothing under
//! them does.

pub mod admin;
pub mod audit;
pub mod record;
pub mod review;
pub mod webhook;

use async_graphql::{Context, ID, Object};
use entity::PostId;
use features::posts::lookups::PostById;
use features::posts::marks::FeaturedPage;
use features::settings;
use platform::error::Result;

use self::admin::{Admin, SiteSettings};
use self::record::PostRecord;
use self::review::Staff;
use super::connection::{List, QuestionConnection};
use super::context::Execution;
use super::id::GlobalId;
use super::types::Nullable;
use super::viewer_attributes::ViewerAttribute;

/// Any list that is in the order of its rows' ids.
const fn by_id(label: &'static str) -> List {
    List { label, sort_keys: 1 }
}

#[derive(Default)]
pub struct ModerationQueries;

#[Object]
impl ModerationQueries {
    /// What the administrators have chosen.
    async fn site_settings(&self, ctx: &Context<'_>) -> Result<SiteSettings> {
        settings::current(&Execution::of(ctx).services().store).await.map(Into::into)
    }

    /// The questions that moderators have featured, newest first.
    async fn featured_questions(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<QuestionConnection> {
        let list = List { label: "featured", sort_keys: 2 };
        list.page(ctx, first, after, FeaturedPage, |id| PostById(PostId(id)))
            .await
            .map(QuestionConnection)
    }

    /// A post in any state. Null for everyone but its author and moderators.
    async fn post_record(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post's `id`.")] post_id: ID,
    ) -> Nullable<PostRecord> {
        match GlobalId::parse_post(&post_id) {
            Ok(post) => PostRecord::for_viewer(Execution::of(ctx), post).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// For moderators and administrators. `FORBIDDEN` to others.
    async fn staff(&self, ctx: &Context<'_>) -> Nullable<Staff> {
        Some(Execution::of(ctx).require(ViewerAttribute::MayModerate).await.map(|()| Staff))
    }

    /// For administrators. `FORBIDDEN` to others, and to API tokens.
    async fn admin(&self, ctx: &Context<'_>) -> Nullable<Admin> {
        Some(Execution::of(ctx).require(ViewerAttribute::MayAdminister).await.map(|()| Admin))
    }
}
