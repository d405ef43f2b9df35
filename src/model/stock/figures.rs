//! Grocy's own spending, last and average price, and what sets them right.
//!
//! Grocy values a stock id that was ever edited by its newest edit alone: that entry's amount, plus
//! what was used before. So it forgets the parts of a purchase that lie in other entries, and all
//! of it once that edit is undone. It also takes every priced count for a purchase.

use std::collections::BTreeMap;

use super::{Booking, BookingKind, Entry, Holdings, Lot, NotUndone};
use crate::undo::mark;
use crate::values::{Exact, Id};

/// What makes Grocy's figures for one stock id those of what was really bought.
pub struct Restatement {
    pub stock_id: String,
    /// Grocy counts something under it that was not bought so, and must count nothing there.
    pub must_silence: bool,
    /// The rows of earlier restatements that no longer hold.
    pub outdated: Vec<Id<Booking>>,
    /// What Grocy lacks. Each is counted in and out again.
    pub lacking: Vec<Entry>,
}

/// An edit, or goods that Grocy has merged into an older entry, which may have been edited.
pub fn may_be_off_after(row: &Booking) -> bool {
    // Grocy makes its ids from the clock, and an entry's after its transaction's.
    let is_merged = row.is_addition() && Some(&row.stock_id) < row.transaction.as_ref();
    is_merged || matches!(row.kind, BookingKind::EditBefore | BookingKind::EditAfter)
}

/// `rows` are all that one product's journal has about some purchases, oldest first.
pub fn restatements(rows: &[Booking]) -> Vec<Restatement> {
    let mut by_stock_id: BTreeMap<&str, Purchase<'_>> = BTreeMap::new();
    let mut not_undone = NotUndone::default();
    for row in rows.iter().rev() {
        let restated = mark::restated_in(row);
        let own =
            restated.and_then(|id| rows.get(rows.binary_search_by_key(&id, |it| it.id).ok()?));
        let purchase = by_stock_id.entry(&own.unwrap_or(row).stock_id).or_default();
        if restated.is_none() {
            purchase.rows.push(row);
            purchase.bought.extend(not_undone.pass(row.clone()).filter(Booking::is_addition));
        } else if row.is_addition() && !row.is_undone {
            purchase.restated.push(row);
        }
    }
    by_stock_id.values().filter_map(Purchase::restatement).collect()
}

/// One stock id's rows, newest first.
#[derive(Default)]
struct Purchase<'a> {
    rows: Vec<&'a Booking>,
    /// The additions that count, as later edits have corrected them.
    bought: Vec<Booking>,
    restated: Vec<&'a Booking>,
}

/// What Grocy's figures group by, if they count the row at all.
fn figure(row: &Booking) -> Option<(Lot, Exact)> {
    let (price, purchased, store) = (Some(row.known_price()?), row.purchased, row.store);
    let lot = Lot { price, purchased, store, ..Lot::default() };
    (row.amount > Exact::ZERO).then_some((lot, row.amount))
}

impl Purchase<'_> {
    /// As Grocy's view `products_price_history` has it.
    fn in_grocy(&self) -> Holdings {
        let standing = || self.rows.iter().filter(|row| !row.is_undone);
        let Some(edit) = self.rows.iter().find(|row| row.kind == BookingKind::EditAfter) else {
            return standing().filter(|it| it.is_addition()).filter_map(|it| figure(it)).collect();
        };
        let used = standing().filter(|row| row.is_removal() && row.id < edit.id);
        let used: Exact = used.map(|row| -row.amount).sum();
        let edited = figure(edit).filter(|_| !edit.is_undone);
        edited.map(|(lot, amount)| (lot, amount + used)).into_iter().collect()
    }

    fn restatement(&self) -> Option<Restatement> {
        // The rest of an opened entry has no addition, and Grocy's figures pass it by.
        let first = self.rows.iter().rfind(|row| row.is_addition())?;
        // What a recipe produced was not spent, which no count could say.
        if self.rows.iter().any(|row| row.kind == BookingKind::Produced) {
            return None;
        }
        let bought: Holdings = self.bought.iter().filter_map(figure).collect();
        let must_silence = !self.in_grocy().beyond(&bought).is_empty();
        let own = if must_silence { Holdings::default() } else { self.in_grocy() };
        let restated = self.restated.iter().filter_map(|it| figure(it));
        let all: Holdings = own.lots().cloned().chain(restated).collect();
        let (shown, outdated) = match all.beyond(&bought).is_empty() {
            true => (all, Vec::new()),
            false => (own, self.restated.iter().map(|row| row.id).collect()),
        };
        let entry = |(lot, amount): (Lot, Exact)| {
            let note = Some(mark::restating(first.id));
            let entry = Entry { id: Id::planned(), product: first.product, ..Entry::default() };
            Lot { location: first.location, due: first.due, note, ..lot }.entry(&entry, amount)
        };
        let lacking: Vec<_> = bought.beyond(&shown).into_iter().map(entry).collect();
        let is_needed = must_silence || !outdated.is_empty() || !lacking.is_empty();
        let stock_id = first.stock_id.clone();
        is_needed.then_some(Restatement { stock_id, must_silence, outdated, lacking })
    }
}

