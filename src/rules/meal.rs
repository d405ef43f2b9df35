//! An entry of the meal plan.

use super::amounts;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{
    MEAL_SERVINGS, NOTE, PRODUCT, PRODUCT_AMOUNT, PRODUCT_UNIT, RECIPE, TYPE,
};
use crate::grocy::{Draft, Op};
use crate::model::{Household, quantity};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

pub(super) fn save(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    // Left to itself, Grocy calls everything a recipe.
    let implied = match [RECIPE.0, PRODUCT.0, NOTE.0].map(|name| !draft.lacks(name)) {
        [true, false, _] => "recipe",
        [false, true, _] => "product",
        [false, false, true] => "note",
        _ => {
            return Err(invalid(
                "A planned meal needs one of recipe_id, product_id or a note alone.",
            ));
        }
    };
    draft.set_if_lacking(TYPE, implied.to_owned());
    if draft.row.value(TYPE) != implied {
        return Err(invalid(format!(
            "Those fields make it a {implied} entry, which its type is not. Delete it and plan anew."
        )));
    }
    for (name, only_for, default) in
        [(MEAL_SERVINGS.0, "recipe", 1), (PRODUCT_AMOUNT.0, "product", 0)]
    {
        let given = draft.row.cell::<Exact>(name).filter(|_| draft.changes(name));
        if implied != only_for && given.is_some_and(|it| it != Exact::whole(default)) {
            notes.warn(format!("A {implied} entry has no use for {name}."));
        }
    }
    if let Some(dish) = household.recipes.by_id(draft.row.get(RECIPE)) {
        draft.set_if_lacking(MEAL_SERVINGS, draft.is_new().then_some(dish.servings));
    }
    if let Some(product) =
        amounts::product_of(household, draft).filter(|_| draft.lacks(PRODUCT_AMOUNT.0))
    {
        let unit = draft.row.get(PRODUCT_UNIT).map(Id::reference);
        let one = quantity::measure_or_one(household, &(&product).into(), None, unit.as_deref())?;
        amounts::set(household, draft, &product, &one);
    }
    if implied == "product" && draft.row.value(PRODUCT_AMOUNT).is_zero() {
        return Err(invalid("A planned product needs a product_amount."));
    }
    amounts::require_convertible(household, draft, PRODUCT_UNIT.0)?;
    Ok(draft.ops())
}

#[cfg(test)]
#[path = "meal_test.rs"]
mod tests;
