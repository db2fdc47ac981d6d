//! Where a question stands in each list.

use std::collections::HashMap;

use entity::post::{self, Column, Entity, Kind};
use entity::standing::{List, Model};
use entity::{Millis, PostId, post_tag};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::Expr;
use sea_orm::{EntityTrait, QueryFilter, QuerySelect};

use super::{DAY, HOUR, Outcome, WHOLE, asked_by, formulas, queue, standings};
use crate::Transaction;
use crate::posts::access;
use crate::settings::{HotFormula, Settings};

/// Each has up to 49 standings.
const RANKED_TOGETHER: usize = 20;
const TOP_WINDOWS: [(List, Millis); 4] = [
    (List::TopOfDay, DAY),
    (List::TopOfWeek, 7 * DAY),
    (List::TopOfMonth, 30 * DAY),
    (List::TopOfYear, 365 * DAY),
];
/// Reddit's. Any fixed start gives the same order, so it also stands for the site's beginning.
const EPOCH: Millis = 1_134_028_003_000;
/// Past this age, a formula that decays is taken to have reached 0.
const DECAYS_FOR: Millis = 30 * DAY;
/// BEST's m and C. They are fixed, since a mean that moved would move every question.
const PRIOR_VOTES: f64 = 10.0;
const PRIOR_RATING: f64 = 0.5;
/// A hot value is a tier, then a formula's result in this many bits.
const RESULT_BITS: u32 = 48;
const PINNED_TIER: i64 = (1 << 15) - 1;

pub struct Ranker<'a> {
    pub settings: &'a Settings,
    /// The tier of what is not pinned. While a new formula is applied, its results therefore stand
    /// above the last one's, which are on another scale.
    pub era: i64,
    pub moment: Millis,
}

/// Sums over a question's readable answers.
#[derive(Clone, Copy, Default)]
struct Answers {
    score: i64,
    comments: i64,
    last_written: Millis,
}

