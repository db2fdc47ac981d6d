//! The library's strict validation, on its own. The library offers it only as a step of execution.

use std::sync::Arc;

use async_graphql::extensions::{Extension, ExtensionContext, ExtensionFactory, NextValidation};
use async_graphql::parser::types::ExecutableDocument;
use async_graphql::registry::{MetaType, MetaTypeName, Registry};
use async_graphql::{Name, Positioned, Request, ServerError, ValidationResult};
use futures_util::FutureExt;

use super::{bad_input, merge};
use crate::graphql::Reply;
use crate::graphql::schema::{self, Schema};
use crate::platform::error::Error;

pub struct Validator {
    schema: Schema,
    registry: Registry,
}

impl Validator {
    pub fn new() -> Self {
        Self {
            schema: schema::builder().extension(StopAfterValidation).finish(),
            registry: schema::registry(),
        }
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn validate(&self, document: &ExecutableDocument) -> Result<(), Reply> {
        self.check_variable_types(document)?;
        // `merge` judges repeated fields. The library's rule for them refuses some valid documents,
        // and reports every pair of arguments, which can take gigabytes.
        let (mut document, mut count) = (document.clone(), 0);
        merge::edit_fields(&mut document, &mut |field| {
            count += 1;
            field.alias = Some(Positioned::new(Name::new(format!("f{count}")), field.name.pos));
        });
        let mut request = Request::new("");
        request.set_parsed_query(document);
        let response = self.schema.execute(request).now_or_never();
        let errors = response.ok_or_else(|| Error::internal("validation had to wait"))?.errors;
        if errors.is_empty() { Ok(()) } else { Err(Reply::refusing(errors)) }
    }

    /// The library panics on a default value of an unknown type.
    fn check_variable_types(&self, document: &ExecutableDocument) -> Result<(), Error> {
        for variable in document
            .operations
            .iter()
            .flat_map(|(_, operation)| &operation.node.variable_definitions)
        {
            let declared = variable.node.var_type.node.to_string();
            let name = MetaTypeName::concrete_typename(&declared);
            if !self.registry.types.get(name).is_some_and(MetaType::is_input) {
                return Err(bad_input(format!("\"{name}\" is not an input type of this schema.")));
            }
        }
        Ok(())
    }
}

struct StopAfterValidation;

impl ExtensionFactory for StopAfterValidation {
    fn create(&self) -> Arc<dyn Extension> {
        Arc::new(Self)
    }
}

#[async_trait::async_trait]
impl Extension for StopAfterValidation {
    async fn validation(
        &self,
        ctx: &ExtensionContext<'_>,
        next: NextValidation<'_>,
    ) -> Result<ValidationResult, Vec<ServerError>> {
        next.run(ctx).await?;
        Err(Vec::new())
    }
}
