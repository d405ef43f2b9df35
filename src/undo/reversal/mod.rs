//! Undoing stock bookings by target state: work out what the stock would be had they not been made,
//! then get there by Grocy's undo where that helps, and by corrections for the rest.

mod events;
mod goal;
mod native_undo;
mod replay;
mod resumption;
#[cfg(test)]
mod reversal_test;
mod rewind;
mod stores;

use events::Journal;
pub use goal::{Correction, Goal};
pub use replay::Since;

use crate::model::stock::{Booking, BookingKind, Holdings, Shelf};
use crate::model::{Household, Product};
use crate::undo::mark::{self, UndoMark};
use crate::values::{Exact, Id, Runs};

/// The undo of some of one product's bookings.
#[derive(Clone)]
pub struct Reversal {
    /// Newest first.
    pub rows: Vec<Booking>,
    /// The bookings that Grocy is asked to undo, in this order.
    pub by_grocy: Vec<Id<Booking>>,
    pub goal: Goal,
    pub corrections: Vec<Correction>,
    pub since: Since,
    /// The rows of `since.uses`.
    pub later_uses: Vec<Booking>,
    /// The undone uses that Grocy cannot undo itself, and so keeps in its spoil rate.
    pub lingering_uses: Vec<Booking>,
    pub after: Shelf,
    /// The last journal row that the goal has taken into account.
    pub newest: Id<Booking>,
    /// The rows that the last correction should have made, whether or not Grocy answered it.
    pub sent: Vec<Booking>,
    /// What its handle named, and which rows were undone before it began.
    named: Runs,
    undone_before: Runs,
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
        let newest = rows.last().map(|row| row.id).unwrap_or_default();
        let undone_before = rows.iter().filter(|row| row.is_undone).map(|row| row.id).collect();
        let is_restated = rows.iter().any(|row| mark::restated_in(row).is_some());
        let journal = Journal::new(product, rows, start, entries);
        let rows = not_undone(&journal, named);
        let undone: Runs = rows.iter().map(|row| row.id).collect();
        if undone.is_empty() {
            return None;
        }
        let play = |undone: &Runs, follows_marks| {
            let events = journal.events(undone, follows_marks);
            replay::replay(household, product, rewind::rewind(entries, events, false))
        };
        // Earlier undos are played again too, unless that no longer leads to the stock as it is.
        let follows_marks = journal.marks.reversed().any(|id| id >= start) && {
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
        let mark = UndoMark { undone, edits, ..UndoMark::default() };
        let (product, unbought, to_restate) = (product.clone(), Vec::new(), Vec::new());
        let mut goal =
            Goal { product, target, mark, must_mark: true, has_work: true, unbought, to_restate };

        // Only Grocy's own undo takes a use out of its spoil rate, so what is in the way goes first.
        let mut for_grocy = rows.clone();
        if goal.product.is_current && rows.iter().all(|row| row.kind == BookingKind::Consume) {
            for_grocy.extend(native_undo::in_the_way(&rows, &journal));
            for_grocy.sort_by_key(|row| std::cmp::Reverse(row.id));
        }
        // Grocy's undo can always put used goods back, but it loses track of goods that have
        // changed since. An entry is edited back if Grocy would undo its edit wrongly, or would drop
        // its price from the spendings.
        let edits = || rows.iter().filter(|row| row.kind == BookingKind::EditAfter);
        let is_priced = rows.iter().any(|row| row.known_price().is_some());
        let keeps_figures = !is_priced || !goal.product.is_current;
        let is_entangled = since.was_touched || since.was_counted || follows_marks;
        // The note that announces more work makes Grocy merge like entries, before its own undo.
        let is_foreseeable = |after: &Shelf| {
            let has_news = !goal.mark.edits.is_empty() || for_grocy.len() > rows.len();
            for_grocy.iter().all(Booking::is_removal)
                || !shelf.has_like_entries(goal.product.id)
                || (!is_entangled && !has_news && goal.is_met_by(after))
        };
        let by_grocy = native_undo::after(&for_grocy, &journal, &shelf)
            .filter(is_foreseeable)
            .filter(|_| !since.was_touched || rows.iter().all(Booking::is_removal))
            .filter(|after| edits().next().is_none() || (keeps_figures && goal.is_met_by(after)));
        if by_grocy.is_none() {
            for_grocy.clear();
            goal.unbought =
                rows.iter().filter(|it| it.is_addition()).map(|it| it.stock_id.clone()).collect();
        }
        let in_the_way = for_grocy.iter().filter(|row| !goal.mark.undone.has(row.id));
        goal.mark.stands = in_the_way.map(|row| row.id).collect();
        let mut after = by_grocy.unwrap_or(shelf);
        let corrections = goal.foresee(&mut after);
        let has_news = !goal.mark.edits.is_empty() || !goal.mark.stands.is_empty();
        goal.must_mark = for_grocy.is_empty() || is_entangled || has_news;
        goal.has_work = goal.must_mark || !corrections.is_empty();
        // Work that is announced needs its mark, also on a Grocy whose own undo leaves nothing to correct.
        goal.must_mark |= goal.is_announced();
        if goal.has_work || is_restated {
            let corrected = corrections.iter().flat_map(Correction::entries);
            let corrected = corrected.filter(|it| it.price.is_some()).filter_map(|it| it.purchased);
            // A purchase may have got its price from a later edit.
            let has_prices = journal.rows.iter().any(|it| it.price.is_some());
            let named = rows.iter().filter(|_| has_prices).filter_map(|it| it.purchased);
            goal.to_restate =
                named.chain(corrected).chain(after.merged_days(goal.product.id)).collect();
        }
        let lingers = |it: &&Booking| it.kind == BookingKind::Consume && for_grocy.is_empty();
        let lingering_uses = rows.iter().filter(lingers).cloned().collect();
        let (by_grocy, named) = (native_undo::requests(&for_grocy), named.clone());
        let sent = Vec::new();
        let later_uses = journal.rows.iter().filter(|it| since.uses.has(it.id)).cloned().collect();
        Some(Self {
            rows,
            by_grocy,
            goal,
            corrections,
            since,
            later_uses,
            lingering_uses,
            after,
            newest,
            sent,
            named,
            undone_before,
        })
    }
}

/// The named rows that are not undone, with the other row of each move or edit, newest first.
fn not_undone(journal: &Journal<'_>, named: &Runs) -> Vec<Booking> {
    // A rounding remainder that was removed on the way is not put back.
    let rows = || {
        journal.rows.iter().rev().filter(|row| journal.marks.is_not_undone(row) && !row.is_crumb())
    };
    let pairs: Vec<_> =
        rows().filter(|row| named.has(row.id)).filter_map(|row| row.correlation.as_ref()).collect();
    let is_named = |row: &&Booking| {
        named.has(row.id) || row.correlation.as_ref().is_some_and(|it| pairs.contains(&it))
    };
    rows().filter(is_named).cloned().collect()
}
