//! The wording of mail and text messages.

use serde::{Deserialize, Serialize};

use super::translation::Language;

pub enum Letter {
    ConfirmAddress { link: String },
    ResetPassword { link: String },
    Notice(Notice),
}

/// What has changed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Notice {
    Password,
    Address,
    /// A phone, a link to the provider, or the second factor.
    WayIn,
    PhoneRemoved,
    LinkRemoved,
}

impl Letter {
    /// The subject and the text.
    pub fn write(&self, language: Language, site: &str, username: &str) -> (String, String) {
        let (subject, text) = match language {
            Language::English => self.in_english(username),
            Language::Chinese => self.in_chinese(username),
        };
        (format!("[{site}] {subject}"), text + "\n")
    }

    fn in_english(&self, username: &str) -> (&'static str, String) {
        let ignore = "If you did not ask for this, do not open the link.";
        let alarm = "If that was not you, reset your password, and tell the site's administrators.";
        match self {
            Self::ConfirmAddress { link } => (
                "Confirm your e-mail address",
                format!(
                    "To confirm this address for the account {username}, open this link \
                     within 24 hours:\n\n{link}\n\n{ignore}"
                ),
            ),
            Self::ResetPassword { link } => (
                "Reset your password",
                format!(
                    "To choose a new password for the account {username}, open this link \
                     within an hour:\n\n{link}\n\n{ignore}"
                ),
            ),
            Self::Notice(Notice::Password) => (
                "Your password has changed",
                format!("The password of the account {username} has changed.\n\n{alarm}"),
            ),
            Self::Notice(Notice::Address) => (
                "Your e-mail address has changed",
                format!("The account {username} now uses another e-mail address.\n\n{alarm}"),
            ),
            Self::Notice(Notice::WayIn) => (
                "Your ways to sign in have changed",
                format!(
                    "The phone, single sign-on or second factor of the account {username} has changed.\n\n{alarm}"
                ),
            ),
            Self::Notice(Notice::PhoneRemoved) => (
                "Your phone was removed",
                format!(
                    "Resetting the password of the account {username} removed its phone, in case \
                     someone else had added it. If it is yours, add it again in your settings."
                ),
            ),
            Self::Notice(Notice::LinkRemoved) => (
                "Your single sign-on was unlinked",
                format!(
                    "Resetting the password of the account {username} unlinked its single sign-on, in \
                     case someone else had linked it. If it is yours, link it again in your settings."
                ),
            ),
        }
    }

    fn in_chinese(&self, username: &str) -> (&'static str, String) {
        let ignore = "如果这不是你本人的操作，请不要打开链接。";
        let alarm = "如果这不是你本人的操作，请立即重置密码，并联系网站管理员。";
        match self {
            Self::ConfirmAddress { link } => (
                "请验证你的邮箱",
                format!(
                    "请在 24 小时内打开以下链接，为账号 {username} 验证此邮箱：\n\n{link}\n\n{ignore}"
                ),
            ),
            Self::ResetPassword { link } => (
                "重置密码",
                format!(
                    "请在 1 小时内打开以下链接，为账号 {username} 设置新密码：\n\n{link}\n\n{ignore}"
                ),
            ),
            Self::Notice(Notice::Password) => {
                ("你的密码已更改", format!("账号 {username} 的密码已更改。\n\n{alarm}"))
            }
            Self::Notice(Notice::Address) => {
                ("你的邮箱已更改", format!("账号 {username} 已改用其他邮箱。\n\n{alarm}"))
            }
            Self::Notice(Notice::WayIn) => (
                "你的登录方式已更改",
                format!("账号 {username} 的手机号、单点登录或两步验证已更改。\n\n{alarm}"),
            ),
            Self::Notice(Notice::PhoneRemoved) => (
                "你的手机号已移除",
                format!(
                    "为防止他人冒用，重置密码时已移除账号 {username} 的手机号。如果是你本人的号码，请在设置中重新添加。"
                ),
            ),
            Self::Notice(Notice::LinkRemoved) => (
                "你的单点登录已解除关联",
                format!(
                    "为防止他人冒用，重置密码时已解除账号 {username} 的单点登录关联。如果是你本人的身份，请在设置中重新关联。"
                ),
            ),
        }
    }
}

pub fn code_message(language: Language, site: &str, code: &str) -> String {
    match language {
        Language::English => {
            format!("{code} is your code for {site}. It lasts 5 minutes. Do not share it.")
        }
        Language::Chinese => format!("【{site}】验证码 {code}，5 分钟内有效，请勿告知他人。"),
    }
}
