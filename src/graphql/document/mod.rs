//! From a client's request to an operation that is valid and within the limits.
//!
//! A document is validated once, and cached under its SHA-256. The operation that a request picks
//! from it is turned into a [`Plan`] once, and that is cached too.

mod cost;
mod expansion;
mod flatten;
mod identity;
mod input;
mod operation;
mod params;
mod validation;
mod variables;

use std::hash::Hash;
use std::sync::Arc;

use apollo_compiler::ExecutableDocument;
use apollo_compiler::validation::Valid;
use platform::digest::sha256_hex;
use platform::error::Error;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};

pub use self::cost::MAX_COST;
pub use self::identity::{QueryId, SelectionId};
pub use self::operation::{Operation, Plan};
pub use self::params::Params;
use self::variables::VariableState;
use super::Reply;

const MAX_TEXT_BYTES: usize = 64 << 10;
/// For documents, and again for plans. Apart from the cache of rows, so that a flood of
/// documents cannot push those out.
const CACHE_BYTES: u64 = 8 << 20;

struct Document {
    hash: Arc<str>,
    text_bytes: usize,
    syntax: Valid<ExecutableDocument>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PlanKey {
    hash: Arc<str>,
    operation: Option<apollo_compiler::Name>,
    variables: Vec<VariableState>,
}

/// Holds each value with its size in bytes.
type ByteCache<K, V> = Cache<K, (Arc<V>, usize), ByBytes>;

#[derive(Clone)]
struct ByBytes;

impl<K, V> Weighter<K, (V, usize)> for ByBytes {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        *bytes as u64
    }
}

/// In one shard, since an entry must fit in its shard.
fn byte_cache<K: Eq + Hash, V>() -> ByteCache<K, V> {
    let mut options = OptionsBuilder::new();
    let options = options.shards(1).estimated_items_capacity(1024).weight_capacity(CACHE_BYTES);
    let options = options.build().expect("the options are complete");
    Cache::with_options(options, ByBytes, Default::default(), DefaultLifecycle::default())
}

pub struct Documents {
    documents: ByteCache<Arc<str>, Document>,
    plans: ByteCache<PlanKey, Plan>,
}

impl Default for Documents {
    fn default() -> Self {
        // Built now, so that the first request does not wait for it.
        std::sync::LazyLock::force(&validation::SCHEMA);
        Self { documents: byte_cache(), plans: byte_cache() }
    }
}

impl Documents {
    pub fn prepare(&self, params: Params) -> Result<Operation, Reply> {
        let document = self.document(&params)?;
        let name = params.operation_name.as_deref().filter(|name| !name.is_empty());
        let definition = document.syntax.operations.get(name).map_err(|_| {
            bad_input(match name {
                Some(_) => "The document has no operation with that operationName.",
                None => "The document has several operations; choose one with operationName.",
            })
        })?;
        let variables = variables::coerce(definition, params.variables.unwrap_or_default())?;
        let key = PlanKey {
            hash: document.hash.clone(),
            operation: definition.name.clone(),
            variables: VariableState::of_each(definition, &variables),
        };
        let plan = match self.plans.get(&key) {
            Some((plan, _)) => plan,
            None => {
                let plan = Arc::new(Plan::new(&document, definition, &variables)?);
                self.plans.insert(key, (plan.clone(), plan.bytes));
                plan
            }
        };
        Ok(Operation::new(plan, variables)?)
    }

    fn document(&self, params: &Params) -> Result<Arc<Document>, Reply> {
        let cached = |hash: &str| self.documents.get(hash).map(|(document, _)| document);
        let persisted = params.persisted_hash()?;
        let Some(text) = &params.query else {
            let hash = persisted.ok_or_else(|| bad_input("The request has no query."))?;
            return cached(&hash).ok_or_else(|| {
                Reply::persisted_query_error("PersistedQueryNotFound", "PERSISTED_QUERY_NOT_FOUND")
            });
        };
        if text.len() > MAX_TEXT_BYTES {
            let message = "The document is larger than 64 KiB. Send long text in variables.";
            return Err(Error::TooComplex(message.into()).into());
        }
        let hash = sha256_hex(text);
        if persisted.is_some_and(|claimed| claimed != hash) {
            let message = "The persisted query's sha256Hash does not match the query.";
            return Err(bad_input(message).into());
        }
        if let Some(document) = cached(&hash) {
            return Ok(document);
        }

        let (syntax, tree_bytes) = validation::parse(text)?;
        let document = Arc::new(Document { hash: hash.into(), text_bytes: text.len(), syntax });
        // The text is kept whole, in its strings, and in an index of its lines.
        let bytes = tree_bytes + 3 * text.len() + 32 * text.lines().count();
        self.documents.insert(document.hash.clone(), (document.clone(), bytes));
        Ok(document)
    }
}

fn bad_input(message: impl Into<String>) -> Error {
    Error::BadInput(message.into())
}
