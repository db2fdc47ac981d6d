//! What a provider says of a person. A claim of the wrong type counts as absent.

use serde_json::Value;

#[derive(Clone)]
pub struct Profile {
    pub email: Option<String>,
    pub is_email_verified: bool,
    pub username: Option<String>,
    pub name: Option<String>,
}

impl Profile {
    pub(super) fn read(claims: &Value) -> Self {
        let text = |name| claims[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let (email, flag) = (text("email"), &claims["email_verified"]);
        Self {
            // Amazon Cognito and Apple send it as a string.
            is_email_verified: email.is_some() && (flag == true || flag == "true"),
            email,
            username: text("preferred_username"),
            name: text("name"),
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_email_verified && self.name.is_some()
    }

    /// Fills gaps from `other`. An address and the word that it is verified come from one source.
    pub(super) fn or(self, other: Self) -> Self {
        let keeps_email = self.is_email_verified || other.email.is_none();
        let (email, is_email_verified) = match keeps_email {
            true => (self.email, self.is_email_verified),
            false => (other.email, other.is_email_verified),
        };
        let (username, name) = (self.username.or(other.username), self.name.or(other.name));
        Self { email, is_email_verified, username, name }
    }
}
