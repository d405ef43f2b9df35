use super::*;
use crate::tools::fixture::*;

impl InMemory<Vec<Result<Loaded>>> for RecordCreate {
    fn data(&self, home: &Home, household: &Household) -> Result<Vec<Result<Loaded>>> {
        let load = |line: &RecordCreateItem| {
            let records = line.records(household)?;
            let row = line
                .copy_from
                .as_deref()
                .map(|it| home.find(household, &records, it))
                .transpose()?;
            Ok(Loaded { source: row.map(Source::of), files: FileChecks::default() })
        };
        Ok(self.items.lines(&household.notes).into_iter().map(|(_, line)| load(line)).collect())
    }
}

impl Home {
    pub fn create(&self, entity: &str, fields: serde_json::Value) -> Outcome {
        self.write::<RecordCreate>(json!({"entity": entity, "fields": fields}))
    }
}

#[test]
fn names_and_dates_in_fields_become_what_grocy_stores() {
    Home::seeded()
        .create(
            "tasks",
            json!({"name": "Paint", "due": "+1w", "assigned_to": "Ben", "category": "house"}),
        )
        .writes(&["POST /objects/tasks due_date=2026-03-13; assigned_to_user_id=2; category_id=1"])
        .has(json!({"record": {"name": "Paint", "category_id": {"name": "House"}}}));
}

#[test]
fn what_grocy_would_store_unchecked_is_refused() {
    for (entity, fields, code, saying) in [
        ("tasks", json!({"name": "A", "dew_date": "today"}), "INVALID_ARGUMENT", "due_date"),
        ("tasks", json!({"name": "A", "due_date": "next week"}), "INVALID_ARGUMENT", "not a date"),
        ("tasks", json!({"name": "A", "category_id": "#9"}), "NOT_FOUND", "#9"),
        (
            "tasks",
            json!({"name": "<img src=x onerror=alert(1)>"}),
            "INVALID_ARGUMENT",
            "looks like HTML",
        ),
        ("stock_entries", json!({"amount": 1}), "INVALID_ARGUMENT", "stock_add"),
    ] {
        Home::seeded().create(entity, fields).is_refused(code, saying);
    }
}

#[test]
fn a_name_that_is_much_like_a_stored_one_needs_new() {
    for (entity, name, stored) in [
        ("locations", "Pantries", "Pantry"),
        ("stores", "Markets", "Market"),
        ("products", "Egg", "Eggs"),
        ("units", "Stück", "Piece"),
    ] {
        let mut call = json!({"entity": entity, "fields": {"name": name}});
        if entity == "products" {
            call["fields"] = json!({"name": name, "location": "Pantry", "stock_unit": "Piece"});
        }
        Home::seeded()
            .write::<RecordCreate>(call.clone())
            .is_refused("NO_MATCH", "new: true")
            .offers(&[stored])
            .has(
                json!({"code": "NO_MATCH", "problems": [{"code": "NO_MATCH", "candidates": null}]}),
            );
        call["new"] = true.into();
        Home::seeded().write::<RecordCreate>(call).has(json!({"record": {"name": name}}));
    }
    Home::seeded().create("locations", json!({"name": "pantry"})).is_refused("CONFLICT", "exists");
    Home::seeded()
        .create("locations", json!({"name": "Pantry 2"}))
        .has(json!({"status": "preview"}));
}
