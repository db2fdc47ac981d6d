//! Turns a valid operation into the tree that async-graphql executes.
//!
//! It is flattened as the specification's CollectFields does: no named fragments, no directives,
//! and each response name once. async-graphql would run a repeated field again, a mutation too.

use std::collections::HashMap;
use std::sync::LazyLock;

use apollo_compiler::executable as source;
use async_graphql::indexmap::IndexMap;
use async_graphql::parser::types::{
    Field, InlineFragment, OperationDefinition, OperationType, Selection, SelectionSet, Type,
    TypeCondition, VariableDefinition,
};
use async_graphql::{Name, Pos, Positioned, Variables};
use async_graphql_value::{ConstValue, Value};
use platform::error::{Error, Result};

use super::bad_input;
use super::cost::points;
use super::expansion::{NODE_BYTES, check_repeats};
use super::identity::numbered;
use super::input::Input;
use super::validation::SCHEMA;

type Implementers = apollo_compiler::collections::HashMap<
    apollo_compiler::Name,
    apollo_compiler::schema::Implementers,
>;
static IMPLEMENTERS: LazyLock<Implementers> = LazyLock::new(|| SCHEMA.implementers_map());

/// The tree, and about how many bytes it takes. It depends on the variables only as far as
/// [`super::variables::VariableState`] tells them apart.
pub fn flatten(
    document: &source::ExecutableDocument,
    operation: &source::Operation,
    variables: &Variables,
) -> Result<(OperationDefinition, usize)> {
    let mut walk =
        Walk { document, variables, names: HashMap::new(), nodes: 0, fields: 0, variable_uses: 0 };
    let selection_set = unplaced(walk.merge(operation.object_type(), &[&operation.selection_set])?);
    let ty = match operation.operation_type {
        source::OperationType::Query => OperationType::Query,
        source::OperationType::Mutation => OperationType::Mutation,
        source::OperationType::Subscription => OperationType::Subscription,
    };
    if ty == OperationType::Subscription && selection_set.node.items.len() != 1 {
        return Err(bad_input("A subscription selects exactly one field."));
    }
    let declare = |variable: &apollo_compiler::Node<source::VariableDefinition>| {
        let var_type = Type::new(&variable.ty.to_string());
        Ok(unplaced(VariableDefinition {
            name: unplaced(Name::new(&variable.name)),
            var_type: unplaced(var_type.ok_or_else(|| Error::internal("a malformed type"))?),
            directives: Vec::new(),
            default_value: None,
        }))
    };
    let variable_definitions = operation.variables.iter().map(declare).collect::<Result<_>>()?;
    let flat =
        OperationDefinition { ty, variable_definitions, directives: Vec::new(), selection_set };
    Ok((flat, (walk.nodes as usize + operation.variables.len()) * NODE_BYTES))
}

pub fn unplaced<T>(node: T) -> Positioned<T> {
    Positioned::new(node, Pos::default())
}

type SourceField = apollo_compiler::Node<source::Field>;
type FieldsByName<'a> = IndexMap<&'a str, Vec<&'a SourceField>>;

struct Walk<'a> {
    document: &'a source::ExecutableDocument,
    variables: &'a Variables,
    /// So that the copies of a fragment share their names.
    names: HashMap<&'a str, Name>,
    nodes: u64,
    fields: usize,
    variable_uses: usize,
}

impl<'a> Walk<'a> {
    fn count(&mut self, nodes: u64) -> Result<()> {
        self.nodes += nodes;
        check_repeats(self.nodes)
    }

    fn name(&mut self, name: &'a str) -> Name {
        self.names.entry(name).or_insert_with(|| Name::new(name)).clone()
    }

