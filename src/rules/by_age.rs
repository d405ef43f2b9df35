//! Finding a stock entry as "newest Bread" or "oldest Bread".

use crate::grocy::columns::{PRODUCT, PURCHASED};
use crate::grocy::{Loader, arrivals, read_if, together};
use crate::model::prices::LastBought;
use crate::model::stock::{Booking, BookingKind, Entry};
use crate::model::{Household, products};
use crate::problem::{Code, Result};
use crate::values::Id;

pub(super) enum Aged {
    Entry(Id),
    UsedUp(Box<Booking>),
}

/// Whether it says "newest" or else "oldest", and the name after that.
pub fn read(reference: &str) -> Option<(bool, &str)> {
    let (age, name) = reference.trim().split_once(' ')?;
    match age.to_lowercase().as_str() {
        "newest" => Some((true, name)),
        "oldest" => Some((false, name)),
        _ => None,
    }
}

/// By the day of purchase.
pub(super) async fn entry(
    grocy: Loader<'_>,
    household: &Household,
    reference: &str,
) -> Result<Option<Aged>> {
    let Some((is_newest, name)) = read(reference) else { return Ok(None) };
    if !household.products.namesakes(reference).is_empty() {
        return Ok(None);
    }
    let product = products::find(household, name)?.product.id;
    let ids = [product];
    together!(shelf = grocy.shelf(&ids), last = read_if(is_newest, grocy.last_bought(&ids, false)));
    // Counts and edits may have filled the last few rows.
    if last.purchase(product).is_none() && !last.arrivals(product).is_empty() {
        last = grocy.every_arrival(&ids).await?;
    }
    let days = shelf.entries(product).map(|entry| entry.purchased);
    let day = if is_newest { days.max() } else { days.min() };
    let is_gone = |row: &&Booking| {
        shelf.entries(product).all(|it| it.stock_id != row.stock_id && it.terms() != row.terms())
    };
    if let Some(row) =
        last.purchase(product).filter(is_gone).filter(|row| Some(row.purchased) >= day)
    {
        return Ok(Some(Aged::UsedUp(row.clone().into())));
    }
    let Some(day) = day else { return Ok(None) };
    let tied: Vec<_> = shelf.entries(product).filter(|entry| entry.purchased == day).collect();
    // Splitting an entry gives it a new id, so only the journal has the order within a day.
    let of_day = day.map(|day| arrivals().is(PRODUCT, product).is(PURCHASED, day));
    let rows: Vec<Booking> =
        grocy.all_of(Vec::from_iter(of_day.filter(|_| tied.len() > 1))).await?;
    let booked = |entry: &Entry| {
        let is_its = |row: &&Booking| {
            row.is_addition()
                && !row.is_undone
                && (row.price, row.store) == (entry.price, entry.store)
        };
        let alike = || rows.iter().filter(is_its);
        alike().rfind(|row| row.due == entry.due).or(alike().next_back()).map(|row| row.id)
    };
    // An edit can leave an entry like no purchase. Then the ids are the best there is.
    let is_known = tied.iter().all(|entry| booked(entry).is_some());
    let ages = tied.iter().map(|entry| (booked(entry).filter(|_| is_known), entry.id));
    let id = if is_newest { ages.max() } else { ages.min() }.map(|(_, id)| id);
    if let Some(entry) = tied.iter().find(|it| Some(it.id) == id) {
        require_plainly_newest(household, entry, &last)?;
    }
    Ok(id.map(|id| Aged::Entry(id.cast())))
}

/// What a count found is no purchase, and an older receipt that was just booked is new as well.
fn require_plainly_newest(household: &Household, entry: &Entry, last: &LastBought) -> Result<()> {
    let arrivals = last.arrivals(entry.product);
    let is_found =
        arrivals.iter().any(|it| it.kind == BookingKind::Count && it.stock_id == entry.stock_id);
    let told_late = arrivals.first().filter(|it| {
        it.purchased < entry.purchased
            && it.booked_at.map(|it| it.date()) == Some(household.clock.today())
    });
    let other = told_late.or(last.purchase(entry.product).filter(|_| is_found));
    match other.and_then(|it| it.purchased) {
        None => Ok(()),
        Some(day) => Err(Code::AmbiguousName.because(format!(
            "That may be the entry {}{}, or the purchase of {day}. Give the entry's id; product_get shows them.",
            entry.id.reference(),
            if is_found { ", which a count found" } else { "" }
        ))),
    }
}
