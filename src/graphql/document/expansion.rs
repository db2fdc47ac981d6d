//! Limits on a document with its fragments expanded, which bound the work of validating it.
//! They count all its operations together, and the walk stops as soon as one is passed.

use std::collections::{HashMap, HashSet};

use apollo_compiler::ast::{Argument, DirectiveList, Value};
use apollo_compiler::executable::{Field, Selection, SelectionSet};
use apollo_compiler::{ExecutableDocument, Name, Node};
use platform::error::{Error, Result};

use super::cost::points;
use super::validation::SCHEMA;
use super::{bad_input, variables};

/// Fields and fragments both count as a level.
const MAX_DEPTH: usize = 32;
const MAX_NODES: u64 = 5_000;
/// A selection on an interface is repeated for each type that it may be merged with.
const MAX_REPEATED_NODES: u64 = 20_000;
const MAX_NAME_BYTES: usize = 256;
/// About what a field, an argument or a value takes in a syntax tree.
pub const NODE_BYTES: usize = 320;

/// Returns about how many bytes the document's tree takes.
pub fn check(document: &ExecutableDocument) -> Result<usize> {
    let mut parents = Parents::new();
    let operations = document.operations.iter().map(|operation| &operation.selection_set);
    let fragments = document.fragments.values().map(|fragment| &fragment.selection_set);
    operations.chain(fragments).for_each(|set| note_parents(set, &mut parents));

    let mut walk = Walk { document, parents, open: Vec::new(), nodes: 0, repeated: 0, repeats: 1 };
    for operation in document.operations.iter() {
        walk.directives(&operation.directives)?;
        for variable in &operation.variables {
            walk.name(&variable.name)?;
            walk.directives(&variable.directives)?;
            variable.default_value.iter().try_for_each(|value| walk.value(value))?;
        }
        walk.selection_set(&operation.selection_set, 1)?;
    }
    Ok(walk.nodes as usize * NODE_BYTES)
}

pub fn check_repeats(nodes: u64) -> Result<()> {
    if nodes > MAX_REPEATED_NODES {
        let message = "The document nests too many selections on interfaces.";
        return Err(Error::TooComplex(message.into()));
    }
    Ok(())
}

/// For each response name, the object types on which the document selects it.
type Parents<'a> = HashMap<&'a Name, HashSet<&'a Name>>;

fn note_parents<'a>(set: &'a SelectionSet, parents: &mut Parents<'a>) {
    for selection in &set.selections {
        match selection {
            Selection::Field(field) => {
                if SCHEMA.get_object(&set.ty).is_some() {
                    parents.entry(field.response_key()).or_default().insert(&set.ty);
                }
                note_parents(&field.selection_set, parents);
            }
            Selection::InlineFragment(inline) => note_parents(&inline.selection_set, parents),
            Selection::FragmentSpread(_) => {}
        }
    }
}

struct Walk<'a> {
    document: &'a ExecutableDocument,
    parents: Parents<'a>,
    /// The fragments being expanded.
    open: Vec<&'a Name>,
    nodes: u64,
    /// As `nodes`, with each counted as often as validation may visit it.
    repeated: u64,
    /// How often that is for the node at hand.
    repeats: u64,
}

impl<'a> Walk<'a> {
    fn count(&mut self, nodes: u64) -> Result<()> {
        self.nodes += nodes;
        if self.nodes > MAX_NODES {
            return Err(Error::TooComplex(format!(
                "With its fragments expanded, the document has over {MAX_NODES} selections and values."
            )));
        }
        self.repeated += nodes * self.repeats;
        check_repeats(self.repeated)
    }

    fn name(&mut self, name: &str) -> Result<()> {
        if name.len() > MAX_NAME_BYTES {
            let message = format!("The document has a name of over {MAX_NAME_BYTES} characters.");
            return Err(Error::TooComplex(message));
        }
        self.count(1)
    }

    fn selection_set(&mut self, set: &'a SelectionSet, depth: usize) -> Result<()> {
        for selection in &set.selections {
            if depth > MAX_DEPTH {
                let message = format!("The document is nested more than {MAX_DEPTH} levels deep.");
                return Err(Error::TooComplex(message));
            }
            self.directives(selection.directives())?;
            match selection {
                Selection::Field(field) => self.field(field, &set.ty, depth)?,
                Selection::InlineFragment(inline) => {
                    self.count(1)?;
                    self.selection_set(&inline.selection_set, depth + 1)?;
                }
                Selection::FragmentSpread(spread) => self.spread(&spread.fragment_name, depth)?,
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &'a Field, parent: &Name, depth: usize) -> Result<()> {
        let outer_repeats = self.repeats;
        if SCHEMA.get_object(parent).is_none() {
            self.repeats *= self.parents.get(field.response_key()).map_or(1, HashSet::len) as u64;
        }
        self.name(field.response_key())?;
        self.arguments(&field.arguments)?;
        self.selection_set(&field.selection_set, depth + 1)?;
        self.repeats = outer_repeats;
        Ok(())
    }

    fn spread(&mut self, name: &'a Name, depth: usize) -> Result<()> {
        self.name(name)?;
        if self.open.contains(&name) {
            return Err(bad_input(format!("Fragment \"{name}\" spreads itself.")));
        }
        // Validation reports one that is missing.
        let Some(fragment) = self.document.fragments.get(name) else { return Ok(()) };
        self.directives(&fragment.directives)?;
        self.open.push(name);
        self.selection_set(&fragment.selection_set, depth + 1)?;
        self.open.pop();
        Ok(())
    }

    fn directives(&mut self, directives: &DirectiveList) -> Result<()> {
        directives.iter().try_for_each(|directive| {
            self.name(&directive.name)?;
            self.arguments(&directive.arguments)
        })
    }

    fn arguments(&mut self, arguments: &[Node<Argument>]) -> Result<()> {
        arguments.iter().try_for_each(|it| self.named_value(&it.name, &it.value))
    }

    fn named_value(&mut self, name: &str, value: &Value) -> Result<()> {
        self.count(points(name.len()))?;
        self.value(value)
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Variable(name) | Value::Enum(name) => return self.name(name),
            Value::Int(digits) => return self.name(digits.as_str()),
            Value::Float(digits) => return self.name(digits.as_str()),
            Value::String(text) => {
                variables::check_text(text, || "A string in the document".into())?;
                self.count(points(text.len()))?;
            }
            Value::List(items) => items.iter().try_for_each(|item| self.value(item))?,
            Value::Object(fields) => {
                fields.iter().try_for_each(|(name, value)| self.named_value(name, value))?;
            }
            Value::Null | Value::Boolean(_) => {}
        }
        self.count(1)
    }
}
