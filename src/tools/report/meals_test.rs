use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn each_planned_day_has_its_cost_and_calories() {
    let home = Home::seeded().with(
        "meal_plan",
        json!({"day": "<+1>", "type": "recipe", "recipe_id": "<Omelette>", "recipe_servings": 2}),
    );
    home.read_with::<HouseholdReport>(json!({"about": "meals"}), |_, household| {
        let (period, meals) =
            (household.clock.days_ahead(None, None, 6)?, home.all(&catalog::MEALS));
        Ok(report::Data::Meals(Data {
            period,
            named: None,
            meals,
            cooked: BTreeMap::new(),
            shelf: home.shelf(),
            last: home.last_bought(),
        }))
    })
    .has(json!({"total": 3.5, "calories_incomplete": true, "items": [
        {"day": "2026-03-06", "meals": ["Fresh pesto"], "cost": 2},
        {"day": "2026-03-07", "cost": 1.5, "calories": 420, "calories_per_person": 210},
    ]}));
}