    fn merge(&mut self, parent: &str, sets: &[&'a source::SelectionSet]) -> Result<SelectionSet> {
        let Some(implementers) = IMPLEMENTERS.get(parent) else {
            return self.merge_for_object(parent, sets);
        };
        let mut items = Vec::new();
        for object in &implementers.objects {
            let selection_set = unplaced(self.merge_for_object(object, sets)?);
            if !selection_set.node.items.is_empty() {
                let on = unplaced(self.name(object));
                let type_condition = Some(unplaced(TypeCondition { on }));
                let fragment =
                    InlineFragment { type_condition, directives: Vec::new(), selection_set };
                items.push(unplaced(Selection::InlineFragment(unplaced(fragment))));
            }
        }
        Ok(SelectionSet { items })
    }

    fn merge_for_object(
        &mut self,
        object: &str,
        sets: &[&'a source::SelectionSet],
    ) -> Result<SelectionSet> {
        let mut fields = FieldsByName::new();
        sets.iter().try_for_each(|set| self.collect(object, set, &mut fields))?;
        let mut items = Vec::with_capacity(fields.len());
        for repeats in fields.values() {
            let at = repeats[0].location().and_then(|at| at.line_column(&self.document.sources));
            let pos = at.map(|at| Pos { line: at.line, column: at.column }).unwrap_or_default();
            let field = self.field(object, repeats)?;
            items.push(Positioned::new(Selection::Field(Positioned::new(field, pos)), pos));
        }
        Ok(SelectionSet { items })
    }

    fn field(&mut self, object: &str, repeats: &[&'a SourceField]) -> Result<Field> {
        let first = repeats[0];
        let arguments = self.named_values(Input::of_field(first))?;
        // An object may narrow the type that its interface gives a field.
        let declared = SCHEMA.type_field(object, &first.name).map_or(first.ty(), |it| &it.ty);
        let sets: Vec<_> = repeats.iter().map(|repeat| &repeat.selection_set).collect();
        let uses_before = self.variable_uses;
        let merged = self.merge(declared.inner_named_type(), &sets)?;
        self.fields += 1;
        Ok(Field {
            alias: first.alias.as_ref().map(|alias| unplaced(self.name(alias))),
            name: unplaced(self.name(&first.name)),
            arguments: arguments.into_iter().map(|(k, v)| (unplaced(k), unplaced(v))).collect(),
            directives: Vec::new(),
            selection_set: numbered(merged, self.fields, self.variable_uses > uses_before),
        })
    }

    fn collect(
        &mut self,
        object: &str,
        set: &'a source::SelectionSet,
        fields: &mut FieldsByName<'a>,
    ) -> Result<()> {
        self.count(set.selections.len() as u64)?;
        for selection in &set.selections {
            if self.is_skipped(selection)? {
                continue;
            }
            let inner = match selection {
                source::Selection::Field(field) => {
                    fields.entry(field.response_key()).or_default().push(field);
                    continue;
                }
                source::Selection::InlineFragment(inline) => &inline.selection_set,
                source::Selection::FragmentSpread(spread) => {
                    &self.document.fragments[&spread.fragment_name].selection_set
                }
            };
            if inner.ty == object || SCHEMA.is_subtype(&inner.ty, object) {
                self.collect(object, inner, fields)?;
            }
        }
        Ok(())
    }

    fn is_skipped(&self, selection: &source::Selection) -> Result<bool> {
        for (directive, condition) in Input::of_directives(selection.directives()) {
            let holds = match condition.value.as_variable() {
                Some(name) => self.variable(name, &condition)? == Some(&ConstValue::Boolean(true)),
                None => condition.value.to_bool() == Some(true),
            };
            if holds == (directive == "skip") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A default lets a variable that may be null stand where null may not. The specification
    /// fails that field, but by then the mutations before it would have run.
    fn variable(&self, name: &str, place: &Input<'_>) -> Result<Option<&'a ConstValue>> {
        match self.variables.get(name) {
            Some(ConstValue::Null) if place.ty.is_non_null() => Err(bad_input(format!(
                "Variable \"${name}\" is null, but is used where {} is expected.",
                place.ty
            ))),
            value => Ok(value),
        }
    }

    /// Leaves out one whose variable has no value, so that its own default applies.
    fn named_values(
        &mut self,
        inputs: impl Iterator<Item = (&'a apollo_compiler::Name, Input<'a>)>,
    ) -> Result<IndexMap<Name, Value>> {
        let mut values = IndexMap::new();
        for (name, input) in inputs {
            if let Some(value) = self.value(&input)? {
                values.insert(self.name(name), value);
            }
        }
        Ok(values)
    }

    fn value(&mut self, input: &Input<'a>) -> Result<Option<Value>> {
        let number = |digits: &str| {
            let out_of_range = |_| bad_input(format!("The number {digits} is out of range."));
            digits.parse().map(Value::Number).map_err(out_of_range)
        };
        self.count(1 + input.value.as_str().map_or(0, |text| points(text.len())))?;
        Ok(Some(match input.value {
            source::Value::Variable(name) if self.variable(name, input)?.is_none() => {
                return Ok(None);
            }
            source::Value::Variable(name) => {
                self.variable_uses += 1;
                Value::Variable(self.name(name))
            }
            source::Value::Null => Value::Null,
            source::Value::Enum(name) => Value::Enum(self.name(name)),
            source::Value::String(text) => Value::String(text.clone()),
            source::Value::Boolean(value) => Value::Boolean(*value),
            // JSON reads `-0` as a float.
            source::Value::Int(digits) if digits.as_str() == "-0" => number("0")?,
            source::Value::Int(digits) => number(digits.as_str())?,
            source::Value::Float(digits) => number(digits.as_str())?,
            source::Value::List(_) => {
                let items = input.items().map(|item| Ok(self.value(&item)?.unwrap_or_default()));
                Value::List(items.collect::<Result<_>>()?)
            }
            source::Value::Object(_) => Value::Object(self.named_values(input.fields())?),
        }))
    }
}
