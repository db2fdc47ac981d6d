//! Sample content, for trying a site out. Question number `n` is the same on every site.

mod threads;

use std::ops::Range;

use entity::post::Kind;
use entity::{MemberId, Millis, PostId};
use platform::clock;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use self::threads::{MEMBERS, THREADS, Thread};
use super::members::ImportedMember;
use super::sink::{BATCH, Sink};
use super::{Import, Summary};
use crate::posts::Body;
use crate::posts::rows::{NewPost, Origin, Placement};

const TAG: &str = "sample";
const MINUTE: Millis = 60_000;

pub fn import(
    Import { target, summary, progress }: Import<'_>,
    questions: u32,
) -> anyhow::Result<()> {
    let sink = Sink::open(target, vec![TAG.into()])?;
    let mut run = Run { sink, summary, members: Vec::new(), now: clock::now() };
    let joined_at = run.asked_at(questions);
    let members = (1..).zip(MEMBERS).map(|(number, (name, reputation))| {
        (number.to_string(), ImportedMember::new(number, name, reputation, joined_at))
    });
    run.members = run
        .sink
        .put_counted(run.summary, "users", members.collect())?
        .into_iter()
        .map(MemberId)
        .collect();

    progress.set_length(questions.into());
    // The oldest have the highest numbers, and go in first.
    for start in (0..questions).step_by(BATCH).rev() {
        let numbers = start..questions.min(start + BATCH as u32);
        progress.inc(numbers.len() as u64);
        run.threads(numbers)?;
    }
    Ok(())
}

struct Run<'a> {
    sink: Sink<'a>,
    summary: &'a mut Summary,
    members: Vec<MemberId>,
    now: Millis,
}

fn thread(number: u32) -> &'static Thread {
    &THREADS[number as usize % THREADS.len()]
}

impl Run<'_> {
    fn threads(&mut self, numbers: Range<u32>) -> anyhow::Result<()> {
        let questions = numbers.clone().rev().map(|number| self.question(number)).collect();
        let ids = self.sink.put_counted(self.summary, "questions", questions)?;
        let (mut answers, mut comments) = (Vec::new(), Vec::new());
        for (number, question) in numbers.rev().zip(ids.into_iter().map(PostId)) {
            let Thread { comment, answers: texts, .. } = thread(number);
            let placement = Placement::Comment { question, parent: question, reply_to: None };
            comments.extend(comment.map(|text| self.post(number, 1, placement, text)));
            answers.extend((2..).zip(*texts).map(|(turn, text)| {
                let is_accepted = turn == 2 && number % 3 != 1;
                self.post(number, turn, Placement::Answer { question, is_accepted }, text)
            }));
        }
        self.sink.put_counted(self.summary, "answers", answers)?;
        self.sink.put_counted(self.summary, "comments", comments).map(drop)
    }

    fn question(&self, number: u32) -> (String, NewPost) {
        let Thread { title, tags, body, .. } = thread(number);
        let title = match number as usize / THREADS.len() {
            0 => (*title).to_owned(),
            round => format!("{title} ({})", round + 1),
        };
        let tags = tags.iter().chain([&TAG]).map(|tag| (*tag).to_owned()).collect();
        self.post(number, 0, Placement::Question { title, tags }, body)
    }

    /// `turn` is the post's place in its thread.
    fn post(&self, number: u32, turn: u32, placement: Placement, text: &str) -> (String, NewPost) {
        let mut random = StdRng::seed_from_u64(u64::from(number) << 8 | u64::from(turn));
        let (kind, upvotes) = match placement {
            Placement::Question { .. } => (Kind::Question, random.random_range(0..25)),
            Placement::Answer { .. } => {
                (Kind::Answer, random.random_range(0..8) + 24 / turn as i32)
            }
            Placement::Comment { .. } => (Kind::Comment, random.random_range(0..3)),
        };
        let views =
            if kind == Kind::Question { upvotes * random.random_range(8..40) + 3 } else { 0 };
        let post = NewPost {
            placement,
            author: Some(self.members[(number * 5 + turn) as usize % self.members.len()]),
            body: Body::render(text.to_owned(), kind),
            masked_title: None,
            created_at: self.asked_at(number) + Millis::from(turn) * 7 * MINUTE,
            client_key: None,
            origin: Some(Origin { upvotes, downvotes: upvotes / 12, views, ..Origin::default() }),
        };
        (format!("{number}.{turn}"), post)
    }

    /// The first twenty span a day, and a million reach back under six years.
    fn asked_at(&self, number: u32) -> Millis {
        let minutes = 40.0 + 160.0 * f64::from(number).powf(0.7);
        self.now - (minutes * MINUTE as f64) as Millis
    }
}
