//! The stock journal as the calls that wrote it: a row for each receipt, cooking or move.
//!
//! Grocy has no id for a call. Rows of one kind that follow each other closely are taken for one,
//! unless the server remembers that they were not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use jiff::SignedDuration;

use crate::grocy::{Query, arrivals};
use crate::model::prices;
use crate::model::stock::{Booking, BookingKind};
use crate::tools::prelude::*;
use crate::undo::handle::Handle;
use crate::undo::mark::UndoMark;

/// Longer than a slow Grocy takes for a write, and shorter than a person takes for a message.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(5);
const MOST_NAMED: usize = 12;

/// Its rows, newest first.
pub struct Call(pub Vec<Booking>);

/// The calls' purchases, as later corrections and refunds have left them.
pub type Purchases = BTreeMap<Id<Booking>, Booking>;

#[derive(Serialize)]
pub struct CallRow {
    booked: Option<String>,
    action: &'static str,
    /// Of a purchase that was booked on another day.
    purchased: Option<Date>,
    store: Option<String>,
    recipe: Option<String>,
    to: Option<String>,
    spent: Option<Exact>,
    products: Vec<String>,
    more_products: Option<usize>,
    undo: String,
}

fn action(row: &Booking) -> &'static str {
    match row.kind {
        BookingKind::Consume if row.recipe.is_some() => "cooked",
        BookingKind::Produced => "cooked",
        BookingKind::Consume => "used",
        BookingKind::MoveFrom | BookingKind::MoveTo => "moved",
        BookingKind::EditBefore => "edited",
        _ => row.action(),
    }
}

impl Call {
    /// The row that says most about it. An edit or a dish's output only comes along with others.
    fn lead(&self) -> Option<&Booking> {
        let tells = |it: &&Booking| action(it) != "edited" && it.kind != BookingKind::Produced;
        self.0.iter().find(tells).or(self.0.first())
    }

    /// Whether the row before its oldest belongs to it.
    fn takes(&self, row: &Booking) -> bool {
        let (Some(next), Some(lead)) = (self.0.last(), self.lead()) else { return false };
        let pause = next.booked_at.zip(row.booked_at).map(|(later, it)| later.duration_since(it));
        let call = self.0.iter().find_map(|it| it.call);
        let is_close = match call.zip(row.call) {
            Some((own, other)) => own == other,
            None => pause <= Some(LONGEST_PAUSE) && row.user == next.user,
        };
        let is_detour = |edit: &Booking, other: &Booking| {
            action(edit) == "edited" && row.product == next.product && !other.is_addition()
        };
        let is_alike = match (action(lead), action(row)) {
            ("bought", "bought") => {
                row.purchased == lead.purchased && (call.is_some() || row.store == lead.store)
            }
            // A dish's output is its last row.
            ("cooked", "cooked") => {
                row.kind != BookingKind::Produced
                    && lead.recipe.is_none_or(|it| Some(it) == row.recipe)
            }
            (own, other) => {
                own == other
                    || call.is_some() && call == row.call
                    || is_detour(lead, row)
                    || is_detour(row, lead)
            }
        };
        is_close && is_alike
    }

