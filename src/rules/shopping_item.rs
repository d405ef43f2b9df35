//! An item on a list. Items are written as plain rows: Grocy's own list actions cut decimals, erase
//! notes and act on the wrong list.

use super::amounts::{self, Given};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{AMOUNT, LIST, NOTE, PRODUCT, UNIT};
use crate::grocy::{Draft, Op, Records};
use crate::model::shopping::{self, Item};
use crate::model::{Household, names};
use crate::problem::{Code, Result, invalid};
use crate::values::Exact;
use crate::values::text::quoted;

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

/// An item that is no product has its name in its note, so "the red ones" would replace "Candles".
pub fn keep_name(draft: &Draft) -> Result<()> {
    let (old, new): (Item, Item) = (draft.stored(), draft.typed());
    let (name, renamed) = (old.text_parts().0, new.text_parts().0);
    if new.product.is_some()
        || name.is_empty()
        || renamed.is_empty()
        || names::has_each_word(renamed, name)
    {
        return Ok(());
    }
    Err(Code::CheckNeeded
        .because(format!("That would rename {} to {}.", quoted(name), quoted(renamed)))
        .with_advice("For a note, use shopping_update. To rename it, add confirmed: true."))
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
