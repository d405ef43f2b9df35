//! A model of Grocy's stock entries. Calls are planned on it, and Grocy is then held against it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::Serialize;

use super::{Lot, floats};
use crate::model::kinds::Store;
use crate::model::{Family, Household, Location, Picked, Product, names};
use crate::problem::{Code, Result};
use crate::values::dates::days_between;
use crate::values::{Exact, Id};

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: Id<Self>,
    pub product: Id<Product>,
    /// What Grocy's actions take. Several rows can share one.
    pub stock_id: String,
    pub amount: Exact,
    /// Grocy's own float. Only sending exactly this empties the entry without leaving a crumb.
    pub float: f64,
    pub due: Option<Date>,
    pub purchased: Option<Date>,
    pub price: Option<Exact>,
    pub is_open: bool,
    pub opened: Option<Date>,
    pub location: Option<Id<Location>>,
    pub store: Option<Id<Store>>,
    pub note: Option<String>,
    pub has_user_values: bool,
}

/// The day, price and store of a purchase, which all its parts share.
pub type Terms = (Option<Date>, Option<Exact>, Option<Id<Store>>);

impl Entry {
    pub fn terms(&self) -> Terms {
        (self.purchased, self.price, self.store)
    }

    pub fn value(&self) -> Exact {
        self.amount * self.price.unwrap_or_default()
    }

    /// Not a float crumb, and not one of the empty or negative rows that Grocy allows.
    pub fn is_real(&self) -> bool {
        self.amount >= Exact::CRUMB
    }

    pub fn is_past(&self, today: Date) -> bool {
        self.due.is_some_and(|due| due < today)
    }

    /// For how many days after its date it may well still be in use.
    pub fn days_of_grace(&self) -> i64 {
        let kept =
            self.purchased.zip(self.due).map_or(0, |(bought, due)| days_between(bought, due));
        (kept / 4).clamp(3, 30)
    }

    /// One of several entries that a purchase made, a label for each unit.
    pub fn is_labelled_unit(&self) -> bool {
        self.stock_id.starts_with('x')
    }

    /// Grocy uses the entry with the least of these first.
    pub fn use_order(&self, product: &Product) -> impl Ord + use<> {
        let is_elsewhere =
            product.consume_location.is_none() || self.location != product.consume_location;
        // Grocy leaves ties to its index, which runs by product and ends in the amount.
        (is_elsewhere, !self.is_open, self.due, self.purchased, self.product, self.amount)
    }

    /// The same in all but amount and ids.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |it: &Self| {
            (it.due, it.purchased, it.price, it.is_open, it.opened, it.location, it.store)
        };
        gist(self) == gist(other) && self.note == other.note
    }

    fn merges_with(&self, other: &Self) -> bool {
        self.is_like(other)
            && [self, other].iter().all(|it| !it.is_labelled_unit() && !it.has_user_values)
    }
}

/// An amount of a product in its stock unit, as results show it.
#[derive(Clone, Serialize)]
pub struct Measured {
    pub id: Id<Product>,
    pub name: Option<String>,
    pub amount: Exact,
    pub unit: Option<String>,
}

impl Measured {
    pub fn new(household: &Household, id: Id<Product>, amount: Exact) -> Self {
        let unit = household.units.name_of(household.products.by_id(id).map(|it| it.stock_unit));
        Self { id, name: household.products.name_of(id), amount, unit }
    }
}

/// How much of a product is in one location.
#[derive(Serialize)]
pub struct Stocked {
    pub id: Option<Id<Location>>,
    pub name: Option<String>,
    pub amount: Exact,
}

#[derive(Clone, Default)]
pub struct Shelf {
    /// Each product's in id order.
    entries: BTreeMap<Id<Product>, Vec<Entry>>,
    /// The days of the priced purchases whose stock ids were merged.
    merged: BTreeSet<(Id<Product>, Date)>,
}

impl Shelf {
    /// `products` are known to have these entries and no others.
    pub fn holding(products: &[Id<Product>], entries: Vec<Entry>) -> Self {
        let empty = products.iter().map(|product| (*product, Vec::new()));
        let mut shelf = Self { entries: empty.collect(), ..Self::default() };
        entries.into_iter().for_each(|entry| shelf.put(entry));
        shelf
    }

    pub fn products(&self) -> Vec<Id<Product>> {
        self.entries.keys().copied().collect()
    }

    pub fn only(&self, products: &[Id<Product>]) -> Self {
        let entries = products.iter().map(|product| (*product, self.rows(*product).to_vec()));
        Self { entries: entries.collect(), merged: self.merged.clone() }
    }

    /// Takes on what `other` says of its products.
    pub fn adopt(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.merged.extend(other.merged);
    }

    /// The same stock, under the ids that `rename` gives its products.
    pub fn renamed(&self, rename: impl Fn(Id<Product>) -> Id<Product>) -> Self {
        let products: Vec<_> = self.entries.keys().map(|product| rename(*product)).collect();
        let entries = self.entries.values().flatten();
        Self::holding(
            &products,
            entries.map(|it| Entry { product: rename(it.product), ..it.clone() }).collect(),
        )
    }

    pub fn put(&mut self, entry: Entry) {
        self.rows_mut(entry.product).push(entry);
    }

