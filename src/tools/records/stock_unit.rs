//! Changing a product's stock unit. Grocy converts most amounts itself, but trusts a placeholder
//! factor, forgets the minimum and converts "any amount" ingredients that it should leave alone.

use super::Draft;
use super::product_rules::OTHER_UNITS;
use crate::catalog::Kind;
use crate::tools::household::{Product, Ratio};
use crate::tools::prelude::*;
use crate::tools::recipes::{Ingredient, recipes};
use crate::tools::stock::product_create::set_conversion;
use crate::tools::stock::{Entry, Shelf};

/// The tables whose amounts count the product's stock unit.
const COUNTED_IN: [&str; 5] = ["stock_log", "recipes_pos", "shopping_list", "meal_plan", "chores"];

pub struct UnitChange {
    product: Product,
    to: Id,
    /// `None` for a product with no amounts anywhere, which needs no conversion.
    ratio: Option<Ratio>,
    grocy_lacks_factor: bool,
    kept_ingredients: Vec<Ingredient>,
    expected: Shelf,
}

impl UnitChange {
    pub async fn plan(draft: &mut Draft<'_>) -> Result<Option<Self>> {
        let call = draft.store.call;
        let (Some(before), Some(to)) = (draft.before.clone(), draft.row.integer("qu_id_stock"))
        else {
            return Ok(None);
        };
        let product = Product::from(before.clone());
        if to == product.stock_unit {
            return Ok(None);
        }
        let mut converted = draft
            .store
            .entity
            .fields
            .iter()
            .filter(|field| matches!(field.kind, Kind::Amount(_)) || field.name == "calories");
        if let Some(field) = converted.find(|field| draft.changes(field.name)) {
            return Err(invalid(format!(
                "Change qu_id_stock first, then set {} in a second call: its unit is in doubt.",
                field.name
            )));
        }
        let resolved = routes::LIST_OBJECTS.at("quantity_unit_conversions_resolved");
        let resolved = crate::client::Query::new(resolved)
            .is("product_id", product.id)
            .is("from_qu_id", product.stock_unit)
            .is("to_qu_id", to);
        together!(
            theirs = call.grocy.first(resolved),
            shelf = Shelf::of(call, std::slice::from_ref(&product.id)),
            ingredients =
                call.grocy.all::<Ingredient>(table("recipes_pos").is("product_id", product.id)),
        );
        let theirs = theirs.map(|row| Ratio::of(row.amount("factor")));
        let ratio = match call.ratio(&product, product.stock_unit, to).await {
            Ok(ours) if theirs.is_none_or(|theirs| theirs.agrees_with(ours)) => Some(ours),
            Err(problem) if !problem.code.is_refusal() => return Err(problem),
            _ if theirs.is_none() && !has_amounts(call, &product).await? => None,
            _ => {
                let units = call.units().await?;
                return Err(call.conversions().await?.missing(
                    units,
                    &product,
                    &units.name_of(product.stock_unit).unwrap_or_default(),
                    to,
                ));
            }
        };
        match ratio {
            Some(ratio) if !product.min_stock.is_zero() => {
                draft.set("min_stock_amount", number::sent(ratio.apply(product.min_stock)))
            }
            Some(_) => {}
            // With no conversion, the units that followed the old one follow the new one.
            None => {
                for column in OTHER_UNITS {
                    if before.integer(column) == Some(product.stock_unit) && !draft.changes(column)
                    {
                        draft.set(column, to);
                    }
                }
            }
        }
        let mut expected = shelf;
        for entry in expected.rows_mut(product.id) {
            *entry =
                Entry { amount: ratio.unwrap_or(Ratio::ONE).apply(entry.amount), ..entry.clone() };
        }
        warn_of_recipes(call, &product, to, &ingredients).await?;
        let kept_ingredients = ingredients.into_iter().filter(|row| row.any_amount).collect();
        Ok(Some(Self {
            product,
            to,
            ratio,
            grocy_lacks_factor: theirs.is_none(),
            kept_ingredients,
            expected,
        }))
    }

    /// The minimum goes in the same request as the unit, so the two can never disagree.
    pub async fn write(self, draft: &Draft<'_>) -> Result<()> {
        let call = draft.store.call;
        if let Some(ratio) = self.ratio.filter(|_| self.grocy_lacks_factor) {
            set_conversion(
                call,
                self.product.id,
                (self.product.stock_unit, self.to),
                ratio.apply(Decimal::ONE),
            )
            .await?;
        }
        draft.write_changes().await?;
        for ingredient in &self.kept_ingredients {
            call.update(
                "recipes_pos",
                ingredient.id,
                json!({"amount": number::sent(ingredient.amount)}),
            )
            .await?;
        }
        self.expected.confirm(call).await;
        Ok(())
    }
}

/// Two rules of recipes count whole stock units, so no conversion can keep their meaning.
async fn warn_of_recipes(
    call: &Call,
    product: &Product,
    to: Id,
    ingredients: &[Ingredient],
) -> Result<()> {
    let one = call.units().await?.spell(Decimal::ONE, to);
    for recipe in recipes(call).await?.iter() {
        let name = &recipe.name;
        if ingredients.iter().any(|row| row.recipe == recipe.id && row.rounds_up) {
            call.warn(format!(
                "{name} rounds it up, now to a multiple of {one}. Check that ingredient's round_up."
            ));
        }
        if recipe.produces == Some(product.id) {
            call.warn(format!(
                "{name} produces {one} of it a serving from now on. Check its base_servings."
            ));
        }
    }
    Ok(())
}

async fn has_amounts(call: &Call, product: &Product) -> Result<bool> {
    for name in COUNTED_IN {
        if call.grocy.first(table(name).is("product_id", product.id)).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(!product.min_stock.is_zero()
        || product.tare.is_some()
        || product.calories.is_some_and(|calories| !calories.is_zero()))
}
