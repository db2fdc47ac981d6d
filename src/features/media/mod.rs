//! Uploaded images: avatars, and pictures in posts and messages.
//!
//! Whoever has a file's random name may fetch it while its row exists, unless `access` withholds it.

mod access;
pub mod addresses;
mod avatar;
mod export;
pub(crate) mod feature;
pub mod lookups;
pub mod removal;
mod storage;
pub mod upload;
pub mod uses;

use std::time::Duration;

use platform::error::Mistake;

pub use self::avatar::set_avatar;
pub use self::storage::{Storage, is_marked, mark_of};

/// What a file's name follows in its URL.
pub const PATH: &str = "/uploads/";
const STEM_BYTES: usize = 16;
/// After its last use. One that was never used may be in a draft, and stays until its room is needed.
const KEPT_UNUSED: Duration = Duration::from_secs(7 * 24 * 3600);

/// The part that an upload's three file names share.
fn stem(file: &str) -> Option<&str> {
    file.get(..2 * STEM_BYTES).filter(|stem| stem.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn no_such_upload() -> Mistake {
    Mistake::not_found("uploadId", "You have no such upload.")
}
