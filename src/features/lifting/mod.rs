//! The optional module for strength training. Writes `lift`, `lift_standing` and `bar_path`.

pub mod analysis;
pub mod bar_paths;
pub mod board;
mod ffmpeg;
pub mod formulas;
pub mod lifts;
pub mod records;
pub mod tracking;
pub mod videos;

use entity::MemberId;
use platform::error::{Error, Result};

use crate::{Site, Transaction};

/// Every way into the module passes this.
pub fn require_on(site: &Site) -> Result<()> {
    site.has_lifting.then_some(()).ok_or(Error::Forbidden("This site has not turned lifting on."))
}

/// Removes some of a closed account's rows, whether the module is on or not, and tells whether
/// there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    Ok(lifts::forget(tx, member).await? || bar_paths::forget(tx, member).await?)
}
