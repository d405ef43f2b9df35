use super::*;
use crate::tools::fixture::*;

impl InMemory<()> for MealPlanAdd {
    fn data(&self, _: &Home, _: &Household) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_recipe_a_product_and_a_note_are_planned_in_one_call() {
    Home::seeded()
        .write::<MealPlanAdd>(json!({"items": [
            {"day": "monday", "recipe": "Pizza", "section": "dinner"},
            {"day": "+1d", "product": "Flour", "amount": 0.2, "unit": "kg"},
            {"day": "+2d", "note": "Out"},
        ]}))
        .writes(&[
            "POST /objects/meal_plan day=2026-03-09; type=recipe; recipe_servings=2; section_id=2",
            "POST /objects/meal_plan day=2026-03-07; type=product; product_amount=200",
            "POST /objects/meal_plan day=2026-03-08; type=note; note=Out",
        ]);
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (json!({"day": "today", "product": "Coffee beans"}), "UNIT_NEEDED", "no pack size"),
        (json!({"day": "03/04/2027", "note": "Out"}), "DATE_NEEDED", "day first or month first"),
    ] {
        Home::seeded().write::<MealPlanAdd>(arguments).is_refused(code, saying);
    }
}
