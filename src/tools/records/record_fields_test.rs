use super::*;
use crate::tools::fixture::*;

impl InMemory<()> for RecordFields {
    fn data(&self, _: &Home, _: &Household) -> Result<()> {
        Ok(())
    }
}

#[test]
fn the_fields_of_an_entity_are_described() {
    Home::seeded().read::<RecordFields>(json!({"entity": "tasks"})).has(json!({"fields": [
    {"name": "name", "required": true}, {"name": "description"}, {"name": "due_date"},
    {"name": "category_id", "type": "name or #id in task_categories"},
    {"name": "assigned_to_user_id"}, {"name": "done", "read_only": true}, {"name": "done_timestamp"},
]}));
}