impl Ranker<'_> {
    /// Ranks as many as there is time for, and queues the rest.
    pub async fn rank(&self, tx: &Transaction, ids: &[PostId]) -> Result<Outcome> {
        let (mut parts, mut has_moved) = (ids.chunks(RANKED_TOGETHER), false);
        for part in parts.by_ref() {
            has_moved |= self.rank_all(tx, part.into()).await?;
            if tx.is_overdue() {
                break;
            }
        }
        let left: Vec<_> = parts.flatten().map(|id| (*id, tx.now())).collect();
        let has_more = !left.is_empty();
        queue::add(tx, left).await.map(|()| Outcome { has_moved, has_more })
    }

    async fn rank_all(&self, tx: &Transaction, ids: Vec<PostId>) -> Result<bool> {
        let answers = answers_to(tx, &ids).await?;
        let mut tags = HashMap::<PostId, Vec<i64>>::new();
        for link in
            tx.find_any::<post_tag::Entity, _>(post_tag::Column::PostId, ids.clone()).await?
        {
            tags.entry(link.post_id).or_default().push(link.tag_id.0);
        }
        let (now, mut wanted, mut next) = (tx.now(), Vec::new(), Vec::new());
        for question in access::find_all(tx, ids.clone()).await? {
            let answers = answers.get(&question.id).copied().unwrap_or_default();
            let values = self.values(&question, answers, now);
            let parts = tags.remove(&question.id).into_iter().flatten();
            for part in parts.chain(question.author_id.map(asked_by)).chain([WHOLE]) {
                wanted.extend(values.iter().map(|&(list, value)| Model {
                    item_id: question.id.0,
                    list,
                    part,
                    value,
                    tie: question.created_at,
                    since: self.moment,
                }));
            }
            next.extend(self.next_change(&question, answers, now).map(|at| (question.id, at)));
        }
        let held = standings::of_questions(tx, ids.iter().map(|id| id.0).collect()).await?;
        queue::remove(tx, ids).await?;
        queue::add(tx, next).await?;
        standings::replace(tx, held, wanted, self.moment).await
    }

    fn values(&self, question: &post::Model, answers: Answers, now: Millis) -> Vec<(List, i64)> {
        let tier = if question.is_pinned { PINNED_TIER } else { self.era % PINNED_TIER };
        let heat = sortable(self.heat(question, answers, now)) >> (i64::BITS - RESULT_BITS);
        let votes = f64::from(question.upvotes) + f64::from(question.downvotes);
        let liked = f64::from(question.upvotes) / votes.max(1.0);
        let rating = formulas::weighted_rating(votes, liked, PRIOR_VOTES, PRIOR_RATING);
        let mut values = vec![
            (List::Hot, (tier << RESULT_BITS) + heat),
            (List::Active, last_active(question, answers)),
            // Rounded, so that equal ratings tie.
            (List::Best, (rating * 1e12).round() as i64),
        ];
        let windows = TOP_WINDOWS.iter().filter(|(_, span)| now < question.created_at + span);
        values.extend(windows.map(|(list, _)| (*list, i64::from(question.score))));
        values
    }

    fn heat(&self, question: &post::Model, answers: Answers, now: Millis) -> f64 {
        let hours_since = |time: Millis| (now - time).max(0) as f64 / HOUR as f64;
        let (score, asked) = (f64::from(question.score), (question.created_at - EPOCH) as f64);
        match self.settings.hot_formula {
            HotFormula::Reddit => formulas::reddit(score, asked / 1000.0),
            HotFormula::Engagement => {
                let replies = i64::from(question.answer_count + question.comment_count);
                let comments = (replies + answers.comments) as f64;
                formulas::engagement(comments, question.upvotes.into(), asked / DAY as f64)
            }
            _ if now >= question.created_at + DECAYS_FOR => 0.0,
            HotFormula::HackerNews => {
                let hours = hours_since(question.created_at);
                formulas::hacker_news(score + 1.0, hours, self.settings.gravity)
            }
            HotFormula::StackOverflow => formulas::stack_overflow(&formulas::Thread {
                views: question.view_count.into(),
                answers: question.answer_count.into(),
                score,
                sum_of_answer_scores: answers.score as f64,
                hours_since_asked: hours_since(question.created_at),
                hours_since_active: hours_since(last_active(question, answers)),
            }),
        }
    }

    /// When time alone will next move it.
    fn next_change(&self, question: &post::Model, answers: Answers, now: Millis) -> Option<Millis> {
        let asked = question.created_at;
        let decays =
            matches!(self.settings.hot_formula, HotFormula::HackerNews | HotFormula::StackOverflow);
        // Decay slows with age, so a wait that grows with age keeps every value as near the truth.
        let decayed = (decays && self.heat(question, answers, now) != 0.0)
            .then(|| now + ((now - asked).max(0) + 2 * HOUR) / 100);
        TOP_WINDOWS.iter().map(|(_, span)| asked + span).filter(|at| *at > now).chain(decayed).min()
    }
}

fn last_active(question: &post::Model, answers: Answers) -> Millis {
    question.edited_at.unwrap_or(question.created_at).max(answers.last_written)
}

/// An integer that sorts as the number does.
fn sortable(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number < 0.0 { -size } else { size }
}

async fn answers_to(tx: &Transaction, questions: &[PostId]) -> Result<HashMap<PostId, Answers>> {
    let sums: Vec<(PostId, i64, i64, Millis)> = Entity::find()
        .select_only()
        .column(Column::ParentId)
        .expr_as(Expr::cust("SUM(score)"), "scores")
        .expr_as(Expr::cust("SUM(comment_count)"), "comments")
        .expr_as(Expr::cust("MAX(COALESCE(edited_at, created_at))"), "last_written")
        .filter(tx.any_of(Column::ParentId, questions.iter().copied()))
        .filter(access::is_kind(Kind::Answer))
        .filter(access::readable())
        .group_by(Column::ParentId)
        .into_tuple()
        .all(tx)
        .await?;
    let by_question = sums
        .into_iter()
        .map(|(id, score, comments, last_written)| (id, Answers { score, comments, last_written }));
    Ok(by_question.collect())
}
