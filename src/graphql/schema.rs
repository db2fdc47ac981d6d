//! The three roots, as one schema.

use async_graphql::{SDLExportOptions, SchemaBuilder, ValidationMode};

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

/// The text of schema.graphql.
pub fn sdl() -> String {
    let options = SDLExportOptions::new().prefer_single_line_descriptions().use_space_ident();
    builder().finish().sdl_with_options(options)
}
