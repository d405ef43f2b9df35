//! Applies edits of stock entries to the journal rows before them. As in Grocy's own spending
//! report, an edit corrects the purchase.

use std::collections::HashMap;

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
}

#[derive(Default)]
pub struct Edits {
    /// The later halves that still wait for their earlier ones, by correlation.
    unpaired: HashMap<Option<String>, Booking>,
    by_stock_id: HashMap<String, Changes>,
}

impl Edits {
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
        changes.amount += after.amount - before.amount;
        changes.price = changes.price.or((after.price != before.price).then_some(after.price));
        changes.store = changes.store.or((after.store != before.store).then_some(after.store));
        changes.purchased =
            changes.purchased.or(after.purchased.filter(|day| Some(*day) != before.purchased));
    }

    fn apply(&mut self, row: &mut Booking) {
        let Some(changes) = self.by_stock_id.get_mut(&row.stock_id) else { return };
        row.price = changes.price.unwrap_or(row.price);
        if row.is_addition() {
            row.store = changes.store.unwrap_or(row.store);
            row.purchased = changes.purchased.or(row.purchased);
            // Merged purchases share an entry; what one cannot give up falls to the one before.
            let amount = (row.amount + changes.amount).max(Exact::ZERO);
            (changes.amount, row.amount) = (changes.amount - (amount - row.amount), amount);
        }
    }
}
