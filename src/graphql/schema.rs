//! The three roots, as one schema.

use async_graphql::registry::Registry;
use async_graphql::{OutputType, SDLExportOptions, SchemaBuilder, SubscriptionType};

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
    // Documents meet the limits of `document::cost` first.
    Schema::build(Query::default(), Mutation::default(), Subscription::default())
        .limit_recursive_depth(usize::MAX)
}

/// The schema's types. A built schema keeps its own registry private.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    Query::create_type_info(&mut registry);
    Mutation::create_type_info(&mut registry);
    <Subscription as SubscriptionType>::create_type_info(&mut registry);
    registry
}

/// The text of schema.graphql.
pub fn sdl() -> String {
    let options = SDLExportOptions::new().prefer_single_line_descriptions().use_space_ident();
    builder().finish().sdl_with_options(options)
}
