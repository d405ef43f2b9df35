//! Editing a stock entry, which is a booking and no plain update.

use serde_json::Value;

use super::Revision;
use crate::catalog::routes;
use crate::grocy::columns::{BOOKING_KIND, DUE, OPEN, OPENED, PRICE, PURCHASED, STOCK_ID, STORE};
use crate::grocy::{Draft, Home, Op, Reader, ValuesKey};
use crate::model::stock::{Booking, Entry, Shelf};
use crate::notes::Notes;
use crate::problem::{Result, invalid};

pub(super) async fn revise(home: &mut Home<'_>, mut draft: Draft) -> Result<Revision> {
    let (is_open, opened) = (draft.row.value(OPEN), draft.row.get(OPENED));
    let opened =
        home.work_out(|it| Ok(is_open.then(|| opened.unwrap_or_else(|| it.clock.today())))).await?;
    draft.row.set(OPENED, opened);
    let Revision { draft, .. } = super::saved(home, &draft).await?;
    let entry: Entry = draft.typed();
    if !entry.is_real() {
        return Err(invalid(
            "An entry's amount must be more than 0. To remove it, use stock_consume with entry and all.",
        ));
    }
    let mut shelf = home.grocy.shelf(&[entry.product]).await?;
    warn_of_the_rest(&home.notes(), &draft, &shelf);
    // Grocy takes a new user-field value only under the id of a transaction that made the entry.
    let is_set = |value: &Value| !value.is_null();
    let needs_transaction = draft.user_values().values().any(is_set);
    let origin = if needs_transaction { origin(home.grocy, &entry).await? } else { None };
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

/// Opening or moving some of a purchase splits it, and an undo leaves it split.
fn warn_of_the_rest(notes: &Notes, draft: &Draft, shelf: &Shelf) {
    let edited = Entry::from(draft.before.clone().unwrap_or_default());
    let purchase = |it: &Entry| (it.purchased, it.price, it.store);
    let is_corrected = |it: &Entry| {
        draft.changes_any(&[PURCHASED.0, PRICE.0, STORE.0])
            || (draft.changes(DUE.0) && (it.due, it.is_open) == (edited.due, edited.is_open))
    };
    let rest = shelf
        .entries(edited.product)
        .filter(|it| it.id != edited.id && purchase(it) == purchase(&edited) && is_corrected(it));
    let rest: Vec<String> = rest.map(|it| format!("#{}", it.id)).take(10).collect();
    if !rest.is_empty() {
        notes.warn(format!(
            "More was bought that day at that price: {}. If it is the same purchase, each entry needs its own edit.",
            rest.join(", ")
        ));
    }
}

async fn origin(grocy: Reader<'_>, entry: &Entry) -> Result<Option<String>> {
    // Entries labelled per unit share one purchase, whose id would set the value on all of them.
    if entry.is_labelled_unit() {
        return Ok(None);
    }
    let purchases = routes::stock_journal().is(BOOKING_KIND, "purchase");
    let purchases: Vec<Booking> = grocy.among(purchases, STOCK_ID, &[&entry.stock_id]).await?;
    Ok(purchases.into_iter().next().and_then(|row| row.transaction))
}
