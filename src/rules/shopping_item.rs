//! An item on a list. Items are written as plain rows: Grocy's own list actions cut decimals, erase
//! notes and act on the wrong list.

use super::amounts::{self, Given};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{AMOUNT, LIST, NOTE, PRODUCT, UNIT};
use crate::grocy::{Draft, Op, Records};
use crate::model::Household;
use crate::model::shopping::{self, Item};
use crate::problem::{Result, invalid};
use crate::values::Exact;

pub(super) fn save(household: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    if draft.loses(PRODUCT.0) {
        return Err(invalid(
            "The amount is in that product's stock unit. Remove the item, and list a text with shopping_add.",
        ));
    }
    if draft.lacks(PRODUCT.0) && draft.lacks(NOTE.0) && (draft.is_new() || draft.loses(NOTE.0)) {
        return Err(invalid("A shopping item needs a product_id or a note."));
    }
    if draft.lacks(LIST.0) {
        draft.set(LIST, shopping::list(household, None)?.id);
    }
    let purchase_unit = amounts::product_of(household, draft).map(|product| product.purchase_unit);
    if draft.lacks(AMOUNT.0) {
        draft.set_if_lacking(UNIT, purchase_unit);
        amounts::assign(household, draft, AMOUNT.0, Given::bare(Exact::ONE))?;
    }
    amounts::require_convertible(household, draft, UNIT.0)?;
    Ok(draft.ops())
}

/// The draft that turns `before`, or nothing, into `after`.
pub fn draft(before: Option<&Item>, after: &Item) -> Draft {
    let new = || Draft::new(Records::plain(&catalog::SHOPPING_ITEMS));
    let mut draft = before.map_or_else(new, Draft::of).with(PRODUCT, after.product);
    draft.set(AMOUNT, after.amount.unless_zero());
    draft.foresee(AMOUNT, Exact::ZERO);
    draft.set(UNIT, after.unit);
    draft.set(NOTE, after.note.clone());
    if after.note.is_none() && !draft.lacks(NOTE.0) {
        draft.set_raw(NOTE.0, Default::default());
    }
    draft.set(LIST, after.list);
    draft.drop_idle_changes();
    // A text that becomes a product counts stock units from then on, even if the figure stays.
    if before.is_some_and(|it| it.product != after.product) {
        draft.set(AMOUNT, after.amount);
    }
    draft
}

#[cfg(test)]
#[path = "shopping_item_test.rs"]
mod tests;
