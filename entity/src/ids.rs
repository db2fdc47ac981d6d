//! A distinct id type for each entity, so that one cannot be passed as another.

use sea_orm::DeriveValueType;
use serde::{Deserialize, Serialize};

macro_rules! id_types {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, DeriveValueType)]
        pub struct $name(pub i64);
    )*};
}

id_types!(MemberId, NotificationId, PostId, TagId);
