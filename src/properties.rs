//! What must hold of any input to wenda's own parsers. The targets in fuzz/ call these.

use std::sync::LazyLock;

use async_graphql::ID;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use content::search::{self, Phrase};
use graphql::Params;
use graphql::document::Documents;
use graphql::id::{self, GlobalId};
use tokio_tungstenite::tungstenite::Message;

use crate::http::socket::protocol::{Incoming, Protocol};

/// The input itself, and the input inside a sound encoding.
fn opaque_spellings(input: &[u8]) -> [String; 2] {
    [String::from_utf8_lossy(input).into_owned(), URL_SAFE_NO_PAD.encode(input)]
}

/// A cursor has one spelling.
pub fn cursor(input: &[u8]) {
    for opaque in opaque_spellings(input) {
        if let Ok(numbers) = id::decode_cursor(&opaque, "answers", 3) {
            assert_eq!(id::encode("answers", &numbers), opaque);
        }
        if let Ok(position) = id::event_position(&opaque) {
            assert_eq!(id::event_cursor(position), opaque);
        }
    }
}

/// An id has one spelling.
pub fn global_id(input: &[u8]) {
    for opaque in opaque_spellings(input) {
        if let Ok(Some(id)) = GlobalId::parse(&opaque) {
            assert_eq!(ID::from(id).0, opaque);
        }
    }
}

/// The first line is a query and the rest a text. A text is indexed under every term of the phrases
/// that are made of it, and a snippet holds no markup but its own.
pub fn search_query(input: &[u8]) {
    let input = String::from_utf8_lossy(input);
    let (query, text) = input.split_once('\n').unwrap_or((&input, &input));
    let phrases = Phrase::all_in(query);
    let indexed: Vec<_> = search::terms(&search::words(query)).collect();
    for term in Phrase::parts_of(query).iter().flat_map(Phrase::terms) {
        assert!(indexed.contains(&term), "{term:?} is not indexed");
    }
    assert!(
        phrases.iter().chain(&Phrase::parts_of_sentence(query)).all(|it| !it.terms().is_empty())
    );
    let snippet = search::snippet(&[text, query], &phrases);
    assert!(!snippet.replace("<mark>", "").replace("</mark>", "").contains(['<', '>']));
}

/// A document, then perhaps a NUL and its variables. It is accepted or refused, never a fault, and
/// alike when it comes from the cache.
pub fn document(input: &[u8]) {
    static DOCUMENTS: LazyLock<Documents> = LazyLock::new(Documents::default);
    let input = String::from_utf8_lossy(input);
    let (query, variables) = input.split_once('\0').unwrap_or((&input, "{}"));
    let [first, again] = [(); 2].map(|()| {
        let variables = serde_json::from_str(variables).ok();
        let params = Params { query: Some(query.into()), variables, ..Params::default() };
        DOCUMENTS.prepare(params).err()
    });
    assert_eq!(first.is_some(), again.is_some());
    assert!(first.is_none_or(|refusal| !refusal.has_code("INTERNAL")));
}

/// Whatever id is accepted can be sent back in a message that is JSON.
pub fn socket_message(input: &[u8]) {
    for protocol in [Protocol::Current, Protocol::Legacy] {
        if let Some(Incoming::Start { id, .. } | Incoming::Stop { id }) = protocol.parse(input) {
            let reply: Vec<u8> =
                protocol.next(&id, "{}".into()).flat_map(Message::into_data).collect();
            let reply: serde_json::Value = serde_json::from_slice(&reply).unwrap_or_default();
            assert_eq!(reply["payload"], serde_json::json!({}));
        }
    }
}

#[test]
fn the_seeds_of_every_target_pass() {
    let targets = [
        ("cursor", cursor as fn(&[u8])),
        ("global_id", global_id),
        ("search_query", search_query),
        ("document", document),
        ("socket_message", socket_message),
    ];
    for (name, property) in targets {
        let seeds = std::fs::read_dir(format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR")));
        let passed =
            seeds.unwrap().map(|seed| property(&std::fs::read(seed.unwrap().path()).unwrap()));
        assert!(passed.count() > 0, "{name} has no seed");
    }
}
