//! A member's private sign-in details. Imported and erased members have no row.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "credential")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub member_id: MemberId,
    pub email: Option<String>,
    pub email_key: Option<String>,
    pub password_hash: Option<String>,
    /// The `clientKey` of the registration.
    pub client_key: Option<String>,
    pub is_email_verified: bool,
    /// It was registered while the site sent mail, and no address has been confirmed since.
    pub needs_activation: bool,
    /// The address that the member has asked to change to.
    pub pending_email: Option<String>,
    /// In E.164 form, and always verified.
    pub phone: Option<String>,
    /// 0 if the account began with it.
    pub phone_added_at: Millis,
    /// The OpenID Connect issuer, a space, and the subject.
    pub oidc_key: Option<String>,
    /// 0 if the account began with it.
    pub oidc_linked_at: Millis,
    /// The member or a reset removed a link, so a matching address does not make it again.
    pub has_left_oidc: bool,
    /// In base 32.
    pub totp_secret: Option<String>,
    /// The time step of the last code accepted.
    pub totp_step: i64,
    /// The SHA-256 of each unused recovery code, with spaces between.
    pub recovery_hashes: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
