//! Changing a product's stock unit. Grocy converts most amounts itself, but trusts a placeholder
//! factor, forgets the minimum and converts "any amount" ingredients that it should leave alone.

use super::Revision;
use super::product::OTHER_UNITS;
use crate::catalog::{self, Kind, routes};
use crate::grocy::columns::*;
use crate::grocy::{Cell, Draft, Home, Op, Reader, Row, together};
use crate::model::kitchen::Ingredient;
use crate::model::stock::Shelf;
use crate::model::{Conversion, Master, Product, Unit, quantity};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

pub struct UnitChange {
    /// The factor that Grocy needs for the change, if it lacks it.
    conversion: Option<Conversion>,
    kept_ingredients: Vec<Ingredient>,
    expected: Shelf,
}

impl UnitChange {
    pub async fn plan(home: &mut Home<'_>, draft: &mut Draft) -> Result<Option<Self>> {
        let (grocy, before) = (home.grocy, draft.before.clone().unwrap_or_default());
        let (product, to) = (Product::from(before.clone()), draft.row.value(STOCK_UNIT));
        let (from, ids) = (product.stock_unit, [product.id]);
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
        together!(
            theirs = grocy.resolved_factor(&product, to),
            shelf = grocy.shelf(&ids),
            ingredients =
                grocy.all::<Ingredient>(catalog::INGREDIENTS.rows().is(PRODUCT, product.id)),
        );
        let ours = home.work_out(|master| {
            warn_of_recipes(master, &product, to, &ingredients);
            let refusal = quantity::no_conversion(master, &product, from, to);
            let ours = quantity::ratio(master, &product, from, to).ok();
            Ok(ours
                .filter(|ours| theirs.is_none_or(|theirs| theirs.agrees_with(*ours)))
                .ok_or(refusal))
        });
        let ratio = match ours.await? {
            Err(_) if theirs.is_none() && !has_amounts(grocy, &product).await? => None,
            ours => Some(ours?),
        };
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
        let mut expected = shelf;
        for entry in expected.rows_mut(product.id) {
            entry.amount = entry.amount * ratio.unwrap_or(Exact::ONE);
        }
        let conversion = ratio
            .filter(|_| theirs.is_none())
            .map(|it| Conversion::planned(Some(product.id), (from, to), it));
        let kept_ingredients = ingredients.into_iter().filter(|row| row.any_amount).collect();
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
fn warn_of_recipes(master: &Master, product: &Product, to: Id<Unit>, ingredients: &[Ingredient]) {
    let one = master.units.spell(Exact::ONE, to);
    for recipe in master.recipes.iter() {
        let name = &recipe.name;
        if ingredients.iter().any(|row| row.recipe == recipe.id && row.rounds_up) {
            master.notes.warn(format!(
                "{name} rounds it up, now to a multiple of {one}. Check that ingredient's round_up."
            ));
        }
        if recipe.produces == Some(product.id) {
            master.notes.warn(format!(
                "{name} produces {one} of it a serving from now on. Check its base_servings."
            ));
        }
    }
}

/// A product with no amounts anywhere needs no conversion.
async fn has_amounts(grocy: Reader<'_>, product: &Product) -> Result<bool> {
    let counted_in =
        [&catalog::INGREDIENTS, &catalog::SHOPPING_ITEMS, &catalog::MEALS, &catalog::CHORES];
    for rows in [routes::stock_journal()].into_iter().chain(counted_in.map(catalog::Entity::rows)) {
        if grocy.first::<Row>(rows.is(PRODUCT, product.id)).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(!product.min_stock.is_zero()
        || product.tare.is_some()
        || product.calories.and_then(Exact::unless_zero).is_some())
}
