//! SHA-256, as tokens, persisted queries and rate counters spell it.

use sha2::{Digest, Sha256};

pub fn sha256_hex(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
