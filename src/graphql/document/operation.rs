//! An operation that is ready to run: its plan, and one request's variables.

use std::sync::Arc;

use async_graphql::parser::types::{
    DocumentOperations, ExecutableDocument, Field, OperationDefinition, OperationType, Selection,
    SelectionSet,
};
use async_graphql::{Name, Request, Variables};
use async_graphql_value::{ConstValue, Value};
use content::text;
use platform::digest::sha256_hex;
use platform::error::Result;
use platform::page::DEFAULT_SIZE;

use super::cost::Estimate;
use super::flatten::{flatten, unplaced};
use super::{Document, QueryId, identity, variables};

/// Below this cost, an estimate that is no guess keeps the work small enough without a meter.
const MAX_UNMETERED_COST: u64 = 5_000;
const MAX_LOGGED_LENGTH: usize = 200;

/// What requests share that pick the same operation of a document, with variables in the same states.
pub struct Plan {
    /// Another for each plan that this process makes.
    pub serial: u64,
    pub bytes: usize,
    document_hash: Arc<str>,
    text_bytes: usize,
    name: String,
    estimate: Estimate,
    flat: OperationDefinition,
}

impl Plan {
    pub(super) fn new(
        document: &Document,
        definition: &apollo_compiler::executable::Operation,
        variables: &Variables,
    ) -> Result<Self> {
        let estimate = Estimate::of(&document.syntax, definition);
        estimate.check(variables)?;
        let (flat, tree_bytes) = flatten(&document.syntax, definition, variables)?;
        let name = definition.name.as_deref().unwrap_or_default().to_owned();
        Ok(Self {
            serial: identity::next_serial(),
            bytes: size_of::<Self>() + name.len() + tree_bytes + estimate.heap_bytes(),
            document_hash: document.hash.clone(),
            text_bytes: document.text_bytes,
            name,
            estimate,
            flat,
        })
    }

    pub fn kind(&self) -> OperationType {
        self.flat.ty
    }

    /// For the log.
    pub fn name(&self) -> String {
        text::shorten(&self.name, MAX_LOGGED_LENGTH)
    }

    /// For the log, which may hold no argument.
    pub fn root_fields(&self) -> String {
        let names: Vec<_> =
            fields(&self.flat.selection_set.node).map(|it| &*it.name.node).collect();
        text::shorten(&names.join(" "), MAX_LOGGED_LENGTH)
    }
}

pub struct Operation {
    pub plan: Arc<Plan>,
    pub cost: u64,
    variables: Arc<Variables>,
}

impl Operation {
    pub(super) fn new(plan: Arc<Plan>, variables: Variables) -> Result<Self> {
        Ok(Self { cost: plan.estimate.check(&variables)?, plan, variables: Arc::new(variables) })
    }

    pub fn kind(&self) -> OperationType {
        self.plan.kind()
    }

    pub fn needs_meter(&self) -> bool {
        self.plan.estimate.is_a_guess || self.cost > MAX_UNMETERED_COST
    }

    /// Equal for operations with the same document, name and variables.
    pub fn identity(&self) -> String {
        let Plan { document_hash, name, .. } = &*self.plan;
        sha256_hex(&format!("{document_hash} {name} {}", self.variables))
    }

    pub fn query_id(&self) -> Option<QueryId> {
        (self.kind() == OperationType::Query)
            .then(|| QueryId::new(self.plan.serial, self.variables.clone()))
    }

    pub fn variable_bytes(&self) -> usize {
        self.variables.values().map(variables::size_of).sum()
    }

    /// The size of the document and the variables.
    pub fn input_bytes(&self) -> usize {
        self.plan.text_bytes + self.variable_bytes()
    }

    pub fn request(&self) -> Request {
        self.request_for(self.plan.flat.clone())
    }

    /// With no page longer than `size`. `None` if none was longer.
    pub fn request_with_pages_of(&self, size: u64) -> Option<Request> {
        let mut flat = self.plan.flat.clone();
        self.shorten_pages(&mut flat.selection_set.node, size).then(|| self.request_for(flat))
    }

    fn request_for(&self, flat: OperationDefinition) -> Request {
        let mut request = Request::new("").variables(Variables::clone(&self.variables));
        let operations = DocumentOperations::Single(unplaced(flat));
        request.set_parsed_query(ExecutableDocument { operations, fragments: Default::default() });
        request
    }

    /// Tells whether it shortened any.
    fn shorten_pages(&self, set: &mut SelectionSet, size: u64) -> bool {
        let mut is_shorter = false;
        for selection in &mut set.items {
            let inner = match &mut selection.node {
                Selection::Field(field) => {
                    if self.page_size(&field.node).is_some_and(|asked| asked > size) {
                        let arguments = &mut field.node.arguments;
                        arguments.retain(|(name, _)| name.node != "first");
                        arguments.push((
                            unplaced(Name::new("first")),
                            unplaced(Value::Number(size.into())),
                        ));
                        is_shorter = true;
                    }
                    &mut field.node.selection_set
                }
                Selection::InlineFragment(inline) => &mut inline.node.selection_set,
                Selection::FragmentSpread(_) => continue,
            };
            is_shorter |= self.shorten_pages(&mut inner.node, size);
        }
        is_shorter
    }

    /// `None` unless the field is a connection whose items are selected.
    fn page_size(&self, field: &Field) -> Option<u64> {
        fields(&field.selection_set.node).find(|it| matches!(&*it.name.node, "nodes" | "edges"))?;
        let first = field.get_argument("first").and_then(|first| match &first.node {
            Value::Variable(name) => self.variables.get(name).cloned(),
            literal => literal.clone().into_const(),
        });
        match first {
            Some(ConstValue::Number(size)) => size.as_u64(),
            _ => Some(DEFAULT_SIZE.into()),
        }
    }
}

fn fields(set: &SelectionSet) -> impl Iterator<Item = &Field> {
    set.items.iter().filter_map(|selection| match &selection.node {
        Selection::Field(field) => Some(&field.node),
        _ => None,
    })
}
