//! Reads and scores the posts that the index put forward.

use entity::search_document::{Column, Entity};
use entity::{PostId, post};
use platform::db::{Dialect, finds_a_row};
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, FromQueryResult, QueryFilter, QueryOrder,
    QuerySelect, QueryTrait,
};

use super::CANDIDATES;
use crate::posts::access;

/// Repeats are counted only this far into a body, so that long posts cost no more to rank.
const OPENING: &str = "SUBSTR(search_document.body, 1, 1500)";
/// In words. They are fixed, so that a score does not move as the site grows.
const USUAL_HEADING_LENGTH: f64 = 12.0;
const USUAL_BODY_LENGTH: f64 = 100.0;
const HEADING_WEIGHT: f64 = 6.0;
/// An answer scores this share of what a question would.
const ANSWER_WEIGHT: f64 = 0.7;
/// BM25's k1 and b.
const SATURATION: f64 = 2.0;
const LENGTH_EFFECT: f64 = 0.6;

#[derive(FromQueryResult)]
pub struct Candidate {
    pub post_id: PostId,
    pub question_id: PostId,
    heading: String,
    opening: String,
    body_length: i32,
}

/// Whether the post that a document's `column` names is readable, and meets the conditions.
pub fn post_is(column: Column, conditions: impl IntoIterator<Item = Expr>) -> Expr {
    let named = post::Entity::find().filter(post::Column::Id.into_expr().eq(column.into_expr()));
    let named = conditions.into_iter().fold(named.filter(access::readable()), QueryFilter::filter);
    finds_a_row(named.into_query())
}

/// The newest of these posts that meet the conditions and are readable now, however far behind
/// the index is.
pub async fn read(
    db: &DatabaseConnection,
    ids: Vec<i64>,
    conditions: &[Expr],
) -> Result<Vec<Candidate>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let documents = Entity::find()
        .select_only()
        .columns([Column::PostId, Column::QuestionId, Column::Heading, Column::BodyLength])
        .column_as(Expr::cust(OPENING), "opening")
        .filter(db.any_of(Column::PostId, ids));
    let documents = conditions.iter().cloned().fold(documents, QueryFilter::filter);
    let documents = documents.filter(post_is(Column::PostId, [])).order_by_desc(Column::PostId);
    Ok(documents.limit(u64::from(CANDIDATES)).into_model().all(db).await?)
}

impl Candidate {
    /// BM25F, over spaced phrases with their weights. `least` is how often each is known to occur.
    pub fn score(&self, phrases: &[(String, f64)], least: usize) -> f64 {
        let (heading_weight, weight) = if self.post_id == self.question_id {
            (HEADING_WEIGHT, 1.0)
        } else {
            (1.0, ANSWER_WEIGHT)
        };
        let damping =
            |length: f64, usual: f64| 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length / usual;
        let heading_length = self.heading.split_ascii_whitespace().count() as f64;
        let per_heading = heading_weight / damping(heading_length, USUAL_HEADING_LENGTH);
        let per_body = 1.0 / damping(self.body_length.into(), USUAL_BODY_LENGTH);
        let scores = phrases.iter().map(|(phrase, importance)| {
            let in_heading = count(&self.heading, phrase);
            let in_body = Ord::max(count(&self.opening, phrase), least.saturating_sub(in_heading));
            let frequency = in_heading as f64 * per_heading + in_body as f64 * per_body;
            importance * frequency / (frequency + SATURATION)
        });
        weight * scores.sum::<f64>()
    }
}

fn count(text: &str, phrase: &str) -> usize {
    // Ruling a phrase out is much faster than counting it.
    if text.contains(phrase) { text.matches(phrase).count() } else { 0 }
}
