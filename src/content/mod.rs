//! Pure functions of text and images.

pub mod avatar;
mod bare_links;
pub mod captcha;
pub mod client_key;
pub mod from_html;
pub mod html;
mod html_growth;
pub mod image;
pub mod letters;
pub mod markdown;
pub mod mentions;
pub mod names;
pub mod phone;
pub mod search;
pub mod text;
pub mod translation;
pub mod words;
