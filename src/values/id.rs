//! Ids that know what they name, and that can name a row before Grocy has made it.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{self, AtomicU64};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// In JSON, a planned id is an object with this one key. No column of Grocy's holds an object.
const PLANNED: &str = "$planned";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Stored(i64),
    Planned(u64),
}

/// The id of a `T`. A bare `Id` names a row of any table.
pub struct Id<T = ()>(Key, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub const fn stored(number: i64) -> Self {
        Self(Key::Stored(number), PhantomData)
    }

    /// For a row that a plan will create. It sorts after every id that exists.
    pub fn planned() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(Key::Planned(NEXT.fetch_add(1, atomic::Ordering::Relaxed)), PhantomData)
    }

    /// Grocy's own number, which a planned row lacks.
    pub fn number(self) -> Option<i64> {
        match self.0 {
            Key::Stored(number) => Some(number),
            Key::Planned(_) => None,
        }
    }

    pub fn is_planned(self) -> bool {
        self.number().is_none()
    }

    /// For the edge between typed and generic records.
    pub fn cast<U>(self) -> Id<U> {
        Id(self.0, PhantomData)
    }

    pub fn planned_in(json: &Value) -> Option<Self> {
        Some(Self(Key::Planned(json.get(PLANNED)?.as_u64()?), PhantomData))
    }

    /// "#12", as a caller refers to it.
    pub fn reference(self) -> String {
        format!("#{self}")
    }
}

/// The numbers that Grocy gave to planned rows.
#[derive(Default)]
pub struct Ids(HashMap<u64, i64>);

impl Ids {
    pub fn learn(&mut self, planned: Id, number: i64) {
        if let Key::Planned(key) = planned.0 {
            self.0.insert(key, number);
        }
    }

    /// Unchanged if it is stored, or not created yet.
    pub fn resolve<T>(&self, id: Id<T>) -> Id<T> {
        match id.0 {
            Key::Planned(key) => self.0.get(&key).map_or(id, |number| Id::stored(*number)),
            Key::Stored(_) => id,
        }
    }

    /// Replaces each planned id by its number, or by null where it has none. Says whether all had one.
    pub fn fill_in(&self, json: &mut Value) -> bool {
        if let Some(id) = Id::<()>::planned_in(json) {
            *json = self.resolve(id).number().into();
            return !json.is_null();
        }
        let fill = |is_whole: bool, part: &mut Value| self.fill_in(part) && is_whole;
        match json {
            Value::Array(elements) => elements.iter_mut().fold(true, fill),
            Value::Object(fields) => fields.values_mut().fold(true, fill),
            _ => true,
        }
    }
}

impl<T> From<Id<T>> for Value {
    fn from(id: Id<T>) -> Self {
        match id.0 {
            Key::Stored(number) => number.into(),
            Key::Planned(key) => json!({PLANNED: key}),
        }
    }
}

impl<T> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::from(*self).serialize(serializer)
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Key::Stored(number) => number.fmt(formatter),
            Key::Planned(_) => formatter.write_str("new"),
        }
    }
}

/// Names no row: Grocy counts from 1.
impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::stored(0)
    }
}

// Deriving the rest would demand the same traits of `T`.
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_planned_id_becomes_its_number_or_nothing() {
        let (made, unmade, mut ids) = (Id::planned(), Id::<()>::planned(), Ids::default());
        ids.learn(made, 7);
        let mut json = json!({"a": [{"id": made}], "b": Id::<()>::stored(3)});
        assert!(ids.fill_in(&mut json));
        assert_eq!(json, json!({"a": [{"id": 7}], "b": 3}));
        let mut json = json!([unmade, made]);
        assert!(!ids.fill_in(&mut json));
        assert_eq!(json, json!([null, 7]));
        assert!(Id::stored(i64::MAX) < made && made < unmade);
    }
}
