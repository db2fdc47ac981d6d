//! The opaque strings that clients hold: global ids and cursors.

use async_graphql::ID;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use entity::{MemberId, MessageId, NotificationId, PostId, TagId};
use features::IdEncoder;
use platform::error::{Error, Result};
use smallvec::SmallVec;

const MAX_LENGTH: usize = 128;
pub const BAR_PATH: &str = "BarPath";
pub const LIFT: &str = "Lift";
pub const CASE: &str = "Case";
pub const REVISION: &str = "Revision";
pub const SIGN_IN: &str = "SignIn";
pub const UPLOAD: &str = "Upload";
pub const WEBHOOK: &str = "Webhook";
pub const WEBHOOK_DELIVERY: &str = "WebhookDelivery";

pub const ID_ENCODER: IdEncoder = IdEncoder {
    post: |post| ID::from(GlobalId::Post(post)).0,
    member: |member| ID::from(GlobalId::User(member)).0,
};

/// The post that a global id names, if it names one.
pub fn post_id(id: &str) -> Option<PostId> {
    GlobalId::parse_post(id).ok().flatten()
}

/// Packs a label and some numbers.
pub fn encode(label: &str, numbers: &[i64]) -> String {
    let mut plain = SmallVec::<u8, 64>::from(label.as_bytes());
    for number in numbers {
        plain.push(b':');
        plain.extend_from_slice_copy(itoa::Buffer::new().format(*number).as_bytes());
    }
    URL_SAFE_NO_PAD.encode(plain)
}

/// Accepts only what [`encode`] would have written, so that one thing has one spelling.
fn decode(opaque: &str) -> Option<(String, SmallVec<i64, 4>)> {
    if opaque.len() > MAX_LENGTH {
        return None;
    }
    let plain = String::from_utf8(URL_SAFE_NO_PAD.decode(opaque).ok()?).ok()?;
    let mut parts = plain.split(':');
    let label = parts.next()?;
    let numbers: SmallVec<i64, 4> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    (encode(label, &numbers) == opaque).then(|| (label.to_owned(), numbers))
}

/// The `count` numbers of a cursor that was made with `label`.
pub fn decode_cursor(opaque: &str, label: &str, count: usize) -> Result<SmallVec<i64, 4>> {
    match decode(opaque) {
        Some((found, numbers)) if found == label && numbers.len() == count => Ok(numbers),
        _ => Err(Error::BadInput("That is not a cursor of this list, in this order.".into())),
    }
}

/// The number in the id of an object that is not a `Node`. `None` for the id of something else.
pub fn number(id: &str, label: &str) -> Result<Option<i64>> {
    GlobalId::parse(id)?;
    Ok(decode_cursor(id, label, 1).ok().map(|numbers| numbers[0]))
}

/// A place in the journal, from which a subscription can resume.
pub fn event_cursor(position: i64) -> String {
    encode("event", &[position])
}

pub fn event_position(cursor: &str) -> Result<i64> {
    let numbers = decode_cursor(cursor, "event", 1);
    numbers
        .map(|numbers| numbers[0])
        .map_err(|_| Error::BadInput("That is not an event cursor.".into()))
}

#[derive(Clone, Copy)]
pub enum GlobalId {
    /// A question, answer or comment.
    Post(PostId),
    User(MemberId),
    Tag(TagId),
    Notification(NotificationId),
    Message(MessageId),
}

impl GlobalId {
    /// `None` for the id of an object that is not a `Node`.
    pub fn parse(id: &str) -> Result<Option<Self>> {
        let parsed =
            decode(id).and_then(|(label, numbers)| match (label.as_str(), numbers.as_slice()) {
                ("Post", &[id]) => Some(Some(Self::Post(PostId(id)))),
                ("User", &[id]) => Some(Some(Self::User(MemberId(id)))),
                ("Tag", &[id]) => Some(Some(Self::Tag(TagId(id)))),
                ("Notification", &[id]) => Some(Some(Self::Notification(NotificationId(id)))),
                ("Message", &[id]) => Some(Some(Self::Message(MessageId(id)))),
                (
                    "Viewer" | "Conversation" | "TimelineItem" | REVISION | "DeletedPost"
                    | "ReputationChange" | "Account" | "Admin" | "Announcement" | "AuditEntry"
                    | "MemberRecord" | "PostRecord" | "SiteSettings" | "Staff" | "Word" | CASE
                    | SIGN_IN | UPLOAD | WEBHOOK | WEBHOOK_DELIVERY | BAR_PATH | LIFT,
                    _,
                ) => Some(None),
                _ => None,
            });
        parsed.ok_or_else(|| {
            Error::BadInput("That is not an id. Pass the `id` of an object unchanged.".into())
        })
    }

    /// `None` for the id of something else.
    pub fn parse_user(id: &str) -> Result<Option<MemberId>> {
        Ok(if let Some(Self::User(member)) = Self::parse(id)? { Some(member) } else { None })
    }

    /// `None` for the id of something else.
    pub fn parse_post(id: &str) -> Result<Option<PostId>> {
        Ok(match Self::parse(id)? {
            Some(Self::Post(post)) => Some(post),
            _ => None,
        })
    }
}

impl From<GlobalId> for ID {
    fn from(id: GlobalId) -> Self {
        Self(match id {
            GlobalId::Post(id) => encode("Post", &[id.0]),
            GlobalId::User(id) => encode("User", &[id.0]),
            GlobalId::Message(id) => encode("Message", &[id.0]),
            GlobalId::Tag(id) => encode("Tag", &[id.0]),
            GlobalId::Notification(id) => encode("Notification", &[id.0]),
        })
    }
}