/// The stock ids that hold goods of the same purchase as `stock_id`, among them that one.
pub fn of_same_purchase(rows: &[Booking], entries: &[Entry], stock_id: &str) -> Vec<String> {
    let additions = rows.iter().rev().filter(|row| row.is_addition());
    let additions: BTreeMap<_, _> = additions.map(|row| (row.stock_id.as_str(), row)).collect();
    let openings = rows.iter().filter(|row| row.kind == BookingKind::Open);
    let openings: BTreeMap<&str, &str> = openings
        .filter_map(|it| Some((it.transaction.as_deref()?, it.stock_id.as_str())))
        .collect();
    let origin = |stock_id: &str| {
        let mut id = stock_id;
        // Grocy makes its ids from the clock, so that of an unopened rest follows its opening's.
        while !additions.contains_key(id)
            && let Some((_, opened)) = openings.range(..id).next_back().filter(|it| *it.1 < id)
        {
            id = opened;
        }
        // Entries that are labelled per unit share only their transaction.
        additions.get(id).and_then(|row| row.transaction.as_deref()).unwrap_or(id).to_owned()
    };
    let own = origin(stock_id);
    entries.iter().map(|it| it.stock_id.clone()).filter(|it| origin(it) == own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::exact;
    use BookingKind::*;

    /// A kind, an amount and a price. All are of one stock id, but for a count, which restates it.
    fn journal(rows: &[(BookingKind, &str, &str)], undone: &[i64]) -> Vec<Booking> {
        let row = |(id, &(kind, amount, price)): (i64, &(BookingKind, &str, &str))| Booking {
            id: Id::stored(id),
            kind,
            amount: exact(amount),
            price: Some(exact(price)),
            stock_id: if kind == Count { "b" } else { "a" }.into(),
            note: (kind == Count).then(|| mark::restating(Id::stored(1))),
            is_undone: undone.contains(&id),
            ..Booking::default()
        };
        (1..).zip(rows).map(row).collect()
    }

    #[test]
    fn grocy_is_told_what_an_edit_has_made_it_forget() {
        let (buy, open, eat) = ((Purchase, "4", "2"), (Open, "1", "2"), (Consume, "-1", "2"));
        let edit = |amount, price| vec![(EditBefore, amount, "2"), (EditAfter, amount, price)];
        let redated = [vec![buy, open], edit("1", "2")].concat();
        let restated = [redated.clone(), vec![(Count, "3", "2"), (Count, "-3", "2")]].concat();
        #[rustfmt::skip]
        let table: [(_, _, &[i64], _); 7] = [
            ("a whole entry", [vec![buy], edit("4", "2")].concat(), &[], None),
            ("the rest after a use", [vec![buy, eat], edit("3", "1")].concat(), &[], None),
            ("an undone edit", [vec![buy], edit("4", "2")].concat(), &[2, 3], Some((0, "8"))),
            ("an opened part", redated, &[], Some((0, "6"))),
            ("one that is restated", restated.clone(), &[], None),
            ("one that is whole again", [restated.clone(), edit("4", "2")].concat(), &[], Some((1, "0"))),
            ("one with a new price", [restated, edit("1", "5")].concat(), &[], Some((1, "15"))),
        ];
        for (name, rows, undone, expected) in table {
            let found = restatements(&journal(&rows, undone)).pop().map(|it| {
                assert!(!it.must_silence, "{name}");
                let value = it.lacking.iter().map(|it| it.amount * it.price.unwrap());
                (it.outdated.len(), value.sum::<Exact>())
            });
            assert_eq!(found, expected.map(|(rows, value)| (rows, exact(value))), "{name}");
        }
    }

    #[test]
    fn a_new_price_of_the_unopened_rest_replaces_the_purchase() {
        let rows = [(Purchase, "4", "11.9"), (Open, "1", "11.9"), (EditBefore, "3", "11.9")];
        let mut rows = journal(&[&rows[..], &[(EditAfter, "3", "1.19")]].concat(), &[]);
        rows[2..].iter_mut().for_each(|row| row.stock_id = "rest".into());
        let found = restatements(&rows).pop().unwrap();
        assert!(found.must_silence && found.stock_id == "a");
        assert_eq!(found.lacking[0].amount * found.lacking[0].price.unwrap(), exact("4.76"));
    }

    #[test]
    fn an_unopened_rest_is_of_the_purchase_that_was_opened_just_before() {
        let row = |kind, stock_id: &str, transaction: &str| Booking {
            kind,
            stock_id: stock_id.into(),
            transaction: Some(transaction.into()),
            ..Booking::default()
        };
        let rows = [(Purchase, "b", "a"), (Purchase, "d", "c"), (Open, "b", "e"), (Open, "f", "g")];
        let rows = rows.map(|(kind, stock_id, transaction)| row(kind, stock_id, transaction));
        let entries = ["b", "d", "f", "h"].map(|id| row(Open, id, "").as_entry(Exact::ONE));
        assert_eq!(of_same_purchase(&rows, &entries, "h"), ["b", "f", "h"]);
    }
}
