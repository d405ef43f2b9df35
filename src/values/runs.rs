//! Sets of row numbers, written as runs: `41-43,50`.

use std::collections::BTreeSet;
use std::fmt;

use super::Id;

const MOST_IDS: usize = 5_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runs(BTreeSet<i64>);

impl Runs {
    /// A row that is only planned has no number, and is left out.
    pub fn add<T>(&mut self, ids: impl IntoIterator<Item = Id<T>>) {
        self.0.extend(ids.into_iter().filter_map(Id::number));
    }

    pub fn has<T>(&self, id: Id<T>) -> bool {
        id.number().is_some_and(|number| self.0.contains(&number))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lowest first.
    pub fn ids<T>(&self) -> impl DoubleEndedIterator<Item = Id<T>> {
        self.0.iter().copied().map(Id::stored)
    }

    /// Adds those that the text names, or gives `None` if it is no runs or names too many.
    pub fn read(&mut self, text: &str) -> Option<()> {
        for run in text.split(',') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
            if self.0.len() + usize::try_from(last.checked_sub(first)?).ok()? >= MOST_IDS {
                return None;
            }
            self.0.extend((first..=last).map(i64::from));
        }
        Some(())
    }
}

impl<T> FromIterator<Id<T>> for Runs {
    fn from_iter<I: IntoIterator<Item = Id<T>>>(ids: I) -> Self {
        Self(ids.into_iter().filter_map(Id::number).collect())
    }
}

impl fmt::Display for Runs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<i64> = self.0.iter().copied().collect();
        let runs = numbers.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(i64::to_string).collect(),
        });
        formatter.write_str(&runs.collect::<Vec<_>>().join(","))
    }
}
