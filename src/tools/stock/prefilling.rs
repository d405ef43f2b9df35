//! What Grocy's purchase page fills in or remembers, and a line does not say. It never gives a price.

use crate::grocy::columns::LAST_PRICE;
use crate::model::prices::money;
use crate::model::stock::Entry;
use crate::model::{Barcode, Picked};
use crate::tools::prelude::*;

/// Gives the entry what it lacks, and says from where.
pub fn complete(
    household: &Household,
    picked: &Picked<'_>,
    entry: &mut Entry,
) -> Vec<&'static str> {
    let stores = [
        (picked.barcode.and_then(|barcode| barcode.store), "store: the barcode's"),
        (picked.product.store, "store: the product's usual one"),
    ];
    let is_open = |store| household.stores.by_id(store).is_some_and(|it| it.is_current);
    let mut filled_in = Vec::new();
    if entry.store.is_none()
        && stores.iter().any(|(store, _)| store.is_some())
        && !household.features.ignores_prices
        && let Some((store, source)) = stores.into_iter().find(|(store, _)| is_open(*store))
    {
        entry.store = store;
        filled_in.push(source);
    }
    if entry.note.is_none()
        && let Some(note) = picked.barcode.and_then(|barcode| barcode.note.as_deref())
        && let Ok(note) = Plain::new("note", note)
    {
        entry.note = Some(note.into());
        filled_in.push("note: the barcode's");
    }
    filled_in
}

/// The edit that keeps what one pack cost. With no pack size, that is one `ratio` stock units.
pub fn last_price(
    household: &Household,
    barcode: &Barcode,
    entry: &Entry,
    ratio: Exact,
) -> Option<Op> {
    let product = household.products.by_id(barcode.product)?;
    let size = match barcode.pack(product) {
        Some((size, unit)) => {
            size * quantity::path(household, product, unit, product.stock_unit)?.ratio
        }
        None => ratio,
    };
    let price = money(entry.price? * size).unless_zero()?;
    let draft = Draft::at(&catalog::BARCODES, barcode.id).with(LAST_PRICE, price);
    (barcode.last_price != Some(price)).then_some(Op::Update(draft))
}

pub fn warn_of_earlier_due(household: &Household, product: &Product, shelf: &Shelf, due: Date) {
    let fresh = shelf.entries(product.id).filter(|entry| !household.is_freezer(entry.location));
    let next = fresh.filter_map(|entry| entry.due).min();
    if let Some(next) = next.filter(|next| due < *next && *next < dates::NEVER)
        && household.settings.warns_of_earlier_due
    {
        household.notes.warn_of(
            "Bought, and due before what was in stock",
            format!("{} ({next})", product.name),
        );
    }
}
