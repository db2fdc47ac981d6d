//! The optional module for strength training.

pub mod analysis;
pub mod bar_paths;
pub mod board;
mod export;
pub(crate) mod feature;
mod ffmpeg;
pub mod formulas;
pub mod lifts;
pub mod tracking;
pub mod videos;

use platform::error::{Error, Result};

use crate::Site;

/// Every way into the module passes this.
pub fn require_on(site: &Site) -> Result<()> {
    site.has_lifting.then_some(()).ok_or(Error::Forbidden("This site has not turned lifting on."))
}
