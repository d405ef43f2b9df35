//! What a dish costs, and its calories.

use super::Need;
use crate::model::prices::LastBought;
use crate::model::stock::{Shelf, Want};
use crate::model::{Household, products};
use crate::values::Exact;

#[derive(Default)]
pub struct Worth {
    /// At the prices of the stock that would be used first, or else at the last ones known.
    pub cost: Exact,
    pub calories: Exact,
    pub lacks_prices: bool,
    pub lacks_calories: bool,
}

impl Worth {
    pub fn of(household: &Household, needs: &[Need], shelf: &Shelf, last: &LastBought) -> Self {
        let mut worth = Self::default();
        for need in needs.iter().filter(|need| !need.any_amount) {
            let Some(product) = household.products.by_id(need.product) else { continue };
            let family = products::family(household, product);
            let entries = shelf.in_family_order(&family, Want::fit_to_eat(household));
            // A parent has the calories of the child that would be used.
            let calories = entries.iter().find_map(|(entry, ratio)| {
                Some(household.products.by_id(entry.product)?.calories?.unless_zero()? * *ratio)
            });
            let calories = calories.or(product.calories);
            // Grocy writes 0 where nobody gave a price.
            let price = entries
                .into_iter()
                .find_map(|(entry, ratio)| Some(entry.price?.unless_zero()? * ratio))
                .or_else(|| last.price(household, product));
            worth.cost +=
                need.amount * price.unwrap_or_default() * need.price_factor.unwrap_or(Exact::ONE);
            worth.calories += need.amount * calories.unwrap_or_default();
            worth.lacks_prices |= price.is_none();
            worth.lacks_calories |= calories.is_none();
        }
        worth
    }
}
