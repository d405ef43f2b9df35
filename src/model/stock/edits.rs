//! Applies edits of stock entries to the journal rows before them. As in Grocy's own spending
//! report, an edit corrects the purchase.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use super::{Booking, Kind};
use crate::model::kinds::Store;
use crate::values::{Exact, Id};

#[derive(Default)]
struct Changes {
    amount: Exact,
    price: Option<Option<Exact>>,
    store: Option<Option<Id<Store>>>,
    purchased: Option<Date>,
    /// The entry before its first edit, for as long as no row has been seen that brought it.
    unexplained: Option<Booking>,
}

#[derive(Default)]
pub struct Edits {
    /// The later halves that still wait for their earlier ones, by correlation.
    unpaired: HashMap<Option<String>, Booking>,
    by_stock_id: HashMap<String, Changes>,
    /// What an edit counts for where an undo has changed the amount that it started from.
    restated: BTreeMap<Id<Booking>, Exact>,
}

impl Edits {
    pub fn new(restated: BTreeMap<Id<Booking>, Exact>) -> Self {
        Self { restated, ..Self::default() }
    }

    /// Opening part of an entry gives the rest a new stock id, which no row mentions. Grocy makes
    /// its ids from the clock, so that one lies just after the opening's own.
    pub fn link_rest_of(&mut self, opened: &Booking) {
        let gist = |row: &Booking| (row.product, row.purchased, row.price);
        let is_rest = |stock_id: &String, changes: &mut Changes| {
            Some(stock_id) > opened.transaction.as_ref()
                && changes.unexplained.as_ref().is_some_and(|row| gist(row) == gist(opened))
        };
        for (_, rest) in self.by_stock_id.extract_if(is_rest).collect::<Vec<_>>() {
            let changes = self.by_stock_id.entry(opened.stock_id.clone()).or_default();
            changes.amount += rest.amount;
            changes.price = changes.price.or(rest.price);
            changes.store = changes.store.or(rest.store);
            changes.purchased = changes.purchased.or(rest.purchased);
            changes.unexplained = rest.unexplained;
        }
    }

    /// Takes the journal's rows newest first, so the last edit wins.
    pub fn correct(&mut self, row: &mut Booking) {
        match row.kind {
            Kind::EditAfter => drop(self.unpaired.insert(row.correlation.clone(), row.clone())),
            Kind::EditBefore => self.note(row),
            _ => self.apply(row),
        }
    }

    fn note(&mut self, before: &Booking) {
        let Some(after) = self.unpaired.remove(&before.correlation) else { return };
        let changes = self.by_stock_id.entry(before.stock_id.clone()).or_default();
        let restated = self.restated.get(&after.id).copied();
        changes.amount += restated.unwrap_or(after.amount - before.amount);
        changes.unexplained = Some(before.clone());
        changes.price = changes.price.or((after.price != before.price).then_some(after.price));
        changes.store = changes.store.or((after.store != before.store).then_some(after.store));
        changes.purchased =
            changes.purchased.or(after.purchased.filter(|day| Some(*day) != before.purchased));
    }

    fn apply(&mut self, row: &mut Booking) {
        let Some(changes) = self.by_stock_id.get_mut(&row.stock_id) else { return };
        row.price = changes.price.unwrap_or(row.price);
        if row.is_addition() {
            changes.unexplained = None;
            row.store = changes.store.unwrap_or(row.store);
            row.purchased = changes.purchased.or(row.purchased);
            // Merged purchases share an entry; what one cannot give up falls to the one before.
            let amount = (row.amount + changes.amount).max(Exact::ZERO);
            (changes.amount, row.amount) = (changes.amount - (amount - row.amount), amount);
        }
    }
}
