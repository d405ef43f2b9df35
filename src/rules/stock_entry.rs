//! Editing a stock entry, which is a booking and no plain update.

use jiff::civil::Date;
use serde_json::Value;

use super::Revision;
use super::StockFacts;
use crate::catalog::{Field, routes};
use crate::grocy::columns::*;
use crate::grocy::{Cell, Draft, Loader, Op, Row, ValuesKey, arrivals};
use crate::model::stock::{
    Action, Booking, Edit, Entry, NotUndone, Shelf, days_in, due_in, figures,
};
use crate::model::{Household, quantity};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, Id};

pub(super) fn revise(
    household: &mut Household,
    mut draft: Draft,
    facts: &StockFacts,
) -> Result<Revision> {
    let opened = draft.row.get(OPENED).unwrap_or(household.clock.today());
    draft.row.set(OPENED, draft.row.value(OPEN).then_some(opened));
    if !draft.changes(DUE.0) && draft.changes(PURCHASED.0) {
        draft.set(DUE, due_if_bought_on(household, &draft.stored(), draft.row.get(PURCHASED)));
    }
    let note = quantity::note_after_edit(household, &draft.stored(), &draft.typed());
    if note != draft.row.get(NOTE) {
        draft.set_raw(NOTE.0, note.map(Cell::write).into());
    }
    let Revision { draft, .. } = super::saved(household, draft);
    let entry: Entry = draft.typed();
    if !entry.is_real() {
        return Err(invalid(
            "An entry's amount must be more than 0. Undo a purchase that was a mistake. If it was used, call stock_consume with entry and all.",
        ));
    }
    let mut shelf = facts.shelf()?.clone();
    if entry.id.is_planned() {
        let ops = vec![edit_used_up(&draft, &facts.journal)?];
        return Ok(Revision { draft, ops, shelf });
    }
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
    ops.extend(edit_the_rest(household, &draft, facts, &mut shelf));
    Ok(Revision { draft, ops, shelf })
}

/// A date that came from the shelf life follows a corrected day of purchase. `None` for any other.
fn due_if_bought_on(household: &Household, entry: &Entry, day: Option<Date>) -> Option<Date> {
    let days = days_in(household, household.products.by_id(entry.product)?, entry.location);
    let due = |day: Option<Date>| Some(due_in(&household.clock.on(day?), days));
    due(day).filter(|_| days > 0 && due(entry.purchased) == entry.due)
}

/// A row that stands for a purchase with no entry left, so that its terms can be corrected.
pub fn of_used_up(purchase: &Booking) -> Row {
    let row = Row::default().with(ID, Id::planned()).with(PRODUCT, purchase.product);
    row.with(STOCK_ID, purchase.stock_id.clone())
        .with(AMOUNT, purchase.amount)
        .with(PRICE, purchase.price)
        .with(STORE, purchase.store)
        .with(PURCHASED, purchase.purchased)
}

fn edit_used_up(draft: &Draft, journal: &[Booking]) -> Result<Op> {
    let (before, after): (Entry, Entry) = (draft.stored(), draft.typed());
    let is_term = |field: &&Field| [PRICE.0, STORE.0].contains(&field.name);
    let last = journal.iter().rfind(|row| row.stock_id == before.stock_id && !row.is_undone);
    let only_terms = draft.changed().iter().all(is_term) && draft.user_values().is_empty();
    match last.filter(|row| row.is_removal() && only_terms) {
        Some(used) => {
            Ok(Op::EditUsedUp { last_use: used.clone().into(), terms: Edit { before, after }.into() })
        }
        None => Err(Code::Conflict.because(
            "The newest purchase is used up, so only its price and store can be corrected. For an older one, give its entry's id from product_get.",
        )),
    }
}

pub(super) async fn usual_price(grocy: Loader<'_>, entry: &Entry) -> Result<Option<Exact>> {
    let latest = arrivals().is(PRODUCT, entry.product).newest_first().at_most(20);
    let (rows, mut not_undone): (Vec<Booking>, _) =
        (grocy.all(latest).await?, NotUndone::default());
    let others = rows.into_iter().filter_map(|row| not_undone.pass(row));
    let mut others = others.filter(|it| it.is_addition() && it.purchased != entry.purchased);
    Ok(others.find_map(|row| row.known_price()))
}

/// Opening or moving some of a purchase splits it. Its price, store and day hold for every part.
fn edit_the_rest(
    household: &Household,
    draft: &Draft,
    facts: &StockFacts,
    shelf: &mut Shelf,
) -> Vec<Op> {
    let journal = &facts.journal;
    let (old, new): (Entry, Entry) = (draft.stored(), draft.typed());
    let mut rest = Vec::from_iter(shelf.entries(old.product).cloned());
    let stock_ids = figures::of_same_purchase(journal, &rest, &old.stock_id);
    // The journal is that of one day of purchase, and says nothing of other days' entries.
    rest.retain(|it| {
        // A receipt can have one product on two lines, as for two places.
        let is_other_line = facts.is_by_age
            && it.terms() == old.terms()
            && old.price.is_some_and(|it| !it.is_zero());
        it.id != old.id
            && it.purchased == old.purchased
            && (stock_ids.contains(&it.stock_id) || is_other_line)
    });
    let mut edits = Vec::new();
    // A correction that a fault has stopped is sent again, and finds this part right already.
    let is_repeated = !journal.is_empty() && old.terms() == new.terms();
    rest.retain(|it| (is_repeated || it.terms() == old.terms()) && it.terms() != new.terms());
    for part in &rest {
        // An earlier edit may have merged it with another part.
        let Some(before) = shelf.entries(old.product).find(|it| it.id == part.id).cloned() else {
            continue;
        };
        let after = Entry {
            due: due_if_bought_on(household, &before, new.purchased).or(before.due),
            purchased: new.purchased,
            price: new.price,
            store: new.store,
            ..before.clone()
        };
        if let Some(due) = after.due.filter(|_| after.due != before.due) {
            let cause = "Another part of that purchase has a new due date too";
            household.notes.warn_of(cause, format!("{} ({due})", after.id.reference()));
        }
        shelf.edit(&after);
        edits.push(Action::Edit(Edit { before, after }.into()).into());
    }
    edits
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
