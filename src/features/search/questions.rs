//! Finds the questions that have every phrase of a query, and then those that come near.

use std::collections::{HashMap, HashSet};

use content::search::Phrase;
use entity::search_document::Column;
use entity::{MemberId, PostId, TagId, post};
use platform::db::text_index::{self, Match};
use platform::error::Result;
use platform::page::{Place, Window};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, DatabaseConnection};

use super::candidates::{self, Candidate};
use super::documents::Field;
use super::similar::Resemblance;
use super::{CANDIDATES, MAX_PHRASES, check_length};

/// How many posts are examined for what the index cannot tell: word order, and having answers.
const EXAMINED: u16 = 2000;
/// Enough to narrow a long phrase down. All of it is checked afterwards.
const TERMS_PER_PHRASE: usize = 12;
/// Cursors hold integers.
const SCORE_SCALE: f64 = 1e6;
/// Near matches fill a sentence's results up to this many.
const FILLED_TO: usize = 20;
/// How much of a sentence, by the rarity of its words, a near match has in its title and tags.
const NEAR_SHARE: f64 = 0.25;

pub struct Query {
    pub phrases: Vec<Phrase>,
    /// Empty unless it is a sentence, of which few posts would have every word.
    pub loose_parts: Vec<Phrase>,
}

impl Query {
    pub fn parse(typed: &str) -> Result<Self> {
        check_length("query", typed)?;
        let first = |phrases: Vec<Phrase>| phrases.into_iter().take(MAX_PHRASES).collect();
        Ok(Self {
            phrases: first(Phrase::all_in(typed)),
            loose_parts: first(Phrase::parts_of_sentence(typed)),
        })
    }
}

pub struct Search {
    pub query: Query,
    pub tag: Option<TagId>,
    pub asker: Option<MemberId>,
    pub is_answered: Option<bool>,
}

pub struct Hit {
    /// The score and the question.
    pub place: Place,
    /// The question itself, or the answer that matched best.
    pub post: PostId,
    pub has_every_word: bool,
}

impl Search {
    /// Best first, with one more than the window takes if there are more.
    ///
    /// A score depends on nothing but the query and the post's text, so votes and new posts move
    /// nothing across a cursor.
    pub async fn hits(&self, db: &DatabaseConnection, window: &Window) -> Result<Vec<Hit>> {
        if self.query.phrases.is_empty() {
            return Ok(Vec::new());
        }
        let (questions, answers) = tokio::try_join!(self.questions(db), self.answers(db))?;
        let weighted: Vec<_> = self.query.phrases.iter().map(|it| (it.spaced(), 1.0)).collect();
        let mut best = HashMap::<PostId, (i64, PostId)>::new();
        for candidate in questions.iter().chain(&answers) {
            let scored = ((candidate.score(&weighted, 1) * SCORE_SCALE) as i64, candidate.post_id);
            let known = best.entry(candidate.question_id).or_insert(scored);
            // A question that matches by itself keeps its place as answers come and go.
            if known.1 != candidate.question_id {
                *known = scored.max(*known);
            }
        }
        if best.len() < FILLED_TO {
            let near = self.near_matches(db).await?.into_iter();
            let new: Vec<_> = near.filter(|it| !best.contains_key(it)).collect();
            let below_all = (1..=FILLED_TO - best.len()).map(|rank| -(rank as i64));
            best.extend(new.into_iter().zip(below_all).map(|(id, score)| (id, (score, id))));
        }
        let hits = best.into_iter().map(|(question, (score, post))| Hit {
            place: Place([score, question.0].into_iter().collect()),
            post,
            has_every_word: score >= 0,
        });
        let mut hits: Vec<_> = hits
            .filter(|hit| window.after.as_ref().is_none_or(|after| hit.place < *after))
            .collect();
        hits.sort_unstable_by(|a, b| b.place.cmp(&a.place));
        hits.truncate(window.first as usize + 1);
        Ok(hits)
    }

    /// Headings, whole questions and answers are looked up apart, so that none crowds out another.
    async fn questions(&self, db: &DatabaseConnection) -> Result<Vec<Candidate>> {
        let lookups = [
            self.each_phrase(&[Field::Heading]),
            self.each_phrase(&[Field::Heading, Field::Question]),
        ];
        let conditions = self.word_order().chain(self.answered()).collect();
        self.look_up(db, lookups.into(), conditions).await
    }

    async fn answers(&self, db: &DatabaseConnection) -> Result<Vec<Candidate>> {
        if self.is_answered == Some(false) {
            return Ok(Vec::new());
        }
        let mut lookup = self.each_phrase(&[Field::Answer, Field::Context]);
        lookup.push(Match::Any(self.each_phrase(&[Field::Answer])));
        self.look_up(db, vec![lookup], self.word_order().collect()).await
    }

    async fn look_up(
        &self,
        db: &DatabaseConnection,
        lookups: Vec<Vec<Match>>,
        conditions: Vec<Expr>,
    ) -> Result<Vec<Candidate>> {
        let filtered = |lookup| Match::All([lookup, self.filters()].concat());
        let matches: Vec<_> = lookups.into_iter().map(filtered).collect();
        let most = if conditions.is_empty() { CANDIDATES } else { EXAMINED };
        let mut found = Vec::<Candidate>::new();
        for mut ids in text_index::newest(db, &matches, most).await? {
            let known: HashSet<_> = found.iter().map(|candidate| candidate.post_id.0).collect();
            ids.retain(|id| !known.contains(id));
            found.extend(candidates::read(db, ids, &conditions).await?);
        }
        Ok(found)
    }

    async fn near_matches(&self, db: &DatabaseConnection) -> Result<Vec<PostId>> {
        let resemblance = Resemblance {
            parts: &self.query.loose_parts,
            least_share: NEAR_SHARE,
            filters: self.filters(),
            conditions: self.answered().into_iter().collect(),
        };
        resemblance.questions(db, FILLED_TO).await
    }

    fn each_phrase(&self, fields: &[Field]) -> Vec<Match> {
        let anywhere = |phrase| Match::Any(fields.iter().map(|it| within(*it, phrase)).collect());
        self.query.phrases.iter().map(anywhere).collect()
    }

    fn filters(&self) -> Vec<Match> {
        let tag = self.tag.map(|tag| Field::Tag.term(tag.0));
        let asker = self.asker.map(|asker| Field::Asker.term(asker.0));
        [tag, asker].into_iter().flatten().map(Match::Term).collect()
    }

    fn word_order(&self) -> impl Iterator<Item = Expr> {
        let long = self.query.phrases.iter().filter(|phrase| phrase.terms().len() > 1);
        // No word holds a wildcard.
        long.map(|phrase| format!("%{}%", phrase.spaced())).map(|pattern| {
            sea_orm::ExprTrait::or(Column::Heading.like(&pattern), Column::Body.like(&pattern))
        })
    }

    fn answered(&self) -> Option<Expr> {
        let count = post::Column::AnswerCount;
        let condition = if self.is_answered? { count.gt(0) } else { count.eq(0) };
        Some(candidates::post_is(Column::QuestionId, [condition]))
    }
}

fn within(field: Field, phrase: &Phrase) -> Match {
    let terms = phrase.terms().into_iter().take(TERMS_PER_PHRASE);
    Match::All(terms.map(|term| Match::Term(field.term(term))).collect())
}
