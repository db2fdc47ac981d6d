//! Finds the questions that resemble a title. Any word may match, and rare ones count for more.

use std::collections::HashMap;

use content::search::Phrase;
use entity::PostId;
use platform::db::text_index::{self, Match};
use platform::error::Result;
use sea_orm::DatabaseConnection;
use sea_orm::sea_query::Expr;

use super::documents::Field;
use super::{CANDIDATES, MAX_PHRASES, candidates, check_length};

/// About how many ids a question takes up, with its answers and comments.
const POSTS_PER_QUESTION: f64 = 4.0;

/// Best first.
pub async fn similar_questions(
    db: &DatabaseConnection,
    title: &str,
    most: usize,
) -> Result<Vec<PostId>> {
    check_length("title", title)?;
    let parts: Vec<_> = Phrase::parts_of(title).into_iter().take(MAX_PHRASES).collect();
    let resemblance = Resemblance {
        parts: &parts,
        least_share: 0.0,
        filters: Vec::new(),
        conditions: Vec::new(),
    };
    resemblance.questions(db, most).await
}

pub(super) struct Resemblance<'a> {
    pub parts: &'a [Phrase],
    /// Of the parts' weight, how much a question's heading must have.
    pub least_share: f64,
    pub filters: Vec<Match>,
    pub conditions: Vec<Expr>,
}

impl Resemblance<'_> {
    pub async fn questions(&self, db: &DatabaseConnection, most: usize) -> Result<Vec<PostId>> {
        if self.parts.is_empty() {
            return Ok(Vec::new());
        }
        let mut lists = self.newest(db, &[]).await?;
        let newest = lists.iter().flatten().copied().max().unwrap_or_default();
        // Judged on the whole site, since under a filter even the commonest word may be absent.
        let weights: Vec<f64> =
            lists[..lists.len() - 1].iter().map(|ids| rarity(ids, newest)).collect();
        if !self.filters.is_empty() {
            lists = self.newest(db, &self.filters).await?;
        }
        let with_all = lists.pop().unwrap_or_default();
        let mut shared = HashMap::<i64, f64>::new();
        for (ids, weight) in lists.iter().zip(&weights) {
            ids.iter().for_each(|id| *shared.entry(*id).or_default() += weight);
        }
        let least = self.least_share * weights.iter().sum::<f64>();
        shared.retain(|_, weight| *weight >= least);
        shared.extend(with_all.into_iter().map(|id| (id, f64::INFINITY)));

        let weighted: Vec<_> = self.parts.iter().map(Phrase::spaced).zip(weights).collect();
        let found = candidates::read(db, best(shared, CANDIDATES.into()), &self.conditions).await?;
        let scores =
            found.iter().map(|question| (question.post_id.0, question.score(&weighted, 0)));
        Ok(best(scores, most).into_iter().map(PostId).collect())
    }

    /// For each term, and last for all of them together, however old and however common.
    async fn newest(&self, db: &DatabaseConnection, filters: &[Match]) -> Result<Vec<Vec<i64>>> {
        let terms = self.parts.iter().flat_map(Phrase::terms);
        let in_heading =
            |term| Match::All([&[Match::Term(Field::Heading.term(term))], filters].concat());
        let mut matches: Vec<_> = terms.map(in_heading).collect();
        matches.push(Match::All(matches.clone()));
        Ok(text_index::newest(db, &matches, CANDIDATES).await?)
    }
}

/// Inverse document frequency. A list that was cut short is judged by how far back it reaches.
fn rarity(ids: &[i64], newest: i64) -> f64 {
    let reach = newest - ids.get(usize::from(CANDIDATES) - 1).unwrap_or(&0);
    (reach as f64 / POSTS_PER_QUESTION / (ids.len() as f64 + 1.0)).ln_1p()
}

/// The newest first among equals.
fn best(scores: impl IntoIterator<Item = (i64, f64)>, most: usize) -> Vec<i64> {
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    scores.into_iter().take(most).map(|(id, _)| id).collect()
}
