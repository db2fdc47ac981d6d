//! Threads from sources that know their people only by name, and their posts only by what they say.

use std::collections::{BTreeMap, HashMap, HashSet};

use content::{names, text};
use entity::{MemberId, Millis, PostId};
use platform::digest::sha256_hex;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::Summary;
use super::members::ImportedMember;
use super::sink::Sink;
use crate::accounts::STARTING_REPUTATION;
use crate::posts::rows::{Credit, NewPost, Origin, Placement};
use crate::posts::{Body, MAX_TAGS, TITLE_LENGTH};

pub struct Post {
    pub body: Body,
    pub author: Option<Author>,
    pub created_at: Millis,
    pub url: Option<Url>,
}

pub struct Author {
    key: String,
    name: String,
}

pub struct Answer {
    pub post: Post,
    pub is_accepted: bool,
}

pub struct Thread {
    /// The same each time that it is imported.
    pub key: String,
    pub title: String,
    pub tags: Vec<String>,
    pub question: Post,
    pub answers: Vec<Answer>,
}

/// Blind to spacing and to Unicode's spellings, which change when a file is saved again.
pub fn key(parts: &[&str]) -> String {
    let plain = parts.iter().map(|part| part.nfkc().filter(|c| !c.is_whitespace()).collect());
    sha256_hex(&plain.collect::<Vec<String>>().join(" "))[..32].into()
}

/// On one line, and cut to fit.
pub fn title(typed: &str) -> Result<String, String> {
    let title = text::shorten(&text::single_line(typed), *TITLE_LENGTH.end());
    let has_words = title.chars().filter(|c| c.is_alphanumeric()).count() >= *TITLE_LENGTH.start();
    has_words.then_some(title).ok_or("it has no question of two letters or more".into())
}

/// An e-mail address loses its domain, since a name is public.
pub fn author(typed: &str) -> Option<Author> {
    let words = typed.split_whitespace().map(|word| match word.split_once('@') {
        Some((name, domain)) if !name.is_empty() && domain.contains('.') => {
            name.trim_start_matches(['<', '('])
        }
        _ => word,
    });
    let name =
        names::display_name_like(&words.collect::<Vec<_>>().join(" ").nfc().collect::<String>())?;
    Some(Author { key: key(&[&typed.to_lowercase()]), name })
}

/// The stored spellings, and for each tag that is left out, why.
pub fn tags<'a>(typed: impl Iterator<Item = &'a str>) -> (Vec<String>, Vec<String>) {
    let (mut names, mut refusals) = (Vec::new(), Vec::new());
    for tag in typed.map(|tag| tag.trim().trim_start_matches('#').trim_end_matches(['.', '。'])) {
        let words = tag.split([' ', '&', '/']).filter(|word| !word.is_empty());
        match names::tag_name(&words.collect::<Vec<_>>().join(" ")) {
            _ if tag.is_empty() => {}
            Ok(name) if names.contains(&name) => {}
            Ok(name) if names.len() < MAX_TAGS => names.push(name),
            Ok(_) => refusals.push(format!("only its tags after the first {MAX_TAGS}")),
            Err(_) => refusals.push(format!("only the tag {tag:?}, which is no valid name")),
        }
    }
    refusals.dedup();
    (names, refusals)
}

pub struct Writer<'a> {
    pub sink: Sink<'a>,
    pub summary: &'a mut Summary,
    license: Option<String>,
    members: HashMap<String, MemberId>,
}

impl<'a> Writer<'a> {
    pub fn new(sink: Sink<'a>, summary: &'a mut Summary, license: Option<String>) -> Self {
        Self { sink, summary, license, members: HashMap::new() }
    }

    pub fn store(&mut self, threads: Vec<Thread>) -> anyhow::Result<()> {
        self.meet(&threads)?;
        let (mut questions, mut answer_lists) = (Vec::new(), Vec::new());
        for Thread { key, title, tags, question, answers } in threads {
            questions.push((key.clone(), self.post(question, Placement::Question { title, tags })));
            answer_lists.push((key, answers));
        }
        let (ids, mut rows, mut settled) = (
            self.sink.put_counted(self.summary, "questions", questions)?,
            Vec::new(),
            HashSet::new(),
        );
        for (question, (thread, answers)) in ids.into_iter().map(PostId).zip(answer_lists) {
            for Answer { post, is_accepted } in answers {
                let key = key(&[
                    &thread,
                    post.author.as_ref().map_or("", |it| &it.key),
                    &post.body.source,
                ]);
                let is_accepted = is_accepted && settled.insert(question);
                rows.push((key, self.post(post, Placement::Answer { question, is_accepted })));
            }
        }
        self.sink.put_counted(self.summary, "answers", rows).map(drop)
    }

    /// Makes a member of each new name, who joins with the first post seen under it.
    fn meet(&mut self, threads: &[Thread]) -> anyhow::Result<()> {
        let posts = threads
            .iter()
            .flat_map(|it| [&it.question].into_iter().chain(it.answers.iter().map(|it| &it.post)));
        let mut new = BTreeMap::new();
        for (Author { key, name }, at) in
            posts.filter_map(|post| Some((post.author.as_ref()?, post.created_at)))
        {
            if !self.members.contains_key(key) {
                let (_, joined_at) = new.entry(key.clone()).or_insert((name, at));
                *joined_at = at.min(*joined_at);
            }
        }
        let rows = new.iter().map(|(key, (name, joined_at))| {
            let number = i64::from_str_radix(&key[..4], 16).unwrap_or_default();
            (key.clone(), ImportedMember::new(number, name, STARTING_REPUTATION, *joined_at))
        });
        let ids = self.sink.put_counted(self.summary, "users", rows.collect())?;
        self.members.extend(new.into_keys().zip(ids.into_iter().map(MemberId)));
        Ok(())
    }

    fn post(&self, Post { body, author, created_at, url }: Post, placement: Placement) -> NewPost {
        let member = author.as_ref().and_then(|author| self.members.get(&author.key));
        let credit = (url.is_some() || self.license.is_some()).then(|| Credit {
            author_name: author.map(|author| author.name),
            author_url: None,
            source_url: url.map(Into::into),
            license: self.license.clone().unwrap_or_default(),
        });
        NewPost {
            placement,
            author: member.copied(),
            body,
            masked_title: None,
            created_at,
            client_key: None,
            origin: Some(Origin { credit, ..Origin::default() }),
        }
    }
}
