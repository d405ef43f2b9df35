//! Undoing stock bookings safely.
//!
//! Grocy's undo can destroy or invent stock: undoing a purchase deletes every entry that was merged
//! with it. So its undo is first played on a model, and used only if that ends where the true
//! reverse of the bookings would.

use std::collections::BTreeMap;

use super::{Booking, Entry, Kind, Shelf, correction};
use crate::client::Request;
use crate::tools::handle::Handle;
use crate::tools::household::Product;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct Reversal {
    /// Newest first.
    pub bookings: Vec<Booking>,
    /// What Grocy has no undo for.
    pub staying: Vec<Booking>,
    pub requests: Vec<(String, Request)>,
    pub expected: Shelf,
}

#[derive(Default)]
pub struct Report {
    pub undone: Vec<Value>,
    pub staying: Vec<Value>,
    /// The calls that would take out what stays.
    pub removal: Vec<Value>,
}

impl Reversal {
    pub async fn plan(call: &Call, handle: &Handle) -> Result<Self> {
        let ids = &handle.ids(Part::Stock);
        if ids.is_empty() {
            return Ok(Self::default());
        }
        together!(
            named = call.grocy.among::<Booking>(table("stock_log"), "id", ids),
            products = call.products(),
            _units = call.units()
        );
        if named.len() < ids.len() {
            return Err(Code::NotFound
                .because("The journal has no such booking. Take a handle from history."));
        }
        let (stock_ids, product_ids): (Vec<String>, Vec<Id>) =
            named.iter().map(|row| (row.stock_id.clone(), row.product)).unzip();
        together!(
            journal = call.grocy.among::<Booking>(table("stock_log"), "stock_id", &stock_ids),
            shelf = Shelf::of(call, &product_ids)
        );
        // One half of a move or an edit stands for both.
        let is_named = |row: &Booking| {
            named.iter().any(|it| {
                it.id == row.id || (it.correlation.is_some() && it.correlation == row.correlation)
            })
        };
        let (mut chosen, others): (Vec<Booking>, Vec<Booking>) =
            journal.into_iter().partition(|row| is_named(row) && !row.is_undone);
        chosen.sort_by_key(|row| -row.id);
        let (staying, bookings): (Vec<Booking>, Vec<Booking>) =
            chosen.into_iter().partition(|row| row.kind == Kind::Produced);

        let mut expected = shelf.clone();
        let mut by_product: BTreeMap<Id, Vec<&Booking>> = BTreeMap::new();
        for row in &bookings {
            by_product.entry(row.product).or_default().push(row);
            reverse(&mut expected, row);
        }
        let mut troubles = Vec::new();
        let mut played = shelf.clone();
        for (product, rows) in by_product {
            let product =
                products.by_id(product).ok_or_else(|| names::missing("product", product))?;
            let cause = rows.iter().find_map(|row| {
                entanglement(row, &others).or_else(|| play_undo(&mut played, product, row).err())
            });
            let cause = cause.or_else(|| {
                (!played.only(&[product.id]).agrees_with(&expected.only(&[product.id])))
                    .then_some(WRONG_RESULT)
            });
            troubles.extend(cause.map(|cause| (product, cause)));
        }
        if let Some((product, cause)) = troubles.first() {
            let (troubled, sound): (Vec<Booking>, Vec<Booking>) = bookings
                .into_iter()
                .partition(|row| troubles.iter().any(|(product, _)| product.id == row.product));
            // All else in the handle can still be undone for real.
            let mut rest = handle.without(Part::Stock);
            rest.add(Part::Stock, sound.iter().map(|row| row.id));
            let freezers: Vec<Id> =
                call.locations().await?.iter().filter(|it| it.is_freezer).map(|it| it.id).collect();
            let mut calls = correction::calls_reversing(&troubled, &shelf, &freezers);
            let advice = match calls.is_empty() {
                true => "Correct its entries by hand, starting from product_get.",
                false => {
                    "Make the calls in `instead`, unless history shows them made already: they correct the stock, and the booking stays in the history."
                }
            };
            calls.extend(correction::calls_removing(&staying, &shelf));
            calls.extend(correction::undo_call(&rest));
            let message = format!(
                "Grocy's undo would get {} wrong: {cause}. Nothing was undone. {advice}",
                product.name
            );
            return Err(Code::UnsafeUndo.because(message).with("instead", calls));
        }
        let requests = requests(call, &bookings).await?;
        Ok(Self { bookings, staying, requests, expected })
    }

    /// After the requests were sent: reads the stock back, and says what was undone and what stays.
    pub async fn report(self, call: &Call) -> Report {
        if self.bookings.is_empty() && self.staying.is_empty() {
            return Report::default();
        }
        let (Ok(products), Ok(units)) = (call.products().await, call.units().await) else {
            return Report::default();
        };
        let after = self.expected.clone().outcome(call).await;
        let shown = |rows: &[Booking], verb: &str| {
            let mut rows: Vec<&Booking> = rows
                .iter()
                .rev()
                .filter(|row| !matches!(row.kind, Kind::MoveFrom | Kind::EditBefore))
                .collect();
            rows.sort_by_key(|row| row.product);
            let alike = rows.chunk_by(|left, right| {
                (left.product, left.action()) == (right.product, right.action())
            });
            let line = |rows: &[&Booking]| {
                let row = rows.first()?;
                Some(json!({
                    verb: row.action(),
                    "id": row.product,
                    "name": products.name_of(row.product),
                    "amount": figure(rows.iter().map(|row| row.amount.abs()).sum()),
                    "unit": units.name_of(products.by_id(row.product).map(|product| product.stock_unit)),
                    "in_stock": after.as_ref().map(|shelf| figure(shelf.total(row.product))),
                }))
            };
            alike.filter_map(line).collect()
        };
        let removal =
            correction::calls_removing(&self.staying, after.as_ref().unwrap_or(&self.expected));
        Report {
            undone: shown(&self.bookings, "undone"),
            staying: shown(&self.staying, "action"),
            removal,
        }
    }
}

