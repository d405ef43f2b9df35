use super::*;
use crate::tools::fixture::*;

impl InMemory<Vec<Result<(Row, Vec<Dependents>)>>> for RecordDelete {
    fn data(
        &self,
        home: &Home,
        household: &Household,
    ) -> Result<Vec<Result<(Row, Vec<Dependents>)>>> {
        let load = |line: &RecordDeleteItem| {
            let records = line.records(household)?;
            deletion::require_deletable(&records)?;
            let row = home.find(household, &records, required("record", &line.record)?)?;
            let dependents = home.dependents(household, records.entity, &row);
            Ok((row, dependents))
        };
        Ok(self.items.lines(&household.notes).into_iter().map(|(_, line)| load(line)).collect())
    }
}

#[test]
fn a_recipe_goes_with_its_lines() {
    Home::seeded()
        .write::<RecordDelete>(json!({"entity": "recipes", "record": "Pizza"}))
        .writes(&[
            "DELETE /objects/recipes_pos/7",
            "DELETE /objects/recipes_pos/8",
            "DELETE /objects/recipes_nestings/1",
            "DELETE /objects/recipes/4",
        ])
        .has(json!({"deleted_with_it": {"recipe_includes": 1, "recipe_ingredients": 2}}));
}

#[test]
fn one_record_is_not_deleted_twice() {
    let items = json!([{"record": "Renew the insurance"}, {"record": "#2"}]);
    Home::seeded()
        .write::<RecordDelete>(json!({"entity": "tasks", "items": items}))
        .is_refused("CONFLICT", "Item 2");
}
