//! Editing a stock entry, which is a booking and no plain update.

use serde_json::Value;

use super::Revision;
use super::StockFacts;
use crate::catalog::routes;
use crate::grocy::columns::{BOOKING_KIND, OPEN, OPENED, STOCK_ID};
use crate::grocy::{Draft, Loader, Op, ValuesKey};
use crate::model::Household;
use crate::model::stock::{Booking, Entry, Shelf};
use crate::problem::{Result, invalid};

pub(super) fn revise(
    household: &mut Household,
    mut draft: Draft,
    facts: &StockFacts,
) -> Result<Revision> {
    let opened = draft.row.get(OPENED).unwrap_or(household.clock.today());
    draft.row.set(OPENED, draft.row.value(OPEN).then_some(opened));
    let Revision { draft, .. } = super::saved(household, draft);
    let entry: Entry = draft.typed();
    if !entry.is_real() {
        return Err(invalid(
            "An entry's amount must be more than 0. To remove it, use stock_consume with entry and all.",
        ));
    }
    let mut shelf = facts.shelf()?.clone();
    // Grocy takes a new user-field value only under the id of a transaction that made the entry.
    let is_set = |value: &Value| !value.is_null();
    let needs_transaction = draft.user_values().values().any(is_set);
    let origin = facts.origin.clone().filter(|_| needs_transaction);
    let borrows_transaction = needs_transaction && origin.is_none();

    // The values go first: an edit can merge entries that have none, and so change the stock id.
    let mut ops = Vec::from_iter(
        draft.user_values_op(ValuesKey::Code(entry.stock_id.clone()), Value::is_null),
    );
    ops.extend(origin.and_then(|origin| draft.user_values_op(ValuesKey::Code(origin), is_set)));
    if !draft.changed().is_empty() || borrows_transaction {
        ops.push(Op::EditEntry(draft.clone()));
        let had_values = draft.before.clone().is_some_and(|row| Entry::from(row).has_user_values);
        shelf.edit(&Entry {
            has_user_values: entry.has_user_values && (had_values || !borrows_transaction),
            ..entry
        });
    }
    ops.extend(
        draft.user_values_op(ValuesKey::ThisTransaction, is_set).filter(|_| borrows_transaction),
    );
    Ok(Revision { draft, ops, shelf })
}

/// Opening or moving some of a purchase splits it, and an undo leaves it split. `shelf` is as the
/// whole call leaves it.
pub fn warn_of_the_rest(household: &Household, draft: &Draft, shelf: &Shelf) {
    let (old, new): (Entry, Entry) =
        (draft.before.clone().unwrap_or_default().into(), draft.typed());
    let purchase = |it: &Entry| (it.purchased, it.price, it.store);
    // Without a price, only the due date tells two purchases of a day apart, and opening or
    // freezing can have changed that.
    let is_frozen = |it: &Entry| household.is_freezer(it.location);
    let may_share_a_label = |it: &Entry| {
        it.due == old.due || it.is_open != old.is_open || is_frozen(it) != is_frozen(&old)
    };
    let is_of_it = |it: &Entry| {
        purchase(it) == purchase(&old) && (old.price.is_some() || may_share_a_label(it))
    };
    // What is opened often gets a date of its own, which says nothing of the sealed rest.
    let is_left_behind = |it: &Entry| {
        purchase(&new) != purchase(&old)
            || (new.due != old.due && it.due == old.due && (it.is_open || !old.is_open))
    };
    let rest = shelf.entries(old.product).filter(|it| is_of_it(it) && is_left_behind(it));
    let rest: Vec<String> = rest.map(|it| format!("#{}", it.id)).take(10).collect();
    if !rest.is_empty() {
        household.notes.warn(format!(
            "More {} seems to be of that purchase: {}. If so, each entry needs its own edit.",
            household.products.name_of(old.product).unwrap_or_default(),
            rest.join(", ")
        ));
    }
}

pub(super) async fn origin(grocy: Loader<'_>, entry: &Entry) -> Result<Option<String>> {
    // Entries labelled per unit share one purchase, whose id would set the value on all of them.
    if entry.is_labelled_unit() {
        return Ok(None);
    }
    let purchases = routes::stock_journal().is(BOOKING_KIND, "purchase");
    let purchases: Vec<Booking> = grocy.among(purchases, STOCK_ID, &[&entry.stock_id]).await?;
    Ok(purchases.into_iter().next().and_then(|row| row.transaction))
}

#[cfg(test)]
#[path = "stock_entry_test.rs"]
mod tests;
