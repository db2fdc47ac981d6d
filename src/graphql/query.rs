use async_graphql::{Context, Enum, ID, Object};
use content::names::{self, Username};
use entity::standing::List as Ranked;
use entity::{PostId, TagId};
use features::accounts::members::{MemberById, MemberIdByName};
use features::messages::lookups::MessageFor;
use features::notifications::NotificationFor;
use features::posts;
use features::posts::lists::{self, QuestionFilter, QuestionPage};
use features::posts::lookups::PostById;
use features::posts::tag_lookups::{TagById, TagIdByName, TagPage};
use features::ranking::{self, RankedPage};
use futures_util::future::join_all;
use platform::error::{Error, Result};
use platform::page::MAX_SIZE;

use super::connection::{List, QuestionConnection, TagConnection};
use super::context::Execution;
use super::id::GlobalId;
use super::types::{
    Node, Nullable, Question, SignInOptions, Tag, User, Viewer, related, with_mention_links,
};

/// The order of a list of questions.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
enum QuestionOrder {
    /// The latest asked first.
    Newest,
    /// The highest score first, and the latest first among equals.
    Top,
    /// Pinned questions, then those that draw interest now, by the site's formula.
    Hot,
    /// The latest to be asked, answered or edited first. An edit of an answer counts.
    Active,
    /// The highest share of upvotes first, weighted so that a few votes count for little.
    Best,
}

/// How lately a question was asked.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
enum TimeWindow {
    /// In the last 24 hours.
    Day,
    /// In the last 7 days.
    Week,
    /// In the last 30 days.
    Month,
    /// In the last 365 days.
    Year,
    /// At any time.
    AllTime,
}

/// Where an order is read from.
enum Source {
    Posts(lists::QuestionOrder),
    Standings(Ranked),
}

impl QuestionOrder {
    fn list(self, within: TimeWindow) -> Result<(List, Source)> {
        use TimeWindow::{AllTime, Day, Month, Week, Year};
        let ranked =
            |label, list| (List { label, sort_keys: ranking::PLACE_KEYS }, Source::Standings(list));
        Ok(match (self, within) {
            (Self::Newest, AllTime) => (NEWEST, Source::Posts(lists::QuestionOrder::Newest)),
            (Self::Top, AllTime) => {
                (List { label: "top", sort_keys: 4 }, Source::Posts(lists::QuestionOrder::Top))
            }
            (Self::Top, Day) => ranked("top-day", Ranked::TopOfDay),
            (Self::Top, Week) => ranked("top-week", Ranked::TopOfWeek),
            (Self::Top, Month) => ranked("top-month", Ranked::TopOfMonth),
            (Self::Top, Year) => ranked("top-year", Ranked::TopOfYear),
            (Self::Hot, AllTime) => ranked("hot", Ranked::Hot),
            (Self::Active, AllTime) => ranked("active", Ranked::Active),
            (Self::Best, AllTime) => ranked("best", Ranked::Best),
            _ => return Err(Error::BadInput("`within` goes only with `order: TOP`.".into())),
        })
    }
}

pub const NEWEST: List = List { label: "newest", sort_keys: 2 };

#[derive(Default)]
pub struct CoreQueries;

#[Object]
impl CoreQueries {
    /// Any object by its id. Null if there is none that the viewer may see.
    async fn node(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The object's `id`.")] id: ID,
    ) -> Nullable<Node> {
        node(Execution::of(ctx), &id).await
    }

