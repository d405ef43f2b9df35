use super::*;
use crate::tools::fixture::*;

impl InMemory<Vec<Result<Loaded>>> for RecordUpdate {
    fn data(&self, home: &Home, household: &Household) -> Result<Vec<Result<Loaded>>> {
        let load = |line: &RecordUpdateItem| {
            let row =
                home.find(household, &line.records(household)?, required("record", &line.record)?)?;
            Ok(Loaded { row, files: FileChecks::default(), stock: StockFacts::of(home.shelf()) })
        };
        Ok(self.items.lines(&household.notes).into_iter().map(|(_, line)| load(line)).collect())
    }
}

impl Home {
    pub fn update(&self, entity: &str, record: &str, fields: serde_json::Value) -> Outcome {
        self.write::<RecordUpdate>(json!({"entity": entity, "record": record, "fields": fields}))
    }

    pub fn clear(&self, entity: &str, record: &str, fields: &[&str]) -> Outcome {
        self.write::<RecordUpdate>(
            json!({"entity": entity, "record": record, "clear_fields": fields}),
        )
    }
}

#[test]
fn a_field_is_cleared_and_the_others_stay() {
    Home::seeded()
        .clear("tasks", "Call the plumber", &["due_date"])
        .writes(&["PUT /objects/tasks/1 due_date=null"])
        .has(json!({"record": {"due_date": null, "category_id": {"id": 1}}}));
}

#[test]
fn what_grocy_would_store_unchecked_is_refused() {
    for (entity, record, fields, code, saying) in [
        ("locations", "Cellar", json!({"id": 500}), "INVALID_ARGUMENT", "no field"),
        ("locations", "Cellar", json!({"name": "# 3"}), "INVALID_ARGUMENT", "taken for an id"),
        ("products", "Eggs", json!({"calories": "lots"}), "INVALID_ARGUMENT", "not a number"),
        ("products", "Flour", json!({"min_stock_amount": 1}), "UNIT_NEEDED", "Write the unit"),
        (
            "recipe_ingredients",
            "#3",
            json!({"product_id": "Eggs"}),
            "INVALID_ARGUMENT",
            "Give amount too",
        ),
    ] {
        Home::seeded().update(entity, record, fields).is_refused(code, saying);
    }
}

impl Loaded {
    pub fn with_stock(self, stock: StockFacts) -> Self {
        Self { stock, ..self }
    }
}

#[test]
fn putting_off_never_brings_forward() {
    let home = Home::seeded().changed("tasks", 1, json!({"due_date": "2026-03-26"}));
    home.update("tasks", "#1", json!({"due": "+1w"}))
        .is_refused("DATE_NEEDED", "2026-03-26 already");
    home.update("tasks", "#1", json!({"due": "+3w"}))
        .writes(&["PUT /objects/tasks/1 due_date=2026-03-27"]);
    home.update("tasks", "#1", json!({"due": "2026-03-09 15:30"})).warns("no time of day");
    home.update("tasks", "#1", json!({"due": "friday"}))
        .is_refused("DATE_NEEDED", "2026-03-26 already");
}

#[test]
fn new_instructions_do_not_delete_text_ingredients() {
    let description = "<p><b>Other ingredients</b></p><ul><li><b>salt</b></li></ul><p>Beat.</p>";
    Home::seeded()
        .changed("recipes", 1, json!({"description": description}))
        .update("recipes", "#1", json!({"instructions": "Beat well and fry."}))
        .is_refused("INVALID_ARGUMENT", "recipe_save");
}
