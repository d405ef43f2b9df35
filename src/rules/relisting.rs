//! Grocy can list what runs low by itself, but takes a ticked item for the listing. Its own pages
//! delete a bought item; `tick_off` keeps it, so the product has to be listed again from here.

use super::shopping_item;
use crate::grocy::Op;
use crate::model::shopping::Item;
use crate::model::stock::{Shelf, status};
use crate::model::{Master, Part, Product};

/// A step for each product on the `planned` shelf that falls below its minimum. `before` is the
/// stock as it was read.
pub fn steps(master: &mut Master, before: &Shelf, planned: &Shelf) -> Vec<(String, Vec<Op>)> {
    let mut after = before.clone();
    after.adopt(planned.clone());
    let again = |product: &Product| {
        let low = status::lack(master, &after, product)?;
        if status::lack(master, before, product).is_some() {
            return None;
        }
        let usual = (*master.settings.self_filling_list)?;
        let items = master.items.part(Part::Of(product.id.cast()));
        let own = || items.iter().filter(|it| it.product == Some(product.id));
        let Some(ticked) = own().next_back() else {
            let list = &master.lists.by_id(usual)?.name;
            master.notes.warn(format!("{} is low, so Grocy puts it on {list}.", product.name));
            return None;
        };
        let list = master.lists.by_id(ticked.list).filter(|_| own().all(|item| item.is_done))?;
        master.notes.warn(format!("{} is low, so it is on {} again.", product.name, list.name));
        let (product, amount) = (Some(product.id), low.missing);
        Some(Item { list: list.id, product, amount, ..Item::default() })
    };
    let products = planned.products().into_iter().filter_map(|id| master.products.by_id(id));
    let (items, notes): (Vec<Item>, _) =
        (products.filter_map(again).collect(), master.notes.clone());
    let step = |item: &Item| {
        let ops = super::save(master, &notes, &mut shopping_item::draft(None, item));
        (format!("list {}", item.name(master)), ops)
    };
    items.iter().map(step).collect()
}
