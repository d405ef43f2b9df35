//! The stock that an undo must end with, and the corrections that lead there from any other.

use jiff::civil::Date;

use super::events::Event;
use crate::model::Product;
use crate::model::stock::{Booking, Entry, Holdings, Lot, Shelf, Take, Want};
use crate::undo::mark::UndoMark;
use crate::values::{Exact, Id, dates};

/// Open and this old, an entry is the first that Grocy takes in its place.
const LONG_AGO: Date = Date::constant(1970, 1, 1);

#[derive(Clone)]
pub struct Goal {
    pub product: Product,
    pub target: Holdings,
    /// Still without its corrections.
    pub mark: UndoMark,
    /// Even if nothing needs correcting.
    pub must_mark: bool,
    /// Whether any correction or mark is foreseen.
    pub has_work: bool,
    /// The stock ids of purchases that stay in Grocy's journal. Its own reports go by their last edit.
    pub unbought: Vec<String>,
}

/// One request's worth. None counts as bought or used.
#[derive(Clone)]
pub enum Correction {
    Edit(Entry),
    Add(Entry),
    Remove(Take),
}

impl Goal {
    pub fn is_met_by(&self, shelf: &Shelf) -> bool {
        self.target.agrees_with(&Holdings::of(shelf.entries(self.product.id)))
    }

    /// No way there takes more.
    pub fn most_corrections(&self, shelf: &Shelf) -> usize {
        4 * (shelf.rows(self.product.id).len() + self.target.beyond(&Holdings::default()).len())
    }

    /// Grocy merges and renumbers entries at each, so every one is worked out from the stock as it then is.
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
            surplus.iter().find(|(lot, _)| *lot == Lot::from(entry)).map(|(_, amount)| *amount)
        };
        let unwanted =
            || entries().filter(|it| surplus_in(it).is_some_and(|more| !it.amount.exceeds(more)));
        let pairs = unwanted().flat_map(|entry| lacking.iter().map(move |lack| (entry, lack)));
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
                // Nothing is added open. Under another date it joins no entry until it is edited.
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

    /// The corrections that `shelf` needs, which it is left with.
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

    /// The entry that carries the mark into the journal.
    pub fn marker(&self) -> Entry {
        let (note, location) = (Some(self.mark.to_string()), self.product.location);
        Entry {
            amount: UndoMark::TRACE,
            due: Some(dates::NEVER),
            location,
            note,
            ..self.new_entry()
        }
    }

    /// Keeps what somebody else has booked meanwhile. False if that took goods which are not wanted.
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
