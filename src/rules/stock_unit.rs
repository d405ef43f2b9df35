//! Changing a product's stock unit. Grocy converts most amounts itself, but trusts a placeholder
//! factor, forgets the minimum and the recipes that make the product, converts "any amount"
//! ingredients that it should leave alone, and converts what the meal plan needs twice.

use super::Revision;
use super::StockFacts;
use super::product::OTHER_UNITS;
use crate::catalog::{self, Kind, routes};
use crate::grocy::Records;
use crate::grocy::columns::*;
use crate::grocy::{Cell, Draft, Loader, Op, Row, together};
use crate::model::kitchen::{Inclusion, Ingredient, Meal, Recipe};
use crate::model::stock::Shelf;
use crate::model::{Conversion, Household, Product, Unit, quantity};
use crate::problem::Code;
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

pub struct Facts {
    /// From the present stock unit to each other, as Grocy would apply them.
    factors: Vec<(Id<Unit>, Exact)>,
    ingredients: Vec<Ingredient>,
    /// The recipes that make the product, and where other recipes include them.
    makers: Vec<Row>,
    inclusions: Vec<Inclusion>,
    /// Of the product itself, or of a recipe that makes it.
    meals: Vec<Meal>,
    has_amounts: bool,
}

impl Facts {
    pub async fn load(grocy: Loader<'_>, product: &Product) -> Result<Self> {
        together!(
            factors = grocy.resolved_factors(product),
            ingredients = grocy.all(catalog::INGREDIENTS.rows().is(PRODUCT, product.id)),
            recipes = grocy.all::<Row>(Records::plain(&catalog::RECIPES).query()),
            meals = grocy.all::<Meal>(catalog::MEALS.rows().is(PRODUCT, product.id)),
            has_amounts = has_amounts(grocy, product),
        );
        let makers = recipes.iter().filter(|it| it.get(PRODUCT) == Some(product.id));
        let makers: Vec<Row> = makers.cloned().collect();
        let ids: Vec<Id<Recipe>> = makers.iter().map(Row::id).collect();
        together!(
            inclusions = grocy.among(catalog::INCLUSIONS.rows(), INCLUDES, &ids),
            cookings = grocy.among::<Meal, _>(catalog::MEALS.rows(), RECIPE, &ids),
        );
        // The meal plan's hidden recipes follow their meals.
        let is_shown = |recipe: Id<Recipe>| recipes.iter().any(|it| it.id() == recipe);
        ingredients.retain(|it: &Ingredient| is_shown(it.recipe));
        inclusions.retain(|it: &Inclusion| is_shown(it.recipe));
        meals.extend(cookings);
        Ok(Self { factors, ingredients, makers, inclusions, meals, has_amounts })
    }
}

pub struct UnitChange {
    /// The factor that Grocy needs for the change, if it lacks it.
    conversion: Option<Conversion>,
    /// The edits that follow it.
    repairs: Vec<Draft>,
    expected: Shelf,
}

impl UnitChange {
    pub fn plan(
        household: &Household,
        draft: &mut Draft,
        stock: &StockFacts,
    ) -> Result<Option<Self>> {
        let before: Row = draft.stored();
        let (product, to) = (Product::from(before.clone()), draft.row.value(STOCK_UNIT));
        let from = product.stock_unit;
        if to == from {
            return Ok(None);
        }
        if let Some(field) = draft
            .changed()
            .iter()
            .find(|it| matches!(it.kind, Kind::Amount(_)) || it.name == CALORIES.0)
        {
            return Err(invalid(format!(
                "Change qu_id_stock first, then set {} in a second call: its unit is in doubt.",
                field.name
            )));
        }
        let facts = stock
            .unit_change
            .as_ref()
            .ok_or_else(|| Code::bug("A change of unit was not foreseen."))?;
        let theirs = facts.factors.iter().find(|(unit, _)| *unit == to).map(|(_, factor)| *factor);
        let ours = quantity::ratio(household, &product, from, to).ok();
        let ratio = ours.filter(|ours| theirs.is_none_or(|theirs| theirs.agrees_with(*ours)));
        if ratio.is_none() && (theirs.is_some() || facts.has_amounts) {
            return Err(quantity::no_conversion(household, &product, from, to));
        }
        match ratio {
            Some(ratio) => convert_settings(draft, ratio),
            // With no conversion, the units that followed the old one follow the new one.
            None => {
                for column in OTHER_UNITS {
                    if before.cell(column) == Some(from) && !draft.changes(column) {
                        draft.set_raw(column, to.write());
                    }
                }
            }
        }
        let mut expected = stock.shelf()?.clone();
        for entry in expected.rows_mut(product.id) {
            entry.amount = entry.amount * ratio.unwrap_or(Exact::ONE);
        }
        let conversion = ratio
            .filter(|_| theirs.is_none())
            .map(|it| Conversion::planned(Some(product.id), (from, to), it));
        let repairs = ratio.map(|it| repairs(household, facts, it, to)).unwrap_or_default();
        Ok(Some(Self { conversion, repairs, expected }))
    }

