//! The specification's validation, by apollo-compiler.

use std::sync::LazyLock;

use apollo_compiler::parser::Parser;
use apollo_compiler::response::GraphQLError;
use apollo_compiler::validation::{Valid, WithErrors};
use apollo_compiler::{ExecutableDocument, Schema, introspection};
use apollo_parser::{Lexer, TokenKind};
use async_graphql::{Pos, ServerError};
use platform::error::{Error, Result};

use super::expansion;
use crate::{Reply, sdl};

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
