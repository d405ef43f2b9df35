//! The dishes that a fill provides for, and the notes that let a later fill know of them.

use std::collections::BTreeSet;

use crate::model::kitchen::shopping_needs::Dish;
use crate::model::kitchen::{Meal, Need, Recipe};
use crate::model::shopping::purpose;
use crate::tools::prelude::*;

/// After today, the days whose meals a fill sees by itself.
pub const DAYS_AHEAD: i64 = 6;

/// A line for the notes of a dish's items.
pub struct Claim {
    remark: String,
    /// `None` for all that the call lists.
    products: Option<Vec<Id<Product>>>,
}

/// The recipe, or else the meals from that day on. Beside them stand the other meals and the recipes that are `held`,
/// as far as they compete for the same products. Gives the names of those too.
pub fn dishes(
    household: &Household,
    recipe: Option<&(Recipe, Exact)>,
    held: &[(&Recipe, Exact)],
    (meals, from): (&[Meal], Date),
) -> Result<(Vec<Dish>, Vec<String>)> {
    let asked = recipe.map(|(recipe, servings)| (recipe, *servings));
    let is_asked = |id| asked.is_some_and(|(it, _)| Some(it.id) == id);
    let others = held.iter().filter(|(it, _)| !is_asked(Some(it.id)));
    let others = others.filter_map(|(it, servings)| Some((*it, unplanned(it, *servings, meals)?)));
    let mut recipes: Vec<_> = others.chain(asked).collect();
    // The same order each time, so that a repeat comes to the same amounts.
    recipes.sort_by_key(|(recipe, _)| recipe.id);
    // Each dish, with its name if it only competes.
    let mut all = Vec::new();
    for (recipe, servings) in recipes {
        let dish = Dish { needs: recipe.needs(household, servings)?, produces: None };
        all.push((dish, (!is_asked(Some(recipe.id))).then(|| recipe.name.clone())));
    }
    for meal in meals.iter().filter(|meal| !is_asked(meal.recipe)) {
        let made = household.recipes.by_id(meal.recipe).and_then(|it| it.produces);
        let produces = made.filter(|_| asked.is_none()).map(|it| (it, meal.servings));
        let dish = Dish { needs: meal.needs(household, None)?, produces };
        let is_rival = asked.is_some() || meal.day < Some(from);
        all.push((dish, is_rival.then(|| meal.name(household))));
    }
    let head = |need: &Need| {
        household.products.by_id(need.product).and_then(|it| it.parent).unwrap_or(need.product)
    };
    let own = all.iter().filter(|(_, rival)| rival.is_none());
    let wanted: Vec<_> = own.flat_map(|(dish, _)| &dish.needs).map(head).collect();
    all.iter_mut().for_each(|(dish, _)| dish.needs.retain(|need| wanted.contains(&head(need))));
    let rivals = all.iter().filter(|(dish, _)| !dish.needs.is_empty());
    let rivals: BTreeSet<_> = rivals.filter_map(|(_, name)| name.clone()).collect();
    Ok((all.into_iter().map(|(dish, _)| dish).collect(), rivals.into_iter().collect()))
}

/// Those of the servings that no meal has.
pub fn unplanned(recipe: &Recipe, servings: Exact, meals: &[Meal]) -> Option<Exact> {
    let planned =
        meals.iter().filter(|it| it.recipe == Some(recipe.id)).map(|it| it.servings).sum();
    servings.exceeds(planned).then(|| servings - planned)
}

/// That of the recipe, or else those of the meals that are too far ahead for a later fill to see.
pub fn claims(
    household: &Household,
    recipe: Option<&(Recipe, Exact)>,
    meals: &[Meal],
) -> Result<Vec<Claim>> {
    if let Some((recipe, servings)) = recipe {
        return Ok(vec![Claim { remark: purpose::remark(recipe, *servings), products: None }]);
    }
    let mut claims = Vec::new();
    for meal in meals.iter().filter(|it| it.day > Some(household.clock.in_days(DAYS_AHEAD))) {
        let Some(recipe) = household.recipes.by_id(meal.recipe) else { continue };
        let servings =
            meals.iter().filter(|it| it.recipe == meal.recipe).map(|it| it.servings).sum();
        let products = Some(meal.needs(household, None)?.iter().map(|it| it.product).collect());
        let remark = purpose::remark(recipe, servings);
        if claims.iter().all(|it: &Claim| it.remark != remark) {
            claims.push(Claim { remark, products });
        }
    }
    Ok(claims)
}

/// The amounts that only a recipe's own words tell, and the recipes that it is for.
pub fn note_for(product: &Product, needs: &[&Need], claims: &[Claim]) -> Option<String> {
    let written = needs.iter().filter(|need| need.product == product.id && need.any_amount);
    let mut lines: Vec<String> = written.filter_map(|need| need.amount_text.clone()).collect();
    let is_for = |it: &&Claim| it.products.as_ref().is_none_or(|it| it.contains(&product.id));
    lines.extend(claims.iter().filter(is_for).map(|it| it.remark.clone()));
    // Grocy's page prints a note raw, and these words were not written for one.
    lines.retain(|line| Plain::new("note", line).is_ok());
    (!lines.is_empty()).then(|| lines.join("\n"))
}
