//! Batched reads that go through the cache.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use sea_orm::DatabaseConnection;

use super::pending_reads::Source;
use super::{Event, Store};
use crate::cache::{self, Amended, Cache, Cached, Key, Scope, Stamp};
use crate::error::Result;

/// A key that names something to read. Its value must be the same for every viewer.
#[async_trait]
pub trait Lookup: Clone + Debug + Eq + Hash + Send + Sync + 'static {
    type Value: Send + Sync + 'static;

    /// What outdates the value. With no scope, it is never cached.
    fn scope(&self) -> Option<Scope>;

    /// Reads many keys in a number of statements that does not grow with them.
    /// A key with no value is left out.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>>;

    /// The memory that a value holds beyond its own size.
    fn heap_bytes(_value: &Self::Value) -> usize {
        0
    }

    /// Its cached value, if it has one, as `change` leaves it. The value may already reflect the
    /// change, so `change` must set rather than add.
    fn amend(
        &self,
        cache: &Cache,
        change: impl FnOnce(Option<&Self::Value>) -> Option<Self::Value>,
    ) -> Option<Amended> {
        cache.amend(Key::of(self), |old| weighed::<Self>(change(cache::restore(old).as_deref())))
    }
}

fn weighed<L: Lookup>(value: Option<L::Value>) -> (Cached, usize) {
    let bytes = value.as_ref().map_or(0, |value| size_of_val(value) + L::heap_bytes(value));
    (cache::erase(value.map(Arc::new)), bytes)
}

/// A lookup with its type erased, so that the code which batches and caches is compiled only once.
#[derive(Clone, Debug)]
pub struct AnyLookup {
    pub key: Key,
    scope: Option<Scope>,
    typed: Arc<dyn Any + Send + Sync>,
    fetch: FetchAny,
}

/// Gives each key's value and its bytes, in order.
type FetchAny = for<'a> fn(
    &'a DatabaseConnection,
    &[&AnyLookup],
) -> BoxFuture<'a, Result<Vec<(Cached, usize)>>>;

impl AnyLookup {
    pub fn new<L: Lookup>(key: &L) -> Self {
        Self {
            key: Key::of(key),
            scope: key.scope(),
            typed: Arc::new(key.clone()),
            fetch: |db, keys| {
                let typed = keys.iter().filter_map(|key| key.typed.downcast_ref::<L>());
                let keys: Vec<_> = typed.cloned().collect();
                Box::pin(async move {
                    let mut found = L::fetch(db, &keys).await?;
                    Ok(keys.iter().map(|key| weighed::<L>(found.remove(key))).collect())
                })
            },
        }
    }

    /// Only lookups of one type can be read together.
    pub fn lookup_type(&self) -> TypeId {
        (*self.typed).type_id()
    }
}

impl PartialEq for AnyLookup {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for AnyLookup {}

impl Hash for AnyLookup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl<E: Event> Store<E> {
    /// One value, from the cache if it is there.
    pub async fn get<L: Lookup>(&self, key: L) -> Result<Option<Arc<L::Value>>> {
        let value = match self.cache.get(&Key::of(&key)) {
            Some(cached) => cached,
            None => Box::pin(self.fetch_any(&[AnyLookup::new(&key)])).await?.pop().flatten(),
        };
        Ok(cache::restore(value))
    }

    /// Reads what nobody else is reading, and waits for the rest. The values come in the order of `keys`.
    pub async fn fetch<L: Lookup>(&self, keys: &[L]) -> Result<Vec<Option<Arc<L::Value>>>> {
        let keys: Vec<_> = keys.iter().map(AnyLookup::new).collect();
        Ok(self.fetch_any(&keys).await?.into_iter().map(cache::restore).collect())
    }

    /// As [`Store::fetch`]. The keys must be of one [`AnyLookup::lookup_type`].
    pub async fn fetch_any(&self, keys: &[AnyLookup]) -> Result<Vec<Cached>> {
        let (mut read, mut values) = (self.pending_reads.start(), vec![None; keys.len()]);
        let (mut own, mut awaited) = (Vec::new(), Vec::new());
        for (at, lookup) in keys.iter().enumerate() {
            match read.add(&self.cache, &lookup.key, lookup.scope) {
                Source::Cache(value) => values[at] = value,
                Source::OtherRead(value) => awaited.push((at, value)),
                Source::OwnRead(stamp) => own.push((at, stamp)),
            }
        }
        self.fill(keys, &own, &mut values).await?;
        let stamped = own.iter().filter(|(_, stamp)| stamp.is_some());
        read.finish(stamped.map(|(at, _)| values[*at].clone()).collect());

        let mut abandoned = Vec::new();
        for (at, value) in awaited {
            match value.wait().await {
                Some(value) => values[at] = value,
                None => abandoned.push((at, keys[at].scope.map(|scope| self.cache.stamp(scope)))),
            }
        }
        self.fill(keys, &abandoned, &mut values).await?;
        Ok(values)
    }

    /// Reads the keys at some places from SQL, into the cache and the same places of `values`.
    async fn fill(
        &self,
        keys: &[AnyLookup],
        places: &[(usize, Option<Stamp>)],
        values: &mut [Cached],
    ) -> Result<()> {
        let wanted: Vec<_> = places.iter().map(|(at, _)| &keys[*at]).collect();
        let Some(first) = wanted.first() else { return Ok(()) };
        let found = (first.fetch)(&self.db.reader, &wanted).await?;
        for ((value, bytes), &(at, stamp)) in found.into_iter().zip(places) {
            if stamp.is_some() {
                self.cache.insert(keys[at].key.clone(), value.clone(), bytes, stamp);
            }
            values[at] = value;
        }
        Ok(())
    }
}

/// Declares a lookup, never cached, of a row by its `id`. It checks no access: its caller must.
#[macro_export]
macro_rules! row_by_id {
    ($(#[$note:meta])* $key:ident($id:ty) => $entity:ty, $column:expr, $row:ty) => {
        $(#[$note])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $key(pub $id);

        #[async_trait::async_trait]
        impl $crate::store::Lookup for $key {
            type Value = $row;

            fn scope(&self) -> Option<$crate::cache::Scope> {
                None
            }

            async fn fetch(
                db: &sea_orm::DatabaseConnection,
                keys: &[Self],
            ) -> $crate::error::Result<std::collections::HashMap<Self, $row>> {
                let ids = keys.iter().map(|key| key.0);
                let rows = $crate::db::Dialect::find_any::<$entity, _>(db, $column, ids).await?;
                Ok(rows.into_iter().map(|row| (Self(row.id), row)).collect())
            }
        }
    };
}