    /// As `node`, for several ids, in their order.
    async fn nodes(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "At most 100.")] ids: Vec<ID>,
    ) -> Result<Vec<Option<Node>>> {
        if ids.len() > MAX_SIZE as usize {
            return Err(Error::BadInput(format!("`ids` holds at most {MAX_SIZE} ids.")));
        }
        let nodes = join_all(ids.iter().map(|id| node(Execution::of(ctx), id))).await;
        nodes.into_iter().map(Option::transpose).collect()
    }

    /// Null for a visitor who is not signed in.
    async fn viewer(&self, ctx: &Context<'_>) -> Option<Viewer> {
        Execution::of(ctx).viewer().map(Viewer)
    }

    /// What a sign-in form should offer.
    async fn sign_in_options(&self, ctx: &Context<'_>) -> SignInOptions {
        let services = Execution::of(ctx).services();
        SignInOptions {
            sends_mail: services.mailer.delivers(),
            has_phone: services.sms.is_some(),
            oidc_name: services.oidc.as_ref().map(|provider| provider.options.name.clone()),
        }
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
    #[expect(clippy::too_many_arguments, reason = "they are the field's arguments")]
    async fn questions(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The order to list them in.", default_with = "QuestionOrder::Newest")]
        order: QuestionOrder,
        #[graphql(
            desc = "Only those asked this lately. It goes only with `order: TOP`.",
            default_with = "TimeWindow::AllTime"
        )]
        within: TimeWindow,
        #[graphql(desc = "Only those with this tag, in any letter case.")] tag: Option<String>,
        #[graphql(desc = "Only those by this member.")] author_id: Option<ID>,
        #[graphql(desc = "Only those with no answer.", default)] unanswered: bool,
        #[graphql(desc = "Only those that the viewer follows.", default)] followed: bool,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<QuestionConnection> {
        let execution = Execution::of(ctx);
        let (list, source) = order.list(within)?;
        let window = list.window(first, after)?;
        // A filter that names nothing makes an empty list.
        let author = author_id
            .map_or(Ok(Some(None)), |id| GlobalId::parse_user(&id).map(|found| found.map(Some)))?;
        let followed_by = followed.then(|| execution.signed_in_viewer()).transpose()?;
        let filter = tag_filter(execution, tag).await?.zip(author).map(|(tag, author)| {
            QuestionFilter { tag, author, only_unanswered: unanswered, followed_by }
        });
        let row = |id| PostById(PostId(id));
        let slice = match source {
            Source::Posts(order) => {
                let page =
                    filter.map(|filter| QuestionPage { order, filter, window: window.clone() });
                list.load(execution, &window, page, row).await
            }
            Source::Standings(ranked) => {
                let page = filter.map(|filter| RankedPage {
                    list: ranked,
                    filter,
                    window: window.clone(),
                });
                list.load(execution, &window, page, row).await
            }
        };
        slice.map(QuestionConnection)
    }

    /// A tag by name. Null if no question has it.
    async fn tag(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In any letter case.")] name: String,
    ) -> Nullable<Tag> {
        let execution = Execution::of(ctx);
        match tag_filter(execution, Some(name)).await {
            Ok(tag) => related(execution, tag.flatten().map(TagById)).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// Markdown as the sanitised HTML that a post would have. It needs a sign-in.
    async fn markdown_preview(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Markdown, of 50,000 characters at most.")] body: String,
    ) -> Result<String> {
        let execution = Execution::of(ctx);
        let viewer = execution.signed_in_viewer()?;
        let html =
            execution.heavy(|| posts::preview::render(execution.services(), viewer, body)).await?;
        execution.spend_text(&with_mention_links(execution, &html))
    }

    /// The site's tags, the most used first.
    async fn tags(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<TagConnection> {
        let list = List { label: "tags", sort_keys: 2 };
        list.page(ctx, first, after, TagPage, |id| TagById(TagId(id))).await.map(TagConnection)
    }
}

async fn node(execution: &Execution, id: &str) -> Nullable<Node> {
    Some(match GlobalId::parse(id).transpose()? {
        Ok(GlobalId::Post(id)) => related(execution, Some(PostById(id))).await?,
        Ok(GlobalId::User(id)) => related(execution, Some(MemberById(id))).await?.map(Node::User),
        Ok(GlobalId::Tag(id)) => related(execution, Some(TagById(id))).await?.map(Node::Tag),
        Ok(GlobalId::Notification(id)) => {
            let key = execution.viewer().map(|viewer| NotificationFor { viewer, id });
            related(execution, key).await?.map(Node::Notification)
        }
        Ok(GlobalId::Message(id)) => {
            let key = execution.viewer().map(|viewer| MessageFor { viewer, id });
            related(execution, key).await?.map(Node::Message)
        }
        Err(error) => Err(error),
    })
}

/// `Some(None)` with no filter, and `None` if there is no such tag.
pub async fn tag_filter(
    execution: &Execution,
    name: Option<String>,
) -> Result<Option<Option<TagId>>> {
    match name.as_deref().map(names::tag_name) {
        None => Ok(Some(None)),
        Some(Ok(name)) => Ok(execution.loaders.load(TagIdByName(name)).await?.map(|id| Some(*id))),
        Some(Err(_)) => Ok(None),
    }
}
