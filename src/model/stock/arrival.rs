//! Where stock goes when it comes in or moves, and when it is then due.

use jiff::civil::Date;

use super::{Action, Booking, Entry, Shelf, floats};
use crate::model::{Household, Location, Named, Product, products};
use crate::problem::{Code, Problem, Result, invalid};
use crate::values::dates::{Clock, NEVER};
use crate::values::{Exact, Id};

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

pub fn due_in(clock: &Clock, days: i64) -> Date {
    if days > 0 { clock.in_days(days) } else { NEVER }
}

/// Whether the product's days after freezing hold in this place.
pub fn freezes(household: &Household, place: Option<Id<Location>>) -> bool {
    household.is_freezer(place) && household.features.freezing
}

/// How long it keeps in this place: 0 if that is not known, and -1 for ever.
pub fn days_in(household: &Household, product: &Product, place: Option<Id<Location>>) -> i64 {
    // The shelf life of what lives in the freezer is that in the freezer.
    let holds_there = household.is_freezer(product.location) || product.shelf_life_days < 0;
    match freezes(household, place) {
        true if product.freezer_days != 0 || !holds_there => product.freezer_days,
        false if is_sold_frozen(household, product) => product.thawed_days.max(0),
        _ => product.shelf_life_days,
    }
}

/// Its shelf life is that in the freezer, and says nothing of the fridge.
pub fn is_sold_frozen(household: &Household, product: &Product) -> bool {
    freezes(household, product.location)
        && product.shelf_life_days > 0
        && product.shelf_life_days >= product.freezer_days
}

/// What a line says of where its goods go and how long they keep.
#[derive(Clone, Copy, Default)]
pub struct Stated<'a> {
    pub location: Option<&'a Location>,
    pub due: Option<Date>,
    pub shelf_life_days: Option<i64>,
}

/// The place and the due date of goods that came in on a day. `earlier` are the product's last purchases.
/// The date is always sent: left to itself, Grocy makes such stock due today.
pub fn arriving<'a>(
    household: &'a Household,
    product: &Product,
    stated: Stated<'a>,
    (day, earlier): (Date, &[Booking]),
) -> Result<(&'a Location, Date)> {
    let place = destination(household, product, stated.location)?;
    let has_choice =
        household.locations.current().count() > 1 && !household.features.ignores_locations;
    let lacks_place =
        stated.location.is_none() && has_choice && earlier.is_empty() && product.may_be_unplaced();
    let own = Some(days_in(household, product, Some(place.id))).filter(|days| *days != 0);
    let days =
        stated.shelf_life_days.or(own).or_else(|| days_shown(household, product, place, earlier));
    let days = days.or(household.features.ignores_due_dates.then_some(-1));
    match (lacks_place, stated.due.or(days.map(|days| due_in(&household.clock.on(day), days)))) {
        (false, Some(due)) => Ok((place, due)),
        (false, None) => Err(lacks_days(product, &format!("in {}", place.name))),
        (true, Some(_)) => {
            Err(details_needed(format!("{} has no place yet.", product.name), &["location"]))
        }
        (true, None) => {
            let finding = format!("{} has no place or shelf life yet.", product.name);
            Err(details_needed(finding, &["location", "shelf_life_days"]))
        }
    }
}

/// The middle one of the last three purchases that went to such a place with a date.
fn days_shown(
    household: &Household,
    product: &Product,
    place: &Location,
    earlier: &[Booking],
) -> Option<i64> {
    let alike = earlier.iter().filter(|row| household.is_freezer(row.location) == place.is_freezer);
    let kept = |row: &Booking| match row.due? {
        due if due >= NEVER => (!product.expires).then_some(i64::MAX),
        due => Some(due.duration_since(row.purchased?).as_hours() / 24).filter(|days| *days > 0),
    };
    let mut days: Vec<i64> = alike.filter_map(kept).take(3).collect();
    days.sort_unstable();
    // One pack with a day or two left was likely reduced.
    if days.iter().filter(|it| **it <= 2).count() == 1 {
        days.remove(0);
    }
    days.get(days.len().checked_sub(1)? / 2).map(|days| if *days == i64::MAX { -1 } else { *days })
}

