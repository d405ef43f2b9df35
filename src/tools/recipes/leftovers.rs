//! What is kept of a cooked dish, as portions of a product that is named after the recipe.

use super::recipe_cook::Leftovers;
use crate::model::kitchen::Recipe;
use crate::model::stock::{Booking, Entry, Stated, arriving, days_in, details_needed};
use crate::model::{Known, Location};
use crate::rules::new_things::{NewThings, Past, Wanted};
use crate::tools::prelude::*;
use crate::values::dates::days_between;

const PORTION: &str = "portion";

/// Leftovers whose product and place exist, or are planned.
pub struct Kept {
    pub product: Id<Product>,
    location: Option<Id<Location>>,
    due: Option<Date>,
    shelf_life_days: Option<i64>,
    /// In stock units.
    amount: Exact,
    /// Unless they were given in another unit.
    portions: Option<Exact>,
}

impl Leftovers {
    pub fn prepare(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        plan: &mut Plan,
        past: &mut Past,
        recipe: Option<&Recipe>,
    ) -> Option<Kept> {
        let no_recipe =
            || invalid("That meal is no recipe, so it has no leftovers. Use stock_add.");
        let recipe = notes.check(recipe.ok_or_else(no_recipe))?;
        let amount = notes.check(self.amount.positive("leftovers.amount"));
        let due = self.due.as_deref().map(|due| household.clock.due("leftovers.due", due));
        let due = notes.check(due.transpose());
        // Where there is a freezer, a place that is not found is most likely another word for it.
        let has_freezer = || household.locations.current().any(|place| place.is_freezer);
        let place = self.location.as_deref();
        if place.is_some() && has_freezer() {
            notes.check(household.locations.find_optional(place))?;
        }
        let made = recipe.produces.filter(|id| household.products.by_id(*id).is_some());
        let name = self.product.clone().or(made.map(Id::reference)).unwrap_or(recipe.name.clone());
        let unit = Some(self.unit.as_deref().unwrap_or(PORTION));
        let (group, shelf_life_days) = (self.group.as_deref(), self.shelf_life_days);
        // The call has no create_missing, so a place that is found by a key word is meant.
        let found =
            household.locations.find_optional(place).ok().flatten().map(|it| it.id.reference());
        let location = found.as_deref().or(place);
        let wanted = Wanted {
            product: &name,
            unit,
            location,
            group,
            shelf_life_days,
            // The dish Chili is not short for Chili flakes.
            is_new: Some(self.new || self.product.is_none()),
            ..Wanted::default()
        };
        // The recipe's name is one of the household's own.
        let names_seen = household.names_seen.clone();
        if self.product.is_none() {
            household.names_seen = Some(names::seen_mark(household.clock.today()));
        }
        let mut things = NewThings::new(true);
        things.stocked_line(household, notes, wanted, past);
        household.names_seen = names_seen;
        things.add_steps(plan);
        let location = notes.check(household.locations.find_optional(place))?.map(|it| it.id);
        let picked = notes.check(products::exactly(household, &name))?;
        let picked = notes.check(picked.ok_or_else(|| household.products.no_match(&name)))?;
        let product = notes.check(household.products.active(picked.product))?;
        let days_to_due = due?.map(|it| days_between(household.clock.today(), it));
        if let Some(days) = shelf_life_days.or(days_to_due).filter(|_| location.is_none()) {
            notes.check(require_usual_place(household, product, days))?;
        }
        let (amount, portions) = notes.check(self.measure(household, recipe, product, amount?))?;
        Some(Kept { product: product.id, location, due: due?, shelf_life_days, amount, portions })
    }

    /// In stock units, and as portions if that is known.
    fn measure(
        &self,
        household: &Household,
        recipe: &Recipe,
        product: &Product,
        amount: Exact,
    ) -> Result<(Exact, Option<Exact>)> {
        if let Some(unit) =
            self.unit.as_deref().filter(|unit| Known::named(unit) != Known::named(PORTION))
        {
            let quantity =
                quantity::measure(household, &product.into(), amount, Some(unit), Purpose::Other)?;
            let amount = quantity.in_stock_units();
            return Ok((amount, (recipe.produces == Some(product.id)).then_some(amount)));
        }
        let portion = household.units.look_up_unit(PORTION)?;
        let ratio = portion
            .and_then(|unit| quantity::path(household, product, unit.id, product.stock_unit));
        // To Grocy, a serving of what a recipe produces is one stock unit.
        let ratio = ratio
            .map(|path| path.ratio)
            .or((recipe.produces == Some(product.id)).then_some(Exact::ONE));
        let ratio = ratio.ok_or_else(|| {
            let (name, unit) = (&product.name, household.units.name_of(product.stock_unit).unwrap_or_default());
            let message = format!(
                "The product {name} is counted in {unit}, not in portions. If it is this dish, give the amount with \
                leftovers.unit. If not, name the leftovers with leftovers.product, such as \"{} (cooked)\".",
                recipe.name
            );
            household.units.ask_which(&[product.stock_unit], message)
        })?;
        Ok((amount * ratio, Some(amount)))
    }
}

impl Kept {
    /// Priced at their share of what went into the dish.
    pub fn entry<'a>(
        &self,
        household: &'a Household,
        notes: &Diagnostics,
        (recipe, servings, cost): (&Recipe, Exact, Exact),
        earlier: &[Booking],
    ) -> Option<(&'a Product, Entry)> {
        let product = household.products.by_id(self.product)?;
        let (today, location) = (household.clock.today(), household.locations.by_id(self.location));
        let stated = Stated { location, due: self.due, shelf_life_days: self.shelf_life_days };
        let arrival = arriving(household, product, stated, (today, earlier));
        let (location, due) = notes.check(
            arrival.map_err(|it| it.advising(Code::DetailsNeeded, "Give them in leftovers.")),
        )?;
        if due < today {
            notes.warn_of("Already past its due date", format!("{} ({due})", product.name));
        }
        if let Some(usual) = household.products.name_of(recipe.produces) {
            notes.warn(format!(
                "Only the leftovers went into stock, not the usual {servings} of {usual}."
            ));
        }
        let share = self.portions.map(|portions| cost * portions / servings.max(portions));
        let entry = Entry {
            amount: self.amount,
            due: Some(due),
            location: Some(location.id),
            price: share.and_then(Exact::unless_zero).map(|share| share / self.amount),
            note: Some(recipe.name.clone()),
            ..Entry::default()
        };
        Some((product, entry))
    }
}

/// A dish's usual place is only where its first leftovers went. Days far from those there show another.
fn require_usual_place(household: &Household, product: &Product, days: i64) -> Result<()> {
    let is_unlike = match (
        household.is_freezer(product.location),
        days_in(household, product, product.location),
    ) {
        (true, _) => (1..=14).contains(&days),
        (false, own) => own > 0 && days > 4 * own,
    };
    let Some(place) = household.locations.name_of(product.location).filter(|_| is_unlike) else {
        return Ok(());
    };
    let finding =
        format!("{} usually goes to {place}, which {days} days do not suggest.", product.name);
    Err(details_needed(finding, &["location"]))
}
