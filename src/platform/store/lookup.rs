//! Batched reads that go through the cache.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use sea_orm::DatabaseConnection;

use super::flights::Boarding;
use super::{Event, Store};
use crate::platform::cache::{self, Amended, Cache, Cached, Key, Scope, Stamp};
use crate::platform::error::Result;

/// A key that names something to read. Its value must be the same for every viewer.
pub trait Lookup: Clone + Debug + Eq + Hash + Send + Sync + 'static {
    type Value: Send + Sync + 'static;

    /// What outdates the value. With no scope, it is never cached.
    fn scope(&self) -> Option<Scope>;

    /// Reads many keys in a number of statements that does not grow with them.
    /// A key with no value is left out.
    fn fetch(
        db: &DatabaseConnection,
        keys: &[Self],
    ) -> impl Future<Output = Result<HashMap<Self, Self::Value>>> + Send;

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

impl<E: Event> Store<E> {
    /// One value, from the cache if it is there.
    pub async fn get<L: Lookup>(&self, key: L) -> Result<Option<Arc<L::Value>>> {
        match self.cache.get(&Key::of(&key)) {
            Some(cached) => Ok(cache::restore(cached)),
            None => Ok(Box::pin(self.fetch(&[key])).await?.pop().flatten()),
        }
    }

    /// Reads what nobody else is reading, and waits for the rest. The values come in the order of `keys`.
    pub async fn fetch<L: Lookup>(&self, keys: &[L]) -> Result<Vec<Option<Arc<L::Value>>>> {
        let (mut flight, mut values) = (self.flights.start(), vec![None; keys.len()]);
        let (mut own, mut joined) = (Vec::new(), Vec::new());
        for (at, key) in keys.iter().enumerate() {
            match flight.board(&self.cache, Key::of(key), key.scope()) {
                Boarding::Cached(value) => values[at] = value,
                Boarding::Joined(seat) => joined.push((at, seat)),
                Boarding::Own(stamp) => own.push((at, stamp)),
            }
        }
        self.fill(keys, &own, &mut values).await?;
        let stamped = own.iter().filter(|(_, stamp)| stamp.is_some());
        flight.land(stamped.map(|(at, _)| values[*at].clone()).collect());

        let mut stranded = Vec::new();
        for (at, seat) in joined {
            match seat.landed().await {
                Some(value) => values[at] = value,
                None => stranded.push((at, keys[at].scope().map(|scope| self.cache.stamp(scope)))),
            }
        }
        self.fill(keys, &stranded, &mut values).await?;
        Ok(values.into_iter().map(cache::restore).collect())
    }

    /// Reads the keys at some places from SQL, into the cache and the same places of `values`.
    async fn fill<L: Lookup>(
        &self,
        keys: &[L],
        places: &[(usize, Option<Stamp>)],
        values: &mut [Cached],
    ) -> Result<()> {
        if places.is_empty() {
            return Ok(());
        }
        let wanted: Vec<_> = places.iter().map(|(at, _)| keys[*at].clone()).collect();
        let mut found = L::fetch(&self.db.reader, &wanted).await?;
        for (key, &(at, stamp)) in wanted.iter().zip(places) {
            let (value, bytes) = weighed::<L>(found.remove(key));
            values[at] = value;
            if stamp.is_some() {
                self.cache.insert(Key::of(key), values[at].clone(), bytes, stamp);
            }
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

        impl $crate::platform::store::Lookup for $key {
            type Value = $row;

            fn scope(&self) -> Option<$crate::platform::cache::Scope> {
                None
            }

            async fn fetch(
                db: &sea_orm::DatabaseConnection,
                keys: &[Self],
            ) -> $crate::platform::error::Result<std::collections::HashMap<Self, $row>> {
                let ids = keys.iter().map(|key| key.0);
                let rows = $crate::platform::db::Dialect::find_any::<$entity, _>(db, $column, ids).await?;
                Ok(rows.into_iter().map(|row| (Self(row.id), row)).collect())
            }
        }
    };
}