    pub fn shown(&self, household: &Household, purchases: &Purchases) -> Option<CallRow> {
        let (rows, lead) = (&self.0, self.lead()?);
        let is_purchase = lead.kind == BookingKind::Purchase;
        let mut products: Vec<String> = Vec::new();
        for name in rows.iter().rev().filter_map(|it| household.products.name_of(it.product)) {
            products.extend(Some(name).filter(|it| !products.contains(it)));
        }
        let more = products.drain(products.len().min(MOST_NAMED)..).count();
        let bought = rows.iter().filter_map(|it| purchases.get(&it.id));
        // A part that gets a new date is split off where it is, and then moved by an edit.
        let arrival =
            rows.iter().find(|it| matches!(it.kind, BookingKind::MoveTo | BookingKind::EditAfter));
        let arrival = arrival.filter(|_| lead.kind == BookingKind::MoveTo);
        Some(CallRow {
            booked: lead.booked_at.map(|it| it.strftime("%F %H:%M").to_string()),
            action: if rows.iter().all(|it| it.is_spoiled) { "spoiled" } else { action(lead) },
            purchased: lead
                .day()
                .filter(|day| is_purchase && Some(*day) != lead.booked_at.map(|it| it.date())),
            store: household.stores.name_of(bought.clone().next().and_then(|it| it.store)),
            recipe: household.recipes.name_of(lead.recipe),
            to: household.locations.name_of(arrival.and_then(|it| it.location)),
            spent: prices::money(bought.map(Booking::value).sum()).unless_zero(),
            products,
            more_products: Some(more).filter(|it| *it > 0),
            undo: Handle::of_bookings(rows).to_string(),
        })
    }
}

/// The newest `wanted` calls that have a row for which `counts` holds.
pub async fn load(
    grocy: Loader<'_>,
    (journal, marks): (Query, UndoMark),
    wanted: usize,
    counts: impl Fn(&Booking) -> bool + Send + Sync,
) -> Result<Vec<Call>> {
    let mut calls: Vec<Call> = Vec::new();
    let add = |mut row: Booking| {
        if marks.is_not_undone(&row) && !row.is_crumb() {
            row.call = grocy.call.memory.and_then(|it| it.call_of(&row));
            if let Some(call) = calls.last_mut().filter(|it| it.takes(&row)) {
                call.0.push(row);
                return ControlFlow::Continue(());
            }
            calls.pop_if(|it| !it.0.iter().any(&counts));
            if calls.len() == wanted {
                return ControlFlow::Break(());
            }
            calls.push(Call(vec![row]));
        }
        ControlFlow::Continue(())
    };
    grocy.scan(journal.newest_first(), add).await?;
    calls.pop_if(|it| !it.0.iter().any(&counts));
    Ok(calls)
}

pub async fn purchases(grocy: Loader<'_>, calls: &[Call]) -> Result<Purchases> {
    let rows = calls.iter().flat_map(|it| &it.0).filter(|it| it.kind == BookingKind::Purchase);
    let mut purchases = Purchases::from_iter(rows.map(|it| (it.id, it.clone())));
    let Some(first) = purchases.keys().next() else { return Ok(purchases) };
    let since = (arrivals().filter(columns::ID, ">=", first), None);
    let products = Vec::from_iter(BTreeSet::from_iter(purchases.values().map(|it| it.product)));
    let correct = |row: Booking| _ = purchases.entry(row.id).and_modify(|it| *it = row);
    grocy.not_undone(since, Some(&products), correct).await?;
    Ok(purchases)
}

#[test]
fn rows_of_one_kind_that_follow_closely_are_one_call() {
    use crate::model::fixture::moment;
    let row = |kind, second: u8, recipe: Option<i64>, call| Booking {
        kind,
        booked_at: Some(moment(&format!("2026-03-06 12:00:{second:02}"))),
        recipe: recipe.map(Id::stored),
        call,
        ..Booking::default()
    };
    use BookingKind::*;
    for (later, earlier, is_one) in [
        (row(Purchase, 9, None, None), row(Purchase, 8, None, None), true),
        (row(Purchase, 9, None, None), row(Purchase, 1, None, None), false),
        (row(Purchase, 9, None, Some(2)), row(Purchase, 9, None, Some(1)), false),
        (row(Consume, 9, None, None), row(Purchase, 9, None, None), false),
        (row(Produced, 9, None, None), row(Consume, 9, Some(1), None), true),
        (row(Consume, 9, Some(2), Some(1)), row(Consume, 9, Some(1), Some(1)), false),
        (row(EditAfter, 9, None, None), row(Open, 9, None, None), true),
    ] {
        assert_eq!(
            Call(vec![later.clone()]).takes(&earlier),
            is_one,
            "{:?}",
            (later.kind, earlier.kind)
        );
    }
}
