//! What followed members, questions and tags did.
//!
//! Pushing and pulling only propose activities. What a reader sees of them is decided in `items`,
//! at read time, so an unfollow, a deletion or a block shows at once.

mod candidates;
pub(crate) mod feature;
mod items;
mod push;
mod readers;

pub use self::items::{Item, TimelinePage};
pub use self::readers::keep_warm;
