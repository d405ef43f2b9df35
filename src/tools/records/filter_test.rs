use super::*;
use crate::rules::lookup;
use crate::tools::fixture::*;

fn passing(entity: &str, condition: Value) -> Result<Vec<String>> {
    let (home, condition) =
        (Home::seeded(), serde_json::from_value::<Condition>(condition).unwrap());
    let household = home.household();
    let records = lookup::records_named(&household, entity)?;
    let test = condition.prepare(&household, &records)?;
    let rows =
        home.all::<Row>(records.entity).into_iter().filter(|row| test.passes(&household, row));
    Ok(rows.map(|row| row.text("name").unwrap()).collect())
}

#[test]
fn records_are_filtered_by_any_field() {
    for (entity, field, op, value, names) in [
        ("products", "name", "=", "Ben’s tea", &["Ben’s tea"][..]),
        ("products", "product_group_id", "=", "Baking", &["Sugar", "Flour", "Yeast"]),
        ("products", "default_best_before_days", ">", "365", &["Pasta", "Olive oil"]),
        ("products", "active", "=", "no", &["Old cereal"]),
        ("chores", "assignment_config", "=", "Ben", &["Mop the floor"]),
        (
            "chores",
            "last_done",
            "<",
            "-30d",
            &["Mop the floor", "Run the dishwasher", "Clean the oven"],
        ),
        ("tasks", "due_date", "<=", "tomorrow", &["Call the plumber"]),
    ] {
        assert_eq!(
            passing(entity, json!({"field": field, "op": op, "value": value})).unwrap(),
            names
        );
    }
}

#[test]
fn a_number_that_could_mean_two_things_is_refused() {
    let refusal = passing("products", json!({"field": "calories", "value": "1,500"})).unwrap_err();
    assert!(refusal.message.to_string().contains("could mean 1.500 or 1500"));
}
