//! Editing a stock entry. Grocy replaces the whole entry, so every field is sent again.

use super::{Draft, parse};
use crate::catalog::{Kind, Write};
use crate::tools::prelude::*;
use crate::tools::stock::{Bookings, Entry, Shelf};

pub async fn write(draft: &Draft<'_>) -> Result<Value> {
    let (store, call) = (draft.store, draft.store.call);
    let (before, after) =
        (Entry::from(draft.before.clone().unwrap_or_default()), Entry::from(draft.row.clone()));
    if !after.is_real() {
        return Err(invalid(
            "An entry's amount must be more than 0. To remove it, use stock_consume with entry and all.",
        ));
    }
    let mut shelf = Shelf::of(call, &[before.product]).await?;
    shelf.rows_mut(before.product).retain(|entry| entry.id != before.id);
    shelf.put(after.clone());
    // Grocy takes a new user-field value only under the id of a transaction that made the entry.
    let needs_transaction = draft.user_values.values().any(|value| !value.is_null());
    let origin = if needs_transaction { origin(call, &before).await? } else { None };

    call.begin_one(store.label(&draft.row))?;
    // The values go first: an edit can merge entries that have none, and so change the stock id.
    draft.write_user_values(&before.stock_id, Value::is_null).await?;
    if let Some(transaction) = &origin {
        draft.write_user_values(transaction, |value| !value.is_null()).await?;
    }
    let mut bookings = Bookings::default();
    let lacks_transaction = needs_transaction && origin.is_none();
    if draft.changes_columns() || lacks_transaction {
        let fields =
            store.entity.fields.iter().filter(|field| field.write == Write::Always).map(|field| {
                match field.kind {
                    Kind::Flag => (field.name, draft.row.flag(field.name).into()),
                    kind => (field.name, parse::sent(kind, draft.row.get(field.name))),
                }
            });
        bookings.book(call, routes::EDIT_ENTRY.at(before.id).body(fields.collect())).await?;
    }
    if let Some(transaction) = bookings.transaction().filter(|_| lacks_transaction) {
        draft.write_user_values(transaction, |value| !value.is_null()).await?;
    }

    if !bookings.0.is_empty() && !draft.user_values.is_empty() {
        call.warn("An undo would not reset the user fields.");
    }
    let Some(stored) = shelf.confirm(call).await else { return Ok(json!({"id": before.id})) };
    let stock_id = bookings.0.first().map_or(&before.stock_id, |row| &row.stock_id);
    let alike = || stored.entries(before.product).filter(|entry| entry.stock_id == *stock_id);
    match alike().find(|entry| {
        entry.id == before.id && number::same(entry.amount, draft.row.amount("amount"))
    }) {
        Some(entry) => Ok(draft.confirm(entry.id).await),
        None => {
            call.warn("Grocy merged it with an identical entry.");
            let merged = alike()
                .filter(|entry| {
                    (entry.location, entry.due, entry.is_open)
                        == (after.location, after.due, after.is_open)
                })
                .last();
            Ok(
                json!({"id": merged.map(|entry| entry.id), "name": store.label(&draft.row), "amount": merged.map(|entry| figure(entry.amount))}),
            )
        }
    }
}

async fn origin(call: &Call, entry: &Entry) -> Result<Option<String>> {
    // Entries labelled per unit share one purchase, whose id would set the value on all of them.
    if entry.stock_id.starts_with('x') {
        return Ok(None);
    }
    let purchases: Vec<Row> = call
        .grocy
        .among(
            table("stock_log").is("transaction_type", "purchase"),
            "stock_id",
            &[&entry.stock_id],
        )
        .await?;
    Ok(purchases.first().and_then(|row| row.text("transaction_id")))
}
