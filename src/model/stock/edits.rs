//! Applies edits of stock entries to the journal rows before them. As in Grocy's own spending
//! report, an edit corrects the purchase.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use super::{Booking, BookingKind};
use crate::model::Product;
use crate::model::kinds::Store;
use crate::values::{Exact, Id};

/// Tells the purchases under one stock id apart. When Grocy merges two entries, it gives one id to
/// all that either has ever shared its own with, whatever that cost.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    product: Id<Product>,
    purchased: Option<Date>,
    price: Exact,
}

impl Look {
    fn of(row: &Booking) -> Self {
        let price = row.price.unwrap_or_default();
        Self { product: row.product, purchased: row.purchased, price }
    }
}

#[derive(Default)]
struct Changes {
    amount: Exact,
    price: Option<Option<Exact>>,
    store: Option<Option<Id<Store>>>,
    purchased: Option<Date>,
    /// The entry before each of its edits, newest first.
    looks: Vec<Look>,
    /// A row has been seen that brought the entry.
    is_explained: bool,
}

impl Changes {
    fn over(mut self, earlier: Self) -> Self {
        self.looks.extend(earlier.looks);
        Self {
            amount: self.amount + earlier.amount,
            price: self.price.or(earlier.price),
            store: self.store.or(earlier.store),
            purchased: self.purchased.or(earlier.purchased),
            looks: self.looks,
            is_explained: earlier.is_explained,
        }
    }
}

#[derive(Default)]
pub struct Edits {
    /// The later halves that still wait for their earlier ones, by correlation.
    unpaired: HashMap<Option<String>, Booking>,
    by_stock_id: BTreeMap<String, Vec<Changes>>,
    /// The changes to goods that an undo has put back under a new stock id.
    put_back: Vec<Changes>,
    /// What an edit counts for where an undo has changed the amount that it started from.
    restated: BTreeMap<Id<Booking>, Exact>,
}

impl Edits {
    pub fn new(restated: BTreeMap<Id<Booking>, Exact>) -> Self {
        Self { restated, ..Self::default() }
    }

    /// From an older mark than any so far.
    pub fn restate(&mut self, mut older: BTreeMap<Id<Booking>, Exact>) {
        older.append(&mut self.restated);
        self.restated = older;
    }

    /// Takes the journal's rows newest first, so the last edit wins. A row that no longer stands
    /// changes nothing, but still tells where an entry came from.
    pub fn correct(&mut self, row: &mut Booking, stands: bool) {
        if row.kind == BookingKind::Open {
            self.link_rest_of(row);
        }
        match row.kind {
            BookingKind::EditAfter => {
                drop(self.unpaired.insert(row.correlation.clone(), row.clone()))
            }
            BookingKind::EditBefore => self.note(row, stands),
            _ if stands => self.apply(row),
            _ => {}
        }
    }

    /// For a row by which an undo has added stock. What was edited of that since is about the
    /// purchase that it looks like.
    pub fn trace_back(&mut self, correction: &Booking) {
        let (look, all) = (Look::of(correction), self.by_stock_id.get_mut(&correction.stock_id));
        let changes =
            all.into_iter().flat_map(|all| all.extract_if(.., |it| it.looks.contains(&look)));
        self.put_back.extend(changes);
    }

    /// Opening part of an entry gives the rest a new stock id, which no row mentions. Grocy makes
    /// its ids from the clock, so that one lies just after the opening's own.
    fn link_rest_of(&mut self, opened: &Booking) {
        let look = Look::of(opened);
        let is_rest = |it: &mut Changes| !it.is_explained && it.looks.last() == Some(&look);
        let rests: Vec<_> = self
            .by_stock_id
            .iter_mut()
            .filter(|(stock_id, _)| Some(*stock_id) > opened.transaction.as_ref())
            .flat_map(|(_, all)| all.extract_if(.., is_rest))
            .collect();
        for rest in rests {
            self.join(&opened.stock_id, &[look], rest);
        }
    }

    fn note(&mut self, before: &Booking, stands: bool) {
        let Some(after) = self.unpaired.remove(&before.correlation) else { return };
        let mut changes = Changes { looks: vec![Look::of(before)], ..Changes::default() };
        if stands {
            let restated = self.restated.get(&after.id).copied();
            changes.amount = restated.unwrap_or(after.amount - before.amount);
            changes.price = (after.price != before.price).then_some(after.price);
            changes.store = (after.store != before.store).then_some(after.store);
            changes.purchased = after.purchased.filter(|day| Some(*day) != before.purchased);
        } else if self.about(&after).is_none() {
            return;
        }
        self.join(&before.stock_id, &[Look::of(before), Look::of(&after)], changes);
    }

    /// Makes one of these changes and the later ones to an entry that has looked so.
    fn join(&mut self, stock_id: &str, looks: &[Look], earlier: Changes) {
        let all = self.by_stock_id.entry(stock_id.into()).or_default();
        let later = all.extract_if(.., |it| it.looks.iter().any(|look| looks.contains(look)));
        let joined = later.fold(Changes::default(), Changes::over).over(earlier);
        all.push(joined);
    }

    fn about(&mut self, row: &Booking) -> Option<&mut Changes> {
        let all = self.by_stock_id.get_mut(&row.stock_id)?;
        all.iter_mut().find(|changes| changes.looks.contains(&Look::of(row)))
    }

    fn apply(&mut self, row: &mut Booking) {
        let look = Look::of(row);
        let is_its = |it: &mut Changes| row.is_addition() && it.looks.contains(&look);
        for later in Vec::from_iter(self.put_back.extract_if(.., is_its)) {
            self.join(&row.stock_id, &[look], later);
        }
        let Some(changes) = self.about(row) else { return };
        row.price = changes.price.unwrap_or(row.price);
        if row.is_addition() {
            changes.is_explained = true;
            row.store = changes.store.unwrap_or(row.store);
            row.purchased = changes.purchased.or(row.purchased);
            // Merged purchases share an entry; what one cannot give up falls to the one before.
            // A whole refund leaves a crumb, which was not bought.
            let left = Some(row.amount + changes.amount).filter(|it| *it >= Exact::CRUMB);
            let amount = left.unwrap_or_default();
            (changes.amount, row.amount) = (changes.amount - (amount - row.amount), amount);
        }
    }
}
