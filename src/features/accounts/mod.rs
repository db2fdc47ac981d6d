//! Members, their passwords and their sign-ins. Writes `member`, `credential` and `sign_in`.

pub mod gate;
pub mod members;
mod passwords;
mod registration;
mod sign_ins;

pub use self::gate::Caller;
pub use self::registration::{Registration, register};
pub use self::sign_ins::{SignedIn, identify, login, logout, prune_sign_ins};
