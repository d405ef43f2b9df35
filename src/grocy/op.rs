//! Every write that this program can make, as data. Nearly each is one request.

use jiff::civil::{Date, DateTime};

use super::Draft;
use super::columns::DONE;
use crate::catalog::{self, Entity, FileGroup};
use crate::model::chores::{Duty, Execution, FollowUp};
use crate::model::kinds::{List, Person};
use crate::model::stock::{Action, Booking, BookingKind, Edit, Entry, Shelf};
use crate::model::{Conversion, Product};
use crate::undo::memory::RowChange;
use crate::undo::reversal::{Goal, Reversal};
use crate::values::{Exact, Id};

#[derive(Clone)]
pub enum Op {
    Create(Draft),
    Update(Draft),
    Delete(&'static Entity, Id),
    SetUserValues(Draft, ValuesKey),
    /// One of a product's own, whether or not Grocy has a row for it by then.
    SetConversion(Conversion),
    /// `items` are those that go with it.
    ClearList {
        list: Id<List>,
        done_only: bool,
        items: Vec<Id>,
    },
    MarkDone(DoneMark, Id),
    Merge {
        entity: &'static Entity,
        keep: Id,
        remove: Id,
    },
    Stock(Action),
    /// Stock that was not bought, exactly as given. `figure` is as for a purchase.
    AddSurplus {
        entry: Entry,
        figure: Exact,
    },
    EditEntry(Draft),
    /// Corrects a purchase that has no entry left. `terms` has its price, store and day as they were.
    EditUsedUp {
        last_use: Box<Booking>,
        terms: Box<Edit>,
    },
    UndoBooking(Id<Booking>),
    /// Says in the journal what an undo is about to do, so that any process can finish it.
    Announce(Box<Goal>),
    /// Has the executor compare Grocy's figures with the journal, for what was bought on these days.
    Restate(Id<Product>, Vec<Date>),
    /// Corrects the stock until it meets the goals of an undo, in as many requests as that takes.
    Reconcile(Reconciliation),
    /// No request: what is remembered under this number has now been undone.
    Spend(Id<RowChange>),
    /// No request: remembers what an undo sets out to do, so that it can carry on after a fault.
    Begin(Box<Reversal>),
    Track(Tracking),
    Untrack(Duty, Execution),
    FollowUp(Duty, FollowUp),
    /// Grocy works out whose turn a chore is only when asked.
    AssignChore(Duty),
    Upload {
        group: FileGroup,
        name: String,
        bytes: Vec<u8>,
    },
    DeleteFile {
        group: FileGroup,
        name: String,
    },
}

impl Op {
    pub fn surplus(product: &Product, entry: Entry, before: &Shelf) -> Self {
        let reading = product.tare.map(|tare| before.total(product.id) + tare);
        Self::AddSurplus { figure: entry.amount + reading.unwrap_or_default(), entry }
    }

    /// Whether it cannot be undone. Once it has run, the earlier writes of its call cannot be either.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Merge { .. } | Self::DeleteFile { .. })
    }

    /// Whether Grocy follows it by listing what is below its minimum, if it is set to.
    pub fn lists_what_is_low(&self) -> bool {
        match self {
            Self::Stock(Action::Consume(..) | Action::Open(_))
            | Self::Reconcile(_)
            | Self::EditUsedUp { .. } => true,
            Self::Track(tracking) => !tracking.uses.is_empty(),
            Self::Create(draft) | Self::Update(draft) => draft.is_of(&catalog::PRODUCTS),
            _ => false,
        }
    }

    /// The journal rows that it should make, as far as they are known beforehand.
    pub fn bookings(&self) -> Vec<Booking> {
        match self {
            Self::Stock(action) => action.bookings(),
            Self::AddSurplus { entry, .. } => {
                vec![Booking::of(BookingKind::Count, entry, entry.amount)]
            }
            Self::EditEntry(draft) => {
                let before: Entry = draft.stored();
                vec![Booking::of(BookingKind::EditBefore, &before, before.amount)]
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Reconciliation {
    pub goals: Vec<Goal>,
    /// The last journal row that the goals have taken into account.
    pub newest: Id<Booking>,
}

impl From<Action> for Op {
    fn from(action: Action) -> Self {
        Self::Stock(action)
    }
}

/// What stands for a record when its user values are set.
#[derive(Clone)]
pub enum ValuesKey {
    Id,
    /// A stock entry's stock id, or a transaction that made the entry.
    Code(String),
    /// The transaction of an earlier operation of the same step.
    ThisTransaction,
}

/// A done mark that comes with a booking, and goes with its undo.
#[derive(Clone, Copy, PartialEq)]
pub enum DoneMark {
    Meal,
    Item,
}

impl DoneMark {
    pub fn entity(self) -> &'static Entity {
        match self {
            Self::Meal => &catalog::MEALS,
            Self::Item => &catalog::SHOPPING_ITEMS,
        }
    }

    pub fn draft(self, id: Id, is_done: bool) -> Draft {
        Draft::at(self.entity(), id).with(DONE, is_done)
    }
}

/// Doing or skipping a chore, completing a task or charging a battery.
#[derive(Clone, Default)]
pub struct Tracking {
    pub duty: Duty,
    pub when: DateTime,
    pub by: Option<Id<Person>>,
    pub is_skipped: bool,
    /// What Grocy will take from stock for it.
    pub uses: Vec<Booking>,
    /// Grocy does not link those bookings to the chore. They are those of this family that come
    /// after `newest_booking`.
    pub family: Vec<Id<Product>>,
    pub newest_booking: Id<Booking>,
}
