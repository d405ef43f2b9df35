//! Purchases that are more likely a slip than meant. `confirmed: true` books them.

use crate::model::stock::{Booking, BookingKind, Entry};
use crate::tools::prelude::*;

/// `booked` are the purchases of the same day.
pub fn about_repeat(entries: &[&mut Entry], booked: &[Booking]) -> Result<()> {
    let mut unmatched: Vec<&Booking> = booked.iter().collect();
    let is_booked = |entry: &&mut Entry| {
        let is_same = |row: &&Booking| {
            let [paid, cost] = [row.price, entry.price]
                .map(|it| (it.unwrap_or_default() * entry.amount).rounded(2));
            (row.product, row.store, paid) == (entry.product, entry.store, cost)
                && row.amount.is_same_as(entry.amount)
        };
        unmatched.iter().position(is_same).map(|at| unmatched.swap_remove(at)).is_some()
    };
    if entries.is_empty() || !entries.iter().all(is_booked) {
        return Ok(());
    }
    Err(Code::CheckNeeded
        .because("This is booked already, with the same store, day, amounts and prices.")
        .with_advice(
            "Tell the person so. Only if it was bought twice, repeat with confirmed: true.",
        ))
}

/// A count after the day of purchase that found more than the books had may have found these goods.
pub fn about_later_count(product: &Product, entry: &Entry, arrivals: &[Booking]) -> Result<()> {
    let may_be_it = |row: &&Booking| {
        row.kind == BookingKind::Count
            && row.booked_at.map(|it| it.date()) > entry.purchased
            && !entry.amount.exceeds(row.amount + row.amount)
    };
    let Some(counted) = arrivals.iter().find(may_be_it).and_then(|it| it.booked_at) else {
        return Ok(());
    };
    Err(Code::CheckNeeded
        .because(format!(
            "{} was counted up on {}, after this purchase, so the stock may have it already.",
            product.name,
            counted.date()
        ))
        .with_advice("confirmed: true books it on top. If the count did include it, count it again afterwards."))
}
