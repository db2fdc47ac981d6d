//! The arguments in a valid document, each with its type.

use apollo_compiler::Name;
use apollo_compiler::ast::{DirectiveList, Type, Value};
use apollo_compiler::executable::Field;

use super::validation::SCHEMA;

/// A value, and what the schema expects where it stands.
pub struct Input<'a> {
    pub value: &'a Value,
    pub ty: &'a Type,
}

impl<'a> Input<'a> {
    /// The arguments of a valid field.
    pub fn of_field(field: &'a Field) -> impl Iterator<Item = (&'a Name, Self)> {
        field.arguments.iter().filter_map(|argument| {
            let declared = field.definition.argument_by_name(&argument.name)?;
            Some((&argument.name, Self { value: &argument.value, ty: &declared.ty }))
        })
    }

    /// The conditions of `@skip` and `@include`, which are all the directives there are.
    pub fn of_directives(list: &'a DirectiveList) -> impl Iterator<Item = (&'a Name, Self)> {
        list.iter().filter_map(|directive| {
            let ty = &SCHEMA.directive_definitions.get(&directive.name)?.argument_by_name("if")?.ty;
            let value = directive.specified_argument_by_name("if")?;
            Some((&directive.name, Self { value, ty }))
        })
    }

    /// Of a list.
    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (items, ty) = (self.value.as_list().unwrap_or_default(), self.ty.item_type());
        items.iter().map(move |value| Self { value, ty })
    }

    /// Of an input object.
    pub fn fields(&self) -> impl Iterator<Item = (&'a Name, Self)> + use<'a> {
        let object = SCHEMA.get_input_object(self.ty.inner_named_type());
        self.value.as_object().unwrap_or_default().iter().filter_map(move |(name, value)| {
            let declared = object?.fields.get(name)?;
            Some((name, Self { value, ty: &declared.ty }))
        })
    }
}
