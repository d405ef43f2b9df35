//! The ordinary calls that reverse bookings where Grocy's undo cannot.

use super::{Booking, Kind, Shelf};
use crate::tools::prelude::*;

pub fn calls_reversing(bookings: &[Booking], shelf: &Shelf) -> Value {
    bookings.iter().filter_map(|row| reversing(row, bookings, shelf)).collect()
}

fn reversing(row: &Booking, bookings: &[Booking], shelf: &Shelf) -> Option<Value> {
    let reference = |id: Option<Id>| id.map(|id| format!("#{id}"));
    let (product, amount) = (reference(Some(row.product)), row.amount.abs());
    let what = |amount| json!({"product": product, "amount": figure(amount)});
    let entry_holding = |amount: Decimal| {
        shelf.entries(row.product).find(|entry| {
            entry.stock_id == row.stock_id
                && entry.location == row.location
                && !number::exceeds(amount, entry.amount)
        })
    };
    let (tool, arguments) = match row.kind {
        _ if row.is_addition() => {
            let left = amount.min(shelf.total(row.product));
            let entry = entry_holding(left).map(|entry| entry.id.to_string());
            (
                "stock_consume",
                json!({"items": [joined(what((left >= number::CRUMB).then_some(left)?), json!({"entry": entry}))]}),
            )
        }
        _ if row.is_removal() => {
            let there = shelf.sum(row.product, |entry| entry.location == row.location);
            let place =
                json!({"location": reference(row.location), "due": dates::shown_due(row.due)});
            ("stock_count", json!({"items": [joined(what(there + amount), place)]}))
        }
        Kind::MoveTo => {
            let source = bookings.iter().find(|other| {
                other.kind == Kind::MoveFrom && other.correlation == row.correlation
            })?;
            let entry = entry_holding(amount).map(|entry| entry.id.to_string());
            let places = json!({"from_location": reference(row.location), "to_location": reference(source.location), "entry": entry});
            ("stock_move", joined(what(amount), places))
        }
        Kind::Open => {
            let entry = shelf
                .entries(row.product)
                .find(|entry| entry.stock_id == row.stock_id && entry.is_open)?;
            let fields = json!({"open": false, "best_before_date": dates::shown_due(row.due)});
            (
                "record_update",
                json!({"entity": "stock_entries", "record": reference(Some(entry.id)), "fields": fields}),
            )
        }
        Kind::EditBefore => {
            let entry = shelf.entries(row.product).find(|entry| entry.stock_id == row.stock_id)?;
            let edited = bookings.iter().find(|other| {
                other.kind == Kind::EditAfter && other.correlation == row.correlation
            })?;
            let amount = Some(entry.amount + row.amount - edited.amount)
                .filter(|amount| *amount >= number::CRUMB);
            let fields = json!({
                "amount": amount.map(figure),
                "best_before_date": dates::shown_due(row.due),
                "location_id": reference(row.location),
                "price": row.price.map(figure),
            });
            (
                "record_update",
                json!({"entity": "stock_entries", "record": reference(Some(entry.id)), "fields": fields}),
            )
        }
        _ => return None,
    };
    Some(json!({"tool": tool, "arguments": arguments}))
}
