//! Records that people refer to by name.

use serde::Serialize;

use crate::values::Id;

/// What the ids of records with little but a name refer to.
pub mod kinds {
    pub enum Category {}
    pub enum CustomEntity {}
    pub enum Group {}
    pub enum List {}
    pub enum Person {}
    pub enum Section {}
    pub enum Store {}
}

pub trait Named {
    /// What its id is the id of.
    type Of;

    fn id(&self) -> Id<Self::Of>;
    fn name(&self) -> &str;

    /// Open and active records are tried first.
    fn is_current(&self) -> bool {
        true
    }

    fn is_freezer(&self) -> bool {
        false
    }

    fn brief(&self) -> Brief {
        Brief { id: self.id().cast(), name: self.name().to_owned() }
    }
}

/// A record as results name it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Brief {
    pub id: Id,
    pub name: String,
}

/// Implements [`Named`] for a struct with `id`, `name` and `is_current`.
macro_rules! named {
    ($record:ty) => {
        $crate::model::named::named!($record, Self);
    };
    ($record:ty, $of:ty $(, $parameter:ident)?) => {
        impl$(<$parameter>)? $crate::model::Named for $record {
            type Of = $of;

            fn id(&self) -> $crate::values::Id<$of> {
                self.id
            }

            fn name(&self) -> &str {
                &self.name
            }

            fn is_current(&self) -> bool {
                self.is_current
            }
        }
    };
}
pub(super) use named;

/// A `K` of which only the name matters.
pub struct Label<K = ()> {
    pub id: Id<K>,
    pub name: String,
    pub is_current: bool,
}

named!(Label<K>, K, K);

impl<K> Label<K> {
    pub fn new(id: Id<K>, name: impl Into<String>, is_current: bool) -> Self {
        Self { id, name: name.into(), is_current }
    }
}

impl<K> Clone for Label<K> {
    fn clone(&self) -> Self {
        Self::new(self.id, &self.name, self.is_current)
    }
}

#[derive(Clone)]
pub struct Location {
    pub id: Id<Self>,
    pub name: String,
    pub is_current: bool,
    pub is_freezer: bool,
}

impl Named for Location {
    type Of = Self;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn is_current(&self) -> bool {
        self.is_current
    }

    fn is_freezer(&self) -> bool {
        self.is_freezer
    }
}
