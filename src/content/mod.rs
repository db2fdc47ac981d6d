//! Pure text functions.

pub mod avatar;
mod bare_links;
pub mod client_key;
pub mod from_html;
pub mod html;
pub mod markdown;
pub mod mentions;
pub mod names;
pub mod text;