    pub fn rows(&self, product: Id<Product>) -> &[Entry] {
        self.entries.get(&product).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn rows_mut(&mut self, product: Id<Product>) -> &mut Vec<Entry> {
        self.entries.entry(product).or_default()
    }

    pub fn entries(&self, product: Id<Product>) -> impl Iterator<Item = &Entry> {
        self.rows(product).iter().filter(|entry| entry.is_real())
    }

    pub fn has_any(&self, product: Id<Product>) -> bool {
        self.entries(product).next().is_some()
    }

    /// All rows, in the order in which Grocy uses them.
    pub fn in_use_order(&self, product: &Product) -> Vec<Entry> {
        let mut rows = self.rows(product.id).to_vec();
        rows.sort_by_key(|entry| entry.use_order(product));
        rows
    }

    /// As Grocy sums it, over all rows.
    pub fn total(&self, product: Id<Product>) -> Exact {
        self.rows(product).iter().map(|entry| entry.amount).sum()
    }

    pub fn sum(&self, product: Id<Product>, counts: impl Fn(&Entry) -> bool) -> Exact {
        self.entries(product).filter(|entry| counts(entry)).map(|entry| entry.amount).sum()
    }

    /// In the stock unit of the family's head.
    pub fn family_sum(&self, family: &Family<'_>, counts: impl Fn(&Entry) -> bool) -> Exact {
        family.iter().map(|(member, ratio)| self.sum(member.id, &counts) / *ratio).sum()
    }

    /// The stock of a family as if it were its head's own.
    pub fn pooled(
        &self,
        head: &Product,
        family: &Family<'_>,
        counts: impl Fn(&Product, &Entry) -> bool,
    ) -> Self {
        let mut pooled = Self::holding(&[head.id], Vec::new());
        for (member, ratio) in family {
            for entry in self.rows(member.id).iter().filter(|entry| counts(member, entry)) {
                pooled.put(Entry {
                    product: head.id,
                    amount: entry.amount / *ratio,
                    ..entry.clone()
                });
            }
        }
        pooled
    }

    pub fn by_location(&self, household: &Household, product: Id<Product>) -> Vec<Stocked> {
        let mut amounts: BTreeMap<Option<Id<Location>>, Exact> = BTreeMap::new();
        for entry in self.entries(product) {
            *amounts.entry(entry.location).or_default() += entry.amount;
        }
        let stocked = |(id, amount)| Stocked { id, name: household.locations.name_of(id), amount };
        amounts.into_iter().map(stocked).collect()
    }

    /// The entry that a call named by id or by its label's Grocycode. Grocy renumbers entries, so
    /// an id from an earlier answer may be stale.
    pub fn named_entry(&self, picked: &Picked<'_>, entry: Option<&str>) -> Result<Option<&Entry>> {
        let mut entries = self.entries(picked.product.id);
        let found = match (entry, &picked.stock_id) {
            (Some(typed), _) => entries.find(|entry| Some(entry.id) == names::any_id(typed)),
            (None, Some(stock_id)) => entries.find(|entry| entry.stock_id == *stock_id),
            (None, None) => return Ok(None),
        };
        found.map(Some).ok_or_else(|| {
            Code::NotFound.because(format!(
                "{} has no such stock entry now. Get its current entries with product_get.",
                picked.product.name
            ))
        })
    }

    /// Merges like entries as Grocy does: into the newest row, under the oldest stock id.
    pub fn compact(&mut self, product: Id<Product>) {
        let (mut kept, mut renamed) = (Vec::<Entry>::new(), Vec::new());
        let mut seen = BTreeSet::new();
        for mut entry in std::mem::take(self.rows_mut(product)) {
            if !seen.insert((Lot::from(&entry).key(), entry.price))
                && let Some(index) = kept.iter().position(|other| other.merges_with(&entry))
            {
                let older = kept.remove(index);
                entry.amount = (entry.amount + older.amount).as_stored();
                entry.float = floats::stored(entry.float + older.float);
                let mut ids = [entry.stock_id, older.stock_id];
                ids.sort_by_key(Clone::clone);
                entry.stock_id = ids[0].clone();
                if !ids[0].is_empty() && ids[0] != ids[1] && entry.price > Some(Exact::ZERO) {
                    self.merged.extend(entry.purchased.map(|day| (product, day)));
                }
                renamed.push(ids);
            }
            kept.push(entry);
        }
        // Every row that has a merged stock id loses it, also one that was not merged.
        for [new, old] in renamed.into_iter().filter(|[new, _]| !new.is_empty()) {
            kept.iter_mut()
                .filter(|it| it.stock_id == old)
                .for_each(|it| it.stock_id = new.clone());
        }
        *self.rows_mut(product) = kept;
    }

    fn compacted(&self, product: Id<Product>) -> Self {
        let mut later = self.only(&[product]);
        later.compact(product);
        later
    }

    /// Whether Grocy's next merge changes anything.
    pub fn has_like_entries(&self, product: Id<Product>) -> bool {
        self.compacted(product).rows(product).len() < self.rows(product).len()
    }

    /// The days of the priced purchases that have been merged, or that Grocy's next merge takes.
    pub fn merged_days(&self, product: Id<Product>) -> impl Iterator<Item = Date> + use<> {
        self.compacted(product)
            .merged
            .into_iter()
            .filter(move |it| it.0 == product)
            .map(|(_, day)| day)
    }

    /// The same amounts in the same places, as open and as due, however they are split into rows.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut difference: BTreeMap<_, Exact> = BTreeMap::new();
        for (shelf, sign) in [(self, Exact::ONE), (other, -Exact::ONE)] {
            for entry in shelf.entries.values().flatten() {
                let gist = (entry.product, entry.location, entry.is_open, entry.due);
                *difference.entry(gist).or_default() += entry.amount * sign;
            }
        }
        // Grocy's floats err by the size of a product's total, however small the part.
        let totals: BTreeMap<_, _> = self.entries.keys().map(|it| (*it, self.total(*it))).collect();
        difference.into_iter().all(|((product, ..), left)| {
            let total = totals.get(&product).copied().unwrap_or_default();
            total.is_same_as(total + left)
        })
    }
}
