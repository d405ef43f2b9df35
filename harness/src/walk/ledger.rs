//! The oracle's own record: which bookings stand, and what was really bought, used and spoiled.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde_json::Value;

use super::books::Holdings;
use super::rules::{self, Rule};
use super::{id, is_near, number, text};

/// As `history` names them.
pub const TOTALS: [&str; 4] = ["bought", "spent", "used", "spoiled"];
const BOUGHT: usize = 0;
pub const SPENT: usize = 1;
pub const USED: usize = 2;
pub const SPOILED: usize = 3;
/// The value of what counts found and recipes made, which Grocy takes as spent too.
pub const FOUND: usize = 4;
/// The amount that came in with a price.
pub const PRICED: usize = 5;

/// Money is shown in cents, and a total may start from a figure that was shown.
pub const CENT: f64 = 0.011;

/// `None` is a total that the oracle cannot tell, until it has been read from the server or Grocy.
pub type Totals = [Option<f64>; 6];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Purchase,
    Use,
    Count {
        is_whole: bool,
    },
    Edit {
        of_amount: bool,
        of_price: bool,
    },
    /// A move, an opening, or what a recipe produced.
    Other,
}

pub struct Booking {
    pub id: i64,
    pub product: i64,
    pub transaction: String,
    pub kind: Kind,
    pub stands: bool,
    stock_id: String,
    /// What it did to the product's amount, and to its totals.
    change: f64,
    adds: [f64; 6],
    /// Whether it brought goods in.
    is_origin: bool,
    /// The day and price of its goods' purchase.
    lot: (String, f64),
    /// What its undo does to the amount cannot be told.
    is_doubtful: bool,
}

impl Booking {
    fn revises_purchase(&self) -> bool {
        matches!(self.kind, Kind::Edit { of_amount, of_price } if of_amount || of_price)
    }

    fn sets_amount(&self) -> bool {
        matches!(self.kind, Kind::Count { .. } | Kind::Edit { of_amount: true, .. })
    }
}

/// What an undo must make of one product.
pub enum Expected {
    /// The same bookings have stood before. `is_in_order` if only later ones were undone since.
    Exactly {
        holdings: Holdings,
        is_in_order: bool,
    },
    ChangeBy(f64),
    ChangeWithin(RangeInclusive<f64>),
    Unknown,
}

/// The history of one product.
pub struct Account {
    pub bookings: Vec<Booking>,
    pub totals: Totals,
    /// How things were when just these bookings stood.
    states: BTreeMap<Vec<i64>, (Holdings, Totals)>,
    /// For each undo, the oldest booking that it took back, and the newest that there was.
    undos: Vec<(i64, i64)>,
    /// The rules that Grocy's own figures met when they were last looked at.
    pub right_figures: BTreeSet<Rule>,
    /// Those figures, and the bookings that stood.
    pub judged: Option<(Value, Vec<i64>)>,
}

impl Default for Account {
    fn default() -> Self {
        Self {
            bookings: Vec::new(),
            totals: [Some(0.0); 6],
            states: BTreeMap::new(),
            undos: Vec::new(),
            right_figures: BTreeSet::new(),
            judged: None,
        }
    }
}

/// What a caller set out to do, where the journal's rows do not say.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Count { is_whole: bool },
    Edit,
    Other,
}

fn priced(amount: f64, price: f64) -> f64 {
    if price > 0.0 { amount } else { 0.0 }
}

fn lot_of(row: &Value) -> (String, f64) {
    // Grocy keeps 14 digits of a price that is sent back to it.
    (text(&row["purchased_date"]).into(), (number(&row["price"]) * 1e9).round() / 1e9)
}

