//! Undo handles, such as `stock:41-43,50;meal:7`. They list Grocy's own ids, so they need no storage.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::problem::{Result, invalid};
use crate::values::names::Id;
use crate::values::text::quoted;

const MOST_IDS: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Rows of the stock journal.
    Stock,
    /// Rows of the chore journal.
    Chore,
    /// Rows of the charge journal.
    Battery,
    /// Tasks that were completed.
    Task,
    /// Meal-plan entries that were marked done.
    Meal,
    /// Shopping items that were ticked off.
    Ticked,
    /// The person whom a chore had been handed to for once, which Grocy's journal does not keep.
    Assignee,
    /// Rows of the chore journal that cleared a rescheduled date.
    Rescheduled,
}

impl Part {
    const ALL: [Self; 8] = [
        Self::Stock,
        Self::Chore,
        Self::Battery,
        Self::Task,
        Self::Meal,
        Self::Ticked,
        Self::Assignee,
        Self::Rescheduled,
    ];

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Handle(BTreeMap<Part, BTreeSet<Id>>);

impl Handle {
    pub fn of(part: Part, id: Id) -> String {
        Self(BTreeMap::from([(part, BTreeSet::from([id]))])).to_string()
    }

    pub fn add(&mut self, part: Part, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.0.entry(part).or_default().insert(id);
        }
    }

    pub fn ids(&self, part: Part) -> Vec<Id> {
        self.0.get(&part).into_iter().flatten().copied().collect()
    }

    pub fn without(&self, part: Part) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(other, _)| **other != part)
                .map(|(part, ids)| (*part, ids.clone()))
                .collect(),
        )
    }

    pub fn parse(typed: &str) -> Result<Self> {
        let text: String = typed.to_lowercase().split_whitespace().collect();
        Self::read(&text).ok_or_else(|| {
            invalid(format!("{} is not an undo handle. Pass the `undo` value of a result or a history row unchanged.", quoted(typed)))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let mut handle = Self::default();
        for section in text.split(';') {
            let (word, runs) = section.split_once(':')?;
            let part = Part::ALL.into_iter().find(|part| part.word() == word)?;
            for run in runs.split(',') {
                let (first, last) = run.split_once('-').unwrap_or((run, run));
                let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
                let known = handle.0.get(&part).map_or(0, BTreeSet::len);
                if known + usize::try_from(last.checked_sub(first)?).ok()? >= MOST_IDS {
                    return None;
                }
                handle.add(part, (first..=last).map(Id::from));
            }
        }
        Some(handle)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = |part: &Part| {
            let ids = self.ids(*part);
            let runs = ids.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run.iter().map(Id::to_string).collect(),
            });
            format!("{}:{}", part.word(), runs.collect::<Vec<_>>().join(","))
        };
        formatter.write_str(&self.0.keys().map(section).collect::<Vec<_>>().join(";"))
    }
}