    pub fn around(self, revision: Revision) -> Revision {
        let ops = self.conversion.into_iter().map(Op::SetConversion).chain(revision.ops);
        let ops = ops.chain(self.repairs.into_iter().map(Op::Update)).collect();
        Revision { ops, shelf: self.expected, ..revision }
    }
}

/// The minimum goes in the same request as the unit, so the two can never disagree. Grocy converts the rest.
fn convert_settings(draft: &mut Draft, ratio: Exact) {
    draft.set(MIN_STOCK, (draft.row.value(MIN_STOCK) * ratio).unless_zero());
    for (column, factor) in
        [(QUICK_CONSUME, ratio), (QUICK_OPEN, ratio), (TARE, ratio), (CALORIES, ratio.inverse())]
    {
        let converted = draft.row.cell::<Exact>(column.0).map(|amount| amount * factor);
        draft.row.set(column, converted);
    }
}

/// What keeps recipes and meals meaning what they did.
fn repairs(household: &Household, facts: &Facts, ratio: Exact, to: Id<Unit>) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for row in &facts.ingredients {
        if row.any_amount {
            drafts.push(Draft::of(row).with(AMOUNT, row.amount));
        } else if row.rounds_up && ratio != Exact::ONE {
            // It would round to whole stock units: three eggs would become a pack.
            household.notes.warn("Recipes no longer round it up, since that was to the old unit.");
            drafts.push(Draft::of(row).with(ROUND_UP, false));
        }
    }
    if ratio == Exact::ONE {
        return drafts;
    }
    // A recipe makes one stock unit a serving, so every count of its servings is an amount.
    for row in &facts.makers {
        let Recipe { name, servings, .. } = row.clone().into();
        let made = household.units.spell(servings * ratio, to);
        household.notes.warn(format!("{name} makes {made}, and its servings now count that unit."));
        let draft = Draft::edit(Records::plain(&catalog::RECIPES), row.clone());
        let desired = row.get(DESIRED_SERVINGS).map(|it| it * ratio);
        drafts.push(draft.with(BASE_SERVINGS, servings * ratio).with(DESIRED_SERVINGS, desired));
    }
    drafts.extend(
        facts.inclusions.iter().map(|it| Draft::of(it).with(SERVINGS, it.servings * ratio)),
    );
    // Grocy converts a planned product rightly, but its sums for the day and the week twice. Any
    // edit of the meal makes it add those up again.
    drafts.extend(facts.meals.iter().map(|meal| {
        let draft = Draft::at(&catalog::MEALS, meal.id);
        match meal.recipe {
            Some(_) => draft.with(MEAL_SERVINGS, meal.servings * ratio),
            None => draft.with(PRODUCT_AMOUNT, meal.amount * ratio),
        }
    }));
    drafts
}

/// A product with no amounts anywhere needs no conversion.
async fn has_amounts(grocy: Loader<'_>, product: &Product) -> Result<bool> {
    let counted_in =
        [&catalog::INGREDIENTS, &catalog::SHOPPING_ITEMS, &catalog::MEALS, &catalog::CHORES];
    let tables = [routes::stock_journal()].into_iter().chain(counted_in.map(catalog::Entity::rows));
    let firsts: Vec<Row> =
        grocy.all_of(tables.map(|rows| rows.is(PRODUCT, product.id).at_most(1)).collect()).await?;
    Ok(!firsts.is_empty()
        || !product.min_stock.is_zero()
        || product.tare.is_some()
        || product.calories.and_then(Exact::unless_zero).is_some())
}

#[cfg(test)]
#[path = "stock_unit_test.rs"]
mod tests;
