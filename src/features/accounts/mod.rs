//! Members, the ways that they sign in, and what they may do.

mod admission;
pub mod api_tokens;
pub mod captcha;
pub mod closing;
pub mod confirmation;
pub mod credentials;
pub mod email;
pub(crate) mod export;
pub(crate) mod feature;
pub mod gate;
mod login;
pub mod mail;
pub mod members;
pub mod oidc;
pub mod password_change;
mod passwords;
pub mod phone;
pub mod profile;
pub mod proof;
mod registration;
pub mod removed_methods;
pub mod reputation;
pub mod roles;
pub mod second_factor;
pub mod shell;
pub mod sign_ins;
pub mod spammers;
pub mod suspension;
pub mod tickets;
pub mod username_reset;

pub use self::admission::{Admission, complete_login};
pub use self::gate::Caller;
pub use self::login::{Login, login};
pub use self::registration::{Registration, STARTING_REPUTATION, register};
