//! Pure text functions.

pub mod avatar;
pub mod client_key;
pub mod from_html;
pub mod html;
pub mod markdown;
pub mod names;
pub mod text;
