//! A recipe, its ingredients and the recipes that it includes.

use super::amounts;
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op};
use crate::model::Household;
use crate::model::kitchen::{Inclusion, Recipe};
use crate::problem::{Code, Problem, Result, invalid};
use crate::values::Exact;

pub(super) fn save(_: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    if !draft.is_new() {
        return Ok(draft.ops());
    }
    // Grocy overwrites the desired servings on creation.
    let base = draft.typed::<Recipe>().servings;
    let desired = draft.row.get(DESIRED_SERVINGS).filter(|desired| *desired != base);
    let again = Draft::at(&catalog::RECIPES, draft.id::<Recipe>()).with(DESIRED_SERVINGS, desired);
    draft.foresee(DESIRED_SERVINGS, base);
    Ok(draft.ops().into_iter().chain(again.ops()).collect())
}

/// "Make it for 30" and "it really serves 30" both change the servings.
pub fn ask_about_scaling(was: &Recipe, servings: Exact) -> Problem {
    Code::CheckNeeded.because(format!(
        "{} is written for {}. Call recipe_save with servings and scale: true to scale its amounts \
         to {servings}, or with scale: false and confirmed: true if they serve {servings} as they are.",
        was.name, was.servings
    ))
}

/// An edit of the bare column cannot say whether to scale.
pub(super) fn keep_servings(draft: &Draft) -> Result<()> {
    let (was, servings) = (draft.stored::<Recipe>(), draft.typed::<Recipe>().servings);
    if was.servings == servings { Ok(()) } else { Err(ask_about_scaling(&was, servings)) }
}

/// The text ingredients share their column with the instructions.
pub(super) fn keep_text_ingredients(draft: &Draft) -> Result<()> {
    let [had, has] = [draft.stored(), draft.typed()].map(|it: Recipe| it.text_ingredients.len());
    if draft.lacks(DESCRIPTION.0) || has >= had {
        return Ok(());
    }
    Err(invalid("That would delete text ingredients. Give instructions to recipe_save."))
}

pub(super) fn save_ingredient(
    household: &Household,
    _: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let product = amounts::product_of(household, draft);
    if draft.is_new() {
        if draft.lacks(AMOUNT.0) && draft.lacks(UNIT.0) {
            draft.set_if_lacking(ANY_AMOUNT, true);
        }
        // Grocy's form inherits this from the product; its API does not.
        draft.set_if_lacking(
            UNCHECKED,
            product.as_ref().and_then(|it| it.unchecked_in_recipes.then_some(true)),
        );
    }
    if !draft.row.value(ANY_AMOUNT) {
        if draft.lacks(AMOUNT.0) {
            return Err(invalid(
                "amount is required, unless only_check_single_unit_in_stock is true.",
            ));
        }
        amounts::require_convertible(household, draft, UNIT.0)?;
    }
    // Grocy would go on showing the old words in place of the new amount.
    let old_amount = draft.before.as_ref().and_then(|row| row.get(AMOUNT));
    let is_new_amount = old_amount.is_some_and(|it| !it.is_same_as(draft.row.value(AMOUNT)));
    if is_new_amount && !draft.lacks(AMOUNT_TEXT.0) && !draft.changes(AMOUNT_TEXT.0) {
        draft.set_raw(AMOUNT_TEXT.0, Default::default());
    }
    draft.foresee(UNIT, product.map(|product| product.stock_unit));
    draft.foresee(AMOUNT, Exact::ZERO);
    Ok(draft.ops())
}

pub(super) fn save_inclusion(
    household: &Household,
    _: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let new: Inclusion = draft.typed();
    let outer =
        household.recipes.by_id(new.recipe).filter(|_| draft.changes_any(&[RECIPE.0, INCLUDES.0]));
    let siblings = outer.map(|outer| outer.inclusions(household)).unwrap_or_default();
    if let Some((old, _)) =
        siblings.iter().find(|(old, _)| old.id != new.id && old.includes == new.includes)
    {
        return Err(Code::Conflict.because(format!(
            "That recipe is included already. Change its servings with record_update, record \"#{}\".",
            old.id
        )));
    }
    if let Some(inner) = household.recipes.by_id(new.includes) {
        inner.refuse_loop(household, new.recipe)?;
        draft.set_if_lacking(SERVINGS, draft.is_new().then_some(inner.servings));
    }
    Ok(draft.ops())
}

#[cfg(test)]
#[path = "recipe_test.rs"]
mod tests;
