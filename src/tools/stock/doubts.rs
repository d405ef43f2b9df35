//! Purchases that are more likely a slip than meant. `confirmed: true` books them.

use crate::model::prices::{LastBought, PriceUnit};
use crate::model::stock::{Booking, Entry};
use crate::tools::prelude::*;

const STEEP: Exact = Exact::whole(4);

/// `price` is per stock unit. What was free is no slip.
pub fn about_price(
    household: &Household,
    product: &Product,
    price: Option<Exact>,
    last: &LastBought,
) -> Result<()> {
    let Some((price, usual)) =
        price.and_then(Exact::unless_zero).zip(last.price(household, product))
    else {
        return Ok(());
    };
    if (usual / STEEP..=usual * STEEP).contains(&price) {
        return Ok(());
    }
    let unit = PriceUnit::of(household, product);
    let (price, usual, unit) =
        (unit.figure(price), unit.figure(usual), unit.name.unwrap_or_default());
    Err(Code::CheckNeeded
        .because(format!(
            "That makes {price} per {unit} of {}, which last cost {usual}.",
            product.name
        ))
        .with_advice(
            "Check the amount, unit and price. If they are right, repeat with confirmed: true.",
        ))
}

/// `booked` are the purchases of the same day.
pub fn about_repeat(entries: &[Entry], booked: &[Booking]) -> Result<()> {
    let mut unmatched: Vec<&Booking> = booked.iter().collect();
    let is_booked = |entry: &Entry| {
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
