//! A model of Grocy's stock entries. Tools plan on it, and afterwards hold Grocy's state against it.

use std::collections::BTreeMap;

use crate::tools::household::{Picked, Product};
use crate::tools::prelude::*;

#[derive(Clone, Default)]
pub struct Entry {
    pub id: Id,
    pub product: Id,
    /// What Grocy's actions take. Several rows can share one.
    pub stock_id: String,
    pub amount: Decimal,
    /// Grocy's own float. Only sending exactly this empties the entry without leaving a crumb.
    pub float: f64,
    pub due: Option<Date>,
    pub purchased: Option<Date>,
    pub price: Option<Decimal>,
    pub is_open: bool,
    pub location: Option<Id>,
    pub store: Option<Id>,
    pub note: Option<String>,
}

impl From<Row> for Entry {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            product: row.integer("product_id").unwrap_or_default(),
            stock_id: row.text("stock_id").unwrap_or_default(),
            amount: row.amount("amount"),
            float: row.get("amount").as_f64().unwrap_or_default(),
            due: row.date("best_before_date"),
            purchased: row.date("purchased_date"),
            price: row.number("price"),
            is_open: row.flag("open"),
            location: row.integer("location_id"),
            store: row.integer("shopping_location_id"),
            note: row.text("note"),
        }
    }
}

impl Entry {
    /// Not a float crumb, and not one of the empty or negative rows that Grocy allows.
    pub fn is_real(&self) -> bool {
        self.amount >= number::CRUMB
    }

    pub fn is_past(&self, today: Date) -> bool {
        self.due.is_some_and(|due| due < today)
    }
}

/// Entries by product, each product's in id order.
#[derive(Clone, Default)]
pub struct Shelf(BTreeMap<Id, Vec<Entry>>);

impl Shelf {
    pub async fn whole(call: &Call) -> Result<Self> {
        Ok(Self::holding(&[], call.grocy.all(table("stock")).await?))
    }

    pub async fn of(call: &Call, products: &[Id]) -> Result<Self> {
        Ok(Self::holding(products, call.grocy.among(table("stock"), "product_id", products).await?))
    }

    fn holding(products: &[Id], entries: Vec<Entry>) -> Self {
        let mut shelf = Self(products.iter().map(|product| (*product, Vec::new())).collect());
        entries.into_iter().for_each(|entry| shelf.put(entry));
        shelf
    }

    pub fn only(&self, products: &[Id]) -> Self {
        Self(products.iter().map(|product| (*product, self.rows(*product).to_vec())).collect())
    }

    /// Widens a part of `whole` by one product.
    pub fn include(&mut self, whole: &Self, product: Id) {
        self.0.entry(product).or_insert_with(|| whole.rows(product).to_vec());
    }

    pub fn put(&mut self, entry: Entry) {
        self.rows_mut(entry.product).push(entry);
    }

    pub fn rows(&self, product: Id) -> &[Entry] {
        self.0.get(&product).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn rows_mut(&mut self, product: Id) -> &mut Vec<Entry> {
        self.0.entry(product).or_default()
    }

    pub fn entries(&self, product: Id) -> impl Iterator<Item = &Entry> {
        self.rows(product).iter().filter(|entry| entry.is_real())
    }

    /// All rows, in the order in which Grocy uses them.
    pub fn in_use_order(&self, product: &Product) -> Vec<Entry> {
        let mut rows = self.rows(product.id).to_vec();
        let is_elsewhere = |entry: &Entry| {
            product.consume_location.is_none() || entry.location != product.consume_location
        };
        // Grocy leaves ties to its index, which ends in the amount.
        rows.sort_by_key(|entry| {
            (is_elsewhere(entry), !entry.is_open, entry.due, entry.purchased, entry.amount)
        });
        rows
    }

    /// As Grocy sums it, over all rows.
    pub fn total(&self, product: Id) -> Decimal {
        self.rows(product).iter().map(|entry| entry.amount).sum()
    }

    pub fn sum(&self, product: Id, counts: impl Fn(&Entry) -> bool) -> Decimal {
        self.entries(product).filter(|entry| counts(entry)).map(|entry| entry.amount).sum()
    }

    /// The entry that a call named by id or by its label's Grocycode. Grocy renumbers entries, so
    /// an id from an earlier answer may be stale.
    pub fn named_entry(&self, picked: &Picked<'_>, entry: Option<&str>) -> Result<Option<Entry>> {
        let mut entries = self.entries(picked.product.id);
        let found = match (entry, &picked.stock_id) {
            (Some(typed), _) => {
                let id = names::explicit_id(typed).or(names::bare_id(typed));
                entries.find(|entry| Some(entry.id) == id)
            }
            (None, Some(stock_id)) => entries.find(|entry| entry.stock_id == *stock_id),
            (None, None) => return Ok(None),
        };
        let gone = || {
            format!(
                "{} has no such stock entry now. Get its current entries with product_get.",
                picked.product.name
            )
        };
        found.cloned().map(Some).ok_or_else(|| Code::NotFound.because(gone()))
    }

    /// The same amounts in the same places, opened or not, however they are split into rows.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut difference: BTreeMap<(Id, Option<Id>, bool), Decimal> = BTreeMap::new();
        for (shelf, sign) in [(self, Decimal::ONE), (other, Decimal::NEGATIVE_ONE)] {
            for entry in shelf.0.values().flatten() {
                *difference.entry((entry.product, entry.location, entry.is_open)).or_default() +=
                    entry.amount * sign;
            }
        }
        difference.into_values().all(|left| number::same(left, Decimal::ZERO))
    }

    /// Reads these products back after the writes, and verifies them against this plan.
    pub async fn confirm(&self, call: &Call) -> Option<Self> {
        let products: Vec<Id> = self.0.keys().copied().collect();
        let actual = call.read_back(Self::of(call, &products).await)?;
        call.verify(self.agrees_with(&actual));
        Some(actual)
    }

    /// The state to report: the plan in a preview, otherwise Grocy's own if it can be read.
    pub async fn outcome(self, call: &Call) -> Option<Self> {
        if call.is_preview() { Some(self) } else { self.confirm(call).await }
    }
}
