//! Changing a product's stock unit. Grocy converts most amounts itself, but trusts a placeholder
//! factor, forgets the minimum and converts "any amount" ingredients that it should leave alone.

use super::Revision;
use super::StockFacts;
use super::product::OTHER_UNITS;
use crate::catalog::{self, Kind, routes};
use crate::grocy::Records;
use crate::grocy::columns::*;
use crate::grocy::{Cell, Draft, Loader, Op, Row, together};
use crate::model::kitchen::Ingredient;
use crate::model::kitchen::Recipe;
use crate::model::stock::Shelf;
use crate::model::{Conversion, Household, Product, Unit, quantity};
use crate::problem::Code;
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

pub struct Facts {
    /// From the present stock unit to each other, as Grocy would apply them.
    factors: Vec<(Id<Unit>, Exact)>,
    ingredients: Vec<Ingredient>,
    recipes: Vec<Recipe>,
    has_amounts: bool,
}

impl Facts {
    pub async fn load(grocy: Loader<'_>, product: &Product) -> Result<Self> {
        together!(
            factors = grocy.resolved_factors(product),
            ingredients = grocy.all(catalog::INGREDIENTS.rows().is(PRODUCT, product.id)),
            recipes = grocy.all(Records::plain(&catalog::RECIPES).query()),
            has_amounts = has_amounts(grocy, product),
        );
        Ok(Self { factors, ingredients, recipes, has_amounts })
    }
}

pub struct UnitChange {
    /// The factor that Grocy needs for the change, if it lacks it.
    conversion: Option<Conversion>,
    kept_ingredients: Vec<Ingredient>,
    expected: Shelf,
}

impl UnitChange {
    pub fn plan(
        household: &Household,
        draft: &mut Draft,
        stock: &StockFacts,
    ) -> Result<Option<Self>> {
        let before = draft.before.clone().unwrap_or_default();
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
        warn_of_recipes(household, &product, to, facts);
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
        let kept_ingredients =
            facts.ingredients.iter().filter(|row| row.any_amount).cloned().collect();
        Ok(Some(Self { conversion, kept_ingredients, expected }))
    }

    pub fn around(self, revision: Revision) -> Revision {
        let restore = |row: &Ingredient| Op::Update(Draft::of(row).with(AMOUNT, row.amount));
        let ops = self.conversion.into_iter().map(Op::SetConversion).chain(revision.ops);
        let ops = ops.chain(self.kept_ingredients.iter().map(restore)).collect();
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

/// Two rules of recipes count whole stock units, so no conversion can keep their meaning.
fn warn_of_recipes(household: &Household, product: &Product, to: Id<Unit>, facts: &Facts) {
    let one = household.units.spell(Exact::ONE, to);
    for recipe in &facts.recipes {
        let name = &recipe.name;
        if facts.ingredients.iter().any(|row| row.recipe == recipe.id && row.rounds_up) {
            household.notes.warn(format!(
                "{name} rounds it up, now to a multiple of {one}. Check that ingredient's round_up."
            ));
        }
        if recipe.produces == Some(product.id) {
            household.notes.warn(format!(
                "{name} produces {one} of it a serving from now on. Check its base_servings."
            ));
        }
    }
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
