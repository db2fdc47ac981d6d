//! What an execution has really done, which stops it where the estimate of its cost was too low.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use async_graphql::extensions::{
    Extension, ExtensionContext, ExtensionFactory, NextResolve, ResolveInfo,
};
use async_graphql::{ServerResult, Value};
use parking_lot::Mutex;
use platform::budget::{Budget, Reservation};
use platform::error::{Error, Result};
use platform::texts::{MAX_TEXT_BYTES, too_much_text};

use super::context::Execution;
use super::document::MAX_COST;

/// The items of lists count too, which the estimate leaves out.
const MAX_VALUES: usize = 2 * MAX_COST as usize;
/// What an entry of an object takes, apart from its text.
const ENTRY_BYTES: usize = 64;
/// Text is reserved in steps, so that a small reply takes no lock.
const RESERVATION_STEP: usize = 64 << 10;

pub struct Usage {
    pub budget: Budget,
    /// Of what members wrote, which is counted before it is copied, in every execution.
    text_bytes: AtomicUsize,
    reservation: Mutex<Reservation>,
    /// These two are counted only by the [`Meter`].
    values: AtomicUsize,
    built_bytes: AtomicUsize,
    is_over: AtomicBool,
}

fn add(counter: &AtomicUsize, amount: usize) -> usize {
    counter.fetch_add(amount, Ordering::Relaxed) + amount
}

impl Usage {
    pub fn new(budget: Budget) -> Self {
        Self {
            reservation: Mutex::new(budget.reservation()),
            budget,
            text_bytes: AtomicUsize::new(0),
            values: AtomicUsize::new(0),
            built_bytes: AtomicUsize::new(0),
            is_over: AtomicBool::new(false),
        }
    }

    /// Whether a limit has stopped any field.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    fn stop(&self, error: Error) -> Error {
        self.is_over.store(true, Ordering::Relaxed);
        error
    }

    pub fn add_text(&self, bytes: usize) -> Result<()> {
        let total = add(&self.text_bytes, bytes);
        if total > MAX_TEXT_BYTES {
            return Err(self.stop(too_much_text()));
        }
        if total / RESERVATION_STEP > (total - bytes) / RESERVATION_STEP || self.is_over() {
            self.reservation.lock().resize(total).map_err(|error| self.stop(error))?;
        }
        Ok(())
    }

    /// Before a value is resolved.
    fn begin_value(&self) -> Result<()> {
        if add(&self.values, 1) > MAX_VALUES {
            let message = format!("The operation resolves over {MAX_VALUES} values. Ask for less.");
            return Err(self.stop(Error::TooComplex(message)));
        }
        if self.built_bytes.load(Ordering::Relaxed) > MAX_TEXT_BYTES + MAX_VALUES * ENTRY_BYTES {
            return Err(self.stop(too_much_text()));
        }
        Ok(())
    }

    /// What is inside the value has been counted already.
    fn end_value(&self, value: &Value) {
        let bytes = match value {
            Value::String(text) => text.len(),
            Value::Object(entries) => entries.keys().map(|key| key.len() + ENTRY_BYTES).sum(),
            _ => 0,
        };
        add(&self.built_bytes, bytes);
    }
}

/// The bytes that a text takes in JSON.
pub fn json_length(text: &str) -> usize {
    let escape = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 1,
        ..b' ' => 5,
        _ => 0,
    };
    text.len() + text.bytes().map(escape).sum::<usize>()
}

/// Counts every value. An extension slows each field, so small operations run without it.
pub struct Meter;

impl ExtensionFactory for Meter {
    fn create(&self) -> Arc<dyn Extension> {
        Arc::new(Self)
    }
}

#[async_trait::async_trait]
impl Extension for Meter {
    async fn resolve(
        &self,
        ctx: &ExtensionContext<'_>,
        info: ResolveInfo<'_>,
        next: NextResolve<'_>,
    ) -> ServerResult<Option<Value>> {
        let (usage, position) =
            (&ctx.data_unchecked::<Arc<Execution>>().usage, info.field.name.pos);
        usage
            .begin_value()
            .map_err(|it| async_graphql::Error::from(it).into_server_error(position))?;
        let value = next.run(ctx, info).await?;
        value.iter().for_each(|value| usage.end_value(value));
        Ok(value)
    }
}
