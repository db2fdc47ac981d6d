//! Bringing in content from other sites.

mod ahead;
pub mod crawl;
pub mod dates;
pub(crate) mod feature;
pub mod file;
mod members;
pub mod sample;
mod sink;
pub mod stackexchange;
mod summary;
mod threads;

use indicatif::ProgressBar;

pub use self::sink::Target;
pub use self::summary::Summary;

/// What every source is given. Each blocks until it is done.
pub struct Import<'a> {
    pub target: Target<'a>,
    pub summary: &'a mut Summary,
    pub progress: &'a ProgressBar,
}