impl Account {
    /// `rows` are the journal rows that one call added for this product.
    pub fn enter(&mut self, rows: &[&Value], intent: Intent) {
        let edited = |which: &str| rows.iter().find(|row| row["transaction_type"] == which);
        let edit = edited("stock-edit-old").zip(edited("stock-edit-new"));
        let edit_kind =
            edit.filter(|_| intent == Intent::Edit).map(|(old, new)| self.edit(old, new));
        for row in rows {
            let (amount, sort) = (number(&row["amount"]), text(&row["transaction_type"]));
            let price = number(&row["price"]);
            let is_origin = amount > 0.0
                && ["purchase", "inventory-correction", "self-production"].contains(&sort);
            let kind = match (intent, sort) {
                (Intent::Count { is_whole }, _) => Kind::Count { is_whole },
                (_, "purchase") => Kind::Purchase,
                (_, "consume") => Kind::Use,
                _ => edit_kind.unwrap_or(Kind::Other),
            };
            // No booking can tell Grocy again what a recipe produced, once an edit has made it forget.
            let is_produced = |it: &Booking| it.is_origin && it.kind == Kind::Other;
            if sort == "stock-edit-new"
                && self.bookings.iter().any(|it| is_produced(it) && row["stock_id"] == it.stock_id)
            {
                self.right_figures.remove(rules::SPENDING);
                self.right_figures.remove(rules::AVERAGE_PRICE);
            }
            let mut adds = [0.0; 6];
            match kind {
                Kind::Purchase => (adds[BOUGHT], adds[SPENT]) = (amount, amount * price),
                Kind::Use => adds[if row["spoiled"] == 1 { SPOILED } else { USED }] = -amount,
                _ if is_origin => adds[FOUND] = amount * price,
                _ => {}
            }
            adds[PRICED] = if is_origin { priced(amount, price) } else { 0.0 };
            self.add(adds, 1.0);
            self.bookings.push(Booking {
                id: id(&row["id"]),
                product: id(&row["product_id"]),
                transaction: text(&row["transaction_id"]).into(),
                kind,
                stands: true,
                stock_id: text(&row["stock_id"]).into(),
                change: match sort {
                    "product-opened" => 0.0,
                    "stock-edit-old" => -amount,
                    _ => amount,
                },
                adds,
                is_origin,
                lot: lot_of(row),
                is_doubtful: false,
            });
        }
    }

    /// An edit corrects the purchase behind the entry, which is known while that is untouched.
    /// A price holds for the whole purchase, so for that its day and price need only be unique.
    fn edit(&mut self, old: &Value, new: &Value) -> Kind {
        let (was, is) = (number(&old["amount"]), number(&new["amount"]));
        let (old_price, new_price) = (number(&old["price"]), number(&new["price"]));
        let (of_amount, of_price) = (!is_near(was, is), (old_price - new_price).abs() > 1e-9);
        let kind = Kind::Edit { of_amount, of_price };
        let is_untouched = self.bookings.last().is_some_and(|it| {
            it.kind == Kind::Purchase
                && it.stands
                && !it.is_doubtful
                && old["stock_id"] == it.stock_id
                && is_near(it.change, was)
        });
        let is_unrevised = self.bookings.iter().all(|it| !it.is_doubtful && !it.revises_purchase());
        let origins: Vec<_> =
            self.bookings.iter().filter(|it| it.is_origin && it.lot == lot_of(old)).collect();
        let amounts = match origins[..] {
            _ if is_untouched => Some((was, is)),
            [it] if it.stands && it.kind == Kind::Purchase && is_unrevised && !of_amount => {
                Some((it.change, it.change))
            }
            _ => None,
        };
        match amounts {
            Some((was, is)) => {
                let mut adds = [0.0; 6];
                (adds[BOUGHT], adds[SPENT]) = (is - was, is * new_price - was * old_price);
                adds[PRICED] = priced(is, new_price) - priced(was, old_price);
                self.add(adds, 1.0);
            }
            None => self.doubt_totals_of(kind),
        }
        kind
    }

    fn add(&mut self, amounts: [f64; 6], sign: f64) {
        for (total, amount) in self.totals.iter_mut().zip(amounts) {
            *total = total.map(|total| total + sign * amount);
        }
    }

    fn doubt_totals_of(&mut self, kind: Kind) {
        let Kind::Edit { of_amount, of_price } = kind else { return };
        if of_amount {
            self.totals[BOUGHT] = None;
        }
        if of_amount || of_price {
            (self.totals[SPENT], self.totals[PRICED]) = (None, None);
            self.totals[FOUND] = self.nothing_found();
        }
    }

    fn doubt_totals(&mut self) {
        self.totals = [None; 6];
        self.totals[FOUND] = self.nothing_found();
    }

    /// Zero if only purchases have ever brought goods in.
    fn nothing_found(&self) -> Option<f64> {
        self.bookings.iter().all(|it| !it.is_origin || it.kind == Kind::Purchase).then_some(0.0)
    }

    /// The prices of the last day with a priced purchase. Grocy's choice among them is arbitrary.
    pub fn last_prices(&self) -> Vec<f64> {
        // An edit that fits no purchase, or several, may have set the last price or not.
        let (mut lots, mut maybe, mut old) = (Vec::new(), Vec::new(), None);
        for booking in self.standing_without(&[]) {
            if booking.is_origin {
                lots.push(&booking.lot);
            } else if booking.revises_purchase() && old.is_none() {
                old = Some(&booking.lot);
            } else if let Some(old) = old.take() {
                match &mut lots.iter_mut().filter(|lot| **lot == old).collect::<Vec<_>>()[..] {
                    [only] => **only = &booking.lot,
                    _ => maybe.push(&booking.lot),
                }
            }
        }
        lots.retain(|(_, price)| *price > 0.0);
        let Some(last_day) = lots.iter().map(|(day, _)| day).max() else { return Vec::new() };
        lots.iter().chain(&maybe).filter(|(day, _)| day >= last_day).map(|(_, it)| *it).collect()
    }

