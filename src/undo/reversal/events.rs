//! A product's journal as goods that came, went and changed.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::stores;
use crate::model::Product;
use crate::model::stock::{Booking, BookingKind, Entry, Lot};
use crate::undo::mark::{self, UndoMark};
use crate::values::{Exact, Id, Runs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Added,
    Used,
    Counted {
        /// `None` for a surplus whose call is not remembered.
        is_of_one_place: Option<bool>,
    },
    Opened {
        due_by: Option<Date>,
    },
    Moved {
        day: Option<Date>,
    },
    Edited,
    /// Not an act of the household: a correction by an undo, or a side effect of Grocy's own undo.
    Repaired,
    UndoneByGrocy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    NotUndone,
    UndoneBefore,
    UndoneNow,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub row: Id<Booking>,
    pub stock_id: String,
    pub cause: Cause,
    pub role: Role,
    pub from: Option<Lot>,
    pub to: Option<Lot>,
    pub amount: Exact,
    /// What an edit added to the amount.
    pub growth: Exact,
    /// Its goods would be gone by now in any case, since their purchase was undone under it.
    pub has_lost_its_source: bool,
}

impl Event {
    /// `None` for the first half of a move or an edit, which the second stands for.
    pub fn of(product: &Product, row: &Booking, journal: &[Booking]) -> Option<Self> {
        let first_half = || {
            let mut earlier =
                journal.get(..journal.partition_point(|it| it.id < row.id))?.iter().rev();
            earlier.find(|it| it.correlation.is_some() && it.correlation == row.correlation)
        };
        let (lot, day) = (Lot::from(row), row.booked_at.map(|moment| moment.date()));
        let (mut amount, mut growth) = (row.amount.abs(), Exact::ZERO);
        let is_known = row.call.is_some() || row.is_removal();
        let counted = Cause::Counted { is_of_one_place: is_known.then_some(row.counts_one_place) };
        let (cause, from, to) = match row.kind {
            BookingKind::MoveFrom | BookingKind::EditBefore => return None,
            BookingKind::Purchase | BookingKind::Produced => (Cause::Added, None, Some(lot)),
            BookingKind::Count if row.is_addition() => (counted, None, Some(lot)),
            BookingKind::Count => (counted, Some(lot), None),
            BookingKind::Consume => (Cause::Used, Some(lot), None),
            BookingKind::Open => {
                let span = jiff::Span::new().try_days(product.opened_days).ok();
                let due_by = day.zip(span).filter(|_| product.opened_days > 0);
                let due_by = due_by.map(|(day, span)| day.saturating_add(span));
                let due = due_by.map_or(lot.due, |limit| lot.due.min(Some(limit)));
                let closed = Lot { is_open: false, ..lot.clone() };
                (Cause::Opened { due_by }, Some(closed), Some(Lot { is_open: true, due, ..lot }))
            }
            BookingKind::MoveTo => (Cause::Moved { day }, Some(first_half()?.into()), Some(lot)),
            BookingKind::EditAfter => {
                let before = first_half()?;
                amount = before.amount.max(Exact::ZERO);
                // A whole refund leaves a crumb, and the row that removes it is no event.
                growth = if row.amount < Exact::CRUMB { -amount } else { row.amount - amount };
                (Cause::Edited, Some(before.into()), Some(lot))
            }
        };
        let (row, stock_id, role) = (row.id, row.stock_id.clone(), Role::NotUndone);
        let has_lost_its_source = false;
        Some(Self { row, stock_id, cause, role, from, to, amount, growth, has_lost_its_source })
    }

    /// The amount of the `to` lot that the event leaves.
    pub fn result(&self) -> Exact {
        if self.to.is_some() { self.amount + self.growth } else { Exact::ZERO }
    }

    fn inverse(self) -> Self {
        let (amount, growth) = (self.amount + self.growth, -self.growth);
        let (cause, has_lost_its_source) = (Cause::UndoneByGrocy, false);
        Self { cause, from: self.to, to: self.from, amount, growth, has_lost_its_source, ..self }
    }
}

