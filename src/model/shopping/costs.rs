//! What a list will cost at the last prices, and where its things are usually bought.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Item;
use crate::model::Household;
use crate::model::kinds::Store;
use crate::model::kitchen::amount_text;
use crate::model::prices::{LastBought, PriceUnit, money};
use crate::values::{Exact, Id, text};

/// Of the items with no cost, an answer names so many.
const MOST_NAMED: usize = 12;

#[derive(Default, Serialize)]
pub struct Cost {
    #[serde(skip)]
    pub store_id: Option<Id<Store>>,
    store: Option<String>,
    last_price: Option<Exact>,
    price_unit: Option<String>,
    /// Of what there is to buy, in whole packs.
    cost: Option<Exact>,
}

impl Cost {
    /// `items` are all on its list, since those of one product share their packs.
    pub fn of(household: &Household, item: &Item, items: &[Item], last: &LastBought) -> Self {
        let Some(product) = household.products.by_id(item.product) else { return Self::default() };
        let is_open =
            |store: &Id<Store>| household.stores.by_id(*store).is_some_and(|it| it.is_current);
        let store_id = product.store.filter(is_open).or(last.store(product.id).filter(is_open));
        let priced =
            last.price(household, product).map(|price| (price, PriceUnit::of(household, product)));
        // Beside an amount in the note, the item's own figure only stands in.
        let has_amount =
            item.amount > Exact::ZERO && item.written_amounts().all(amount_text::is_spooned);
        let open = priced.as_ref().filter(|_| !item.is_done && has_amount);
        Self {
            store_id,
            store: household.stores.name_of(store_id),
            last_price: priced.as_ref().map(|(price, unit)| unit.figure(*price)),
            cost: open.map(|(price, _)| money(*price * item.in_whole_packs(household, items))),
            price_unit: priced.and_then(|(_, unit)| unit.name),
        }
    }
}

#[derive(Serialize)]
pub struct Bill {
    pub estimated_total: Option<Exact>,
    /// The open items that it lacks, since they have no price or no amount.
    not_in_total: Vec<String>,
    more_not_in_total: Option<usize>,
    by_store: Vec<StoreTotal>,
}

#[derive(Serialize)]
struct StoreTotal {
    store: String,
    cost: Exact,
}

impl Bill {
    pub fn of<'a>(
        household: &Household,
        items: impl Iterator<Item = &'a (&'a Item, Cost)>,
    ) -> Self {
        let (mut stores, mut unpriced) = (BTreeMap::<Option<&str>, Exact>::new(), Vec::new());
        for (item, cost) in items.filter(|(item, _)| !item.is_done) {
            match cost.cost {
                Some(figure) => *stores.entry(cost.store.as_deref()).or_default() += figure,
                None => unpriced.push(text::clipped(&item.name(household), 40)),
            }
        }
        let estimated_total = stores.values().copied().reduce(|sum, cost| sum + cost);
        // With no total there is nothing that could be taken for the whole.
        unpriced.retain(|_| estimated_total.is_some());
        let more_not_in_total = unpriced.len().checked_sub(MOST_NAMED).filter(|more| *more > 0);
        unpriced.truncate(MOST_NAMED);
        let total = |(store, cost): (Option<&str>, _)| StoreTotal {
            store: store.unwrap_or("(none)").into(),
            cost,
        };
        let mut by_store: Vec<_> = stores.into_iter().map(total).collect();
        by_store.sort_by_key(|it| -it.cost);
        by_store.truncate(if by_store.len() > 1 { MOST_NAMED } else { 0 });
        Self { estimated_total, not_in_total: unpriced, more_not_in_total, by_store }
    }
}
