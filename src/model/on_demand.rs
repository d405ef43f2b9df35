//! Data that is read from Grocy only if some rule looks at it, and perhaps only that part of it.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::values::Id;

/// Until it is read it is empty and remembers having been looked at, so that whatever was worked
/// out from it is thrown away. Dereferencing looks at all of it.
#[derive(Default)]
pub struct OnDemand<T> {
    value: Arc<T>,
    is_whole: bool,
    /// The parts that have been read, if it is read in parts.
    parts: Option<Arc<BTreeSet<Part>>>,
    /// Shared by all clones.
    wanted: Arc<Mutex<Wanted>>,
}

/// The rows of a table that one look needs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Id(Id),
    /// Those that belong to this record: its children, conversions, lines or items.
    Of(Id),
    /// Those whose name folds to this. In another script than Latin, those of this very name.
    Name(String),
    /// Those whose name has a word that begins like each of these.
    Words(Vec<String>),
}

#[derive(Default)]
struct Wanted {
    whole: bool,
    parts: BTreeSet<Part>,
}

#[derive(Debug, PartialEq)]
pub enum Missed {
    Whole,
    Parts(BTreeSet<Part>),
}

pub trait Demand {
    fn want(&self);
}

/// What can be read in parts.
pub trait Gather {
    /// Takes in what it lacks. What it has stays, since the call may have laid its plans over that.
    fn gather(&mut self, read: Self);
}

impl<T> Demand for OnDemand<T> {
    fn want(&self) {
        if !self.is_whole {
            self.wanted.lock().whole = true;
        }
    }
}

impl<T> OnDemand<T> {
    /// From here on, a look at a part reads only that part.
    pub fn read_in_parts(&mut self, empty: T) {
        if !self.is_whole && self.parts.is_none() {
            (self.value, self.parts) = (Arc::new(empty), Some(Arc::default()));
        }
    }

    pub fn is_read_in_parts(&self) -> bool {
        self.parts.is_some()
    }

    /// For code that takes only the rows that it has seen to itself.
    pub fn at_hand(&self) -> &T {
        if self.parts.is_none() {
            self.want();
        }
        &self.value
    }

    /// It holds at least that part.
    pub fn part(&self, part: Part) -> &T {
        want_unless_read(part, self.parts.as_deref(), &self.wanted);
        self.at_hand()
    }

    /// Whether a part has been looked at that is still to be read.
    pub fn awaits_a_part(&self) -> bool {
        self.parts.is_some() && !self.wanted.lock().parts.is_empty()
    }

    /// Parts come first: a rule that missed one may have gone on to the whole only for lack of it.
    pub fn missed(&self) -> Option<Missed> {
        let wanted = self.wanted.lock();
        match wanted.parts.is_empty() {
            true => wanted.whole.then_some(Missed::Whole),
            false => Some(Missed::Parts(wanted.parts.clone())),
        }
    }
}

fn want_unless_read(part: Part, read: Option<&BTreeSet<Part>>, wanted: &Mutex<Wanted>) {
    let is_planned = matches!(part, Part::Id(id) | Part::Of(id) if id.is_planned());
    if !is_planned && read.is_some_and(|read| !read.contains(&part)) {
        wanted.lock().parts.insert(part);
    }
}

impl<T: Clone> OnDemand<T> {
    pub(super) fn at_hand_mut(&mut self) -> &mut T {
        self.at_hand();
        Arc::make_mut(&mut self.value)
    }
}

impl<T: Clone + Gather> OnDemand<T> {
    /// `read` is all that `missed` names.
    pub fn supply(&mut self, missed: Missed, read: T) {
        match &self.parts {
            Some(_) => Arc::make_mut(&mut self.value).gather(read),
            None if self.is_whole => {}
            None => self.value = Arc::new(read),
        }
        match (missed, &mut self.parts) {
            (Missed::Parts(new), Some(parts)) => Arc::make_mut(parts).extend(new),
            (Missed::Parts(_), None) => {}
            (Missed::Whole, _) => (self.is_whole, self.parts) = (true, None),
        }
        self.wanted = Arc::default();
    }
}

impl<T> From<T> for OnDemand<T> {
    fn from(value: T) -> Self {
        Self { value: Arc::new(value), is_whole: true, parts: None, wanted: Arc::default() }
    }
}

impl<T> Clone for OnDemand<T> {
    fn clone(&self) -> Self {
        let (value, wanted) = (Arc::clone(&self.value), Arc::clone(&self.wanted));
        Self { value, is_whole: self.is_whole, parts: self.parts.clone(), wanted }
    }
}

impl<T> Deref for OnDemand<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.want();
        &self.value
    }
}

impl<T: Clone> DerefMut for OnDemand<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.want();
        Arc::make_mut(&mut self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;
    use crate::model::{Label, Master, Table};

    #[test]
    fn only_a_look_at_unread_data_is_missed() {
        let master = Master::default();
        assert!(
            master.stores.name_of(None).is_none()
                && master.stores.find_optional(None).unwrap().is_none()
        );
        assert_eq!(master.stores.missed(), None);
        assert!(master.clone().stores.by_id(Id::stored(1)).is_none());
        assert_eq!(master.stores.missed(), Some(Missed::Whole));
        let read = household();
        assert!(!read.units.is_empty() && read.units.missed().is_none());
    }

    #[test]
    fn parts_are_read_before_the_whole_and_a_planned_row_outlives_both() {
        let table = |rows: &[(i64, &str)]| {
            let label = |&(id, name): &(i64, &str)| Label::<()>::new(Id::stored(id), name, true);
            Table::new("product", rows.iter().map(label))
        };
        let mut things = OnDemand::<Table<Label>>::default();
        things.read_in_parts(table(&[]));
        things.put(Label::new(Id::planned(), "Oats", true));
        assert!(things.find("MILK").is_err());
        let missed = things.missed().unwrap();
        assert_eq!(missed, Missed::Parts([Part::Name("milk".into())].into()));
        things.supply(missed, table(&[(2, "Milk")]));
        assert!(things.find("milk").is_ok() && things.by_id(Id::stored(2)).is_some());
        assert_eq!(things.missed(), None);
        things.supply(Missed::Whole, table(&[(1, "Rice"), (2, "Milk")]));
        assert_eq!(things.iter().map(|it| &it.name).collect::<Vec<_>>(), ["Rice", "Milk", "Oats"]);
    }
}
