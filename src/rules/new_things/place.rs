//! Where a new product is kept if neither the call nor the person's presets say.

use std::cmp::Reverse;

use crate::model::names::{self, Keeping};
use crate::model::{Household, Location, Named};
use crate::problem::{Result, invalid};

fn keeping(place: &Location) -> Keeping {
    if place.is_freezer { Keeping::Frozen } else { names::keeping_of_place(&place.name) }
}

/// Of the places that are cold enough and no colder, the one with the most products.
pub(super) fn default<'a>(
    household: &'a Household,
    product: &str,
    may_choose: bool,
) -> Result<&'a Location> {
    let places: Vec<&Location> = household.locations.current().collect();
    let wanted = names::keeping_of_food(product);
    let merit = |place: &&&Location| {
        let products = household.products.current().filter(|it| it.location == Some(place.id));
        (keeping(place) != wanted, place.is_freezer, Reverse(products.count()))
    };
    match places.iter().min_by_key(merit) {
        Some(best) if places.len() == 1 || household.features.ignores_locations => Ok(best),
        Some(best) if may_choose => {
            household.notes.warn(format!(
                "With no location given, some new products are kept in {}.",
                best.name
            ));
            Ok(best)
        }
        _ => Err(invalid("location is required: where is it usually kept?")
            .with("candidates", places.into_iter().map(Named::brief).collect::<Vec<_>>())),
    }
}
