//! Who should hear of an event, before blocks and preferences have their say.

use std::collections::HashMap;

use entity::notification::Kind;
use entity::{Followed, MemberId, PostId, post};

use crate::events::{Event, PostRef};

/// Something that a member did, which others may need to hear of.
pub struct Act {
    pub actor: MemberId,
    pub post: Option<PostRef>,
    /// The posts whose authors are told, and as what. With no kind, they are passed over.
    authors: Vec<(PostId, Option<Kind>)>,
    members: Vec<(MemberId, Kind)>,
    /// Set if the question's followers are told, from this follow on.
    pub followers_after: Option<i64>,
}

impl Act {
    pub fn from_event(event: &Event) -> Option<Self> {
        let new = |actor, post| Self {
            actor,
            post,
            authors: Vec::new(),
            members: Vec::new(),
            followers_after: None,
        };
        let to_author = |actor, post: PostRef, kind| Self {
            authors: vec![(post.id, Some(kind))],
            ..new(actor, Some(post))
        };
        // With `is_new` false, those whom the post was aimed at have heard of it, and are passed over.
        let written = |actor, post: PostRef, mentioned: &[MemberId], is_new: bool| {
            let under = if post.kind == post::Kind::Answer { Kind::Answer } else { Kind::Comment };
            let aimed_at = [(post.reply_to, Kind::Reply), (post.parent, under)].into_iter();
            Self {
                authors: aimed_at
                    .filter_map(|(post, kind)| Some((post?, is_new.then_some(kind))))
                    .collect(),
                members: mentioned.iter().map(|member| (*member, Kind::Mention)).collect(),
                followers_after: (is_new && post.kind == post::Kind::Answer).then_some(0),
                ..new(actor, Some(post))
            }
        };
        Some(match *event {
            Event::Posted { post, ref mentioned }
                if post.parent.is_some() || !mentioned.is_empty() =>
            {
                written(post.author?, post, mentioned, true)
            }
            Event::Edited { post, editor, ref mentioned, .. } if !mentioned.is_empty() => {
                Self { authors: Vec::new(), ..written(editor, post, mentioned, false) }
            }
            Event::FollowersLeftToTell { post, after } => {
                Self { followers_after: Some(after), ..written(post.author?, post, &[], false) }
            }
            Event::Voted { post, voter, is_upvote: true, .. } => {
                to_author(voter, post, Kind::Upvote)
            }
            Event::AcceptanceChanged { post, asker, is_accepted: true } => {
                to_author(asker?, post, Kind::Accepted)
            }
            Event::FollowChanged { member, source, is_following: true } => {
                let Followed::Member(followed) = source.followed() else { return None };
                Self { members: vec![(followed, Kind::Follower)], ..new(member, None) }
            }
            _ => return None,
        })
    }

    /// How many it may tell, followers aside.
    pub fn named(&self) -> usize {
        self.authors.len() + self.members.len()
    }

    pub fn posts(&self) -> impl Iterator<Item = PostId> {
        self.authors.iter().map(|(post, _)| *post)
    }

    /// Each reason to tell someone is given, the best first.
    pub fn recipients(
        &self,
        authors: &HashMap<PostId, Option<MemberId>>,
        followers: &[MemberId],
    ) -> Vec<(MemberId, Kind)> {
        let aimed_at =
            self.authors.iter().filter_map(|(post, kind)| Some(((*authors.get(post)?)?, *kind)));
        let passed_over: Vec<_> =
            aimed_at.clone().filter(|(_, kind)| kind.is_none()).map(|(member, _)| member).collect();
        aimed_at
            .filter_map(|(member, kind)| Some((member, kind?)))
            .chain(self.members.iter().copied())
            .chain(followers.iter().map(|member| (*member, Kind::FollowedQuestion)))
            .filter(|(member, _)| *member != self.actor && !passed_over.contains(member))
            .collect()
    }
}
