//! Grocy can list what runs low by itself, but takes a ticked item for the listing. Its own pages
//! delete a bought item; `tick_off` keeps it, so the product has to be listed again from here.

use super::shopping_item;
use crate::grocy::AutoListing;
use crate::grocy::Op;
use crate::model::shopping::Item;
use crate::model::stock::{Shelf, status};
use crate::model::{Household, Product};

/// A step for each product on the `planned` shelf that falls below its minimum. `before` is the
/// stock as it was read.
pub fn steps(
    household: &mut Household,
    listing: Option<&AutoListing>,
    before: &Shelf,
    planned: &Shelf,
) -> Vec<(String, Vec<Op>)> {
    let Some(AutoListing { lists, items }) = listing else { return Vec::new() };
    let mut after = before.clone();
    after.adopt(planned.clone());
    let again = |product: &Product| {
        let low = status::lack(household, &after, product)?;
        if status::lack(household, before, product).is_some() {
            return None;
        }
        let usual = household.settings.self_filling_list?;
        let own = || items.iter().filter(|it| it.product == Some(product.id));
        let Some(ticked) = own().next_back() else {
            let list = &lists.by_id(usual)?.name;
            household.notes.warn_of(format!("Low, so Grocy puts it on {list}"), &product.name);
            return None;
        };
        let list = lists.by_id(ticked.list).filter(|_| own().all(|item| item.is_done))?;
        household.notes.warn_of(format!("Low, so it is on {} again", list.name), &product.name);
        let (product, amount) = (Some(product.id), low.missing);
        Some(Item { list: list.id, product, amount, ..Item::default() })
    };
    let products = planned.products().into_iter().filter_map(|id| household.products.by_id(id));
    let (items, notes): (Vec<Item>, _) =
        (products.filter_map(again).collect(), household.notes.clone());
    let step = |item: &Item| {
        let ops = super::save(household, &notes, &mut shopping_item::draft(None, item));
        (format!("list {}", item.name(household)), ops)
    };
    items.iter().map(step).collect()
}

#[cfg(test)]
#[path = "relisting_test.rs"]
mod tests;
