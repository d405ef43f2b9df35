//! What each source of `shopping_fill` finds lacking.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::forecast::Forecast;
use crate::model::habits::Staple;
use crate::model::kitchen::Need;
use crate::model::kitchen::shopping_needs::{self, Basket, Dish};
use crate::model::shopping::Item;
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    LowStock,
    Overdue,
    Expired,
    Recipe,
    MealPlan,
    Forecast,
    Usual,
    All,
}

impl Source {
    /// Whether what is listed of a product counts toward what this call looks for.
    pub fn concerns(
        self,
        household: &Household,
        needs: &[&Need],
        shelf: &Shelf,
        product: &Product,
    ) -> bool {
        let restocks = matches!(self, Source::LowStock | Source::All);
        let is_wanted = |it: &Product| {
            (restocks && !it.min_stock.is_zero()) || needs.iter().any(|need| need.product == it.id)
        };
        is_wanted(product)
            || household.products.by_id(product.parent).is_some_and(is_wanted)
            || !self.to_replace(household, shelf, product).is_zero()
    }

    fn to_replace(self, household: &Household, shelf: &Shelf, product: &Product) -> Exact {
        let past: &[Freshness] = match self {
            Source::Expired => &[Freshness::Expired],
            Source::Overdue => &[Freshness::Expired, Freshness::Overdue],
            _ => return Exact::ZERO,
        };
        let horizon = Horizon::today_only(household);
        shelf.sum(product.id, |entry| past.contains(&horizon.freshness(product, entry)))
    }

    /// Beyond what is `listed`. Each product comes once.
    pub fn lacking<'a>(
        self,
        household: &'a Household,
        dishes: &[Dish],
        shelf: &Shelf,
        mut listed: Basket<'a>,
    ) -> Basket<'a> {
        match self {
            Source::Recipe | Source::MealPlan => {
                shopping_needs::to_buy(household, dishes, shelf, &listed)
            }
            Source::Forecast | Source::Usual => Basket::new(),
            Source::LowStock => {
                let mut stock = shelf.clone().without_expired(household);
                listed.iter().for_each(|(it, amount)| stock.put(Entry::imagined(it.id, *amount)));
                status::to_restock(household, stock)
            }
            // A minimum is what should still be there once the meals are cooked.
            Source::All => {
                let mut basket = shopping_needs::to_buy(household, dishes, shelf, &listed);
                listed.extend(basket.iter().map(|(it, amount)| (*it, amount.shown())));
                let left = shopping_needs::left_after(household, dishes, shelf, &listed);
                for (product, more) in
                    status::to_restock(household, left.without_expired(household))
                {
                    match basket.iter_mut().find(|(it, _)| it.id == product.id) {
                        Some((_, amount)) => *amount = amount.shown() + more,
                        None => basket.push((product, more)),
                    }
                }
                basket
            }
            Source::Expired | Source::Overdue => {
                let unlisted = |product: &'a Product| {
                    let past = self.to_replace(household, shelf, product);
                    let own = listed.iter().filter(|(it, _)| it.id == product.id);
                    let listed: Exact = own.map(|(_, amount)| *amount).sum();
                    past.exceeds(listed).then(|| (product, past - listed))
                };
                household.products.current().filter_map(unlisted).collect()
            }
        }
    }
}

/// Adds what will run out by that day even with `listed` and the basket. Past use includes what was
/// cooked, so the meals and minimums are part of a forecast, and do not come on top of it.
pub fn add_forecast<'a>(
    household: &'a Household,
    basket: &mut Basket<'a>,
    listed: &Basket<'_>,
    (forecasts, day): (Vec<Forecast<'a>>, Date),
) {
    for forecast in forecasts {
        let (product, family) =
            (forecast.product, products::stood_for(household, forecast.product));
        let share = |(it, amount): &(&Product, Exact)| {
            Some(*amount / family.iter().find(|(member, _)| member.id == it.id)?.1)
        };
        let coming = listed.iter().chain(&*basket).filter_map(share).sum();
        let Some(more) = forecast.lacking(coming, day) else { continue };
        let units = &household.units;
        let is_whole = units.is_tiny(product.stock_unit) || !units.is_measure(product.stock_unit);
        add_to(basket, product, if is_whole { more.ceil() } else { more });
    }
}

/// Raises the basket to the usual amounts, and returns each one's reason.
pub fn add_staples<'a>(
    basket: &mut Basket<'a>,
    listed: &Basket<'_>,
    staples: &[Staple<'a>],
) -> BTreeMap<Id<Product>, String> {
    let mut reasons = BTreeMap::new();
    for Staple { product, amount, reason, .. } in staples {
        let own = listed.iter().chain(&*basket).filter(|(it, _)| it.id == product.id);
        let coming: Exact = own.map(|(_, amount)| *amount).sum();
        if amount.exceeds(coming) {
            add_to(basket, product, *amount - coming);
            reasons.insert(product.id, reason.clone());
        }
    }
    reasons
}

fn add_to<'a>(basket: &mut Basket<'a>, product: &'a Product, more: Exact) {
    match basket.iter_mut().find(|(it, _)| it.id == product.id) {
        Some((_, amount)) => *amount += more,
        None => basket.push((product, more)),
    }
}

/// `coming` are the products that are listed, or will be.
pub fn warn_of_uncounted(household: &Household, needs: &[&Need], coming: &[Id<Product>]) {
    let unlisted = needs.iter().filter(|need| !coming.contains(&need.product));
    let uncounted = BTreeSet::from_iter(unlisted.filter_map(|it| it.uncounted(household)));
    if !uncounted.is_empty() {
        household.notes.warn(format!(
            "Not listed, since some is in stock and the amounts do not convert. Ask if there is enough for: {}.",
            Vec::from_iter(uncounted).join(", ")
        ));
    }
}

/// Only the caller can tell "salted" from "for Grandma".
pub fn warn_of_wishes(household: &Household, needs: &[&Need], items: &[Item]) {
    let is_counted =
        |it: &&Item| !it.is_done && needs.iter().any(|need| Some(need.product) == it.product);
    let named = |it: &Item| format!("{} ({})", it.name(household), text::clipped(&it.wish(), 80));
    let wished = Vec::from_iter(
        items.iter().filter(is_counted).filter(|it| !it.wish().is_empty()).map(named),
    );
    if !wished.is_empty() {
        household
            .notes
            .warn(format!("These listed items count toward the dishes: {}.", wished.join(", ")));
    }
}
