//! Which rows of a table a call has loaded.
//!
//! A row that was not loaded must never pass for one that Grocy lacks. So a look beyond what was
//! loaded stops the call, in a release build too. It is a bug in that tool's `load`.

use std::collections::BTreeSet;

use super::names;
use crate::problem::Code;
use crate::values::Id;

#[derive(Clone)]
pub enum Coverage {
    Whole,
    /// The ids and the folded names that Grocy was asked for, whether or not it has them.
    Part {
        ids: BTreeSet<Id>,
        names: BTreeSet<String>,
    },
}

/// Nothing is loaded.
impl Default for Coverage {
    fn default() -> Self {
        Self::Part { ids: BTreeSet::new(), names: BTreeSet::new() }
    }
}

impl Coverage {
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole)
    }

    /// A row that the call itself plans to create needs no loading.
    pub fn has_id<T>(&self, id: Id<T>) -> bool {
        match self {
            Self::Whole => true,
            Self::Part { ids, .. } => id.is_planned() || ids.contains(&id.cast()),
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        match self {
            Self::Whole => true,
            Self::Part { names, .. } => names.contains(&names::fold(name)),
        }
    }

    pub fn add_ids<T>(&mut self, added: &[Id<T>]) {
        if let Self::Part { ids, .. } = self {
            ids.extend(added.iter().map(|id| id.cast()));
        }
    }

    pub fn add_names(&mut self, added: &[&str]) {
        if let Self::Part { names, .. } = self {
            names.extend(added.iter().map(|name| names::fold(name)));
        }
    }

    /// Those of `ids` that are still to be loaded, each once.
    pub fn lacking<T>(&self, ids: impl IntoIterator<Item = Id<T>>) -> Vec<Id<T>> {
        Vec::from_iter(BTreeSet::from_iter(ids.into_iter().filter(|id| !self.has_id(*id))))
    }
}

/// Unwinds to the runner, which answers with this problem. So no look-up needs to return a `Result`.
pub(super) fn require(is_loaded: bool, kind: impl std::fmt::Display) {
    if !is_loaded {
        let what = format!("This tool looked at {kind} rows that its `load` did not ask for.");
        std::panic::resume_unwind(Box::new(Code::bug(&what)));
    }
}
