//! A request as GraphQL over HTTP and over WebSocket both spell it.

use apollo_compiler::response::JsonMap;
use content::text::shorten;
use platform::error::{Error, Result};
use serde::Deserialize;

use super::bad_input;

/// A value takes about 100 bytes once it is parsed, and as few as 2 in JSON.
const MAX_JSON_VALUES: usize = 20_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Params {
    pub query: Option<String>,
    pub operation_name: Option<String>,
    pub variables: Option<JsonMap>,
    pub extensions: Option<serde_json::Map<String, serde_json::Value>>,
}

impl Params {
    /// Reads the JSON of a request or of a part of one. `what` names it in an error.
    pub fn parse<'a, T: Deserialize<'a>>(what: &str, json: &'a [u8]) -> Result<T> {
        if json.len() > MAX_JSON_VALUES && count_values(json) > MAX_JSON_VALUES {
            return Err(Error::TooComplex(format!(
                "The request holds over {MAX_JSON_VALUES} values."
            )));
        }
        serde_json::from_slice(json).map_err(|error| {
            let reason = shorten(&error.to_string(), 200);
            bad_input(format!("{what} is not the JSON of a GraphQL request: {reason}"))
        })
    }

    pub fn names_no_document(&self) -> bool {
        self.query.is_none() && self.persisted_query().is_none()
    }

    fn persisted_query(&self) -> Option<&serde_json::Value> {
        self.extensions.as_ref()?.get("persistedQuery")
    }

    pub(super) fn persisted_hash(&self) -> Result<Option<String>> {
        let Some(extension) = self.persisted_query() else { return Ok(None) };
        let hash = extension["sha256Hash"].as_str().filter(|_| extension["version"] == 1);
        let hash =
            hash.ok_or_else(|| bad_input("A persisted query needs version 1 and a sha256Hash."))?;
        Ok(Some(hash.to_ascii_lowercase()))
    }
}

/// Each item of a list or an object follows a bracket or a comma.
fn count_values(json: &[u8]) -> usize {
    let (mut bytes, mut is_in_string, mut count) = (json.iter(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' | b',' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
