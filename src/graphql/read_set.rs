//! What the resolvers of one post have read, which is all that its JSON can depend on.

use std::collections::BTreeSet;

use platform::cache::{Cached, Key};

use super::viewer_attributes::ViewerAttribute;

#[derive(Default)]
pub struct ReadSet {
    pub values: foldhash::HashMap<Key, Cached>,
    pub attributes: BTreeSet<ViewerAttribute>,
    pub text_bytes: usize,
    /// They also read something that is neither cached nor an attribute that viewers can share, such as the time.
    pub is_incomplete: bool,
}

impl ReadSet {
    pub fn absorb(&mut self, inner: &Self) {
        self.values.extend(inner.values.iter().map(|(key, value)| (key.clone(), value.clone())));
        self.attributes.extend(&inner.attributes);
        self.text_bytes += inner.text_bytes;
        self.is_incomplete |= inner.is_incomplete;
    }
}
