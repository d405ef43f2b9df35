//! Editing a stock entry, which is a booking and no plain update.

use serde_json::Value;

use super::Revision;
use super::StockFacts;
use crate::catalog::routes;
use crate::grocy::columns::{BOOKING_KIND, OPEN, OPENED, STOCK_ID};
use crate::grocy::{Draft, Loader, Op, ValuesKey};
use crate::model::Household;
use crate::model::stock::{Action, Booking, Edit, Entry, Shelf, figures};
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
    ops.extend(edit_the_rest(&draft, &facts.journal, &mut shelf));
    Ok(Revision { draft, ops, shelf })
}

/// Opening or moving some of a purchase splits it. Its price, store and day hold for every part.
fn edit_the_rest(draft: &Draft, journal: &[Booking], shelf: &mut Shelf) -> Vec<Op> {
    let (old, new): (Entry, Entry) =
        (draft.before.clone().unwrap_or_default().into(), draft.typed());
    let terms = |it: &Entry| (it.purchased, it.price, it.store);
    let mut rest = Vec::from_iter(shelf.entries(old.product).cloned());
    let stock_ids = figures::of_same_purchase(journal, &rest, &old.stock_id);
    rest.retain(|it| it.id != old.id && stock_ids.contains(&it.stock_id));
    let mut edits = Vec::new();
    // A correction that a fault has stopped is sent again, and finds this part right already.
    let is_repeated = !journal.is_empty() && terms(&old) == terms(&new);
    rest.retain(|it| (is_repeated || terms(it) == terms(&old)) && terms(it) != terms(&new));
    for part in &rest {
        // An earlier edit may have merged it with another part.
        let Some(before) = shelf.entries(old.product).find(|it| it.id == part.id).cloned() else {
            continue;
        };
        let after = Entry {
            purchased: new.purchased,
            price: new.price,
            store: new.store,
            ..before.clone()
        };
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
