//! What a document may cost. This runs before the library's passes, which expand fragments with no
//! bound, and it stops as soon as a limit is passed.

use std::collections::{HashMap, HashSet};

use async_graphql::parser::types::{
    Directive, ExecutableDocument, Field, OperationType, Selection, SelectionSet,
};
use async_graphql::{Name, Positioned, Variables};
use async_graphql_value::{ConstValue, Value};

use super::{bad_input, variables};
use crate::features::stats::MAX_LISTED_DAYS;
use crate::platform::error::{Error, Result};
use crate::platform::page::{DEFAULT_SIZE, MAX_SIZE};

/// Fields and fragments both count as a level.
const MAX_DEPTH: usize = 32;
const MAX_EXPANDED_SELECTIONS: usize = 5_000;
const MAX_COST: u64 = 50_000;
const MUTATION_COST: u64 = 500;
/// A list at the root is a statement of its own, even under an alias.
const ROOT_FIELD_COST: u64 = 50;
/// A search ranks hundreds of posts, however small its page, and a preview renders a whole one.
const HEAVY_FIELD_COST: u64 = 2_500;
/// Aliases and arguments are copied each time their field runs.
const BYTES_PER_POINT: usize = 64;

/// How many items a list without a `first` argument is reckoned at.
fn reckoned_length(field: &str) -> u64 {
    match field {
        "days" => MAX_LISTED_DAYS.unsigned_abs(),
        "path" => 3600,
        "fields" => 16,
        "loads" | "repetitions" => 12,
        "countedLifts" => 3,
        "types" => 8,
        "tags" | "actors" => 5,
        "notificationGroups" | "reports" => 10,
        "inputFields" | "enumValues" | "possibleTypes" => 4,
        _ => 1,
    }
}

/// About how many values an operation resolves, as a function of its variables.
#[derive(Default)]
pub struct Cost {
    fixed: u64,
    terms: Vec<Term>,
}

enum Term {
    Repeated(Length, Cost),
    SizeOf(Name),
}

#[derive(Clone)]
enum Length {
    Fixed(u64),
    PageSize(Name),
}

/// From `first`, or from a list of `ids`. A size out of range is refused when its field runs.
fn page_size(first: Option<&ConstValue>) -> u64 {
    match first {
        Some(ConstValue::Number(size)) => size.as_u64().unwrap_or(0).min(MAX_SIZE.into()),
        Some(ConstValue::List(ids)) => (ids.len() as u64).min(MAX_SIZE.into()),
        _ => DEFAULT_SIZE.into(),
    }
}

impl Cost {
    pub fn check(&self, variables: &Variables) -> Result<()> {
        let sizes = variables
            .iter()
            .map(|(name, value)| (name, points(variables::size_of(value))))
            .collect();
        let cost = self.total(variables, &sizes);
        if cost > MAX_COST {
            return Err(Error::TooComplex(format!(
                "The operation costs {cost}, and the limit is {MAX_COST}. \
                 Nested pages multiply: ask for fewer items with `first`."
            )));
        }
        Ok(())
    }

    fn total(&self, variables: &Variables, sizes: &foldhash::HashMap<&Name, u64>) -> u64 {
        let terms = self.terms.iter().map(|term| match term {
            Term::SizeOf(name) => sizes.get(name).copied().unwrap_or(0),
            Term::Repeated(length, each) => {
                each.total(variables, sizes).saturating_mul(match length {
                    Length::Fixed(length) => *length,
                    Length::PageSize(name) => page_size(variables.get(name)),
                })
            }
        });
        terms.fold(self.fixed, u64::saturating_add)
    }

    pub fn heap_bytes(&self) -> usize {
        let nested = self.terms.iter().map(|term| match term {
            Term::Repeated(_, each) => each.heap_bytes(),
            Term::SizeOf(_) => 0,
        });
        self.terms.capacity() * size_of::<Term>() + nested.sum::<usize>()
    }
}

fn points(bytes: usize) -> u64 {
    (bytes / BYTES_PER_POINT) as u64
}

/// The cost of each operation, by name.
pub fn measure(document: &ExecutableDocument) -> Result<HashMap<Option<Name>, Cost>> {
    let mut walk = Walk { document, selections: 0, open: Vec::new(), used: HashSet::new() };
    let mut costs = HashMap::new();
    for (name, operation) in document.operations.iter() {
        let (kind, root) = (operation.node.ty, &operation.node.selection_set.node);
        let mut cost = Cost::default();

        walk.selection_set(root, &Parent::Root(kind), 1, &mut cost)?;
        costs.insert(name.cloned(), cost);
    }
    // The walk has not bounded these.
    let unused = document.fragments.iter().filter(|(name, _)| !walk.used.contains(name));
    match unused.min_by_key(|(_, fragment)| fragment.pos) {
        Some((unused, _)) => Err(bad_input(format!("Fragment \"{unused}\" is never used."))),
        None => Ok(costs),
    }
}

enum Parent {
    Root(OperationType),
    /// A field, with the length of its `nodes` and `edges` if it has any.
    Field(Length),
}