const WRONG_RESULT: &str = "it would not put the stock back as it was";

fn entanglement(row: &Booking, others: &[Booking]) -> Option<&'static str> {
    let related = || others.iter().filter(|other| other.stock_id == row.stock_id);
    let mut later = related().filter(|other| !other.is_undone && other.id > row.id);
    if row.is_addition() && related().any(|other| other.is_addition() && !other.is_undone) {
        return Some("it merged this with another purchase and would delete both");
    }
    if row.is_removal() {
        let mut sources =
            related().filter(|other| other.is_addition() && other.id < row.id).peekable();
        if sources.peek().is_some() && sources.all(|source| source.is_undone) {
            return Some("the purchase behind it was undone, so it would invent stock");
        }
        // Putting back what was used is safe after other uses.
        return later
            .any(|other| other.correlation.is_some())
            .then_some("that stock was moved or edited since");
    }
    later.next().map(|_| "that stock was used, opened, moved or edited since")
}

fn entry_of(row: &Booking, amount: Decimal, is_open: bool) -> Entry {
    let (stock_id, location, purchased) = (row.stock_id.clone(), row.location, row.purchased);
    Entry {
        product: row.product,
        stock_id,
        amount,
        location,
        purchased,
        due: row.due,
        is_open,
        ..Entry::default()
    }
}

/// The true reverse, as signed entries: only their sums matter.
fn reverse(shelf: &mut Shelf, row: &Booking) {
    match row.kind {
        Kind::Open => {
            shelf.put(entry_of(row, -row.amount, true));
            shelf.put(entry_of(row, row.amount, false));
        }
        Kind::EditBefore => shelf.put(entry_of(row, row.amount, row.is_open)),
        _ => shelf.put(entry_of(row, -row.amount, row.is_open)),
    }
}

/// What Grocy does when it undoes `row`.
fn play_undo(
    shelf: &mut Shelf,
    product: &Product,
    row: &Booking,
) -> std::result::Result<(), &'static str> {
    let entries = shelf.rows_mut(row.product);
    let at_its_place = entries
        .iter()
        .position(|entry| entry.stock_id == row.stock_id && entry.location == row.location);
    match row.kind {
        _ if row.is_addition() => entries.retain(|entry| entry.stock_id != row.stock_id),
        _ if row.is_removal() && product.holds_no_stock => {
            return Err("the product no longer holds stock of its own");
        }
        Kind::MoveTo | Kind::MoveFrom => {
            match at_its_place.and_then(|index| entries.get_mut(index)) {
                Some(entry)
                    if number::exceeds(row.amount, entry.amount) || entry.due != row.due =>
                {
                    return Err(WRONG_RESULT);
                }
                Some(entry) => {
                    entry.amount -= row.amount;
                    entries.retain(|entry| !entry.amount.is_zero());
                }
                None if row.kind == Kind::MoveTo => return Err(WRONG_RESULT),
                None => entries.push(Entry {
                    location: product.location,
                    ..entry_of(row, -row.amount, false)
                }),
            }
        }
        Kind::Open => {
            let is_match = |entry: &&mut Entry| {
                entry.stock_id == row.stock_id
                    && entry.amount == row.amount
                    && entry.purchased == row.purchased
            };
            entries.iter_mut().find(is_match).ok_or(WRONG_RESULT)?.is_open = false;
        }
        Kind::EditBefore => {
            let entry = entries
                .iter_mut()
                .find(|entry| Some(entry.id) == row.entry)
                .ok_or("the entry was merged into another")?;
            if entry.store != row.store {
                return Err("it would not put the store back");
            }
            *entry = Entry { id: entry.id, ..entry_of(row, row.amount, row.is_open) };
        }
        Kind::EditAfter => {}
        _ => entries.push(entry_of(row, -row.amount, row.is_open)),
    }
    Ok(())
}

/// A whole transaction goes in one request; a part of one goes booking by booking.
async fn requests(call: &Call, bookings: &[Booking]) -> Result<Vec<(String, Request)>> {
    let transactions: Vec<&String> =
        bookings.iter().filter_map(|row| row.transaction.as_ref()).collect();
    let standing: Vec<Booking> = call
        .grocy
        .among(table("stock_log").is("undone", 0), "transaction_id", &transactions)
        .await?;
    let products = call.products().await?;
    let mut requests = Vec::new();
    for rows in bookings
        .chunk_by(|left, right| left.transaction.is_some() && left.transaction == right.transaction)
    {
        let label = |row: &Booking| {
            format!("{} {}", row.action(), products.name_of(row.product).unwrap_or_default())
        };
        let Some(newest) = rows.first() else { continue };
        match &newest.transaction {
            Some(id)
                if standing.iter().filter(|row| row.transaction == newest.transaction).count()
                    == rows.len() =>
            {
                requests.push((label(newest), routes::UNDO_TRANSACTION.at(id)));
            }
            _ => {
                let pairs = rows.chunk_by(|left, right| {
                    left.correlation.is_some() && left.correlation == right.correlation
                });
                requests.extend(
                    pairs
                        .filter_map(<[Booking]>::first)
                        .map(|row| (label(row), routes::UNDO_BOOKING.at(row.id))),
                );
            }
        }
    }
    Ok(requests)
}
