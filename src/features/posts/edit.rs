//! An author edits a post. Each version that it replaces is kept.

use std::sync::Arc;

use async_trait::async_trait;
use content::text;
use entity::post::{ActiveModel, Entity, Kind, Model};
use entity::{MemberId, PostId, post_revision, post_text};
use platform::db::Dialect;
use platform::error::{Checklist, Error, Mistake, MistakeKind, Result};
use platform::store::Action;
use sea_orm::{EntityTrait, IntoActiveModel, Set};

use super::draft::{self, Body};
use super::lookups::{Text, TextOf, Version};
use super::tag_lookups::TagNamesOf;
use super::withholding::{self, Cause};
use super::{CHANGES_PER_MEMBER, access, tags};
use crate::accounts::{Caller, gate, members};
use crate::events::Event;
use crate::media::addresses;
use crate::media::uses::{self, Holder};
use crate::words::{self, Screen};
use crate::{Services, Transaction};

/// What is `None` stays as it is.
pub struct Changes {
    pub base_revision: i32,
    pub title: Option<String>,
    pub body: Option<String>,
    pub tags: Option<Vec<String>>,
}

pub async fn edit(
    services: &Services,
    caller: &Caller,
    post: Option<PostId>,
    mut changes: Changes,
) -> Result<Model> {
    let editor = gate::member(services, caller, &CHANGES_PER_MEMBER).await?;
    let post = withholding::require_in_sight(&services.store.db.reader, editor, post).await?;
    if !access::may_change(&post, |member| member == editor) {
        return Err(Error::Forbidden("Only its author may edit a post."));
    }
    // A form sends every field. What stays as it is must not be held or refused again.
    let parts = [Text::SourceTitle, Text::SourceBody, Text::Html];
    let texts = services.store.fetch(&parts.map(|part| TextOf(Version::of(&post), part))).await?;
    let [Some(title), Some(source), Some(old_html)] = &texts[..] else {
        return Err(Error::internal("a post has no text"));
    };
    let loaded = addresses::relocate(&services.site, source, |key| services.store.get(key)).await?;
    changes.title.take_if(|new| post.title.is_some() && *new == **title);
    changes.body.take_if(|new| *new == loaded);
    let tags = services.store.get(TagNamesOf(post.id)).await?.unwrap_or_default();
    changes.tags.take_if(|new| *new == *tags);
    let screen = words::screen(services).await?;
    let old = OldText { title: title.clone(), source: source.clone(), tags };
    let mut action =
        tokio::task::spawn_blocking(move || Edit::new(editor, &post, &old, changes, screen))
            .await??;
    if let Some(body) = &mut action.body {
        action.mentioned = body.link_mentions(&services.store).await?;
    }
    if !action.mentioned.is_empty() {
        let before = members::mentioned_in(&services.store, old_html.clone()).await?;
        action.mentioned.retain(|member| !before.contains(member));
    }
    services.store.write(action).await
}

/// The version that an edit replaces.
struct OldText {
    title: Arc<String>,
    source: Arc<String>,
    tags: Arc<Vec<String>>,
}

struct Edit {
    editor: MemberId,
    post: PostId,
    base_revision: i32,
    title: Option<String>,
    masked_title: Option<String>,
    held_for: Option<String>,
    body: Option<Body>,
    /// Those whom the version that it replaces does not mention.
    mentioned: Vec<MemberId>,
    tags: Option<Vec<String>>,
}

