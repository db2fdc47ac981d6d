//! The key by which a client marks a retry.

const MAX_LENGTH: usize = 128;

pub fn parse(key: Option<String>) -> Result<Option<String>, String> {
    match key {
        Some(key) if key.is_empty() || key.chars().count() > MAX_LENGTH => {
            Err(format!("A client key has 1 to {MAX_LENGTH} characters."))
        }
        key => Ok(key),
    }
}
