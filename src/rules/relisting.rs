//! Grocy can list what runs low by itself, but takes a ticked item for the listing. Its own pages
//! delete a bought item; `tick_off` keeps it, so the product has to be listed again from here.

use super::shopping_item;
use crate::model::shopping::Item;
use crate::model::stock::{Shelf, status};
use crate::model::{Master, Product};
use crate::plan::Plan;

/// For each product on the plan's shelf that it takes below its minimum. `before` is the stock
/// as it was read.
pub fn add_steps(master: &mut Master, before: &Shelf, plan: &mut Plan) {
    let mut after = before.clone();
    after.adopt(plan.shelf.clone());
    let again = |product: &Product| {
        let low = status::lack(master, &after, product)?;
        if status::lack(master, before, product).is_some() {
            return None;
        }
        let own = || master.self_filling_items.iter().filter(|it| it.product == Some(product.id));
        let ticked = own().next_back().filter(|_| own().all(|item| item.is_done))?;
        let list = master.lists.by_id(ticked.list)?;
        master.notes.warn(format!("{} is low, so it is on {} again.", product.name, list.name));
        let (product, amount) = (Some(product.id), low.missing);
        Some(Item { list: list.id, product, amount, ..Item::default() })
    };
    let products = plan.shelf.products().into_iter().filter_map(|id| master.products.by_id(id));
    let (items, notes): (Vec<Item>, _) =
        (products.filter_map(again).collect(), master.notes.clone());
    for item in items {
        let ops = super::save(master, &notes, &mut shopping_item::draft(None, &item));
        plan.step(None, format!("list {}", item.name(master)), ops);
    }
}
