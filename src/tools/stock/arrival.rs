//! What a purchase and a count share: the date of stock that comes in.

use crate::model::Location;
use crate::model::stock::default_due;
use crate::tools::prelude::*;

/// `shelf_life_days` is the line's, and serves a product that has none of its own.
pub fn due(
    household: &Household,
    product: &Product,
    location: &Location,
    shelf_life_days: Option<i64>,
    from: Date,
) -> Date {
    let own = Some(product.shelf_life_days).filter(|days| *days != 0);
    match own.or(shelf_life_days) {
        // A first pantry would otherwise get this warning forty times.
        None if product.id.is_planned() => {
            if !household.features.ignores_due_dates {
                household
                    .notes
                    .warn("New products with no shelf_life_days or due were booked as never due.");
            }
            dates::NEVER
        }
        days => {
            let product = Product { shelf_life_days: days.unwrap_or_default(), ..product.clone() };
            default_due(household, &product, location, from)
        }
    }
}
