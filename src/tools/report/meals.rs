//! The meal plan's cost and calories by day, and when each recipe was last cooked.

use std::collections::BTreeMap;

use super::Question;
use super::question::currency;
use crate::model::kitchen::{Meal, Need, Recipe, Worth};
use crate::model::prices::{LastBought, money};
use crate::tools::page::brief_group;
use crate::tools::prelude::*;
use crate::values::Period;

/// The days, and the recipes.
const ROOM: [usize; 2] = [1_050, 500];
/// Of one day's meals.
const MOST_NAMED: usize = 6;
/// How far back cookings are looked for, unless one recipe is asked about.
const COOKED_DAYS: i64 = 366;

#[derive(Serialize)]
pub struct Meals {
    total: Exact,
    currency: String,
    #[serde(flatten)]
    week: Figures,
    energy_unit: Option<String>,
    #[serde(flatten)]
    period: Period,
    #[serde(flatten)]
    rows: Listing,
    recipes: Option<Listing>,
}

#[derive(Default, Serialize)]
struct Figures {
    #[serde(skip)]
    cost: Exact,
    calories: Option<Exact>,
    /// Of one serving of each meal, as Grocy's plan shows it.
    calories_per_person: Option<Exact>,
    cost_incomplete: Option<bool>,
    calories_incomplete: Option<bool>,
}

#[derive(Serialize)]
struct Day {
    day: Option<Date>,
    meals: Vec<String>,
    more_meals: Option<usize>,
    cost: Exact,
    calories: Option<Exact>,
    calories_per_person: Option<Exact>,
}

#[derive(Serialize)]
struct Cooked<'a> {
    name: &'a str,
    last_cooked: Option<Date>,
}

type Dish<'a> = (&'a Meal, Vec<Need>);

pub struct Data {
    period: Period,
    named: Option<Id<Recipe>>,
    meals: Vec<Meal>,
    cooked: BTreeMap<Id<Recipe>, Date>,
    shelf: Shelf,
    last: LastBought,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    let tables = [&catalog::PRODUCTS, &catalog::RECIPES, &catalog::INGREDIENTS];
    together!(shelf = grocy.whole_shelf(), household = grocy.household(&tables));
    let period = household.clock.days_ahead(asked.from.as_deref(), asked.to.as_deref(), 6)?;
    let named =
        asked.name.as_deref().map(|it| household.recipes.find(it)).transpose()?.map(|it| it.id);
    together!(
        meals = grocy.meals_between(period.from, period.to),
        served = grocy.served(named, COOKED_DAYS)
    );
    let cooked = served.iter().filter_map(|(id, it)| Some((*id, it.last_cooked()?))).collect();

    meals.retain(|meal| named.is_none() || meal.recipe == named);
    let dishes = dishes(&household, &meals)?;
    let needed = dishes
        .iter()
        .flat_map(|(_, needs)| needs)
        .flat_map(|it| products::with_children(&household, it.product));
    let is_unpriced =
        |id: &Id<Product>| shelf.entries(*id).all(|it| it.price.is_none_or(Exact::is_zero));
    let last = grocy.last_bought(&needed.filter(is_unpriced).collect::<Vec<_>>(), true).await?;
    Ok((household, Data { period, named, meals, cooked, shelf, last }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<Meals> {
    let Data { period, named, meals, cooked, shelf, last } = data;
    let dishes = dishes(household, &meals)?;
    let day = |dishes: &[Dish<'_>]| {
        let Figures { cost, calories, calories_per_person, .. } =
            figures(household, dishes, &shelf, &last);
        let name = |(meal, _): &Dish<'_>| text::clipped(&meal.name(household), 40);
        Day {
            day: dishes.first().and_then(|(meal, _)| meal.day),
            meals: dishes.iter().take(MOST_NAMED).map(name).collect(),
            more_meals: dishes.len().checked_sub(MOST_NAMED).filter(|more| *more > 0),
            cost,
            calories,
            calories_per_person,
        }
    };
    let mut recipes: Vec<&Recipe> =
        household.recipes.iter().filter(|it| named.is_none_or(|id| id == it.id)).collect();
    let is_planned = |id| dishes.iter().any(|(meal, _)| meal.recipe == Some(id));
    recipes.sort_by_key(|it| std::cmp::Reverse((is_planned(it.id), cooked.get(&it.id))));
    let recipes = recipes
        .into_iter()
        .map(|it| Cooked { name: &it.name, last_cooked: cooked.get(&it.id).copied() });
    let week = figures(household, &dishes, &shelf, &last);
    Ok(Meals {
        total: week.cost,
        currency: currency(household),
        energy_unit: week.calories.and(household.features.energy_unit.clone()),
        week,
        period,
        rows: asked
            .page(ROOM[0])?
            .fill(dishes.chunk_by(|one, other| one.0.day == other.0.day), day),
        recipes: brief_group(
            asked.paging.limit().map_or(ROOM[1], |rows| 60 * rows.min(150)),
            recipes,
        ),
    })
}

fn dishes<'a>(household: &Household, meals: &'a [Meal]) -> Result<Vec<Dish<'a>>> {
    meals.iter().map(|meal| Ok((meal, meal.needs(household, None)?))).collect()
}

fn figures(
    household: &Household,
    dishes: &[Dish<'_>],
    shelf: &Shelf,
    last: &LastBought,
) -> Figures {
    let (mut all, mut per_person) = (Worth::default(), Exact::ZERO);
    for (meal, needs) in dishes {
        let worth = Worth::of(household, needs, shelf, last);
        all.cost += worth.cost;
        all.calories += worth.calories;
        all.lacks_prices |= worth.lacks_prices;
        all.lacks_calories |= worth.lacks_calories;
        per_person += worth.calories / meal.recipe.map_or(Exact::ONE, |_| meal.servings);
    }
    Figures {
        cost: money(all.cost),
        calories: all.calories.rounded(0).unless_zero(),
        calories_per_person: per_person.rounded(0).unless_zero(),
        cost_incomplete: when_true(all.lacks_prices),
        calories_incomplete: when_true(all.lacks_calories),
    }
}

#[cfg(test)]
#[path = "meals_test.rs"]
mod tests;
