//! Judging, hashing and checking passwords, off the async threads.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use platform::error::{Error, Result, checked};
use platform::workers::Workers;
use unicode_normalization::UnicodeNormalization;

const LENGTH: RangeInclusive<usize> = 8..=256;
/// zxcvbn's own lists are English. These are the usual pieces of Chinese passwords.
const COMMON_PIECES: &[&str] = &[
    "wenda", "woaini", "aini", "woshi", "nihao", "mima", "zhongguo", "beijing", "shanghai",
    "baobei", "laopo", "laogong", "wodemima", "5201314", "1314520", "1314521", "1314", "520",
    "521", "7758521", "7758258",
];

/// Each hash takes 19 MiB and about 25 ms.
static HASHERS: LazyLock<Workers> = LazyLock::new(|| Workers::new("passwords", 8, 200));

/// Keyboards spell one accented or full-width password in several ways.
fn normalised(password: &str) -> String {
    password.chars().take(LENGTH.end() + 1).nfkc().collect()
}

/// What is wrong with a new password, if anything. `personal` holds words that a guesser knows.
pub async fn judge(password: &str, personal: [String; 2]) -> Result<Result<(), String>> {
    if !LENGTH.contains(&password.chars().count()) {
        let (min, max) = LENGTH.into_inner();
        return Ok(Err(format!("A password has {min} to {max} characters.")));
    }
    let password = normalised(password);
    HASHERS
        .run(move || {
            let known: Vec<_> =
                personal.iter().map(String::as_str).chain(COMMON_PIECES.iter().copied()).collect();
            let strength = zxcvbn::zxcvbn(&password, &known);
            if strength.score() >= zxcvbn::Score::Three {
                return Ok(());
            }
            Err("That password is too easy to guess. Try a few unrelated words.".to_owned())
        })
        .await
}

/// The hash of a new password, which was typed into `field`.
pub async fn accept(field: &'static str, password: &str, personal: [String; 2]) -> Result<String> {
    checked(field, judge(password, personal).await?)?;
    hash(password).await
}

pub async fn hash(password: &str) -> Result<String> {
    let password = normalised(password);
    let hashed = HASHERS.run(move || Argon2::default().hash_password(password.as_bytes())).await?;
    Ok(hashed.map_err(Error::internal)?.to_string())
}

/// Takes as long with no hash as with one, so that the time tells nothing of the account.
pub async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    let stored = PasswordHash::new(&stored).map_err(Error::internal)?;
    let password = normalised(password);
    HASHERS
        .run(move || Argon2::default().verify_password(password.as_bytes(), &stored).is_ok())
        .await
}