    /// After Grocy's own undo, or a violation, the past says nothing about the present.
    pub fn rebase(&mut self) {
        self.bookings.iter_mut().for_each(|booking| booking.is_doubtful = true);
        self.states.clear();
        self.doubt_totals();
        self.right_figures.clear();
        self.judged = None;
    }

    pub fn standing(&self) -> Vec<i64> {
        self.key_without(&[])
    }

    fn standing_without(&self, undone: &[i64]) -> impl Iterator<Item = &Booking> {
        self.bookings.iter().filter(move |it| it.stands && !undone.contains(&it.id))
    }

    fn key_without(&self, undone: &[i64]) -> Vec<i64> {
        self.standing_without(undone).map(|booking| booking.id).collect()
    }

    pub fn remember(&mut self, holdings: Holdings) {
        self.states.insert(self.standing(), (holdings, self.totals));
    }

    /// `None` if none of these bookings is a standing one of this product.
    pub fn expected(&self, undone: &[i64]) -> Option<Expected> {
        let own: Vec<_> =
            self.bookings.iter().filter(|it| it.stands && undone.contains(&it.id)).collect();
        let first = own.first()?.id;
        if let Some((holdings, _)) = self.states.get(&self.key_without(undone)) {
            let is_in_order =
                !self.undos.iter().any(|&(oldest, newest)| oldest < first && first <= newest);
            return Some(Expected::Exactly { holdings: holdings.clone(), is_in_order });
        }
        if own.iter().all(|it| it.kind != Kind::Use && !it.sets_amount())
            && is_near(own.iter().map(|it| it.change).sum(), 0.0)
        {
            return Some(Expected::ChangeBy(0.0));
        }
        if own.iter().any(|it| it.is_doubtful) {
            return Some(Expected::Unknown);
        }
        let inverse = -own.iter().map(|it| it.change).sum::<f64>();
        let later: Vec<_> = self.standing_without(undone).filter(|it| it.id > first).collect();
        let is_counted_last = later.last().is_some_and(|it| {
            it.kind == Kind::Count { is_whole: true } && own.iter().all(|own| own.id < it.id)
        });
        Some(if is_counted_last {
            Expected::ChangeWithin(0.0..=0.0)
        } else if later.iter().any(|it| it.sets_amount()) {
            // An entry that was edited upwards goes whole with the booking that brought it.
            let edits =
                later.iter().filter(|it| matches!(it.kind, Kind::Edit { of_amount: true, .. }));
            let edits: Vec<f64> = edits.map(|it| it.change).collect();
            let raised: f64 = edits.chunks(2).map(|pair| pair.iter().sum::<f64>().max(0.0)).sum();
            let lowest = if inverse < 0.0 { inverse - raised } else { 0.0 };
            Expected::ChangeWithin(lowest..=inverse.max(0.0))
        } else {
            Expected::ChangeBy(inverse)
        })
    }

    pub fn take_back(&mut self, undone: &[i64]) {
        let is_undone = |it: &Booking| it.stands && undone.contains(&it.id);
        let Some(first) = self.bookings.iter().position(is_undone) else { return };
        let earlier = self.states.get(&self.key_without(undone)).map(|(_, totals)| *totals);
        self.undos.push((self.bookings[first].id, self.bookings[self.bookings.len() - 1].id));
        let mut moved_amount = false;
        for index in first..self.bookings.len() {
            let Booking { kind, adds, stands, is_doubtful, change, .. } = self.bookings[index];
            if is_undone(&self.bookings[index]) {
                self.bookings[index].stands = false;
                self.add(adds, -1.0);
                self.doubt_totals_of(kind);
                if is_doubtful {
                    self.doubt_totals();
                }
                moved_amount |= change != 0.0;
            } else if stands {
                // A later edit stands, so it may now correct its purchase by another amount.
                self.doubt_totals_of(kind);
                // It has now made up for another difference than the one that it booked.
                let later = &mut self.bookings[index];
                later.is_doubtful |= moved_amount && later.sets_amount();
            }
        }
        self.totals = earlier.unwrap_or(self.totals);
    }
}
