//! The stock that an undo must end with, and the corrections that lead there from any other.

use jiff::civil::Date;

use super::events::Event;
use crate::model::Product;
use crate::model::stock::{Booking, Entry, Holdings, Lot, Shelf, Take, Want};
use crate::undo::mark::UndoMark;
use crate::values::dates::LONG_AGO;
use crate::values::{Exact, Id};

/// How many unwanted entries are held against each lacking lot, to find the edit that changes least.
const MOST_COMPARED: usize = 8;

#[derive(Clone)]
pub struct Goal {
    pub product: Product,
    pub target: Holdings,
    /// The mark to leave. Its corrections are added as they are booked.
    pub mark: UndoMark,
    /// Whether the mark is left even if nothing needs correcting.
    pub must_mark: bool,
    /// Whether any correction or mark is foreseen.
    pub has_work: bool,
    /// The stock ids of undone purchases that stay in Grocy's journal. Grocy's reports value each
    /// by its last edit.
    pub unbought: Vec<String>,
    /// The days of the purchases whose figures in Grocy this undo may put off.
    pub to_restate: Vec<Date>,
}

/// One request that changes the stock. It counts as neither a purchase nor a use.
#[derive(Clone)]
pub enum Correction {
    Edit(Entry),
    Add(Entry),
    Remove(Take),
}

impl Correction {
    pub(super) fn entries(&self) -> &[Entry] {
        match self {
            Self::Edit(entry) | Self::Add(entry) => std::slice::from_ref(entry),
            Self::Remove(take) => &take.parts,
        }
    }
}

impl Goal {
    /// Grocy adds no stock to an inactive product, so that gets no note.
    pub fn is_announced(&self) -> bool {
        self.has_work && self.product.is_current && !self.product.holds_no_stock
    }

    pub fn is_met_by(&self, shelf: &Shelf) -> bool {
        self.target.agrees_with(&Holdings::of(shelf.entries(self.product.id)))
    }

    /// An upper bound on the corrections that lead from `shelf` to the goal.
    pub fn most_corrections(&self, shelf: &Shelf) -> usize {
        4 * (shelf.rows(self.product.id).len() + self.target.lots().count())
    }

    /// The next correction. Grocy merges and renumbers entries after each one, so it is worked out
    /// from the stock as it is now.
    pub fn next(&self, shelf: &Shelf, previous: Option<&Correction>) -> Option<Correction> {
        let entries = || shelf.entries(self.product.id);
        let in_lot = |lot: &Lot| entries().find(|it| Lot::from(*it) == *lot);
        // Grocy's spending report takes an entry's last edit for all that was bought of it.
        if let Some(Correction::Edit(edited)) = previous
            && let Some(merged) = entries().find(|it| it.id == edited.id).or(in_lot(&edited.into()))
            && merged.amount.exceeds(edited.amount)
            && merged.price.is_some_and(|price| !price.is_zero())
        {
            return Some(Correction::Edit(merged.clone()));
        }
        let held = Holdings::of(entries());
        let (surplus, lacking) = (held.beyond(&self.target), self.target.beyond(&held));
        let surplus_in = |entry: &Entry| {
            let (has, wants) = (held.amount(&entry.into()), self.target.amount(&entry.into()));
            has.exceeds(wants).then(|| has - wants)
        };
        let unwanted =
            || entries().filter(|it| surplus_in(it).is_some_and(|more| !it.amount.exceeds(more)));
        let pairs = unwanted()
            .take(MOST_COMPARED)
            .flat_map(|entry| lacking.iter().map(move |lack| (entry, lack)));
        let distance = |(entry, (lot, amount)): &(&Entry, &(Lot, Exact))| {
            (lot.differences(&Lot::from(*entry)), (entry.amount - *amount).abs())
        };
        if let Some((entry, (lot, amount))) = pairs.min_by_key(distance) {
            return Some(Correction::Edit(lot.entry(
                entry,
                if entry.amount.exceeds(*amount) { *amount } else { entry.amount },
            )));
        }
        if let Some((lot, amount)) = lacking.first() {
            return Some(match in_lot(lot) {
                Some(entry) => Correction::Edit(lot.entry(entry, entry.amount + *amount)),
                // Grocy cannot add open stock. It is added closed, with a date that keeps it from
                // merging, and the next correction edits it.
                None if lot.is_open => {
                    let apart = Lot { is_open: false, due: Some(LONG_AGO), ..lot.clone() };
                    Correction::Add(apart.entry(&self.new_entry(), *amount))
                }
                None => Correction::Add(lot.entry(&self.new_entry(), *amount)),
            });
        }
        let entry = unwanted().next().or_else(|| in_lot(&surplus.first()?.0))?;
        Some(self.removal(shelf, entry, surplus_in(entry)?))
    }

    fn removal(&self, shelf: &Shelf, entry: &Entry, surplus: Exact) -> Correction {
        let (lot, is_whole) = (Lot::from(entry), !entry.amount.exceeds(surplus));
        let is_priced_purchase =
            self.unbought.contains(&entry.stock_id) && entry.price.is_some_and(|it| !it.is_zero());
        let want = Want { entry: Some(entry.id), location: entry.location, ..Want::default() };
        let takes =
            shelf.clone().take(&self.product, if is_whole { entry.amount } else { surplus }, want);
        let take = takes.ok().and_then(|takes| takes.into_iter().next());
        let is_direct =
            |take: &Take| !take.needs_edits() && take.parts.iter().all(|part| part.id == entry.id);
        match take.filter(is_direct) {
            Some(take) if !is_priced_purchase => Correction::Remove(take),
            _ if !is_whole => Correction::Edit(lot.entry(entry, entry.amount - surplus)),
            Some(_) => Correction::Edit(Entry { price: None, ..entry.clone() }),
            None => Correction::Edit(Entry { is_open: true, due: Some(LONG_AGO), ..entry.clone() }),
        }
    }

    fn new_entry(&self) -> Entry {
        Entry { id: Id::planned(), product: self.product.id, ..Entry::default() }
    }

    /// Applies to `shelf` the corrections that it needs, and returns them.
    pub(super) fn foresee(&self, shelf: &mut Shelf) -> Vec<Correction> {
        let mut corrections = Vec::new();
        for _ in 0..self.most_corrections(shelf) {
            let Some(correction) = self.next(shelf, corrections.last()) else { break };
            match &correction {
                Correction::Edit(entry) => shelf.edit(entry),
                Correction::Add(entry) => {
                    shelf.put(entry.clone());
                    shelf.compact(self.product.id);
                }
                Correction::Remove(take) => take.parts.iter().for_each(|part| shelf.reduce(part)),
            }
            corrections.push(correction);
        }
        corrections
    }

    /// Adjusts the target to keep what another writer has booked meanwhile. Returns false if that
    /// writer removed goods that the target does not hold.
    pub fn make_room_for(&mut self, rows: &[Booking], before: &Shelf) -> bool {
        let own = rows.iter().filter(|row| row.product == self.product.id);
        for event in own.filter_map(|row| Event::of(&self.product, row, rows)) {
            if let Some(lot) = &event.from {
                // A use names no store.
                let is_it = |it: &Lot| Lot { store: lot.store.or(it.store), ..lot.clone() } == *it;
                let lot = before
                    .entries(self.product.id)
                    .map(Lot::from)
                    .find(is_it)
                    .unwrap_or(lot.clone());
                if event.amount.exceeds(self.target.amount(&lot)) {
                    return false;
                }
                self.target.add(&lot, -event.amount);
            }
            event.to.iter().for_each(|lot| self.target.add(lot, event.result()));
        }
        true
    }
}
