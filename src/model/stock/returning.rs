//! Goods that went back to the shop. They were neither eaten nor wasted, and their money was not spent.

use super::{Action, Booking, BookingKind, Entry, Shelf, Want, floats};
use crate::model::Product;
use crate::values::Exact;
use crate::values::dates::LONG_AGO;

/// Grocy keeps an entry that is edited to 0, so the last of one is edited to this and then removed.
const TRACE: Exact = Exact::one_in(1_000_000_000);

fn bought(arrivals: &[Booking], is_it: impl Fn(&Booking) -> bool) -> Exact {
    arrivals
        .iter()
        .filter(|it| it.kind == BookingKind::Purchase && is_it(it))
        .map(|it| it.amount)
        .sum()
}

impl Shelf {
    /// What `want` covers of the latest purchase. Grocy joins a count's surplus of that day to it.
    pub fn last_purchase(&self, product: &Product, want: Want, arrivals: &[Booking]) -> Exact {
        let covered = self.entries(product.id).filter(|it| want.covers(it));
        let day = covered.map(|it| it.purchased).max().flatten();
        let there = self.sum(product.id, |it| want.covers(it) && it.purchased == day);
        bought(arrivals, |it| it.purchased == day).unless_zero().map_or(there, |it| it.min(there))
    }

    /// A lower amount on an entry corrects its purchase, in Grocy's figures and in ours. The latest goes first.
    /// A purchase that goes back whole loses its price, which Grocy would else keep as the last one.
    pub fn give_back(
        &mut self,
        product: &Product,
        mut left: Exact,
        want: Want,
        arrivals: &[Booking],
    ) -> Vec<Action> {
        let (mut actions, amount, stock) = (Vec::new(), left, self.only(&[product.id]));
        let is_all = |entry: &Entry| {
            let paid_for = bought(arrivals, |it| it.terms() == entry.terms());
            let there = stock.sum(product.id, |it| want.covers(it) && it.terms() == entry.terms());
            !paid_for.exceeds(there.min(amount))
        };
        while left.exceeds(Exact::ZERO) {
            let covered = self.entries(product.id).filter(|it| want.covers(it));
            let is_fresh = |it: &Entry| !it.is_open && !want.is_frozen(it);
            let Some(before) =
                covered.max_by_key(|it| (it.purchased, is_fresh(it), it.id)).cloned()
            else {
                break;
            };
            if before.amount.exceeds(left) {
                let amount = (before.amount - left).as_stored();
                let after =
                    Entry { amount, float: floats::stored(amount.float()), ..before.clone() };
                actions.push(Action::Edit(self.edited(&before, after).into()));
                break;
            }
            left -= before.amount;
            // Of the entries that share its stock id, this makes it the one that Grocy takes first.
            let location = product.consume_location.or(before.location);
            let (amount, float, due) = (TRACE, TRACE.float(), Some(LONG_AGO));
            let price = before.price.filter(|_| !is_all(&before));
            let trace =
                Entry { amount, float, due, location, price, is_open: true, ..before.clone() };
            actions.extend([
                Action::Edit(self.edited(&before, trace.clone()).into()),
                Action::Sweep(trace),
            ]);
            self.rows_mut(product.id).retain(|it| it.id != before.id);
        }
        actions
    }
}
