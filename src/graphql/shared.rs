//! A post in a list is resolved once for all who would get the same, and its JSON is kept.
//!
//! Nothing invalidates that JSON. It is used only by a request that finds in the cache the very
//! values that it was made from, and whose viewer agrees on the attributes that it consulted.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, Weak};

use async_graphql::parser::types::Field;
use async_graphql::registry::Registry;
use async_graphql::{ContextSelectionSet, OutputType, Positioned, ServerResult, Value};
use bytes::Bytes;
use entity::{PostId, post};
use futures_util::future::try_join_all;
use platform::cache::{self, Key};
use platform::error::Result;

use super::context::Execution;
use super::document::SelectionId;
use super::json;
use super::read_set::ReadSet;
use super::viewer_attributes::ViewerAttribute;

/// Room for a visitor, a member, and each way of voting.
const VARIANTS: usize = 4;

pub trait WrapsPost: OutputType {
    fn row(&self) -> &Arc<post::Model>;
}

pub struct Shared<'a, T>(&'a T);

impl<'a, T> From<&'a T> for Shared<'a, T> {
    fn from(post: &'a T) -> Self {
        Self(post)
    }
}

#[derive(Hash)]
struct Slot<'a>(SelectionId<'a>, PostId);

type Variants = Vec<Arc<Rendering>>;

/// Its weak references keep each address from being used again, but not the value's memory.
struct Rendering {
    json: Bytes,
    row: Weak<post::Model>,
    values: Vec<(Key, Option<Weak<dyn Any + Send + Sync>>)>,
    attributes: Vec<(ViewerAttribute, i64)>,
    text_bytes: usize,
}

impl Rendering {
    /// Whether the request has the very values that it was made from.
    fn is_current(&self, execution: &Execution, row: &Arc<post::Model>) -> bool {
        let is_held = |(key, then): &(Key, Option<Weak<dyn Any + Send + Sync>>)| {
            execution.loaders.known(key).is_some_and(|now| match (then, &now) {
                (Some(then), Some(now)) => std::ptr::addr_eq(then.as_ptr(), Arc::as_ptr(now)),
                (then, now) => then.is_none() && now.is_none(),
            })
        };
        self.row.as_ptr() == Arc::as_ptr(row) && self.values.iter().all(is_held)
    }

    /// For a post that holds this one.
    fn add_values_to(&self, outer: &mut ReadSet) {
        for (key, then) in &self.values {
            let value = then.as_ref().and_then(Weak::upgrade);
            outer.is_incomplete |= value.is_some() != then.is_some();
            outer.values.insert(key.clone(), value);
        }
    }

    async fn suits_viewer(&self, execution: &Execution) -> bool {
        let values =
            attributes_of(execution, self.attributes.iter().map(|(attribute, _)| *attribute)).await;
        values.is_ok_and(|values| values == self.attributes)
    }

    fn bytes(&self) -> usize {
        let pinned = (self.values.len() + 1) * size_of::<post::Model>();
        size_of::<Self>() + self.json.len() + pinned + size_of_val(self.attributes.as_slice())
    }
}

fn bytes_of(variants: &Variants) -> usize {
    variants.iter().map(|rendering| rendering.bytes()).sum()
}

async fn attributes_of(
    execution: &Execution,
    attributes: impl Iterator<Item = ViewerAttribute>,
) -> Result<Vec<(ViewerAttribute, i64)>> {
    try_join_all(
        attributes.map(async |attribute| Ok((attribute, execution.value_of(attribute).await?))),
    )
    .await
}

impl<T: WrapsPost> OutputType for Shared<'_, T> {
    fn type_name() -> Cow<'static, str> {
        T::type_name()
    }

    fn create_type_info(registry: &mut Registry) -> String {
        T::create_type_info(registry)
    }

    async fn resolve(
        &self,
        ctx: &ContextSelectionSet<'_>,
        field: &Positioned<Field>,
    ) -> ServerResult<Value> {
        let (execution, row) = (Execution::of(ctx), self.0.row());
        let Some(selection) = execution.query.as_ref().map(|query| query.id_of(ctx.item)) else {
            return Box::pin(self.0.resolve(ctx, field)).await;
        };
        let slot = Key::of_type::<Rendering>(&Slot(selection, row.id));
        let kept = execution.cache().get(&slot).and_then(cache::restore::<Variants>);
        let mut others = Variants::new();
        for rendering in kept.iter().flat_map(|kept| kept.iter()) {
            if !rendering.is_current(execution, row) {
                continue;
            }
            if rendering.suits_viewer(execution).await
                && execution.count_text(rendering.text_bytes).is_ok()
            {
                execution.loaders.note(|outer| rendering.add_values_to(outer));
                return Ok(json::ready(rendering.json.clone()));
            }
            others.push(rendering.clone());
        }
        let kept_bytes = kept.map_or(0, |kept| bytes_of(&kept));
        Box::pin(self.render(ctx, field, slot, others, kept_bytes)).await
    }
}

impl<T: WrapsPost> Shared<'_, T> {
    async fn render(
        &self,
        ctx: &ContextSelectionSet<'_>,
        field: &Positioned<Field>,
        slot: Key,
        mut variants: Variants,
        kept_bytes: usize,
    ) -> ServerResult<Value> {
        let execution = Execution::of(ctx);
        let (value, reads) = execution.loaders.record_reads(self.0.resolve(ctx, field)).await;
        let (value, ReadSet { values, attributes, text_bytes, is_incomplete }) = (value?, reads);
        // A field that failed is null, with its error kept apart.
        let has_errors = ctx.query_env.errors.lock().map_or(true, |errors| !errors.is_empty());
        if is_incomplete || has_errors {
            return Ok(value);
        }
        let Ok(attributes) = attributes_of(execution, attributes.into_iter()).await else {
            return Ok(value);
        };

        let mut written = Vec::with_capacity(1024);
        json::write(&value, &mut written);
        let json = Bytes::copy_from_slice(&written);
        let values =
            values.into_iter().map(|(key, value)| (key, value.as_ref().map(Arc::downgrade)));
        let (row, values) = (Arc::downgrade(self.0.row()), values.collect());
        // The oldest are the likeliest to suit many, so the newest gives way.
        variants.truncate(VARIANTS - 1);
        variants.reserve_exact(1);
        variants.push(Arc::new(Rendering {
            json: json.clone(),
            row,
            values,
            attributes,
            text_bytes,
        }));
        let bytes = bytes_of(&variants);
        if execution.usage.budget.may_cache(bytes.saturating_sub(kept_bytes)) {
            execution.cache().insert(slot, cache::erase(Some(Arc::new(variants))), bytes, None);
        }
        Ok(json::ready(json))
    }
}