struct Walk<'a> {
    document: &'a ExecutableDocument,
    /// Counts directives and the values in arguments too.
    selections: usize,
    /// The fragments being expanded.
    open: Vec<&'a Name>,
    used: HashSet<&'a Name>,
}

impl<'a> Walk<'a> {
    fn count_selection(&mut self) -> Result<()> {
        self.selections += 1;
        if self.selections > MAX_EXPANDED_SELECTIONS {
            return Err(Error::TooComplex(format!(
                "With its fragments expanded, the document has over {MAX_EXPANDED_SELECTIONS} selections and values."
            )));
        }
        Ok(())
    }

    fn selection_set(
        &mut self,
        set: &'a SelectionSet,
        parent: &Parent,
        depth: usize,
        cost: &mut Cost,
    ) -> Result<()> {
        for selection in &set.items {
            if depth > MAX_DEPTH {
                return Err(Error::TooComplex(format!(
                    "The document is nested more than {MAX_DEPTH} levels deep."
                )));
            }
            self.count_selection()?;
            cost.fixed += 1;
            self.directives(selection.node.directives(), cost)?;
            match &selection.node {
                Selection::Field(field) => self.field(&field.node, parent, depth, cost)?,
                Selection::InlineFragment(inline) => {
                    self.selection_set(&inline.node.selection_set.node, parent, depth + 1, cost)?;
                }
                Selection::FragmentSpread(spread) => {
                    let name = &spread.node.fragment_name.node;

                    let unknown = || bad_input(format!("Fragment \"{name}\" is not defined."));
                    let fragment = self.document.fragments.get(name).ok_or_else(unknown)?;
                    if self.open.contains(&name) {
                        return Err(bad_input(format!("Fragment \"{name}\" spreads itself.")));
                    }
                    self.directives(&fragment.node.directives, cost)?;
                    self.used.insert(name);
                    self.open.push(name);
                    self.selection_set(&fragment.node.selection_set.node, parent, depth + 1, cost)?;
                    self.open.pop();
                }
            }
        }
        Ok(())
    }

    fn field(
        &mut self,
        field: &'a Field,
        parent: &Parent,
        depth: usize,
        cost: &mut Cost,
    ) -> Result<()> {
        let (name, key) = (field.name.node.as_str(), &field.response_key().node);
        cost.fixed += points(key.len());
        let size = field.get_argument("first").or_else(|| field.get_argument("ids"));
        let first = match size.map(|size| &size.node) {
            Some(Value::Variable(name)) => Length::PageSize(name.clone()),
            Some(Value::List(ids)) => Length::Fixed(ids.len() as u64),
            first => Length::Fixed(page_size(first.cloned().and_then(Value::into_const).as_ref())),
        };
        let length = match parent {
            _ if name == "__typename" => Length::Fixed(1),
            Parent::Root(kind) => {
                cost.fixed += match name {
                    _ if *kind == OperationType::Mutation => MUTATION_COST,
                    "search" | "similarQuestions" | "markdownPreview" => HEAVY_FIELD_COST,
                    _ => ROOT_FIELD_COST,
                };
                let is_list =
                    matches!(name, "nodes" | "similarQuestions" | "usersByPrefix" | "tagsByPrefix");
                if is_list { first.clone() } else { Length::Fixed(1) }
            }
            Parent::Field(page) if matches!(name, "nodes" | "edges") => page.clone(),
            Parent::Field(_) => Length::Fixed(reckoned_length(name)),
        };
        for (_, value) in &field.arguments {
            self.value(&value.node, cost)?;
        }

        let page = Parent::Field(first);
        if matches!(length, Length::Fixed(1)) {
            return self.selection_set(&field.selection_set.node, &page, depth + 1, cost);
        }
        let mut each = Cost::default();
        self.selection_set(&field.selection_set.node, &page, depth + 1, &mut each)?;
        cost.terms.push(Term::Repeated(length, each));
        Ok(())
    }

    fn directives(&mut self, directives: &[Positioned<Directive>], cost: &mut Cost) -> Result<()> {
        for directive in directives {
            self.count_selection()?;
            directive
                .node
                .arguments
                .iter()
                .try_for_each(|(_, value)| self.value(&value.node, cost))?;
        }
        Ok(())
    }

    fn value(&mut self, value: &Value, cost: &mut Cost) -> Result<()> {
        self.count_selection()?;
        match value {
            Value::Variable(name) => cost.terms.push(Term::SizeOf(name.clone())),
            Value::String(text) => {
                variables::check_text(text)
                    .map_err(|fault| bad_input(format!("A string in the document {fault}.")))?;
                cost.fixed += points(text.len());
                // Flattening copies it to each place where its fragment is spread.
                self.selections += points(text.len()) as usize;
            }
            Value::List(items) => items.iter().try_for_each(|item| self.value(item, cost))?,
            Value::Object(fields) => fields.values().try_for_each(|item| self.value(item, cost))?,
            _ => {}
        }
        Ok(())
    }
}
