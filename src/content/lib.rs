//! Pure functions of text and images.

pub mod avatar;
pub mod captcha;
pub mod chat;
pub mod client_key;
pub mod from_html;
pub mod html;
mod html_growth;
pub mod image;
pub mod letters;
mod links;
pub mod markdown;
pub mod mentions;
pub mod names;
pub mod phone;
pub mod search;
pub mod text;
pub mod translation;
pub mod words;
