//! Where stock goes when it comes in or moves, and when it is then due.

use jiff::civil::Date;

use super::{Entry, floats};
use crate::model::{Household, Location, Named, Product, products};
use crate::problem::{Result, invalid};
use crate::values::dates::{Clock, NEVER};
use crate::values::{Exact, Id};
use crate::warning::ProductCause;

/// Freezing and thawing set a new due date, even a later one.
pub fn arrived(household: &Household, product: &Product, part: &Entry, to: Id<Location>) -> Entry {
    let days = match (household.is_freezer(part.location), household.is_freezer(Some(to))) {
        (false, true) => product.freezer_days,
        (true, false) => product.thawed_days.max(0),
        _ => 0,
    };
    let due = if days != 0 && household.features.freezing {
        Some(due_in(&household.clock, days))
    } else {
        part.due
    };
    let float = floats::stored(part.float);
    Entry { id: Id::planned(), location: Some(to), due, float, ..part.clone() }
}

fn due_in(clock: &Clock, days: i64) -> Date {
    if days > 0 { clock.in_days(days) } else { NEVER }
}

/// How long it keeps in this place.
fn keeping_days(household: &Household, product: &Product, place: Option<Id<Location>>) -> i64 {
    let is_frozen =
        product.freezer_days != 0 && household.is_freezer(place) && household.features.freezing;
    if is_frozen { product.freezer_days } else { product.shelf_life_days }
}

/// Worked out here and always sent: left to itself, Grocy makes such stock due today.
pub fn default_due(
    household: &Household,
    product: &Product,
    location: &Location,
    from: Date,
) -> Date {
    let (days, name) = (keeping_days(household, product, Some(location.id)), &product.name);
    let cause = match days {
        0 if product.expires => Some(ProductCause::ExpiresWithoutShelfLife),
        0 => Some(ProductCause::NoShelfLife),
        1.. if location.is_freezer && product.freezer_days == 0 && household.features.freezing => {
            Some(ProductCause::NoFreezerDays)
        }
        _ => None,
    };
    if let Some(cause) = cause.filter(|_| !household.features.ignores_due_dates) {
        household.notes.warn(cause.of(name));
    }
    due_in(&household.clock.on(from), days)
}

impl Entry {
    /// What buying this today would add, with no date and no place given.
    pub fn fresh(household: &Household, product: &Product, amount: Exact) -> Self {
        Self {
            due: Some(due_in(&household.clock, keeping_days(household, product, product.location))),
            purchased: Some(household.clock.today()),
            location: product.location,
            ..Self::imagined(product.id, amount)
        }
    }

    /// Stock that only counts toward sums, and is used last.
    pub fn imagined(product: Id<Product>, amount: Exact) -> Self {
        let (due, purchased) = (Some(NEVER), Some(NEVER));
        Self { id: Id::planned(), product, amount, due, purchased, ..Self::default() }
    }
}

/// Where stock of a product goes: to the location named, or else to its usual one.
pub fn destination<'a>(
    household: &'a Household,
    product: &Product,
    named: Option<&'a Location>,
) -> Result<&'a Location> {
    if product.holds_no_stock {
        let children = products::children(household, product.id).filter(|child| child.is_current);
        return Err(invalid(format!(
            "{} holds no stock of its own. Book one of its child products.",
            product.name
        ))
        .with("candidates", children.map(Named::brief).collect::<Vec<_>>()));
    }
    let usual = || household.locations.by_id(product.location).filter(|usual| usual.is_current);
    let location = named.or_else(usual).ok_or_else(|| {
        invalid(format!(
            "The usual location of {} is gone or inactive. Give a location.",
            product.name
        ))
    })?;
    warn_of_freezing(household, product, location.id);
    Ok(location)
}

pub fn warn_of_freezing(household: &Household, product: &Product, to: Id<Location>) {
    if product.should_not_be_frozen && household.is_freezer(Some(to)) {
        household.notes.warn(ProductCause::NotToBeFrozen.of(&product.name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Features;
    use crate::model::fixture::*;

    #[test]
    fn with_no_due_date_the_shelf_life_decides() {
        for (shelf_life_days, freezer_days, place, expected, is_warned) in [
            (10, 90, FRIDGE, day(8), false),
            (10, 90, FREEZER, day(88), false),
            (10, 0, FREEZER, day(8), false),
            (10, -1, FREEZER, NEVER, false),
            (-1, 0, PANTRY, NEVER, false),
            (0, 0, PANTRY, NEVER, true),
        ] {
            let (household, it) =
                (household(), Product { shelf_life_days, freezer_days, ..Product::default() });
            assert_eq!(
                default_due(&household, &it, household.locations.by_id(place).unwrap(), day(-2)),
                expected
            );
            assert_eq!(warnings(&household).contains("never due"), is_warned);
        }
    }

    #[test]
    fn freezing_and_thawing_set_the_due_date() {
        for (from, to, freezer_days, thawed_days, freezing, expected) in [
            (PANTRY, FRIDGE, 90, 2, true, day(5)),
            (PANTRY, FREEZER, 90, 2, true, day(90)),
            (PANTRY, FREEZER, 90, 2, false, day(5)),
            (PANTRY, FREEZER, 0, 2, true, day(5)),
            (PANTRY, FREEZER, -1, 2, true, NEVER),
            (FREEZER, FRIDGE, 90, 7, true, day(7)),
            (FREEZER, FRIDGE, 90, 0, true, day(5)),
        ] {
            let household =
                Household { features: Features { freezing, ..Features::default() }, ..household() };
            let (it, part) = (
                Product { freezer_days, thawed_days, ..Product::default() },
                Entry { location: Some(from), due: Some(day(5)), ..Entry::default() },
            );
            assert_eq!(
                arrived(&household, &it, &part, to).due,
                Some(expected),
                "{from} to {to}, {freezer_days} and {thawed_days} days"
            );
        }
    }
}
