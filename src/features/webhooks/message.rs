//! The body of a delivery. It tells only what a visitor could read as it is sent.

use content::html;
use entity::post::Kind;
use entity::webhook_delivery::{Model, Topic};
use entity::{MemberId, PostId, post};
use platform::clock;
use platform::error::Result;
use serde_json::{Value, json};

use crate::Services;
use crate::accounts::members::MemberById;
use crate::events::Event;
use crate::posts::lookups::{PostById, Text, TextOf, Version};

const EXCERPT_LENGTH: usize = 500;

/// The topic and the id of its subject, if the event is public.
pub fn of(event: &Event) -> Option<(Topic, i64)> {
    let (topic, post) = match event {
        Event::Posted { post, .. } => match post.kind {
            Kind::Question => (Topic::QuestionAsked, post),
            Kind::Answer => (Topic::AnswerPosted, post),
            Kind::Comment => (Topic::CommentPosted, post),
        },
        Event::Edited { post, .. } => (Topic::PostEdited, post),
        Event::Deleted { post, .. } => (Topic::PostRemoved, post),
        Event::Restored { post, .. } => (Topic::PostRestored, post),
        Event::AcceptanceChanged { post, is_accepted: true, .. } => (Topic::AnswerAccepted, post),
        Event::MemberJoined { member } => return Some((Topic::MemberJoined, member.0)),
        _ => return None,
    };
    Some((topic, post.id.0))
}

fn name(topic: Topic) -> &'static str {
    match topic {
        Topic::QuestionAsked => "question.asked",
        Topic::AnswerPosted => "answer.posted",
        Topic::CommentPosted => "comment.posted",
        Topic::PostEdited => "post.edited",
        Topic::PostRemoved => "post.removed",
        Topic::PostRestored => "post.restored",
        Topic::AnswerAccepted => "answer.accepted",
        Topic::MemberJoined => "member.joined",
    }
}

/// `None` if its subject has since gone out of sight, or come back.
pub async fn write(services: &Services, delivery: &Model) -> Result<Option<String>> {
    let (store, id) = (&services.store, delivery.subject_id);
    store.journal.read_to_the_end().await?;
    let data = match delivery.topic {
        Topic::MemberJoined => member(services, Some(MemberId(id))).await?,
        topic => match (store.get(PostById(PostId(id))).await?, topic == Topic::PostRemoved) {
            (Some(post), false) => readable_post(services, &post).await?,
            (None, true) => Some(json!({ "id": (services.ids.post)(PostId(id)) })),
            _ => None,
        },
    };
    let (kind, timestamp) = (name(delivery.topic), clock::rfc3339(delivery.created_at));
    Ok(data.map(|data| json!({ "type": kind, "timestamp": timestamp, "data": data }).to_string()))
}

async fn member(services: &Services, id: Option<MemberId>) -> Result<Option<Value>> {
    let Some(id) = id else { return Ok(None) };
    let member = services.store.get(MemberById(id)).await?;
    Ok(member.map(|member| json!({ "id": (services.ids.member)(id), "username": member.username })))
}

async fn readable_post(services: &Services, post: &post::Model) -> Result<Option<Value>> {
    let Some(question) = services.store.get(PostById(post.thread_id())).await? else {
        return Ok(None);
    };
    let body = services.store.get(TextOf(Version::of(post), Text::Html)).await?;
    let question_id = (services.ids.post)(question.id);
    Ok(Some(json!({
        "id": (services.ids.post)(post.id),
        "kind": format!("{:?}", post.kind).to_lowercase(),
        "excerpt": html::excerpt(&body.unwrap_or_default(), EXCERPT_LENGTH),
        "author": member(services, post.author_id).await?,
        "createdAt": clock::rfc3339(post.created_at),
        "question": {
            "id": question_id,
            "title": question.title,
            "url": format!("{}/questions/{question_id}", services.site.app_url),
        },
    })))
}
