//! From a dump's rows to members and posts. Each error is the reason for skipping the row.

use std::collections::HashMap;

use content::from_html::MarkdownConverter;
use content::{markdown, names};
use entity::post::Kind;
use entity::{MemberId, Millis};
use url::Url;

use super::xml::Row;
use crate::import::members::ImportedMember;
use crate::posts::Body;
use crate::posts::rows::{Credit, History, NewPost, Origin, Placement};

const DOWNVOTE_TYPE: u32 = 3;
/// Far above any real score or reputation, and far below overflow.
const MAX_COUNT: i32 = 100_000_000;

/// Older dumps name no licence. Stack Exchange moved on to 3.0 on 2011-04-08, and to 4.0 on 2018-05-02.
fn license_in_force(at: Millis) -> &'static str {
    match at {
        ..1_302_220_800_000 => "CC BY-SA 2.5",
        1_302_220_800_000..1_525_219_200_000 => "CC BY-SA 3.0",
        _ => "CC BY-SA 4.0",
    }
}

fn count(row: &Row, name: &str) -> Result<i32, String> {
    Ok(row.optional_number::<i32>(name)?.unwrap_or(0).clamp(-MAX_COUNT, MAX_COUNT))
}

pub fn member(row: &Row) -> Result<ImportedMember, String> {
    let name = row.text("DisplayName").unwrap_or_default();
    Ok(ImportedMember::new(
        row.number("Id")?,
        name,
        count(row, "Reputation")?,
        row.time("CreationDate")?,
    ))
}

/// Reads both `<a><b>` and `|a|b|`. Returns the stored spellings, and the tags that have none.
pub fn tags(typed: &str) -> (Vec<String>, Vec<&str>) {
    let (mut names, mut refused) = (Vec::new(), Vec::new());
    for tag in typed.split(['<', '>', '|']).filter(|tag| !tag.trim().is_empty()) {
        match names::tag_name(tag) {
            Ok(name) if names.contains(&name) => {}
            Ok(name) => names.push(name),
            Err(_) => refused.push(tag),
        }
    }
    (names, refused)
}

/// Moves each code block's language from `<pre class="lang-py …">` to where converters look for it.
fn with_standard_languages(html: &str) -> String {
    let mut pieces = html.split(r#"<pre class="lang-"#);
    let mut rewritten = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (attributes, content) = piece.split_once('>').unwrap_or_default();
        let language = attributes.split([' ', '"']).next().unwrap_or_default();
        rewritten.push_str(&match content.strip_prefix("<code>") {
            Some(code) => format!(r#"<pre><code class="language-{language}">{code}"#),
            None => format!("<pre>{content}"),
        });
    }
    rewritten
}

/// The post, if the row is a downvote.
pub fn downvoted(vote: &Row) -> Result<Option<i64>, String> {
    (vote.number::<u32>("VoteTypeId")? == DOWNVOTE_TYPE).then(|| vote.number("PostId")).transpose()
}

pub fn kind(post: &Row) -> Result<Kind, String> {
    match post.number::<u32>("PostTypeId")? {
        1 => Ok(Kind::Question),
        2 => Ok(Kind::Answer),
        _ => Err("it is a tag wiki or another page of the site".into()),
    }
}

pub type Text = (Body, History);

/// `written` is what the dump's history has of it.
pub fn post_text(
    converter: &MarkdownConverter,
    post: &Row,
    written: Option<(String, History)>,
) -> Result<Text, String> {
    let (kind, html) =
        (kind(post)?, with_standard_languages(post.text("Body").unwrap_or_default()));
    if let Some((markdown, history)) = written {
        return Ok((Body::as_published(markdown, &converter.simplify(&html), kind), history));
    }
    let markdown = converter.convert(&html).map_err(|_| "its Body is nested too deeply")?;
    Ok((Body::render(markdown, kind), History::default()))
}

/// Comments are published as inline Markdown.
pub fn comment_text(comment: &Row) -> Result<Text, String> {
    let body = Body::render(markdown::as_paragraph(comment.required("Text")?), Kind::Comment);
    Ok((body, History::default()))
}

pub struct Author {
    pub id: MemberId,
    pub name: Option<Box<str>>,
}

pub struct PostConverter {
    site: Option<Url>,
    /// Both by the ids of the dump.
    pub authors: HashMap<i64, Author>,
    pub downvotes: HashMap<i64, i32>,
}

impl PostConverter {
    pub fn new(site: Option<Url>) -> Self {
        Self { site, authors: HashMap::new(), downvotes: HashMap::new() }
    }

    pub fn post(
        &self,
        row: &Row,
        (body, history): Text,
        placement: Placement,
    ) -> Result<NewPost, String> {
        let id: i64 = row.number("Id")?;
        let (kind, path, [owner_id, owner_name]) = match placement {
            Placement::Question { .. } => {
                (Kind::Question, "q", ["OwnerUserId", "OwnerDisplayName"])
            }
            Placement::Answer { .. } => (Kind::Answer, "a", ["OwnerUserId", "OwnerDisplayName"]),
            Placement::Comment { .. } => {
                (Kind::Comment, "posts/comments", ["UserId", "UserDisplayName"])
            }
        };
        // Comments have ids of their own, and no downvotes.
        let downvotes =
            self.downvotes.get(&id).filter(|_| kind != Kind::Comment).copied().unwrap_or(0);
        // The score is right even where Votes.xml is not, so the upvotes follow from it.
        let score = count(row, "Score")?;
        let downvotes = downvotes.max(-score);

        let created_at = row.time("CreationDate")?;
        let owner: Option<i64> = row.optional_number(owner_id)?;
        let author = owner.and_then(|owner| self.authors.get(&owner));
        let author_name = author.and_then(|author| author.name.as_deref()).or(row.text(owner_name));
        let credit = Some(Credit {
            author_name: author_name.map(str::to_owned),
            author_url: owner.and_then(|owner| self.link("users", owner)),
            source_url: self.link(path, id),
            license: row.text("ContentLicense").unwrap_or(license_in_force(created_at)).to_owned(),
        });
        let views = count(row, "ViewCount")?.max(0);
        let origin = Origin { upvotes: score + downvotes, downvotes, views, credit, history };
        Ok(NewPost {
            placement,
            author: author.map(|author| author.id),
            body,
            created_at,
            masked_title: None,
            client_key: None,
            origin: Some(origin),
        })
    }

    fn link(&self, path: &str, id: i64) -> Option<String> {
        Some(self.site.as_ref()?.join(&format!("/{path}/{id}")).ok()?.into())
    }
}
