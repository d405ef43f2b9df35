//! Grocy's journal does not say from which store used goods came. If the server does not remember
//! the call, the store is inferred here.

use std::collections::BTreeMap;

use crate::model::kinds::Store;
use crate::model::stock::{Booking, BookingKind, Entry, Lot};
use crate::undo::mark::UndoMark;
use crate::values::{Exact, Id};

pub fn fill_in(rows: &mut [Booking], marks: &UndoMark, entries: &[Entry]) {
    let (mut kin, mut openings) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for row in rows.iter() {
        kin.entry(&row.stock_id).or_default().push(row.clone());
        if row.kind == BookingKind::Open {
            openings.entry(row.purchased).or_default().push(row);
        }
    }
    let store = |row: &Booking| match kin.get(&row.stock_id).filter(|_| is_unknown(row)) {
        Some(kin) if took_storeless(row, kin, marks, entries) => None,
        Some(kin) => {
            let openings = openings.get(&row.purchased).into_iter().flatten().copied();
            last_known(row, kin.iter().chain(openings))
        }
        None => row.store,
    };
    let stores: Vec<_> = rows.iter().map(store).collect();
    rows.iter_mut().zip(stores).for_each(|(row, store)| row.store = store);
}

fn is_unknown(row: &Booking) -> bool {
    row.is_removal() && row.call.is_none() && row.store.is_none()
}

/// Whether this use took goods without a store. Goods that Grocy's own undo puts back lose their
/// store, and lie beside goods that still have one. Whatever is missing of them now was taken by
/// the uses since.
fn took_storeless(
    used: &Booking,
    journal: &[Booking],
    marks: &UndoMark,
    entries: &[Entry],
) -> bool {
    let removals = || journal.iter().filter(|it| it.is_removal() && it.stock_id == used.stock_id);
    let is_put_back = |it: &&Booking| it.is_undone && !marks.undone.has(it.id);
    let moved_whole = || {
        let moves = journal
            .iter()
            .filter(|it| it.kind == BookingKind::MoveFrom && it.stock_id == used.stock_id);
        moves.filter(|it| it.location == used.location && left_nothing(it, journal, entries))
    };
    let put_back = || {
        removals()
            .chain(moved_whole())
            .filter(is_put_back)
            .filter(|it| it.id < used.id && it.undone_at <= used.booked_at)
    };
    let Some(first) = put_back().min_by_key(|it| it.id) else { return false };
    let since = || {
        removals().filter(|it| it.id > first.id && !it.is_undone && it.booked_at >= first.undone_at)
    };
    let left = entries.iter().filter(|it| it.stock_id == used.stock_id && it.store.is_none());
    let known = since().filter(|it| it.call.is_some() && it.store.is_none());
    let mut gone = put_back().map(|it| -it.amount).sum::<Exact>()
        - left.map(|it| it.amount).chain(known.map(|it| -it.amount)).sum();
    let mut unknown: Vec<&Booking> = since().filter(|it| is_unknown(it)).collect();
    unknown.sort_by_key(|it| !gone.is_same_as(-it.amount));
    unknown.into_iter().any(|it| {
        let fits = !(-it.amount).exceeds(gone);
        gone += if fits { it.amount } else { Exact::ZERO };
        fits && it.id == used.id
    })
}

/// Whether a move emptied its source. If it did not, Grocy undoes it by adding to the remainder,
/// which still has its store.
fn left_nothing(moved: &Booking, journal: &[Booking], entries: &[Entry]) -> bool {
    let there =
        entries.iter().filter(|it| it.stock_id == moved.stock_id && it.location == moved.location);
    let brought_just_that = |it: &Booking| {
        (it.is_addition() || it.kind == BookingKind::MoveTo)
            && (&it.stock_id, it.location) == (&moved.stock_id, moved.location)
            && it.id < moved.id
            && it.amount.is_same_as(-moved.amount)
    };
    match there.map(|it| it.store.is_none()).max() {
        Some(is_storeless) => is_storeless,
        None => journal.iter().any(brought_just_that),
    }
}

/// The store in the latest earlier row about the same goods.
fn last_known<'a>(row: &Booking, journal: impl Iterator<Item = &'a Booking>) -> Option<Id<Store>> {
    let lot = Lot::from(row);
    let tells = |it: &&Booking| {
        let is_source = it.is_addition()
            || matches!(it.kind, BookingKind::MoveTo | BookingKind::EditAfter)
            // The unopened rest of an entry gets a new stock id, which no row mentions.
            || (it.kind == BookingKind::Open && it.stock_id != row.stock_id);
        let is_kin = it.stock_id == row.stock_id
            || (it.kind == BookingKind::Open && it.stock_id < row.stock_id);
        it.id < row.id && it.purchased == row.purchased && is_source && is_kin
    };
    let likeness = |it: &&Booking| {
        let is_open = it.is_open && it.kind != BookingKind::Open;
        let differences = Lot { store: None, is_open, ..Lot::from(*it) }.differences(&lot);
        (it.stock_id == row.stock_id, !it.is_undone, std::cmp::Reverse(differences), it.id)
    };
    journal.filter(tells).max_by_key(likeness)?.store
}
