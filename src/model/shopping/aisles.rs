//! The order in which a household walks through a store.

use crate::model::Household;
use crate::model::kinds::Store;
use crate::values::{Id, text};

/// A group's name is not looked for across more commas than this.
const MOST_PARTS: usize = 4;

#[derive(Clone, Default)]
pub struct Aisles {
    pub store: Id<Store>,
    /// The user field's text.
    pub written: String,
}

impl Aisles {
    /// Those of that store. With none named, those of the only store that has any.
    pub fn to_follow(all: &[Self], store: Option<Id<Store>>) -> Option<&Self> {
        let is_meant = |it: &&Self| !it.written.is_empty() && store.is_none_or(|id| id == it.store);
        let mut found = all.iter().filter(is_meant);
        found.next().filter(|_| found.next().is_none())
    }

    /// A comma parts two aisles, unless it is in a group's name.
    pub fn names(&self, household: &Household) -> Vec<String> {
        let (parts, mut names, mut start) =
            (Vec::from_iter(text::parts(&self.written)), Vec::new(), 0);
        while let Some(first) = parts.get(start) {
            let joined = |count| Some((parts.get(start..start + count)?.join(", "), count));
            let mut longer = (2..=MOST_PARTS).rev().filter_map(joined);
            let group = longer.find(|(name, _)| !household.groups.namesakes(name).is_empty());
            let (name, count) = group.unwrap_or(((*first).to_owned(), 1));
            names.push(name);
            start += count;
        }
        names
    }
}
