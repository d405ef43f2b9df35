//! Purchases that are more likely a slip than meant. `confirmed: true` books them.

use crate::model::stock::{Booking, Entry};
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
