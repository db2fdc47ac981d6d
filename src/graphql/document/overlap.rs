//! Fields that share a response name must be the same field. The library's rule misses those under
//! different fragments, and reports every pair of arguments, which can take gigabytes. This one
//! catches all that it would, and stops at the first.

use std::collections::HashMap;

use async_graphql::parser::types::{ExecutableDocument, Field, Selection, SelectionSet};
use async_graphql::registry::{MetaType, Registry};

use super::bad_input;
use crate::platform::error::Result;

/// By response name, the first field under each object type, or under any (`None`).
type Seen<'a> = HashMap<&'a str, Vec<(Option<&'a str>, &'a Field)>>;

/// The document must have passed `cost::measure`, which bounds this walk.
pub fn check(registry: &Registry, document: &ExecutableDocument) -> Result<()> {
    let walk = Walk { registry, document };
    let mut roots =
        document.operations.iter().map(|(_, operation)| &operation.node.selection_set.node);
    roots.try_for_each(|root| walk.selection_set(root, None, &mut Seen::new()))
}

struct Walk<'a> {
    registry: &'a Registry,
    document: &'a ExecutableDocument,
}

impl<'a> Walk<'a> {
    fn selection_set(
        &self,
        set: &'a SelectionSet,
        on: Option<&'a str>,
        seen: &mut Seen<'a>,
    ) -> Result<()> {
        for selection in &set.items {
            let (condition, inner) = match &selection.node {
                Selection::Field(field) => {
                    add(&field.node, on, seen)?;
                    self.selection_set(&field.node.selection_set.node, None, &mut Seen::new())?;
                    continue;
                }
                Selection::InlineFragment(inline) => {
                    (inline.node.type_condition.as_ref(), &inline.node.selection_set)
                }
                Selection::FragmentSpread(spread) => {
                    let fragment = &self.document.fragments[&spread.node.fragment_name.node].node;
                    (Some(&fragment.type_condition), &fragment.selection_set)
                }
            };
            let is_object = |name: &&str| {
                matches!(self.registry.types.get(*name), Some(MetaType::Object { .. }))
            };
            let object =
                condition.map(|condition| condition.node.on.node.as_str()).filter(is_object);
            self.selection_set(&inner.node, object, seen)?;
        }
        Ok(())
    }
}

fn add<'a>(field: &'a Field, on: Option<&'a str>, seen: &mut Seen<'a>) -> Result<()> {
    let key = field.response_key().node.as_str();
    let earlier = seen.entry(key).or_default();
    let may_meet = |other: Option<&str>| on.is_none() || other.is_none() || on == other;
    if earlier.iter().any(|(other_on, other)| may_meet(*other_on) && !is_same_call(field, other)) {
        return Err(bad_input(format!(
            "\"{key}\" is selected twice, with a different field or different arguments. Give each an alias."
        )));
    }
    if earlier.iter().all(|(other_on, _)| *other_on != on) {
        earlier.push((on, field));
    }
    Ok(())
}

fn is_same_call(a: &Field, b: &Field) -> bool {
    let covers = |a: &Field, b: &Field| {
        a.arguments.iter().all(|(name, value)| b.get_argument(&name.node) == Some(value))
    };
    a.name == b.name && a.arguments.len() == b.arguments.len() && covers(a, b) && covers(b, a)
}
