//! Stock by what it is like, however Grocy has split it into rows or numbered those.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{Booking, Entry};
use crate::model::Location;
use crate::model::kinds::Store;
use crate::values::{Exact, Id};

/// All that an edit of an entry can set, but its amount.
#[derive(Clone, Debug, Default)]
pub struct Lot {
    pub location: Option<Id<Location>>,
    pub due: Option<Date>,
    pub purchased: Option<Date>,
    pub price: Option<Exact>,
    pub store: Option<Id<Store>>,
    pub is_open: bool,
    pub note: Option<String>,
}

/// What lots are looked up by. It leaves out the price, which is only nearly the same in equal lots.
pub type LotKey =
    (Option<Date>, Option<Date>, Option<Id<Location>>, Option<Id<Store>>, bool, Option<String>);

/// The journal cuts a price to 14 digits.
fn is_same_price(one: Option<Exact>, other: Option<Exact>) -> bool {
    let is_close = |(one, other): (Exact, Exact)| {
        (one - other).abs() <= (one.abs() + Exact::ONE) * Exact::CRUMB * Exact::one_in(1_000)
    };
    one == other || one.zip(other).is_some_and(is_close)
}

impl Lot {
    pub fn key(&self) -> LotKey {
        (self.due, self.purchased, self.location, self.store, self.is_open, self.note.clone())
    }

    pub fn differences(&self, other: &Self) -> usize {
        let same = [
            self.location == other.location,
            self.due == other.due,
            self.purchased == other.purchased,
            is_same_price(self.price, other.price),
            self.store == other.store,
            self.is_open == other.is_open,
            self.note == other.note,
        ];
        same.into_iter().filter(|is_same| !is_same).count()
    }

    /// With the changes that made `after` of `before`.
    pub fn changed_like(&self, before: &Self, after: &Self) -> Self {
        fn pick<T: Clone + PartialEq>(own: &T, before: &T, after: &T) -> T {
            if before == after { own.clone() } else { after.clone() }
        }
        Self {
            location: pick(&self.location, &before.location, &after.location),
            due: pick(&self.due, &before.due, &after.due),
            purchased: pick(&self.purchased, &before.purchased, &after.purchased),
            price: if is_same_price(before.price, after.price) { self.price } else { after.price },
            store: pick(&self.store, &before.store, &after.store),
            is_open: pick(&self.is_open, &before.is_open, &after.is_open),
            note: pick(&self.note, &before.note, &after.note),
        }
    }

    /// `entry` as part of this lot, with this amount.
    pub fn entry(&self, entry: &Entry, amount: Exact) -> Entry {
        let Self { location, due, purchased, price, store, is_open, note } = self.clone();
        let float = if amount == entry.amount { entry.float } else { amount.float() };
        let opened = entry.opened.filter(|_| is_open);
        Entry {
            amount,
            float,
            location,
            due,
            purchased,
            price,
            store,
            is_open,
            opened,
            note,
            ..entry.clone()
        }
    }
}

impl PartialEq for Lot {
    fn eq(&self, other: &Self) -> bool {
        self.differences(other) == 0
    }
}

impl From<&Entry> for Lot {
    fn from(entry: &Entry) -> Self {
        let Entry { location, due, purchased, price, store, is_open, .. } = *entry;
        Self { location, due, purchased, price, store, is_open, note: entry.note.clone() }
    }
}

impl From<&Booking> for Lot {
    fn from(row: &Booking) -> Self {
        let Booking { location, due, purchased, price, store, is_open, .. } = *row;
        Self { location, due, purchased, price, store, is_open, note: row.note.clone() }
    }
}

/// How much there is of each lot of one product.
#[derive(Clone, Debug, Default)]
pub struct Holdings(BTreeMap<LotKey, Vec<(Lot, Exact)>>);

impl Holdings {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        entries.into_iter().map(|entry| (Lot::from(entry), entry.amount)).collect()
    }

    pub fn add(&mut self, lot: &Lot, amount: Exact) {
        let alike = self.0.entry(lot.key()).or_default();
        match alike.iter_mut().find(|(held, _)| held == lot) {
            Some((_, held)) => *held += amount,
            None => alike.push((lot.clone(), amount)),
        }
    }

    pub fn remove(&mut self, lot: &Lot) -> Option<(Lot, Exact)> {
        self.0.get_mut(&lot.key())?.extract_if(.., |(held, _)| held == lot).next()
    }

    pub fn amount(&self, lot: &Lot) -> Exact {
        let mut alike = self.0.get(&lot.key()).into_iter().flatten();
        alike.find(|(held, _)| held == lot).map(|(_, amount)| *amount).unwrap_or_default()
    }

    pub fn lots(&self) -> impl Iterator<Item = &(Lot, Exact)> {
        self.0.values().flatten()
    }

    pub fn total(&self) -> Exact {
        self.lots().map(|(_, amount)| *amount).sum()
    }

    /// What this has more of than `other`.
    pub fn beyond(&self, other: &Self) -> Vec<(Lot, Exact)> {
        let more = self.lots().filter(|(lot, amount)| amount.exceeds(other.amount(lot)));
        more.map(|(lot, amount)| (lot.clone(), *amount - other.amount(lot))).collect()
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.beyond(other).is_empty() && other.beyond(self).is_empty()
    }
}

impl FromIterator<(Lot, Exact)> for Holdings {
    fn from_iter<I: IntoIterator<Item = (Lot, Exact)>>(amounts: I) -> Self {
        let mut holdings = Self::default();
        amounts.into_iter().for_each(|(lot, amount)| holdings.add(&lot, amount));
        holdings
    }
}
