//! Tells a server's refusal of a recipient from its refusal of the site. Each function gives the
//! server's reason, without the address, if the recipient is at fault.

use std::sync::LazyLock;

use lettre::Address;
use lettre::transport::smtp::Error;
use regex::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a pattern")
}

/// The status codes (RFC 3463 and 7505) of a mailbox or domain that is unknown or closed.
static BAD_MAILBOX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b5\.(1\.(1|2|3|6|10)|2\.1)\b"));
/// Postfix and Exim wait for RCPT to refuse a sender, a missing AUTH or relaying.
static BAD_SITE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\((503|530)\)|\b5\.(7\.\d+|1\.[78])\b|relay|sender|auth|helo|quota|limit")
});

/// For a reply to RCPT.
pub fn of_recipient(error: &Error, to: &Address) -> Option<String> {
    permanent(error, to).filter(|reply| BAD_MAILBOX.is_match(reply) || !BAD_SITE.is_match(reply))
}

/// For a reply to the text, which is when some servers first look at the recipient.
pub fn of_message(error: &Error, to: &Address) -> Option<String> {
    permanent(error, to).filter(|reply| BAD_MAILBOX.is_match(reply))
}

fn permanent(error: &Error, to: &Address) -> Option<String> {
    error.is_permanent().then(|| error.to_string().replace(&to.to_string(), "the address"))
}
