//! What an edit of a stock entry or of a product needs to know of the stock.

use super::{stock_entry, stock_unit};
use crate::catalog;
use crate::grocy::columns::{
    ACTIVE, AMOUNT, NO_OWN_STOCK, PRICE, PURCHASED, SHELF_LIFE_DAYS, STOCK_UNIT, STORE,
};
use crate::grocy::{Loader, Records, Row, read_if, together};
use crate::model::Product;
use crate::model::stock::{Booking, Entry, Shelf};
use crate::problem::{Code, Result};
use crate::values::Exact;

/// Empty for an edit that does not reach into the stock.
#[derive(Default)]
pub struct StockFacts {
    shelf: Option<Shelf>,
    /// The transaction that made an entry.
    pub(super) origin: Option<String>,
    /// What the journal says of that day's purchases, if the edit corrects an entry's purchase.
    pub(super) journal: Vec<Booking>,
    /// The last price of another day's purchase, if the edit corrects a price.
    pub(super) usual_price: Option<Exact>,
    /// The call says "newest Bread", which names a purchase more than an entry.
    pub is_by_age: bool,
    pub(super) unit_change: Option<stock_unit::Facts>,
}

impl StockFacts {
    /// `changes` tells whether the edit sets or clears the column of that name.
    pub async fn load(
        grocy: Loader<'_>,
        records: &Records,
        row: &Row,
        changes: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut facts = Self::default();
        if *records.entity == catalog::ENTRIES {
            let entry = Entry::from(row.clone());
            let (product, has_fields) = ([entry.product], !records.user_fields.is_empty());
            let is_of_purchase =
                [PRICE.0, STORE.0, PURCHASED.0, AMOUNT.0].into_iter().any(&changes);
            together!(
                journal = read_if(
                    is_of_purchase,
                    grocy.purchases_of(entry.product, entry.purchased.as_slice())
                ),
                usual_price = read_if(changes(PRICE.0), stock_entry::usual_price(grocy, &entry)),
                shelf = grocy.shelf(&product),
                origin = read_if(has_fields, stock_entry::origin(grocy, &entry))
            );
            (facts.shelf, facts.origin, facts.journal) = (Some(shelf), origin, journal);
            facts.usual_price = usual_price;
        } else if *records.entity == catalog::PRODUCTS
            && [STOCK_UNIT.0, NO_OWN_STOCK.0, ACTIVE.0, SHELF_LIFE_DAYS.0].into_iter().any(&changes)
        {
            let (product, id) = (Product::from(row.clone()), [row.id()]);
            let of_units = async { stock_unit::Facts::load(grocy, &product).await.map(Some) };
            together!(
                shelf = grocy.shelf(&id),
                of_units = read_if(changes(STOCK_UNIT.0), of_units)
            );
            (facts.shelf, facts.unit_change) = (Some(shelf), of_units);
        }
        Ok(facts)
    }

    /// All that came in under this entry's stock id.
    pub(super) fn amount_bought(&self, entry: &Entry) -> Exact {
        let added = self.journal.iter().filter(|it| it.is_addition() && !it.is_undone);
        added.filter(|it| it.stock_id == entry.stock_id).map(|it| it.amount).sum()
    }

    pub(super) fn shelf(&self) -> Result<&Shelf> {
        self.shelf.as_ref().ok_or_else(|| Code::bug("The stock for an edit was not loaded."))
    }
}

#[cfg(test)]
#[path = "stock_facts_test.rs"]
mod tests;
