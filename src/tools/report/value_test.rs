use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

fn value(home: &Home, arguments: serde_json::Value) -> Outcome {
    home.read_with::<HouseholdReport>(arguments, |tool, household| {
        let (scope, mut entries) = (tool.question.scope(household)?, home.purchases());
        entries.retain(|entry| scope.covers(entry));
        Ok(report::Data::Value(Data { scope, entries, last: home.last_bought() }))
    })
}

#[test]
fn the_stock_is_valued_by_group_with_the_dearest_first() {
    value(&Home::seeded(), json!({"about": "value"})).has(
        json!({"total": 12.9, "estimated": null, "items": [
            {"name": "Vegetables", "value": 6}, {"name": "Baking", "value": 3.9},
            {"name": "(none)", "value": 2}, {"name": "Dairy", "value": 1},
        ]}),
    );
}

#[test]
fn an_entry_with_no_price_is_estimated_apart_from_the_total() {
    value(
        &Home::seeded().stocked("Eggs", json!({"amount": 10})),
        json!({"about": "value", "name": "Eggs"}),
    )
    .has(json!({"total": 1, "estimated": 2.5, "total_with_estimated": 3.5}));
}
