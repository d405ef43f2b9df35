//! Which recipe and which entry of the plan a line of `recipe_cook` means, and on which day.

use super::recipe_cook::{CookItem, day_of};
use crate::model::kitchen::{Meal, Recipe};
use crate::tools::prelude::*;

pub struct Dish<'a> {
    pub recipe: Option<&'a Recipe>,
    /// The entry that cooking it closes.
    pub meal: Option<&'a Meal>,
    pub day: Date,
    pub servings: Exact,
}

impl CookItem {
    pub fn day(&self, household: &Household) -> Result<Option<Date>> {
        let Some(typed) = &self.when else { return Ok(None) };
        match household.clock.day("when", typed, Looking::Back)? {
            day if day > household.clock.today() => Err(invalid(format!(
                "when is {day}, which is still to come. meal_plan_add plans a meal."
            ))),
            day => Ok(Some(day)),
        }
    }

    pub fn dish<'a>(&self, household: &'a Household, meals: &'a [Meal]) -> Result<Dish<'a>> {
        let (today, when) = (household.clock.today(), self.day(household)?);
        let servings = input::positive("servings", self.servings.as_ref())?;
        let recipe = self.recipe.as_deref().map(|it| household.recipes.find(it)).transpose()?;
        let on = |day| planned_on(household, meals, day, recipe, servings);
        let has_name = |name: &str| {
            meals.iter().any(|it| names::fold(&it.name(household)) == names::fold(name))
        };
        let by_day = self.meal.as_deref().filter(|it| !has_name(it));
        let named_day = by_day.map(|it| day_of_meal(household, meals, it, when)).transpose()?;
        let meal = match (&self.meal, named_day.flatten(), when) {
            (None, _, when) if recipe.is_some() => on(when.unwrap_or(today))?,
            (_, Some(day), _) | (None, _, Some(day)) => Some(on(day)?.ok_or_else(|| {
                Code::NotFound
                    .because(format!("No such meal is open on {day}. Give recipe and when."))
            })?),
            (Some(name), ..) => {
                Some(Meal::find_open(household, meals, name, when.unwrap_or(today))?)
            }
            (None, ..) => return Err(invalid("Give either recipe or meal.")),
        };
        if recipe.zip(meal).is_some_and(|(recipe, meal)| meal.recipe != Some(recipe.id)) {
            return Err(invalid("That meal is not that recipe. Give either recipe or meal."));
        }
        let recipe = recipe.or(household.recipes.by_id(meal.and_then(|it| it.recipe)));
        if recipe.is_none() && servings.is_some() {
            return Err(invalid(
                "That meal is no recipe, so it has no servings. Leave servings out.",
            ));
        }
        let usual = meal.map(|it| it.servings).or(recipe.map(|it| it.servings));
        let day = when.or(meal.and_then(|it| it.day)).unwrap_or(today).min(today);
        Ok(Dish { recipe, meal, day, servings: servings.or(usual).unwrap_or(Exact::ONE) })
    }
}

/// The day that a meal is named by. A weekday is the last such day, unless only the coming one has a meal.
fn day_of_meal(
    household: &Household,
    meals: &[Meal],
    typed: &str,
    when: Option<Date>,
) -> Result<Option<Date>> {
    let Some(day) = day_of(household, typed) else { return Ok(None) };
    let open_on = |day| meals.iter().find(|it| !it.is_done && it.day == Some(day));
    let nearer = Meal::nearer_day(household, typed, day).filter(|_| when != Some(day));
    match nearer.and_then(open_on) {
        Some(other) if open_on(day).is_some() => Err(other.ask_which_week(day)),
        Some(other) => Ok(other.day),
        None => Ok(Some(day)),
    }
}

/// That day's open entry, of this recipe if one is named.
fn planned_on<'a>(
    household: &Household,
    meals: &'a [Meal],
    day: Date,
    recipe: Option<&Recipe>,
    servings: Option<Exact>,
) -> Result<Option<&'a Meal>> {
    let is_meant = |it: &&Meal| {
        !it.is_done && it.day == Some(day) && recipe.is_none_or(|named| it.recipe == Some(named.id))
    };
    let planned: Vec<_> = meals.iter().filter(is_meant).collect();
    let Some(first) = planned.first().copied() else { return Ok(None) };
    let differs = |it: &&Meal| match recipe {
        Some(_) => servings.is_none() && it.servings != first.servings,
        None => it.id != first.id,
    };
    if planned.iter().any(differs) {
        let day = if day == household.clock.today() { "today".into() } else { day.to_string() };
        let candidates = Vec::from_iter(planned.iter().map(|it| it.dated(household)));
        return Err(Code::AmbiguousName
            .because(format!("Several such meals are planned for {day}."))
            .with_advice("Give recipe and servings, or the meal's \"#id\".")
            .with("candidates", candidates));
    }
    Ok(planned.into_iter().find(|it| Some(it.servings) == servings).or(Some(first)))
}
