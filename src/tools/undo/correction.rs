//! The ordinary calls that reverse bookings where Grocy's undo cannot.

use crate::model::stock::{Booking, Entry, Kind};
use crate::tools::prelude::*;

#[derive(Serialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case")]
pub enum Call {
    StockConsume {
        items: Vec<Line>,
    },
    StockCount {
        items: Vec<Line>,
    },
    StockMove {
        product: String,
        amount: String,
        from_location: Option<String>,
        to_location: Option<String>,
        entry: Option<String>,
    },
    RecordUpdate {
        entity: &'static str,
        record: String,
        fields: Box<Fields>,
        clear_fields: Vec<&'static str>,
    },
    Undo {
        handle: String,
    },
}

#[derive(Default, Serialize)]
pub struct Line {
    product: String,
    amount: String,
    entry: Option<String>,
    location: Option<String>,
    due: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Fields {
    amount: Option<String>,
    best_before_date: Option<String>,
    purchased_date: Option<Date>,
    location_id: Option<String>,
    open: Option<bool>,
    price: Option<String>,
    shopping_location_id: Option<String>,
    note: Option<String>,
}

/// Each call is worked out on the stock that the calls before it leave.
pub fn reversing(master: &Master, bookings: &[Booking], shelf: &Shelf) -> Vec<Call> {
    let mut moves = Moves { master, before: shelf, has_edited: false };
    let (mut shelf, mut calls) = (shelf.clone(), Vec::new());
    let other_half = |row: &Booking| {
        bookings.iter().find(|it| it.id != row.id && it.correlation == row.correlation)
    };
    for row in bookings {
        match row.kind {
            _ if row.is_addition() => calls.extend(take_out(row, &mut shelf)),
            _ if row.is_removal() => calls.push(put_back(row, &mut shelf)),
            Kind::MoveTo => calls.extend(
                other_half(row).and_then(|source| moves.take_back(row, source, &mut shelf)),
            ),
            Kind::Open => {
                calls.extend(entries_of(row, &shelf).filter(|entry| entry.is_open).map(|entry| {
                    edit(entry, Fields { open: Some(false), ..dated(row) }, Vec::new())
                }))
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
pub fn removing(additions: &[Booking], shelf: &Shelf) -> Vec<Call> {
    let mut shelf = shelf.clone();
    additions.iter().filter_map(|row| take_out(row, &mut shelf)).collect()
}

fn entries_of<'a>(row: &'a Booking, shelf: &'a Shelf) -> impl Iterator<Item = &'a Entry> {
    shelf.entries(row.product).filter(|entry| entry.stock_id == row.stock_id)
}

fn dated(row: &Booking) -> Fields {
    Fields { best_before_date: dates::shown_due(row.due), ..Fields::default() }
}

fn edit(entry: &Entry, fields: Fields, clear_fields: Vec<&'static str>) -> Call {
    Call::RecordUpdate {
        entity: catalog::ENTRIES.name,
        record: entry.id.reference(),
        fields: fields.into(),
        clear_fields,
    }
}

/// What is left of that very addition goes first. What was used of it came, in truth, from other stock.
fn take_out(row: &Booking, shelf: &mut Shelf) -> Option<Call> {
    let (mut left, mut items) = (row.amount, Vec::new());
    let entries = shelf.rows_mut(row.product);
    entries.sort_by_key(|entry| (entry.stock_id != row.stock_id, entry.due));
    for entry in entries.iter_mut().filter(|entry| entry.is_real()) {
        let amount = left.min(entry.amount);
        if amount >= Exact::CRUMB {
            let (product, named) = (row.product.reference(), Some(entry.id.to_string()));
            items.push(Line { product, amount: amount.sent(), entry: named, ..Line::default() });
            (left, entry.amount) = (left - amount, entry.amount - amount);
        }
    }
    (!items.is_empty()).then_some(Call::StockConsume { items })
}

/// A count, because a purchase would show as money spent.
fn put_back(row: &Booking, shelf: &mut Shelf) -> Call {
    shelf.put(Entry {
        product: row.product,
        amount: -row.amount,
        location: row.location,
        ..Entry::default()
    });
    let count = Line {
        product: row.product.reference(),
        amount: shelf.sum(row.product, |entry| entry.location == row.location).sent(),
        entry: None,
        location: row.location.map(Id::reference),
        due: dates::shown_due(row.due),
    };
    Call::StockCount { items: vec![count] }
}

struct Moves<'a> {
    master: &'a Master,
    before: &'a Shelf,
    has_edited: bool,
}

impl Moves<'_> {
    fn take_back(&mut self, row: &Booking, source: &Booking, shelf: &mut Shelf) -> Option<Call> {
        let amount = row.amount.min(shelf.sum(row.product, |entry| entry.location == row.location));
        let is_alike = |entry: &Entry| entry.location == row.location && entry.due == row.due;
        // An edit makes Grocy merge like entries, after which their ids name something else.
        let is_merged = self.has_edited
            && self.before.entries(row.product).filter(|it| is_alike(it)).count() > 1;
        let entry = shelf.rows_mut(row.product).iter_mut().find(|entry| {
            !is_merged
                && entry.stock_id == row.stock_id
                && is_alike(entry)
                && !row.amount.exceeds(entry.amount)
        });
        let entry = entry.map(|entry| {
            entry.amount -= row.amount;
            &*entry
        });
        // A move would count as thawing or freezing, and not bring the old due date back.
        let changes_due = self.master.is_freezer(row.location)
            || self.master.is_freezer(source.location)
            || source.due != row.due;
        let (from_location, to_location) =
            (row.location.map(Id::reference), source.location.map(Id::reference));
        if let Some(entry) = entry.filter(|entry| changes_due && !entry.is_real()) {
            self.has_edited = true;
            return Some(edit(
                entry,
                Fields { location_id: to_location, ..dated(source) },
                Vec::new(),
            ));
        }
        let (product, entry) = (row.product.reference(), entry.map(|entry| entry.id.to_string()));
        (amount >= Exact::CRUMB).then(|| Call::StockMove {
            product,
            amount: amount.sent(),
            from_location,
            to_location,
            entry,
        })
    }
}

fn edit_back(before: &Booking, after: &Booking, shelf: &Shelf) -> Option<Call> {
    // Once it is merged with other stock, editing it back would change that too.
    let entry = entries_of(before, shelf)
        .find(|it| Some(it.id) == before.entry && !it.amount.exceeds(after.amount))?;
    let fields = Fields {
        amount: Some(entry.amount + before.amount - after.amount)
            .filter(|it| *it >= Exact::CRUMB)
            .map(Exact::sent),
        purchased_date: before.purchased,
        location_id: before.location.map(Id::reference),
        open: Some(before.is_open),
        price: before.price.map(Exact::sent),
        shopping_location_id: before.store.map(Id::reference),
        note: before.note.clone(),
        ..dated(before)
    };
    let optional = [
        (columns::PRICE.0, &fields.price),
        (columns::STORE.0, &fields.shopping_location_id),
        (columns::NOTE.0, &fields.note),
    ];
    let empty =
        optional.into_iter().filter(|(_, value)| value.is_none()).map(|(name, _)| name).collect();
    Some(edit(entry, fields, empty))
}