impl Edit {
    fn new(
        editor: MemberId,
        post: &Model,
        old: &OldText,
        Changes { base_revision, title, body, tags }: Changes,
        mut screen: Screen,
    ) -> Result<Self> {
        let mut checklist = Checklist::default();
        for (field, is_given) in [("title", title.is_some()), ("tags", tags.is_some())] {
            if is_given && post.kind != Kind::Question {
                checklist.add(Mistake::invalid(field, "Only a question has a title and tags."));
            }
        }
        let masked_title = checklist.check(
            "title",
            title.as_deref().map_or(Ok(None), |title| draft::check_title(title, &mut screen)),
        );
        let tags = checklist.check(
            "tags",
            tags.as_deref().map(|tags| draft::parse_tags(tags, &mut screen)).transpose(),
        );
        let body = checklist.check(
            "body",
            body.map(|body| Body::parse(body, post.kind, Some(&mut screen))).transpose(),
        );
        checklist.finish()?;
        screen.excuse_words_of(&old.title, &old.source, &old.tags);
        Ok(Self {
            editor,
            post: post.id,
            base_revision,
            title,
            masked_title,
            held_for: screen.held_for,
            body,
            mentioned: Vec::new(),
            tags,
        })
    }

    async fn store_text(
        &self,
        tx: &Transaction,
        title: Option<&String>,
        body: Option<&Body>,
    ) -> Result<()> {
        let mut text = post_text::ActiveModel { post_id: Set(self.post), ..Default::default() };
        if let Some(title) = title {
            text.source_title = Set(Some(title.clone()));
        }
        if let Some(body) = body {
            text.source_body = Set(body.source.clone());
            text.masked_body = Set(body.masked.clone());
            text.html = Set(body.html.clone());
            uses::attach_mentioned(tx, Holder::Post(self.post), &body.source).await?;
        }
        post_text::Entity::update(text).exec(tx).await?;
        Ok(())
    }
}

#[async_trait]
impl Action<Event> for Edit {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let post = access::require(tx, "postId", Some(self.post)).await?;
        // Its author's account may have been deleted since.
        if !access::may_change(&post, |member| member == self.editor) {
            return Err(Error::Unauthenticated);
        }
        access::refuse_if_locked(&access::thread_of(tx, &post).await?)?;
        let text = post_text::Entity::find_by_id(post.id).one(tx).await?;
        let text = text.ok_or_else(|| Error::internal("a post has no text"))?;
        let old_tags =
            TagNamesOf::among(tx, vec![post.id]).await?.into_values().next().unwrap_or_default();

        let title = self.title.as_ref().filter(|title| text.source_title.as_ref() != Some(title));
        let body = self.body.as_ref().filter(|body| body.source != text.source_body);
        let new_tags = self.tags.as_ref().filter(|tags| **tags != old_tags);
        // Before the revision is compared, so that a retry of an edit that went through succeeds.
        if title.is_none() && body.is_none() && new_tags.is_none() {
            return Ok(post);
        }
        if self.base_revision != post.revision {
            let mistake = Mistake::invalid(
                "baseRevision",
                "The post has changed since. Read it again, then redo the edit.",
            );
            return Err(Mistake { kind: MistakeKind::Conflict, ..mistake }.into());
        }

        let replaced = post_revision::Model {
            post_id: post.id,
            number: post.revision,
            title: post.title.clone(),
            source_body: text.source_body,
            masked_body: text.masked_body,
            tags: old_tags.join(" "),
            created_at: post.edited_at.unwrap_or(post.created_at),
            is_hidden: false,
        };
        tx.insert_all(vec![replaced.into_active_model()]).await?;
        self.store_text(tx, title, body).await?;
        if let Some(names) = new_tags {
            tags::replace(tx, &post, names).await?;
        }
        let row = ActiveModel {
            id: Set(post.id),
            revision: Set(post.revision + 1),
            edited_at: Set(Some(tx.now())),
            title: Set(title
                .map(|title| text::single_line(self.masked_title.as_ref().unwrap_or(title)))
                .or(post.title)),
            excerpt: Set(body.map_or(post.excerpt, |body| body.excerpt.clone())),
            ..ActiveModel::default()
        };
        let post = Entity::update(row).exec(tx).await?;
        let is_body_only = title.is_none() && new_tags.is_none();
        tx.record(Event::Edited {
            post: (&post).into(),
            editor: self.editor,
            mentioned: self.mentioned.clone(),
            is_body_only,
        });
        match &self.held_for {
            Some(reason) => withholding::withhold(tx, post, Cause::Held, reason).await,
            None => Ok(post),
        }
    }
}
