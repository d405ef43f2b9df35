//! Undoing stock bookings by target state: work out what the stock would be had they not been made,
//! then get there by Grocy's undo where that helps, and by corrections for the rest.

mod events;
mod goal;
mod native_undo;
mod replay;
#[cfg(test)]
mod reversal_test;
mod rewind;
mod stores;

use events::Journal;
pub use goal::{Correction, Goal};
pub use replay::Since;

use crate::model::stock::{Booking, BookingKind, Holdings, Shelf};
use crate::model::{Household, Product};
use crate::undo::mark::UndoMark;
use crate::values::{Exact, Id, Runs};

/// The undo of some of one product's bookings.
pub struct Reversal {
    /// Newest first.
    pub rows: Vec<Booking>,
    /// The bookings that Grocy is asked to undo, in this order. Undoing one row of a move or an
    /// edit undoes both.
    pub by_grocy: Vec<Id<Booking>>,
    pub goal: Goal,
    pub corrections: Vec<Correction>,
    pub since: Since,
    pub after: Shelf,
}

impl Reversal {
    /// `rows` are the product's from `start` on, and earlier ones about the same goods, oldest
    /// first. `None` if all that is `named` was undone already.
    pub fn of(
        household: &Household,
        product: &Product,
        named: &Runs,
        (rows, start): (Vec<Booking>, Id<Booking>),
        shelf: &Shelf,
    ) -> Option<Self> {
        let (entries, shelf) = (shelf.rows(product.id), shelf.only(&[product.id]));
        let journal = Journal::new(product, rows, start, entries);
        let rows = not_undone(&journal, named);
        let undone: Runs = rows.iter().map(|row| row.id).collect();
        if undone.is_empty() {
            return None;
        }
        let play = |undone: &Runs, follows_marks| {
            let events = journal.events(undone, follows_marks);
            replay::replay(household, product, rewind::rewind(entries, events))
        };
        // Earlier undos are played again too, unless that no longer leads to the stock as it is.
        let follows_marks = journal.marks.undone.ids().any(|id| id >= start) && {
            let (stock, since) = play(&Runs::default(), true);
            !since.eaten.exceeds(Exact::ZERO)
                && stock.agrees_with(&Holdings::of(shelf.entries(product.id)))
        };
        let (target, since) = play(&undone, follows_marks);

        let is_news = |id, is_as_booked: bool| {
            !is_as_booked || (follows_marks && journal.marks.edits.contains_key(id))
        };
        let edits =
            since.edits.iter().filter(|(id, (_, is_as_booked))| is_news(*id, *is_as_booked));
        let edits = edits.map(|(id, (growth, _))| (*id, *growth)).collect();
        let mark = UndoMark { undone, edits, corrections: Runs::default() };
        let product = product.clone();
        let mut goal =
            Goal { product, target, mark, must_mark: true, has_work: true, unbought: Vec::new() };

        // Grocy's undo can always put used goods back, but it loses track of goods that have
        // changed since. If it would undo an edit wrongly, the entry is edited back instead.
        let has_edit = rows.iter().any(|row| row.kind == BookingKind::EditAfter);
        let by_grocy = native_undo::after(&goal.product, &rows, &journal.rows, &shelf)
            .filter(|_| !since.was_touched || rows.iter().all(Booking::is_removal))
            .filter(|after| !has_edit || goal.is_met_by(after));
        let is_by_grocy = by_grocy.is_some();
        if !is_by_grocy {
            goal.unbought =
                rows.iter().filter(|it| it.is_addition()).map(|it| it.stock_id.clone()).collect();
        }
        let mut after = by_grocy.unwrap_or(shelf);
        let corrections = goal.foresee(&mut after);
        let is_entangled = since.was_touched || since.was_counted || follows_marks;
        goal.must_mark = !is_by_grocy || is_entangled || !goal.mark.edits.is_empty();
        goal.has_work = goal.must_mark || !corrections.is_empty();
        let firsts = rows
            .iter()
            .filter(|it| !matches!(it.kind, BookingKind::MoveFrom | BookingKind::EditBefore));
        let by_grocy = firsts.filter(|_| is_by_grocy).map(|row| row.id).collect();
        Some(Self { rows, by_grocy, goal, corrections, since, after })
    }
}

/// The named rows that are not undone, with the other row of each move or edit, newest first.
fn not_undone(journal: &Journal<'_>, named: &Runs) -> Vec<Booking> {
    // A rounding remainder that was removed on the way is not put back.
    let is_crumb = |row: &Booking| row.is_removal() && row.amount.abs() < Exact::CRUMB;
    let rows = || {
        journal.rows.iter().rev().filter(|row| journal.marks.is_not_undone(row) && !is_crumb(row))
    };
    let pairs: Vec<_> =
        rows().filter(|row| named.has(row.id)).filter_map(|row| row.correlation.as_ref()).collect();
    let is_named = |row: &&Booking| {
        named.has(row.id) || row.correlation.as_ref().is_some_and(|it| pairs.contains(&it))
    };
    rows().filter(is_named).cloned().collect()
}
