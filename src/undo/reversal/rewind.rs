//! Finds the stock as it was before some events, by taking them back from the stock as it is.

use super::events::{Cause, Event, Role};
use crate::model::stock::{Entry, Holdings, Lot};
use crate::values::Exact;

struct Goods {
    lot: Lot,
    stock_id: String,
    amount: Exact,
    was_corrected: bool,
}

/// Returns the earlier stock, and events that lead from it exactly to `entries`. Grocy's own undo
/// moves and deletes stock without a journal row, so an event is added wherever goods are not as
/// the journal left them.
pub fn rewind(entries: &[Entry], events: Vec<Event>) -> (Holdings, Vec<Event>) {
    let goods = |it: &Entry| Goods {
        lot: it.into(),
        stock_id: it.stock_id.clone(),
        amount: it.amount,
        was_corrected: false,
    };
    let mut stock: Vec<Goods> = entries.iter().filter(|it| it.is_real()).map(goods).collect();
    let mut newest_first = Vec::new();
    for event in events.into_iter().rev() {
        if let Some(lot) = &event.to {
            newest_first.extend(withdraw(&mut stock, &event, lot));
        }
        if let Some(lot) = event.from.clone() {
            let (stock_id, was_corrected) =
                (event.stock_id.clone(), event.cause == Cause::Repaired);
            stock.push(Goods { lot, stock_id, amount: event.amount, was_corrected });
        }
        newest_first.push(event);
    }
    newest_first.reverse();
    (stock.into_iter().map(|it| (it.lot, it.amount)).collect(), newest_first)
}

/// Removes the goods that the event left, and returns events for any unrecorded change to them
/// since.
fn withdraw(stock: &mut Vec<Goods>, event: &Event, lot: &Lot) -> Vec<Event> {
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
    stock.sort_by_key(|it| (it.stock_id != event.stock_id, it.lot.differences(lot)));
    // Where Grocy's undo makes an entry anew, that has no store and may be in another place.
    let is_made_anew = |it: &Goods| {
        let anew =
            Lot { store: None, location: it.lot.location, is_open: it.lot.is_open, ..lot.clone() };
        event.cause == Cause::UndoneByGrocy && it.was_corrected && it.lot == anew && it.lot != *lot
    };
    stock.sort_by_key(|it| (!is_made_anew(it), it.lot != *lot));
    let (mut left, mut strays) = (event.result(), Vec::new());
    for goods in stock.iter_mut().filter(|it| it.lot == *lot || it.stock_id == event.stock_id) {
        let amount = if goods.amount.exceeds(left) { left.max(Exact::ZERO) } else { goods.amount };
        if goods.lot != *lot && amount.exceeds(Exact::ZERO) {
            strays.push(strayed(Some(goods.lot.clone()), amount));
        }
        (left, goods.amount) = (left - amount, goods.amount - amount);
    }
    stock.retain(|it| it.amount >= Exact::CRUMB);
    strays.extend(left.exceeds(Exact::ZERO).then(|| strayed(None, left)));
    strays
}