/// `when` is such as "in Fridge" or "once thawed".
pub fn lacks_days(product: &Product, when: &str) -> Problem {
    details_needed(
        format!("Grocy does not know how long {} keeps {when}.", product.name),
        &["shelf_life_days"],
    )
}

pub fn details_needed(finding: String, fields: &[&str]) -> Problem {
    let advice = "Estimate the fields yourself, and do not ask the person. shelf_life_days is for that place, and -1 is never; due will do instead.";
    Code::DetailsNeeded.because(finding).with_advice(advice).with("fields", fields)
}

impl Shelf {
    /// For a product that has got a shelf life. The days count from each purchase.
    pub fn date_undated(&mut self, household: &Household, product: &Product) -> Vec<Action> {
        let dated = |entry: &Entry| {
            let days =
                Some(days_in(household, product, entry.location)).filter(|days| *days > 0)?;
            let due = household.clock.on(entry.purchased?).in_days(days);
            entry
                .due
                .is_none_or(|due| due >= NEVER)
                .then(|| (entry.clone(), Entry { due: Some(due), ..entry.clone() }))
        };
        // One at a time, because an edit can merge entries.
        std::iter::from_fn(|| {
            let (before, after) = self.entries(product.id).find_map(dated)?;
            Some(Action::Edit(self.edited(&before, after).into()))
        })
        .collect()
    }
}

impl Entry {
    /// What buying this today would add, with no date and no place given.
    pub fn fresh(household: &Household, product: &Product, amount: Exact) -> Self {
        Self {
            due: Some(due_in(&household.clock, days_in(household, product, product.location))),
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
fn destination<'a>(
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

pub(super) fn warn_of_freezing(household: &Household, product: &Product, to: Id<Location>) {
    if product.should_not_be_frozen && household.is_freezer(Some(to)) {
        household.notes.warn_of("Marked as not to be frozen", &product.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Features;
    use crate::model::fixture::*;

    #[test]
    fn with_no_due_date_the_shelf_life_decides() {
        for (shelf_life_days, freezer_days, place, expected) in [
            (10, 90, FRIDGE, Some(day(8))),
            (10, 90, FREEZER, Some(day(88))),
            (10, 0, FREEZER, None),
            (10, -1, FREEZER, Some(NEVER)),
            (-1, 0, FREEZER, Some(NEVER)),
            (0, 90, PANTRY, None),
        ] {
            let (household, it) =
                (household(), Product { shelf_life_days, freezer_days, ..Product::default() });
            let stated = Stated { location: household.locations.by_id(place), ..Stated::default() };
            let due = arriving(&household, &it, stated, (day(-2), &[])).map(|(_, due)| due);
            assert_eq!(due.map_err(|it| it.code), expected.ok_or(Code::DetailsNeeded));
        }
    }

    #[test]
    fn the_last_purchases_show_a_shelf_life() {
        for (expires, earlier, expected) in [
            (false, vec![(FRIDGE, day(2)), (FRIDGE, day(9)), (FRIDGE, day(7))], Some(day(7))),
            (false, vec![(FRIDGE, NEVER)], Some(NEVER)),
            (true, vec![(FRIDGE, NEVER)], None),
            (false, vec![(FREEZER, day(180))], None),
            (false, vec![(FRIDGE, TODAY)], None),
            (false, vec![(FRIDGE, day(1))], None),
            (false, vec![(FRIDGE, day(1)), (FRIDGE, day(20))], Some(day(20))),
            (false, vec![(FRIDGE, day(2)), (FRIDGE, day(2))], Some(day(2))),
        ] {
            let (household, it) =
                (household(), Product { expires, location: Some(FRIDGE), ..Product::default() });
            let row = |(place, due)| Booking {
                location: Some(place),
                due: Some(due),
                purchased: Some(TODAY),
                ..Booking::default()
            };
            let earlier: Vec<_> = earlier.into_iter().map(row).collect();
            let due = arriving(&household, &it, Stated::default(), (TODAY, &earlier));
            assert_eq!(due.ok().map(|(_, due)| due), expected);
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
