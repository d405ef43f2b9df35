//! Purchases that are more likely a slip than meant. `confirmed: true` books them.

use std::collections::BTreeMap;

use crate::model::stock::{Booking, BookingKind, Entry};
use crate::tools::prelude::*;

/// What the journal has of a receipt's products.
#[derive(Default)]
pub struct Earlier {
    /// The purchases of the same day.
    pub booked: Vec<Booking>,
    /// For a receipt that is told late, the last day on which a count found less.
    pub counted_down: BTreeMap<Id<Product>, Date>,
}

pub fn about_repeat(
    household: &Household,
    entries: &[&mut Entry],
    booked: &[Booking],
) -> Result<()> {
    // A receipt that is read again may have its lines joined or parted, or its store left out.
    let is_booked = |entry: &&&mut Entry| {
        let is_alike = |product, store: Option<_>| {
            product == entry.product
                && (store == entry.store || store.is_none() || entry.store.is_none())
        };
        let rows = booked.iter().filter(|it| is_alike(it.product, it.store));
        let rows = Vec::from_iter(rows.map(|it| (it.amount, it.value())));
        let lines = entries.iter().filter(|it| is_alike(it.product, it.store));
        let own = [(entry.amount, entry.value()), total(lines.map(|it| (it.amount, it.value())))];
        let mut known = rows.iter().copied().chain([total(rows.iter().copied())]);
        known.any(|(amount, paid)| {
            own.iter().any(|it| it.0.is_same_as(amount) && is_like(it.1, paid))
        })
    };
    let repeated: Vec<_> = entries.iter().filter(is_booked).collect();
    // One line may have been corrected since, or two photos may overlap.
    let (what, advice) = match repeated.len() {
        0 => return Ok(()),
        all if all == entries.len() => ("This is booked already".to_owned(), "Tell the person so."),
        _ => {
            let names = repeated.iter().filter_map(|it| household.products.name_of(it.product));
            (
                format!("Some of this is booked already ({})", Vec::from_iter(names).join(", ")),
                "See history, and leave out what it has.",
            )
        }
    };
    Err(Code::CheckNeeded
        .because(format!("{what}, with the same day and amounts."))
        .with_advice(format!("{advice} Only if it was bought twice, repeat with confirmed: true.")))
}

/// A coupon or a correction changes a price a little, and a first booking may have had none.
fn is_like(paid: Exact, other: Exact) -> bool {
    paid.is_zero() || other.is_zero() || (paid - other).abs() <= paid.max(other) / Exact::whole(4)
}

/// A label that cost the same for several things lately is likely their bag.
pub fn about_label(
    household: &Household,
    product: &Product,
    entry: &Entry,
    last: &[Booking],
) -> Result<()> {
    let is_its_bag = |it: &&Booking| {
        it.amount >= entry.amount + entry.amount
            && it.known_price().and(entry.price).is_some()
            && (it.value() - entry.value()).abs() < it.value() / Exact::whole(5)
    };
    let Some(last) = last.iter().find(is_its_bag) else { return Ok(()) };
    Err(Code::CheckNeeded
        .because(format!(
            "That price has bought {} of {}.",
            household.units.spell(last.amount, product.stock_unit),
            product.name
        ))
        .with_advice("Say with each what one holds, or repeat with confirmed: true."))
}

/// Of amounts, each with what was paid.
fn total(lines: impl Iterator<Item = (Exact, Exact)>) -> (Exact, Exact) {
    lines.fold(Default::default(), |sum, line| (sum.0 + line.0, sum.1 + line.1))
}

/// A count after the day of purchase may have found these goods, or found them gone.
pub fn about_later_count(
    product: &Product,
    entry: &Entry,
    arrivals: &[Booking],
    counted_down: Option<Date>,
) -> Result<()> {
    let may_be_it = |row: &&Booking| {
        row.kind == BookingKind::Count
            && row.booked_at.map(|it| it.date()) > entry.purchased
            && !entry.amount.exceeds(row.amount + row.amount)
    };
    let counted_up =
        arrivals.iter().find(may_be_it).and_then(|it| it.booked_at).map(|it| it.date());
    let Some(counted) = counted_up.max(counted_down.filter(|it| Some(*it) > entry.purchased))
    else {
        return Ok(());
    };
    Err(Code::CheckNeeded
        .because(format!(
            "{} was counted on {counted}, after this purchase, so the stock may be right already.",
            product.name
        ))
        .with_advice("confirmed: true books it on top. If the count did include it, count it again afterwards."))
}
