//! A request's variables, checked against their declared types before anything runs.

use apollo_compiler::executable::Operation;
use apollo_compiler::request::coerce_variable_values;
use apollo_compiler::response::{JsonMap, JsonValue};
use async_graphql::{Name, Variables};
use async_graphql_value::ConstValue;
use content::text::shorten;
use platform::error::Result;

use super::bad_input;
use super::validation::SCHEMA;

/// The declared variables that have a value, with defaults filled in.
pub fn coerce(operation: &Operation, mut given: JsonMap) -> Result<Variables> {
    given.values_mut().for_each(round_whole_numbers);
    let coerced = coerce_variable_values(&SCHEMA, operation, &given).map_err(|error| {
        // It quotes the value, which may be long.
        bad_input(format!("Bad variables: {}.", shorten(&error.message().to_string(), 300)))
    })?;
    let mut variables = Variables::default();
    for (name, value) in coerced.iter() {
        variables.insert(Name::new(name.as_str()), convert(value, name.as_str())?);
    }
    Ok(variables)
}

/// JSON has one kind of number, so `5.0` is a valid `Int`.
fn round_whole_numbers(value: &mut JsonValue) {
    match value {
        JsonValue::Array(items) => items.iter_mut().for_each(round_whole_numbers),
        JsonValue::Object(fields) => fields.values_mut().for_each(round_whole_numbers),
        JsonValue::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|it| f64::from(*it as i32) == *it) {
                *number = (whole as i32).into();
            }
        }
        _ => {}
    }
}

fn convert(value: &JsonValue, variable: &str) -> Result<ConstValue> {
    Ok(match value {
        JsonValue::Null => ConstValue::Null,
        JsonValue::Bool(value) => ConstValue::Boolean(*value),
        JsonValue::Number(number) => ConstValue::Number(number.clone()),
        JsonValue::String(text) => {
            check_text(text.as_str(), || format!("Variable \"${variable}\""))?;
            ConstValue::String(text.as_str().into())
        }
        JsonValue::Array(items) => {
            ConstValue::List(items.iter().map(|it| convert(it, variable)).collect::<Result<_>>()?)
        }
        JsonValue::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| {
                let name = name.as_str();
                Ok((Name::new(name), convert(value, &[variable, ".", name].concat())?))
            });
            ConstValue::Object(fields.collect::<Result<_>>()?)
        }
    })
}

/// PostgreSQL cannot store a NUL, so no text may hold one, on either database.
pub fn check_text(text: &str, place: impl FnOnce() -> String) -> Result<()> {
    if text.contains('\0') {
        let place = place();
        return Err(bad_input(format!(
            "{place} holds a NUL character (U+0000), which no text may."
        )));
    }
    Ok(())
}

/// All that a plan needs to know of a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VariableState {
    Omitted,
    Null,
    Boolean(bool),
    Other,
}

impl VariableState {
    pub fn of_each(operation: &Operation, variables: &Variables) -> Vec<Self> {
        let state = |name: &str| match variables.get(name) {
            None => Self::Omitted,
            Some(ConstValue::Null) => Self::Null,
            Some(ConstValue::Boolean(value)) => Self::Boolean(*value),
            Some(_) => Self::Other,
        };
        operation.variables.iter().map(|variable| state(&variable.name)).collect()
    }
}

/// About how many bytes a copy of the value takes.
pub fn size_of(value: &ConstValue) -> usize {
    let item = |value| std::mem::size_of::<ConstValue>() + size_of(value);
    match value {
        ConstValue::String(text) => text.len(),
        ConstValue::List(items) => items.iter().map(item).sum(),
        ConstValue::Object(fields) => fields.values().map(item).sum(),
        _ => 0,
    }
}
