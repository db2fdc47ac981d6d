//! The root fields that find things by what a member types.

use std::sync::Arc;

use async_graphql::{Context, ID, Object, SimpleObject};
use content::html;
use content::search::snippet;
use entity::PostId;
use features::posts::lookups::{PostById, Text, TextOf, Version};
use features::search::{self, Hit, Query, Search, prefixes};
use platform::error::Result;
use platform::page::Page;

use super::connection::{List, PageInfo, Slice};
use super::context::Execution;
use super::id::GlobalId;
use super::query::tag_filter;
use super::types::{Question, Tag, User};

const RESULTS: List = List { label: "search", sort_keys: 2 };

#[derive(Default)]
pub struct SearchQueries;

#[Object]
impl SearchQueries {
    /// The questions whose title, tags, body or answers have every word of a query, best first.
    /// If a sentence finds few, those whose titles come near it follow.
    #[expect(clippy::too_many_arguments, reason = "they are the field's arguments")]
    async fn search(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Words, and phrases in double quotes. 256 characters at most.")]
        query: String,
        #[graphql(desc = "Only those with this tag, in any letter case.")] tag: Option<String>,
        #[graphql(desc = "Only those that this member asked.")] author_id: Option<ID>,
        #[graphql(desc = "Only those with an answer if true, or with none if false.")]
        answered: Option<bool>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<SearchConnection> {
        let execution = Execution::of(ctx);
        let (window, query) = (RESULTS.window(first, after)?, Query::parse(&query)?);
        // A filter that names nothing makes an empty list.
        let asker = author_id
            .map_or(Ok(Some(None)), |id| GlobalId::parse_user(&id).map(|found| found.map(Some)))?;
        let Some((tag, asker)) = tag_filter(execution, tag).await?.zip(asker) else {
            return Ok(SearchConnection(Slice::new(RESULTS, &window, None, Vec::new())));
        };
        let search = Search { query, tag, asker, is_answered: answered };
        let store = execution.store();
        let mut hits = execution.heavy(|| search.hits(&store.db.reader, &window)).await?;
        let page = Page::new(hits.iter().map(|hit| hit.place.clone()).collect(), &window);
        hits.truncate(page.places.len());
        let results = results(execution, hits, search.query).await?;
        Ok(SearchConnection(Slice::new(RESULTS, &window, Some(Arc::new(page)), results)))
    }

    /// The questions whose titles or tags share words with a title, the most alike first.
    async fn similar_questions(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What has been typed so far. 256 characters at most.")] title: String,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
    ) -> Result<Vec<Question>> {
        let (execution, most) = (Execution::of(ctx), list_length(first)?);
        let store = execution.store();
        let ids =
            execution.heavy(|| search::similar_questions(&store.db.reader, &title, most)).await?;
        let questions =
            execution.loaders.load_many(ids.into_iter().map(PostById).collect()).await?;
        Ok(questions.into_iter().flatten().map(Question::from).collect())
    }

    /// The members whose usernames start with a prefix: an exact match, then by reputation.
    async fn users_by_prefix(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In any letter case, with or without an `@`.")] prefix: String,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
    ) -> Result<Vec<User>> {
        let (execution, most) = (Execution::of(ctx), list_length(first)?);
        let store = execution.store();
        let members =
            execution.heavy(|| prefixes::members(&store.db.reader, &prefix, most)).await?;
        Ok(members.into_iter().map(|member| Arc::new(member).into()).collect())
    }

    /// The tags whose names start with a prefix: an exact match, then the most used.
    async fn tags_by_prefix(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In any letter case.")] prefix: String,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
    ) -> Result<Vec<Tag>> {
        let (execution, most) = (Execution::of(ctx), list_length(first)?);
        let store = execution.store();
        let tags = execution.heavy(|| prefixes::tags(&store.db.reader, &prefix, most)).await?;
        Ok(tags.into_iter().map(|tag| Arc::new(tag).into()).collect())
    }
}

fn list_length(first: Option<i32>) -> Result<usize> {
    Ok(RESULTS.window(first, None)?.first as usize)
}

struct SearchResult {
    question: Question,
    snippet: String,
    has_every_word: bool,
}

/// Snippets quote the public text as it is now, never the index.
async fn results(
    execution: &Execution,
    hits: Vec<Hit>,
    query: Query,
) -> Result<Vec<Option<SearchResult>>> {
    let keys = hits.iter().flat_map(|hit| [PostById(PostId(hit.place.id())), PostById(hit.post)]);
    let posts = execution.loaders.load_many(keys.collect()).await?;
    let pairs: Vec<_> = posts.chunks(2).map(|two| two[0].clone().zip(two[1].clone())).collect();
    let keys = pairs.iter().flatten().map(|(_, matched)| TextOf(Version::of(matched), Text::Html));
    let mut texts = execution.loaders.load_many(keys.collect()).await?.into_iter();
    let quote = move || {
        let results = pairs.into_iter().zip(hits).map(|(pair, Hit { has_every_word, .. })| {
            let (question, _) = pair?;
            let body = html::excerpt(&texts.next()??, usize::MAX);
            let title = question.title.as_deref().unwrap_or_default();
            let marked = if has_every_word { &query.phrases } else { &query.loose_parts };
            let snippet = snippet(&[&body, title], marked);
            Some(SearchResult { question: question.into(), snippet, has_every_word })
        });
        results.collect()
    };
    Ok(execution.heavy(|| tokio::task::spawn_blocking(quote)).await?)
}

pub struct SearchConnection(Slice<SearchResult>);

/// One page of the questions that a search found.
#[Object]
impl SearchConnection {
    /// The questions with their snippets and cursors.
    async fn edges(&self) -> Vec<SearchEdge<'_>> {
        let edges = self.0.edges().map(|(cursor, result)| SearchEdge {
            cursor,
            node: &result.question,
            snippet: &result.snippet,
            has_every_word: result.has_every_word,
        });
        edges.collect()
    }

    /// The questions alone.
    async fn nodes(&self) -> Vec<&Question> {
        self.0.edges().map(|(_, result)| &result.question).collect()
    }

    /// Where this page stands in the list.
    async fn page_info(&self) -> PageInfo {
        self.0.page_info()
    }
}

/// A question that a search found.
#[derive(SimpleObject)]
pub struct SearchEdge<'a> {
    /// Pass this as `after` for the questions that follow.
    cursor: String,
    /// The question.
    node: &'a Question,
    /// Up to 200 characters of the question or answer that matched, as escaped HTML with `<mark>` around the matches.
    snippet: &'a str,
    /// False for a near match. Those come last.
    has_every_word: bool,
}
