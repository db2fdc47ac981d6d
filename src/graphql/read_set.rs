//! What the resolvers of one post have read, which is all that its JSON can depend on.

use std::collections::BTreeSet;

use platform::cache::{Cached, Key};

use super::context::Fact;

#[derive(Default)]
pub struct Trail {
    pub values: foldhash::HashMap<Key, Cached>,
    pub facts: BTreeSet<Fact>,
    pub text_bytes: usize,
    /// They also read something that is neither cached nor a shared fact, such as the time.
    pub is_incomplete: bool,
}

impl Trail {
    pub fn absorb(&mut self, inner: &Self) {
        self.values.extend(inner.values.iter().map(|(key, value)| (key.clone(), value.clone())));
        self.facts.extend(&inner.facts);
        self.text_bytes += inner.text_bytes;
        self.is_incomplete |= inner.is_incomplete;
    }
}
