use features::posts::tag_lookups::{TagById, TagIdsOf};

use super::*;
use crate::connection::{AnswerConnection, UserConnection};
use crate::id;
use crate::types::{Tag, follow};

/// The order of a question's answers.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "ChildOrder")]
enum AnswerOrder {
    /// The accepted answer first, then by score, then oldest first.
    Top,
    /// The first written first.
    Oldest,
    /// The last written first.
    Newest,
}

commentable_object! {
    /// The post that starts a thread.
    Question {
        /// Plain text.
        async fn title(&self) -> &str {
            self.0.title.as_deref().unwrap_or("[deleted]")
        }

        /// Its author's account was purged, and it stays only for its answers. It has no text, its
        /// title is `[deleted]`, and it takes no more answers.
        async fn is_tombstone(&self) -> bool {
            self.0.is_tombstone()
        }

        /// The title as it was typed, to edit from. Null for everyone but its author.
        async fn source_title(&self, ctx: &Context<'_>) -> Nullable<String> {
            source(Execution::of(ctx), &self.0, Text::SourceTitle).await
        }

        /// Whether it leads the HOT list.
        async fn is_pinned(&self) -> bool {
            self.0.is_pinned
        }

        /// Whether it is in `featuredQuestions`.
        async fn is_featured(&self) -> bool {
            self.0.is_featured
        }

        /// Only moderators can post in its thread, and nobody can edit, delete or accept there.
        async fn is_locked(&self) -> bool {
            self.0.is_locked
        }

        /// Whether it is closed to answers as a duplicate. It is open while its original is out of sight.
        async fn is_duplicate(&self, ctx: &Context<'_>) -> Result<bool> {
            has_original(Execution::of(ctx), &self.0).await
        }

        /// The question that it duplicates, while that is in sight.
        async fn duplicate_of(&self, ctx: &Context<'_>) -> Nullable<Question> {
            related(Execution::of(ctx), self.0.duplicate_of_id.map(PostById)).await
        }

        /// Whether the viewer may answer it.
        async fn viewer_can_answer(&self, ctx: &Context<'_>) -> Result<bool> {
            let execution = Execution::of(ctx);
            let closure = access::closure(&self.0, has_original(execution, &self.0).await?);
            Ok(execution.viewer_may(|_| closure.is_none())
                && (!self.0.is_locked || execution.holds(ViewerAttribute::MayModerate).await?))
        }

        /// Plain text, at most 200 characters.
        async fn excerpt(&self) -> &str {
            self.0.excerpt.as_deref().unwrap_or_default()
        }

        /// In the order that the author gave them.
        async fn tags(&self, ctx: &Context<'_>) -> Result<Vec<Tag>> {
            Ok(tags(Execution::of(ctx), &self.0).await?.map(Tag::from).collect())
        }

        /// How often it was read, as `recordView` counts. It may be a few seconds behind.
        async fn view_count(&self) -> i32 {
            self.0.view_count
        }

        /// How many answers it has.
        async fn answer_count(&self) -> i32 {
            self.0.answer_count
        }

        /// By default the accepted answer first, then by score, then oldest first.
        async fn answers(
            &self,
            ctx: &Context<'_>,
            #[graphql(desc = "The order to list them in.", default_with = "AnswerOrder::Top")]
            order: AnswerOrder,
            #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
            #[graphql(desc = "The cursor to start after.")] after: Option<String>,
        ) -> Result<AnswerConnection> {
            let page = children(ctx, &self.0, Kind::Answer, order.into(), first, after);
            Box::pin(page).await.map(AnswerConnection)
        }

        /// The answer that the asker accepted, if any.
        async fn accepted_answer(&self, ctx: &Context<'_>) -> Nullable<Answer> {
            let top = children(ctx, &self.0, Kind::Answer, ChildOrder::Top, Some(1), None);
            let top = Box::pin(top).await.map(Slice::<Answer>::into_first);
            top.map(|answer| answer.filter(Answer::was_accepted)).transpose()
        }

        /// How many follow it.
        pub async fn follower_count(&self, ctx: &Context<'_>) -> Result<i32> {
            follow::follower_count(ctx, self.0.id.into()).await
        }

        /// Who follows it, the latest first.
        pub async fn followers(
            &self,
            ctx: &Context<'_>,
            #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
            #[graphql(desc = "The cursor to start after.")] after: Option<String>,
        ) -> Result<UserConnection> {
            follow::followers(ctx, self.0.id.into(), first, after).await
        }

        /// Whether the viewer follows it.
        pub async fn viewer_is_following(&self, ctx: &Context<'_>) -> Result<bool> {
            Execution::of(ctx).holds(ViewerAttribute::Follows(self.0.id.into())).await
        }

        /// Pass this to `threadChanged` to miss nothing that happens after this query.
        async fn event_cursor(&self, ctx: &Context<'_>) -> String {
            id::event_cursor(Execution::of(ctx).started_at())
        }

        /// Whether the viewer may accept its answers.
        async fn viewer_can_accept_answer(&self, ctx: &Context<'_>) -> bool {
            Execution::of(ctx).viewer_may(|is| access::may_accept_answers(&self.0, is))
        }
    }
}

async fn has_original(execution: &Execution, question: &Model) -> Result<bool> {
    let Some(original) = question.duplicate_of_id else { return Ok(false) };
    // Boxed, so that it adds little to the future of every question in a list.
    Ok(Box::pin(execution.loaders.load(PostById(original))).await?.is_some())
}

pub(super) async fn tags(
    execution: &Execution,
    question: &Model,
) -> Result<impl Iterator<Item = Arc<entity::tag::Model>> + use<>> {
    let ids = execution.loaders.load(TagIdsOf(Version::of(question))).await?;
    let keys = ids.iter().flat_map(|ids| ids.iter().copied().map(TagById)).collect();
    Ok(execution.loaders.load_many(keys).await?.into_iter().flatten())
}
