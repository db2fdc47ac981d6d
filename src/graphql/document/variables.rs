//! Checks variables against their declared types. The library skips that for cached documents, and
//! would find a bad value only after earlier mutations had run.

use async_graphql::parser::types::{ExecutableDocument, OperationDefinition};
use async_graphql::registry::{MetaType, MetaTypeName, Registry};
use async_graphql::{Name, Variables};
use async_graphql_value::{ConstValue, Value};

use super::{bad_input, merge};
use crate::content::text::shorten;
use crate::platform::error::Result;

/// The declared variables with their defaults filled in, and the names of those left without a value.
pub fn coerce(
    registry: &Registry,
    operation: &OperationDefinition,
    mut given: Variables,
) -> Result<(Variables, Vec<Name>)> {
    let (mut variables, mut omitted) = (Variables::default(), Vec::new());
    for definition in operation.variable_definitions.iter().map(|definition| &definition.node) {
        let name = &definition.name.node;
        let value =
            given.remove(name).or_else(|| Some(definition.default_value.as_ref()?.node.clone()));
        let declared = definition.var_type.node.to_string();
        check(registry, &declared, value.as_ref().unwrap_or(&ConstValue::Null)).map_err(
            |Fault { path, what }| bad_input(format!("Variable \"${name}{path}\" {what}.")),
        )?;
        match value {
            Some(value) => drop(variables.insert(name.clone(), value)),
            None => omitted.push(name.clone()),
        }
    }
    Ok((variables, omitted))
}

struct Fault {
    path: String,
    what: String,
}

impl Fault {
    fn new(what: impl Into<String>) -> Self {
        Self { path: String::new(), what: what.into() }
    }

    fn under(self, step: impl std::fmt::Display) -> Self {
        Self { path: format!(".{step}{}", self.path), ..self }
    }
}

/// PostgreSQL cannot store a NUL, so no text may hold one, on either database.
pub fn check_text(text: &str) -> Result<(), &'static str> {
    if text.contains('\0') {
        Err("holds a NUL character (U+0000), which no text may")
    } else {
        Ok(())
    }
}

fn check(registry: &Registry, declared: &str, value: &ConstValue) -> Result<(), Fault> {
    match (MetaTypeName::create(declared), value) {
        (MetaTypeName::NonNull(_), ConstValue::Null) => {
            Err(Fault::new(format!("of type {declared} is required")))
        }
        (_, ConstValue::Null) => Ok(()),
        (MetaTypeName::List(item_type), ConstValue::List(items)) => {
            (0..).zip(items).try_for_each(|(index, item)| {
                check(registry, item_type, item).map_err(|fault| fault.under(index))
            })
        }
        (MetaTypeName::NonNull(inner) | MetaTypeName::List(inner), _) => {
            check(registry, inner, value)
        }
        (MetaTypeName::Named(name), _) => check_named(registry, name, value),
    }
}

fn check_named(registry: &Registry, name: &str, value: &ConstValue) -> Result<(), Fault> {
    if let ConstValue::String(text) = value {
        check_text(text).map_err(Fault::new)?;
    }
    let fits = match (registry.types.get(name), value) {
        (Some(MetaType::Scalar { is_valid, .. }), _) => {
            is_valid.as_ref().is_none_or(|is_valid| is_valid(value))
        }
        (Some(MetaType::Enum { enum_values, .. }), ConstValue::String(item)) => {
            enum_values.contains_key(item)
        }
        (Some(MetaType::Enum { enum_values, .. }), ConstValue::Enum(item)) => {
            enum_values.contains_key(item.as_str())
        }
        (Some(MetaType::InputObject { input_fields, .. }), ConstValue::Object(fields)) => {
            if let Some(unknown) =
                fields.keys().find(|key| !input_fields.contains_key(key.as_str()))
            {
                return Err(
                    Fault::new(format!("is not a field of {name}")).under(shorten(unknown, 64))
                );
            }
            for (key, field) in input_fields {
                let given = fields.get(key.as_str());
                if given.is_some() || field.default_value.is_none() {
                    check(registry, &field.ty, given.unwrap_or(&ConstValue::Null))
                        .map_err(|fault| fault.under(key))?;
                }
            }
            true
        }
        _ => false,
    };
    if fits { Ok(()) } else { Err(Fault::new(format!("is not a valid {name}"))) }
}

/// About how many bytes a copy of the value takes.
pub fn size_of(value: &ConstValue) -> usize {
    let item = |value| 16 + size_of(value);
    match value {
        ConstValue::String(text) => text.len(),
        ConstValue::List(items) => items.iter().map(item).sum(),
        ConstValue::Object(fields) => fields.values().map(item).sum(),
        _ => 0,
    }
}

/// An argument whose variable has no value takes its own default. The library would pass null.
pub fn drop_arguments_given_by(omitted: &[Name], document: &mut ExecutableDocument) {
    let is_omitted =
        |value: &Value| matches!(value, Value::Variable(name) if omitted.contains(name));
    if !omitted.is_empty() {
        merge::edit_fields(document, &mut |field| {
            field.arguments.retain(|(_, value)| !is_omitted(&value.node))
        });
    }
}
