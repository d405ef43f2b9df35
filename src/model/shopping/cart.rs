//! Items that were ticked in the shop, and whose receipt has not been booked yet.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::Item;
use crate::model::prices::LastBought;
use crate::model::stock::Booking;
use crate::model::{Household, products};
use crate::problem::Result;

/// Grocy does not keep when an item was ticked. One that was listed before this day is of an earlier shop.
pub fn listed_since(household: &Household) -> Date {
    household.clock.in_days(-7)
}

pub fn is_recent(household: &Household, item: &Item) -> bool {
    item.listed_at.is_some_and(|it| it.date() >= listed_since(household))
}

/// Whether it is ticked, recent, and none of its product has come in since it was listed.
pub fn holds(household: &Household, item: &Item, last: &LastBought) -> bool {
    let Some(product) = item.product.filter(|_| item.is_done) else { return false };
    let family = products::with_children(household, product);
    is_recent(household, item)
        && family.iter().flat_map(|it| last.arrivals(*it)).all(|it| it.booked_at < item.listed_at)
}

/// With the amounts that the list said to buy.
pub fn in_whole_packs(household: &Household, ticked: &[Item]) -> Vec<Item> {
    let open = Vec::from_iter(ticked.iter().map(|it| Item { is_done: false, ..it.clone() }));
    let bought = |it: &Item| Item {
        is_done: true,
        amount: it.in_whole_packs(household, &open),
        ..it.clone()
    };
    open.iter().map(bought).collect()
}

/// Those that no recipe has called for since. Cooking books no use of what was never stocked.
pub fn uneaten(
    household: &Household,
    mut items: Vec<Item>,
    cooked: &[Booking],
) -> Result<Vec<Item>> {
    let latest = BTreeMap::from_iter(cooked.iter().map(|it| (it.recipe, it.booked_at)));
    for (recipe, at) in latest {
        let Some(recipe) = household.recipes.by_id(recipe) else { continue };
        let needed = recipe.products_needed(household)?;
        items.retain(|it| at < it.listed_at || it.product.is_none_or(|id| !needed.contains(&id)));
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog;
    use crate::tools::fixture::*;

    #[test]
    fn a_tick_counts_until_its_product_is_booked_or_cooked_or_for_a_week() {
        let row = |day: &str| json!({"product_id": "<Mozzarella>", "amount": 2, "done": 1, "row_created_timestamp": format!("{day} 07:00:00")});
        let home =
            Home::seeded().with("shopping_list", row("<-8>")).with("shopping_list", row("<-1>"));
        let household = home.household();
        let mut items = home.all::<Item>(&catalog::SHOPPING_ITEMS);
        items.retain(|it| holds(&household, it, &LastBought::default()));
        assert_eq!(items.len(), 1);

        let today =
            || Booking { booked_at: Some(TODAY.at(8, 0, 0, 0)), ..home.purchases().remove(0) };
        for (name, left) in [("Pizza", 0), ("Omelette", 1)] {
            let recipe = Some(household.recipes.find(name).unwrap().id);
            let uneaten = uneaten(&household, items.clone(), &[Booking { recipe, ..today() }]);
            assert_eq!(uneaten.unwrap().len(), left, "{name}");
        }
        let mut last = LastBought::default();
        last.add(&Booking { product: items[0].product.unwrap(), ..today() });
        assert!(!holds(&household, &items[0], &last));
    }
}
