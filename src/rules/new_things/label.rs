//! A receipt's text, kept as a barcode of its product.

use super::{Created, NewThings};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{AMOUNT, BARCODE, PRODUCT, STORE, UNIT};
use crate::grocy::{Draft, Op, Records};
use crate::model::kinds::Store;
use crate::model::{Barcode, Household, Product, products, quantity};
use crate::values::text::{Plain, quoted};
use crate::values::{Exact, Id};

impl NewThings {
    /// `size` is the stock units in one of what the receipt counts.
    pub fn label(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        label: &str,
        product: &Product,
        (size, store): (Option<Exact>, Option<Id<Store>>),
    ) {
        if let Some(known) = products::barcode_of_label(household, label).cloned() {
            return self.relabel(household, notes, known, product, (size, store));
        }
        let Some(label) = notes.check(Plain::name("label", label)) else { return };
        let barcode =
            Draft::new(Records::plain(&catalog::BARCODES)).with(BARCODE, String::from(label));
        let barcode = barcode
            .with(PRODUCT, product.id)
            .with(AMOUNT, size)
            .with(UNIT, size.map(|_| product.stock_unit));
        let details = Created { product: Some(product.name.clone()), ..Created::default() };
        self.save(household, notes, barcode.with(STORE, store), details);
    }

    /// Shops reuse their texts and change their packs. A maker's code is left as it is.
    fn relabel(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        known: Barcode,
        product: &Product,
        (size, store): (Option<Exact>, Option<Id<Store>>),
    ) {
        let in_stock_units = |(amount, unit): (Exact, _)| {
            Some(amount * quantity::path(household, product, unit, product.stock_unit)?.ratio)
        };
        let is_its_own = known.product == product.id;
        let is_resized = size.is_some() && size != known.pack(product).and_then(in_stock_units);
        if known.id.is_planned() || (is_its_own && !is_resized) {
            return;
        }
        if !known.code.contains(char::is_alphabetic) {
            let owner = household.products.name_of(known.product).filter(|_| !is_its_own);
            owner.inspect(|owner| {
                notes.warn(format!("The barcode {} belongs to {owner}.", quoted(&known.code)))
            });
            return;
        }
        let unit = size.map(|_| product.stock_unit);
        let mut draft = Draft::at(&catalog::BARCODES, known.id)
            .with(PRODUCT, product.id)
            .with(AMOUNT, size)
            .with(UNIT, unit)
            .with(STORE, store);
        [AMOUNT.0, UNIT.0]
            .into_iter()
            .filter(|_| size.is_none())
            .for_each(|it| draft.set_raw(it, Default::default()));
        self.changed(notes, format!("keep the label of {}", product.name), vec![Op::Update(draft)]);
        household.barcodes.put(Barcode {
            product: product.id,
            amount: size,
            unit,
            store: store.or(known.store),
            ..known
        });
    }
}

#[cfg(test)]
#[path = "label_test.rs"]
mod tests;
