//! What a call that takes stock puts on the shopping list.

use super::prelude::*;
use crate::model::Label;
use crate::model::kinds::List;
use crate::model::shopping::Item;

/// See [`rules::relisting`]. `before` is the stock as it was read.
pub fn list_again(
    household: &mut Household,
    listing: Option<&AutoListing>,
    before: &Shelf,
    plan: &mut Plan,
) {
    for (what, ops) in rules::relisting::steps(household, listing, before, &plan.shelf) {
        plan.step(None, what, ops);
    }
}

/// Lists one pack, unless the product is open on that list already.
pub fn list(
    household: &mut Household,
    notes: &Diagnostics,
    product: &Product,
    (list, items): &mut (Label<List>, Vec<Item>),
    plan: &mut Plan,
) -> Option<StepId> {
    let is_it = |item: &Item| {
        item.product == Some(product.id)
            || item.named_product(household, |it| it.id == product.id).is_some()
    };
    if items.iter().any(|item| !item.is_done && is_it(item)) {
        return None;
    }
    let item = Item { list: list.id, ..Item::some_of(household, product) };
    let ops = rules::save(household, notes, &mut rules::shopping_item::draft(None, &item));
    items.push(item);
    let step = plan.step(notes.line(), format!("list {}", product.name), ops);
    plan.optional_from(step);
    Some(step)
}