/// One product's rows, oldest first: all from some point on, and earlier ones that tell of the same goods.
pub struct Journal<'a> {
    pub product: &'a Product,
    pub rows: Vec<Booking>,
    pub start: Id<Booking>,
    pub marks: UndoMark,
    entries: &'a [Entry],
    /// The rows that Grocy's own page has undone.
    undone_elsewhere: Vec<Booking>,
}

impl<'a> Journal<'a> {
    pub fn new(
        product: &'a Product,
        mut rows: Vec<Booking>,
        start: Id<Booking>,
        entries: &'a [Entry],
    ) -> Self {
        let marks = UndoMark::sum_of(&rows);
        rows.retain(|row| mark::restated_in(row).is_none());
        rows.iter_mut().for_each(|row| row.is_undone &= !marks.stands.has(row.id));
        stores::fill_in(&mut rows, &marks, entries);
        let elsewhere = rows.iter().filter(|it| it.is_undone && !marks.undone.has(it.id));
        Self {
            undone_elsewhere: elsewhere.cloned().collect(),
            product,
            marks,
            rows,
            start,
            entries,
        }
    }

    /// What really happened to the stock, in order. If `follows_marks` is false, the rows that
    /// earlier undos reversed or wrote are treated as ordinary bookings.
    pub fn events(&self, undone_now: &Runs, follows_marks: bool) -> Vec<Event> {
        let rows = self.rows.iter().filter(|row| row.id >= self.start);
        let earlier = if follows_marks { Role::UndoneBefore } else { Role::NotUndone };
        let by_first_row = |row: &Booking| {
            let mark = UndoMark::in_row(row).filter(|_| follows_marks)?;
            let first = mark.corrections.ids().next().unwrap_or(row.id);
            Some((first, mark))
        };
        let marks: BTreeMap<_, _> = self.rows.iter().filter_map(by_first_row).collect();
        let mut events = Vec::new();
        for row in rows {
            events.extend(marks.get(&row.id).into_iter().flat_map(|it| self.grocys_undos(it)));
            let is_marked = self.marks.undone.has(row.id);
            // Nobody counted a rounding remainder, so it confirms no amount.
            if row.is_crumb() || (row.is_undone && !(is_marked && follows_marks)) {
                continue;
            }
            let Some(event) = Event::of(self.product, row, &self.rows) else { continue };
            let event = Event { has_lost_its_source: self.has_lost_its_source(row), ..event };
            events.push(match () {
                () if undone_now.has(row.id) => Event { role: Role::UndoneNow, ..event },
                () if is_marked => Event { role: earlier, ..event },
                () if self.marks.corrections.has(row.id) => {
                    Event { role: earlier, cause: Cause::Repaired, ..event }
                }
                () => event,
            });
        }
        events
    }

    /// Grocy's undo writes no journal row. These are the events for what it undid just before the
    /// corrections of an earlier undo.
    fn grocys_undos(&self, mark: &UndoMark) -> Vec<Event> {
        let row = |id| self.rows.get(self.rows.binary_search_by_key(&id, |it| it.id).ok()?);
        mark.reversed()
            .rev()
            .filter_map(row)
            .filter(|it| it.is_undone || mark.stands.has(it.id))
            .filter_map(|it| Event::of(self.product, it, &self.rows))
            .map(|event| Event { role: Role::UndoneBefore, ..event.inverse() })
            .collect()
    }

    /// Grocy's own page undoes a purchase by deleting what is left of it, whatever was used.
    fn has_lost_its_source(&self, used: &Booking) -> bool {
        let undone_elsewhere = || {
            self.undone_elsewhere
                .iter()
                .filter(|it| it.stock_id == used.stock_id && it.id < used.id)
        };
        let was_revived = |deleted: &Booking| {
            undone_elsewhere().any(|it| it.is_removal() && it.undone_at >= deleted.undone_at)
        };
        used.is_removal()
            && undone_elsewhere()
                .any(|it| it.is_addition() && it.undone_at >= used.booked_at && !was_revived(it))
            && self.entries.iter().all(|entry| entry.stock_id != used.stock_id)
    }
}
