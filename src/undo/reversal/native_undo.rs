//! What Grocy's own undo would do. It goes by stock ids, which merged and split entries share, and
//! so can delete another purchase, misplace a move or lose a store.

use std::collections::BTreeMap;

use super::events::Journal;
use crate::model::Product;
use crate::model::stock::{Booking, BookingKind, Entry, Lot, Shelf};
use crate::values::{Exact, Id, Runs};

/// The later moves and edits for which Grocy refuses to undo `rows`.
pub fn in_the_way(rows: &[Booking], journal: &Journal<'_>) -> Vec<Booking> {
    let oldest: BTreeMap<_, _> = rows.iter().map(|row| (&row.stock_id, row.id)).collect();
    let named: Runs = rows.iter().map(|row| row.id).collect();
    let blocks = |later: &&Booking| {
        let stands = !later.is_undone && !journal.marks.stands.has(later.id);
        (stands && later.correlation.is_some() && !named.has(later.id))
            && oldest.get(&later.stock_id).is_some_and(|id| *id < later.id)
    };
    journal.rows.iter().filter(blocks).cloned().collect()
}

/// The rows to name, since undoing one half of a move or an edit undoes both.
pub fn requests(rows: &[Booking]) -> Vec<Id<Booking>> {
    let is_first_half =
        |it: &Booking| matches!(it.kind, BookingKind::MoveFrom | BookingKind::EditBefore);
    rows.iter().filter(|it| !is_first_half(it)).map(|row| row.id).collect()
}

/// The stock after it has undone `rows`, newest first. `None` if it would refuse, stop half way,
/// leave a broken entry, hit other goods or change the total by anything but what they booked.
pub fn after(rows: &[Booking], journal: &Journal<'_>, shelf: &Shelf) -> Option<Shelf> {
    if rows.iter().any(|row| journal.marks.stands.has(row.id))
        || !in_the_way(rows, journal).is_empty()
    {
        return None;
    }
    let (product, mut after) = (journal.product, shelf.clone());
    rows.iter().try_for_each(|row| undo(product, row, after.rows_mut(product.id)))?;
    let booked = |row: &Booking| match row.kind {
        BookingKind::Open => Exact::ZERO,
        BookingKind::EditBefore => -row.amount,
        _ => row.amount,
    };
    let expected = shelf.total(product.id) - rows.iter().map(booked).sum();
    after.total(product.id).is_same_as(expected).then_some(after)
}

fn undo(product: &Product, row: &Booking, entries: &mut Vec<Entry>) -> Option<()> {
    let is_kin = |entry: &Entry| entry.stock_id == row.stock_id;
    let is_as_booked = |entry: &Entry| Lot { store: row.store, ..entry.into() } == row.into();
    let at_its_place = entries.iter().position(|it| is_kin(it) && it.location == row.location);
    let new_entry = |lot: Lot| {
        let entry = Entry { id: Id::planned(), ..row.as_entry(Exact::ZERO) };
        Some(Lot { store: None, ..lot }.entry(&entry, -row.amount))
            .filter(|_| !product.holds_no_stock)
    };
    match row.kind {
        BookingKind::Produced => return None,
        BookingKind::Purchase | BookingKind::Count if row.is_addition() => {
            entries.extract_if(.., |it| is_kin(it)).all(|it| is_as_booked(&it)).then_some(())?
        }
        BookingKind::Purchase | BookingKind::Count | BookingKind::Consume => {
            entries.push(new_entry(row.into())?)
        }
        BookingKind::MoveFrom if at_its_place.is_none() => entries.push(new_entry(Lot {
            location: product.location,
            is_open: false,
            ..row.into()
        })?),
        BookingKind::MoveFrom | BookingKind::MoveTo => {
            let entry = entries.get_mut(at_its_place?).filter(|it| is_as_booked(it))?;
            (entry.amount, entry.float) = (entry.amount - row.amount, entry.float - row.float);
            if !entry.is_real() {
                (entry.float == 0.0).then(|| entries.remove(at_its_place.unwrap_or_default()))?;
            }
        }
        BookingKind::Open => {
            let is_it = |it: &&mut Entry| {
                is_kin(it) && (it.amount, it.purchased) == (row.amount, row.purchased)
            };
            let entry = entries.iter_mut().find(is_it)?;
            let is_its_own =
                entry.id.is_planned() || (entry.is_open && entry.location == row.location);
            is_its_own
                .then(|| (entry.is_open, entry.opened, entry.due) = (false, None, row.due))?;
        }
        BookingKind::EditBefore => {
            let entry = entries.iter_mut().find(|it| Some(it.id) == row.entry)?;
            *entry = Lot { store: entry.store, ..row.into() }.entry(entry, row.amount);
        }
        BookingKind::EditAfter => {}
    }
    Some(())
}
