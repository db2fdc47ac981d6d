//! Questions, answers, comments and tags.
//! Writes `post`, `post_text`, `post_credit`, `tag` and `post_tag`.

pub mod access;
mod draft;
pub mod lists;
pub mod lookups;
mod publish;
pub mod rows;
pub mod tags;

pub use self::draft::Body;
pub use self::publish::{Form, Target, publish};
