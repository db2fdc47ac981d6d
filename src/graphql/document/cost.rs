//! An estimate of how many values an operation resolves, made before it runs.

use apollo_compiler::ExecutableDocument;
use apollo_compiler::ast::Value;
use apollo_compiler::executable::{Field, Operation, Selection, SelectionSet};
use async_graphql::{Name, Variables};
use async_graphql_value::ConstValue;
use features::stats::MAX_LISTED_DAYS;
use platform::error::{Error, Result};
use platform::page::{DEFAULT_SIZE, MAX_SIZE};

use super::variables;

pub const MAX_COST: u64 = 50_000;
const MUTATION_COST: u64 = 500;
/// A list at the root is a statement of its own, even under an alias.
const ROOT_FIELD_COST: u64 = 50;
/// A search ranks hundreds of posts, however small its page, and a preview renders a whole one.
const HEAVY_FIELD_COST: u64 = 2_500;
/// Aliases and arguments are copied each time their field runs.
const BYTES_PER_POINT: usize = 64;

pub fn points(bytes: usize) -> u64 {
    (bytes / BYTES_PER_POINT) as u64
}

/// How many items a list without a `first` argument is reckoned at.
fn usual_length(field: &str) -> u64 {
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

/// The cost of an operation, as a function of its variables.
pub struct Estimate {
    cost: Cost,
    /// It has a list whose length no argument limits, so the real work may be much greater.
    pub is_a_guess: bool,
}

impl Estimate {
    /// Of a valid operation.
    pub fn of(document: &ExecutableDocument, operation: &Operation) -> Self {
        let (mut walk, mut cost) = (Walk { document, is_a_guess: false }, Cost::default());
        let root = Parent::Root { is_mutation: operation.is_mutation() };
        walk.selection_set(&operation.selection_set, &root, &mut cost);
        Self { cost, is_a_guess: walk.is_a_guess }
    }

    /// The cost, if it is within the limit.
    pub fn check(&self, variables: &Variables) -> Result<u64> {
        let sizes = variables.iter().map(|(name, value)| (name, points(variables::size_of(value))));
        let cost = self.cost.total(variables, &sizes.collect());
        if cost > MAX_COST {
            return Err(Error::TooComplex(format!(
                "The operation costs {cost}, and the limit is {MAX_COST}. \
                 Nested pages multiply: ask for fewer items with `first`."
            )));
        }
        Ok(cost)
    }

    pub fn heap_bytes(&self) -> usize {
        self.cost.heap_bytes()
    }
}

#[derive(Default)]
struct Cost {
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

impl Length {
    /// From `first`, or from a list of `ids`. A size out of range is refused when its field runs.
    fn asked_of(field: &Field) -> Self {
        let size = ["first", "ids"].iter().find_map(|name| field.specified_argument_by_name(name));
        Self::Fixed(match size.map(|size| &**size) {
            Some(Value::Variable(name)) => return Self::PageSize(Name::new(name)),
            Some(Value::List(ids)) => ids.len() as u64,
            Some(Value::Int(size)) => size.as_str().parse().unwrap_or(0).min(MAX_SIZE.into()),
            _ => DEFAULT_SIZE.into(),
        })
    }

    fn with(&self, variables: &Variables) -> u64 {
        let size = match self {
            Self::Fixed(length) => return *length,
            Self::PageSize(name) => match variables.get(name) {
                Some(ConstValue::Number(size)) => size.as_u64().unwrap_or(0),
                Some(ConstValue::List(ids)) => ids.len() as u64,
                _ => DEFAULT_SIZE.into(),
            },
        };
        size.min(MAX_SIZE.into())
    }
}

impl Cost {
    fn total(&self, variables: &Variables, sizes: &foldhash::HashMap<&Name, u64>) -> u64 {
        let terms = self.terms.iter().map(|term| match term {
            Term::SizeOf(name) => sizes.get(name).copied().unwrap_or(0),
            Term::Repeated(length, each) => {
                each.total(variables, sizes).saturating_mul(length.with(variables))
            }
        });
        terms.fold(self.fixed, u64::saturating_add)
    }

    fn heap_bytes(&self) -> usize {
        let nested = self.terms.iter().map(|term| match term {
            Term::Repeated(_, each) => each.heap_bytes(),
            Term::SizeOf(name) => name.len(),
        });
        self.terms.capacity() * size_of::<Term>() + nested.sum::<usize>()
    }

    fn add_argument(&mut self, value: &Value) {
        match value {
            Value::Variable(name) => self.terms.push(Term::SizeOf(Name::new(name))),
            Value::String(text) => self.fixed += points(text.len()),
            Value::List(items) => items.iter().for_each(|item| self.add_argument(item)),
            Value::Object(fields) => fields.iter().for_each(|(_, it)| self.add_argument(it)),
            _ => {}
        }
    }
}

enum Parent {
    Root {
        is_mutation: bool,
    },
    /// A field, with the length of its `nodes` and `edges` if it has any.
    Field(Length),
}

struct Walk<'a> {
    document: &'a ExecutableDocument,
    is_a_guess: bool,
}

impl Walk<'_> {
    fn selection_set(&mut self, set: &SelectionSet, parent: &Parent, cost: &mut Cost) {
        for selection in &set.selections {
            cost.fixed += 1;
            match selection {
                Selection::Field(field) => self.field(field, parent, cost),
                Selection::InlineFragment(it) => {
                    self.selection_set(&it.selection_set, parent, cost)
                }
                Selection::FragmentSpread(spread) => {
                    let fragment = &self.document.fragments[&spread.fragment_name];
                    self.selection_set(&fragment.selection_set, parent, cost);
                }
            }
        }
    }

    fn field(&mut self, field: &Field, parent: &Parent, cost: &mut Cost) {
        let name = field.name.as_str();
        cost.fixed += points(field.response_key().len());
        cost.fixed += match (parent, name) {
            (Parent::Field(_), _) | (_, "__typename") => 0,
            (Parent::Root { is_mutation: true }, _) => MUTATION_COST,
            (_, "search" | "similarQuestions" | "markdownPreview") => HEAVY_FIELD_COST,
            _ => ROOT_FIELD_COST,
        };
        field.arguments.iter().for_each(|argument| cost.add_argument(&argument.value));

        let asked = Length::asked_of(field);
        if !field.ty().is_list() {
            return self.selection_set(&field.selection_set, &Parent::Field(asked), cost);
        }
        let takes = |name| field.definition.argument_by_name(name).is_some();
        let length = match parent {
            _ if takes("first") || takes("ids") => asked.clone(),
            Parent::Field(page) if matches!(name, "nodes" | "edges") => page.clone(),
            _ => {
                // A post has at most five tags, and a form has only so many fields to get wrong.
                self.is_a_guess |= !matches!(name, "tags" | "userErrors");
                Length::Fixed(usual_length(name))
            }
        };
        let mut each = Cost::default();
        self.selection_set(&field.selection_set, &Parent::Field(asked), &mut each);
        cost.terms.push(Term::Repeated(length, each));
    }
}
