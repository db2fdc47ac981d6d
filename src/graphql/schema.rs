//! The three roots, as one schema.

use async_graphql::parser::types::OperationType;
use async_graphql::{Request, Response, SDLExportOptions, SchemaBuilder, ValidationMode};
use futures_util::StreamExt;
use futures_util::future::BoxFuture;

use super::leaderboard::LeaderboardQueries;
use super::lifting::LiftingQueries;
use super::mutations::Mutation;
use super::query::CoreQueries;
use super::search::SearchQueries;
use super::staff::ModerationQueries;
use super::statistics::StatisticsQueries;
use super::subscription::Subscription;

/// Everything that can be read.
#[derive(Default, async_graphql::MergedObject)]
pub struct Query(
    CoreQueries,
    ModerationQueries,
    StatisticsQueries,
    LeaderboardQueries,
    SearchQueries,
    LiftingQueries,
);

pub type Schema = async_graphql::Schema<Query, Mutation, Subscription>;

pub fn builder() -> SchemaBuilder<Query, Mutation, Subscription> {
    // `document` validates every operation first, and holds it to the limits.
    Schema::build(Query::default(), Mutation::default(), Subscription::default())
        .validation_mode(ValidationMode::Fast)
        .limit_recursive_depth(usize::MAX)
}

/// A subscription gives its first response, if it has one.
///
/// An unboxed future is compiled in the crate that awaits it, and this one holds every resolver.
pub fn execute(
    schema: &Schema,
    kind: OperationType,
    request: Request,
) -> BoxFuture<'_, Option<Response>> {
    Box::pin(async move {
        match kind {
            OperationType::Subscription => schema.execute_stream(request).next().await,
            _ => Some(schema.execute(request).await),
        }
    })
}

/// The text of schema.graphql.
pub fn sdl() -> String {
    let options = SDLExportOptions::new().prefer_single_line_descriptions().use_space_ident();
    builder().finish().sdl_with_options(options)
}
