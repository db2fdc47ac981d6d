//! The GraphQL API, apart from its transports.

mod connection;
mod context;
pub mod document;
mod error;
mod executor;
pub mod id;
mod json;
mod leaderboard;
mod lifting;
pub mod live;
mod loaders;
mod meters;
mod mutations;
mod query;
mod read_set;
mod schema;
mod search;
mod shared;
mod staff;
mod statistics;
mod subscription;
mod types;
mod usage;
mod viewer_attributes;

pub use self::document::{Operation, Params};
pub use self::error::{CookieChange, Reply};
pub use self::executor::{Client, Executor};
pub use self::id::{ID_ENCODER, post_id};
pub use self::lifting::video_json;
pub use self::schema::sdl;
pub use self::types::upload_json;
