use async_graphql::{Context, Enum, ID, Object};
use entity::PostId;

use super::connection::{List, QuestionConnection};
use super::context::Execution;
use super::id::GlobalId;
use super::types::{Node, Nullable, Question, User, Viewer, Votable, related};
use crate::content::names::{self, Username};
use crate::features::accounts::members::{MemberById, MemberIdByName};
use crate::features::notifications::NotificationFor;
use crate::features::posts::lists::QuestionPage;
use crate::features::posts::lookups::PostById;
use crate::features::posts::tags::{TagById, TagIdByName};
use crate::platform::error::Result;

/// The order of a list of questions.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "crate::features::posts::lists::QuestionOrder")]
enum QuestionOrder {
    /// The latest asked first.
    Newest,
    /// The highest score first, and the latest first among equals.
    Top,
}

pub struct Query;

/// Everything that can be read.
#[Object]
impl Query {
    /// Any object by its id. Null if there is none that the viewer may see.
    async fn node(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The object's `id`.")] id: ID,
    ) -> Nullable<Node> {
        node(Execution::of(ctx), &id).await
    }

    /// Null for a visitor who is not signed in.
    async fn viewer(&self, ctx: &Context<'_>) -> Option<Viewer> {
        Execution::of(ctx).viewer().map(Viewer)
    }

    /// A member by name. Null if there is none.
    async fn user(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In any letter case.")] username: String,
    ) -> Nullable<User> {
        let execution = Execution::of(ctx);
        match execution.loaders.load(MemberIdByName(Username::parse(&username).ok()?)).await {
            Ok(member) => related(execution, member.map(|id| MemberById(*id))).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// A question by its id. Null if there is none that the viewer may see.
    async fn question(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question's `id`.")] id: ID,
    ) -> Nullable<Question> {
        match node(Execution::of(ctx), &id).await? {
            Ok(Node::Question(question)) => Some(Ok(question)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        }
    }

    /// The site's questions.
    async fn questions(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The order to list them in.", default_with = "QuestionOrder::Newest")]
        order: QuestionOrder,
        #[graphql(desc = "Only those with this tag, in any letter case.")] tag: Option<String>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<QuestionConnection> {
        let execution = Execution::of(ctx);
        let list = match order {
            QuestionOrder::Newest => List { label: "newest", sort_keys: 2 },
            QuestionOrder::Top => List { label: "top", sort_keys: 3 },
        };
        let window = list.window(first, after)?;
        let page = |tag| QuestionPage { order: order.into(), tag, window: window.clone() };
        let page = match tag.as_deref().map(names::tag_name) {
            None => Some(page(None)),
            Some(Ok(name)) => {
                execution.loaders.load(TagIdByName(name)).await?.map(|tag| page(Some(*tag)))
            }
            Some(Err(_)) => None,
        };
        list.load(execution, &window, page, |id| PostById(PostId(id))).await.map(QuestionConnection)
    }
}

async fn node(execution: &Execution, id: &str) -> Nullable<Node> {
    Some(match GlobalId::parse(id) {
        Ok(GlobalId::Post(id)) => {
            related::<_, Votable>(execution, Some(PostById(id))).await?.map(Node::from)
        }
        Ok(GlobalId::User(id)) => related(execution, Some(MemberById(id))).await?.map(Node::User),
        Ok(GlobalId::Tag(id)) => related(execution, Some(TagById(id))).await?.map(Node::Tag),
        Ok(GlobalId::Notification(id)) => {
            let key = execution.viewer().map(|viewer| NotificationFor { viewer, id });
            related(execution, key).await?.map(Node::Notification)
        }
        Ok(GlobalId::Viewer(_)) => return None,
        Err(error) => Err(error),
    })
}
