//! The ordinary calls that reverse bookings where Grocy's undo cannot.

use super::{Booking, Entry, Kind, Shelf};
use crate::tools::handle::Handle;
use crate::tools::prelude::*;

/// Each call is worked out on the stock that the calls before it leave.
pub fn calls_reversing(bookings: &[Booking], shelf: &Shelf, freezers: &[Id]) -> Vec<Value> {
    let mut moves = Moves { before: shelf, freezers, has_edited: false };
    let mut shelf = shelf.clone();
    let other_half = |row: &Booking| {
        bookings.iter().find(|other| other.id != row.id && other.correlation == row.correlation)
    };
    let mut calls = Vec::new();
    for row in bookings {
        match row.kind {
            _ if row.is_addition() => calls.extend(take_out(row, &mut shelf)),
            _ if row.is_removal() => calls.push(put_back(row, &mut shelf)),
            Kind::MoveTo => calls.extend(
                other_half(row).and_then(|source| moves.take_back(row, source, &mut shelf)),
            ),
            Kind::Open => {
                let closed = json!({"open": false, "best_before_date": dates::shown_due(row.due)});
                calls.extend(
                    entries_of(row, &shelf)
                        .filter(|entry| entry.is_open)
                        .map(|entry| edit(entry, closed.clone(), &[])),
                );
            }
            Kind::EditBefore => {
                calls.extend(other_half(row).and_then(|after| edit_back(row, after, &shelf)))
            }
            _ => {}
        }
    }
    calls
}

/// For what a recipe produced, which Grocy has no undo for.
pub fn calls_removing(additions: &[Booking], shelf: &Shelf) -> Vec<Value> {
    let mut shelf = shelf.clone();
    additions.iter().filter_map(|row| take_out(row, &mut shelf)).collect()
}

pub fn undo_call(handle: &Handle) -> Option<Value> {
    let handle = handle.to_string();
    (!handle.is_empty()).then(|| json!({"tool": "undo", "arguments": {"handle": handle}}))
}

fn reference(id: impl Into<Option<Id>>) -> Option<String> {
    id.into().map(|id| format!("#{id}"))
}

fn entries_of<'a>(row: &'a Booking, shelf: &'a Shelf) -> impl Iterator<Item = &'a Entry> {
    shelf.entries(row.product).filter(|entry| entry.stock_id == row.stock_id)
}

fn edit(entry: &Entry, fields: Value, clear: &[&str]) -> Value {
    json!({"tool": "record_update", "arguments": {"entity": "stock_entries", "record": reference(entry.id), "fields": fields, "clear_fields": clear}})
}

/// What is left of that very addition goes first. What was used of it came, in truth, from other stock.
fn take_out(row: &Booking, shelf: &mut Shelf) -> Option<Value> {
    let (mut left, mut items) = (row.amount, Vec::new());
    let entries = shelf.rows_mut(row.product);
    entries.sort_by_key(|entry| (entry.stock_id != row.stock_id, entry.due));
    for entry in entries.iter_mut().filter(|entry| entry.is_real()) {
        let amount = left.min(entry.amount);
        if amount >= number::CRUMB {
            items.push(json!({"product": reference(row.product), "amount": number::sent(amount), "entry": entry.id.to_string()}));
            (left, entry.amount) = (left - amount, entry.amount - amount);
        }
    }
    (!items.is_empty()).then(|| json!({"tool": "stock_consume", "arguments": {"items": items}}))
}

/// A count, because a purchase would show as money spent.
fn put_back(row: &Booking, shelf: &mut Shelf) -> Value {
    shelf.put(Entry {
        product: row.product,
        amount: -row.amount,
        location: row.location,
        ..Entry::default()
    });
    let item = json!({
        "product": reference(row.product),
        "amount": number::sent(shelf.sum(row.product, |entry| entry.location == row.location)),
        "location": reference(row.location),
        "due": dates::shown_due(row.due),
    });
    json!({"tool": "stock_count", "arguments": {"items": [item]}})
}

struct Moves<'a> {
    before: &'a Shelf,
    freezers: &'a [Id],
    has_edited: bool,
}

impl Moves<'_> {
    fn take_back(&mut self, row: &Booking, source: &Booking, shelf: &mut Shelf) -> Option<Value> {
        let amount = row.amount.min(shelf.sum(row.product, |entry| entry.location == row.location));
        let is_alike = |entry: &Entry| entry.location == row.location && entry.due == row.due;
        // An edit makes Grocy merge like entries, after which their ids name something else.
        let is_merged = self.has_edited
            && self.before.entries(row.product).filter(|entry| is_alike(entry)).count() > 1;
        let entry = shelf.rows_mut(row.product).iter_mut().find(|entry| {
            !is_merged
                && entry.stock_id == row.stock_id
                && is_alike(entry)
                && !number::exceeds(row.amount, entry.amount)
        });
        let entry = entry.map(|entry| {
            entry.amount -= row.amount;
            &*entry
        });
        // A move would count as thawing or freezing, and not bring the old due date back.
        let is_cold =
            [row.location, source.location].iter().flatten().any(|id| self.freezers.contains(id));
        if let Some(entry) =
            entry.filter(|entry| (is_cold || source.due != row.due) && !entry.is_real())
        {
            self.has_edited = true;
            let fields = json!({"location_id": reference(source.location), "best_before_date": dates::shown_due(source.due)});
            return Some(edit(entry, fields, &[]));
        }
        let arguments = json!({
            "product": reference(row.product),
            "amount": number::sent(amount),
            "from_location": reference(row.location),
            "to_location": reference(source.location),
            "entry": entry.map(|entry| entry.id.to_string()),
        });
        (amount >= number::CRUMB).then(|| json!({"tool": "stock_move", "arguments": arguments}))
    }
}

fn edit_back(before: &Booking, after: &Booking, shelf: &Shelf) -> Option<Value> {
    // Once it is merged with other stock, editing it back would change that too.
    let entry = entries_of(before, shelf).find(|entry| {
        Some(entry.id) == before.entry && !number::exceeds(entry.amount, after.amount)
    })?;
    let fields = json!({
        "amount": Some(entry.amount + before.amount - after.amount).filter(|amount| *amount >= number::CRUMB).map(number::sent),
        "best_before_date": dates::shown_due(before.due),
        "purchased_date": before.purchased.map(|day| day.to_string()),
        "location_id": reference(before.location),
        "open": before.is_open,
        "price": before.price.map(number::sent),
        "shopping_location_id": reference(before.store),
        "note": before.note,
    });
    let mut clear = vec!["price", "shopping_location_id", "note"];
    clear.retain(|name| fields.get(name).is_some_and(Value::is_null));
    Some(edit(entry, fields, &clear))
}
