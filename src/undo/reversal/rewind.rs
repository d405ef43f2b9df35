//! Finds the stock as it was before some events, by taking them back from the stock as it is.

use std::collections::BTreeMap;

use super::events::{Cause, Event, Role};
use crate::model::stock::{Entry, Holdings, Lot, LotKey};
use crate::values::Exact;

struct Goods {
    lot: Lot,
    stock_id: String,
    amount: Exact,
    was_corrected: bool,
}

/// Goods with their places in `all`, so that an event looks only at those that it can be about.
#[derive(Default)]
struct Stock {
    all: Vec<Goods>,
    by_stock_id: BTreeMap<String, Vec<usize>>,
    by_lot: BTreeMap<LotKey, Vec<usize>>,
}

impl Stock {
    fn put(&mut self, goods: Goods) {
        self.by_stock_id.entry(goods.stock_id.clone()).or_default().push(self.all.len());
        self.by_lot.entry(goods.lot.key()).or_default().push(self.all.len());
        self.all.push(goods);
    }

    /// The places of the goods that are left with this stock id or of this lot.
    fn like(&mut self, stock_id: &str, lot: &Lot) -> Vec<usize> {
        let mut places = Vec::new();
        let lists = [self.by_stock_id.get_mut(stock_id), self.by_lot.get_mut(&lot.key())];
        for list in lists.into_iter().flatten() {
            list.retain(|at| self.all.get(*at).is_some_and(|it| it.amount >= Exact::CRUMB));
            places.extend_from_slice(list);
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}

/// Returns the earlier stock, and events that lead from it exactly to `entries`. Grocy's own undo
/// moves and deletes stock without a journal row, so an event is added wherever goods are not as
/// the journal left them. `is_unfinished` if the last undo's corrections are still to come.
pub fn rewind(
    entries: &[Entry],
    events: Vec<Event>,
    is_unfinished: bool,
) -> (Holdings, Vec<Event>) {
    let goods = |it: &Entry| Goods {
        lot: it.into(),
        stock_id: it.stock_id.clone(),
        amount: it.amount,
        was_corrected: is_unfinished,
    };
    let mut stock = Stock::default();
    entries.iter().filter(|it| it.is_real()).for_each(|it| stock.put(goods(it)));
    let mut newest_first = Vec::new();
    for event in events.into_iter().rev() {
        if let Some(lot) = &event.to {
            newest_first.extend(withdraw(&mut stock, &event, lot));
        }
        if let Some(lot) = event.from.clone() {
            let (stock_id, was_corrected) =
                (event.stock_id.clone(), event.cause == Cause::Repaired);
            stock.put(Goods { lot, stock_id, amount: event.amount, was_corrected });
        }
        newest_first.push(event);
    }
    newest_first.reverse();
    let left = stock.all.into_iter().filter(|it| it.amount >= Exact::CRUMB);
    (left.map(|it| (it.lot, it.amount)).collect(), newest_first)
}

/// Removes the goods that the event left, and returns events for any unrecorded change to them
/// since.
fn withdraw(stock: &mut Stock, event: &Event, lot: &Lot) -> Vec<Event> {
    let strayed = |to: Option<Lot>, amount| Event {
        cause: Cause::Repaired,
        // What has vanished has done so whether or not the event is undone.
        role: if to.is_some() { event.role } else { Role::NotUndone },
        from: Some(lot.clone()),
        to,
        amount,
        growth: Exact::ZERO,
        has_lost_its_source: false,
        ..event.clone()
    };
    // Where Grocy's undo makes an entry anew, that has no store and may be in another place.
    let is_made_anew = |it: &Goods| {
        let anew =
            Lot { store: None, location: it.lot.location, is_open: it.lot.is_open, ..lot.clone() };
        event.cause == Cause::UndoneByGrocy && it.was_corrected && it.lot == anew && it.lot != *lot
    };
    let order = |it: &Goods| {
        (!is_made_anew(it), it.lot != *lot, it.stock_id != event.stock_id, it.lot.differences(lot))
    };
    let mut places = stock.like(&event.stock_id, lot);
    places.sort_by_cached_key(|at| stock.all.get(*at).map(order));
    let (mut left, mut strays) = (event.result(), Vec::new());
    for at in places {
        let is_it = |it: &&mut Goods| it.lot == *lot || it.stock_id == event.stock_id;
        let Some(goods) = stock.all.get_mut(at).filter(is_it) else { continue };
        let amount = if goods.amount.exceeds(left) { left.max(Exact::ZERO) } else { goods.amount };
        if goods.lot != *lot && amount.exceeds(Exact::ZERO) {
            strays.push(strayed(Some(goods.lot.clone()), amount));
        }
        (left, goods.amount) = (left - amount, goods.amount - amount);
    }
    strays.extend(left.exceeds(Exact::ZERO).then(|| strayed(None, left)));
    strays
}
