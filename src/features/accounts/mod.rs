//! Members, their passwords and their sign-ins.
//! Writes `member`, `credential`, `sign_in` and `reputation_change`.

pub mod gate;
pub mod members;
mod passwords;
pub mod profile;
mod registration;
pub mod reputation;
mod sign_ins;

pub use self::gate::Caller;
pub use self::registration::{Registration, register};
pub use self::sign_ins::{SignedIn, identify, login, logout, prune_sign_ins};
