//! The specification's validation, by apollo-compiler, and the few rules that it leaves out.

use std::collections::HashSet;
use std::sync::LazyLock;

use apollo_compiler::ast::{DirectiveList, Type, Value, VariableDefinition};
use apollo_compiler::executable::{Field, Operation, Selection, SelectionSet};
use apollo_compiler::parser::Parser;
use apollo_compiler::response::GraphQLError;
use apollo_compiler::validation::{Valid, WithErrors};
use apollo_compiler::{ExecutableDocument, Name, Schema, introspection};
use apollo_parser::{Lexer, TokenKind};
use async_graphql::{Pos, ServerError};

use super::{bad_input, expansion};
use crate::graphql::{Reply, sdl};
use crate::platform::error::{Error, Result};

/// Room for the deepest allowed selection to take a nested argument.
const MAX_BRACKETS: usize = 40;

pub static SCHEMA: LazyLock<Valid<Schema>> = LazyLock::new(|| {
    // async-graphql answers this field, which is newer than apollo-compiler's own types.
    let sdl = sdl() + "extend type __Type { isOneOf: Boolean }";
    Schema::parse_and_validate(sdl, "schema.graphql").expect("the schema is valid")
});

/// The valid document, and about how many bytes its tree takes.
pub fn parse(text: &str) -> Result<(Valid<ExecutableDocument>, usize), Reply> {
    let mut parser = Parser::new().recursion_limit(MAX_BRACKETS);
    let parsed = parser.parse_executable(&SCHEMA, without_commas(text), "request");
    if parser.recursion_reached() > MAX_BRACKETS {
        let message = format!("The document nests more than {MAX_BRACKETS} brackets.");
        return Err(Error::TooComplex(message).into());
    }
    let document = parsed.map_err(|it| refusal(it.errors.iter().map(|error| error.to_json())))?;
    let bytes = expansion::check(&document)?;
    let document = document.validate(&SCHEMA).or_else(|WithErrors { partial, errors }| {
        // This rule also refuses one field that is selected twice. `flatten` applies it rightly.
        let mut errors = errors
            .iter()
            .filter(|it| it.error.unstable_error_name() != Some("SubscriptionUsesMultipleFields"))
            .peekable();
        match errors.peek() {
            None => Ok(Valid::assume_valid(partial)),
            Some(_) => Err(refusal(errors.map(|error| error.to_json()))),
        }
    })?;
    for operation in document.operations.iter() {
        introspection::check_max_depth(&document, operation).map_err(|_| {
            let message = "Introspection nests its lists of fields and types more than 2 deep.";
            Error::TooComplex(message.into())
        })?;
        check_inputs(&document, operation)?;
    }
    Ok((document, bytes))
}

/// A comma is white space, but apollo-parser stumbles on one where it looks ahead, as in `..., on`.
fn without_commas(text: &str) -> String {
    let (mut spaced, mut copied) = (String::with_capacity(text.len()), 0);
    for comma in Lexer::new(text).flatten().filter(|token| token.kind() == TokenKind::Comma) {
        spaced.extend([&text[copied..comma.index()], " "]);
        copied = comma.index() + 1;
    }
    spaced + &text[copied..]
}

fn refusal(errors: impl Iterator<Item = GraphQLError>) -> Reply {
    Reply::refusing(errors.map(|error| {
        let position = error.locations.first().map(|at| Pos { line: at.line, column: at.column });
        ServerError::new(error.message, position)
    }))
}

/// A value, and what the schema expects where it stands.
pub struct Input<'a> {
    pub value: &'a Value,
    pub ty: &'a Type,
    has_default: bool,
}

impl<'a> Input<'a> {
    /// The arguments of a valid field.
    pub fn of_field(field: &'a Field) -> impl Iterator<Item = (&'a Name, Self)> {
        field.arguments.iter().filter_map(|argument| {
            let declared = field.definition.argument_by_name(&argument.name)?;
            let has_default = declared.default_value.is_some();
            Some((&argument.name, Self { value: &argument.value, ty: &declared.ty, has_default }))
        })
    }

    /// The conditions of `@skip` and `@include`, which are all the directives there are.
    pub fn of_directives(list: &'a DirectiveList) -> impl Iterator<Item = (&'a Name, Self)> {
        list.iter().filter_map(|directive| {
            let ty = &SCHEMA.directive_definitions.get(&directive.name)?.argument_by_name("if")?.ty;
            let value = directive.specified_argument_by_name("if")?;
            Some((&directive.name, Self { value, ty, has_default: false }))
        })
    }

    /// Of a list.
    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (items, ty) = (self.value.as_list().unwrap_or_default(), self.ty.item_type());
        items.iter().map(move |value| Self { value, ty, has_default: false })
    }

    /// Of an input object.
    pub fn fields(&self) -> impl Iterator<Item = (&'a Name, Self)> + use<'a> {
        let object = SCHEMA.get_input_object(self.ty.inner_named_type());
        self.value.as_object().unwrap_or_default().iter().filter_map(move |(name, value)| {
            let declared = object?.fields.get(name)?;
            let has_default = declared.default_value.is_some();
            Some((name, Self { value, ty: &declared.ty, has_default }))
        })
    }

    /// The specification's IsVariableUsageAllowed.
    fn allows(&self, variable: &VariableDefinition) -> bool {
        let has_default =
            self.has_default || variable.default_value.as_ref().is_some_and(|it| !it.is_null());
        let expected = if has_default { self.ty.clone().nullable() } else { self.ty.clone() };
        variable.ty.is_assignable_to(&expected)
    }

    fn check(&self, operation: &Operation) -> Result<()> {
        let declared = |name: &Name| operation.variables.iter().find(|it| it.name == *name);
        if let Some(variable) = self.value.as_variable().and_then(declared)
            && !self.allows(variable)
        {
            return Err(bad_input(format!(
                "Variable \"${}\" of type {} is used where {} is expected.",
                variable.name, variable.ty, self.ty
            )));
        }
        self.items().try_for_each(|item| item.check(operation))?;
        let mut names = HashSet::new();
        self.fields().try_for_each(|(name, field)| match names.insert(name) {
            true => field.check(operation),
            false => Err(bad_input(format!("The input field \"{name}\" is given twice."))),
        })
    }
}

/// apollo-compiler lets an input field be given twice, and lets a variable that may be null into a
/// list or an object that needs a value.
fn check_inputs(document: &ExecutableDocument, operation: &Operation) -> Result<()> {
    for variable in &operation.variables {
        if let Some(value) = &variable.default_value {
            Input { value, ty: &variable.ty, has_default: false }.check(operation)?;
        }
    }
    let mut sets: Vec<&SelectionSet> = vec![&operation.selection_set];
    let mut spread = HashSet::new();
    while let Some(set) = sets.pop() {
        for selection in &set.selections {
            Input::of_directives(selection.directives())
                .try_for_each(|(_, input)| input.check(operation))?;
            match selection {
                Selection::Field(field) => {
                    Input::of_field(field).try_for_each(|(_, input)| input.check(operation))?;
                    sets.push(&field.selection_set);
                }
                Selection::InlineFragment(inline) => sets.push(&inline.selection_set),
                Selection::FragmentSpread(it) if spread.insert(&it.fragment_name) => {
                    sets.push(&document.fragments[&it.fragment_name].selection_set);
                }
                Selection::FragmentSpread(_) => {}
            }
        }
    }
    Ok(())
}
