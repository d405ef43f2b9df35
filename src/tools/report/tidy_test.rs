use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn each_finding_comes_with_the_call_that_mends_it() {
    let home = Home::seeded().with_product("Mozarella", "Piece");
    let tidy = |arguments| {
        home.read_with::<HouseholdReport>(arguments, |tool, household| {
            let scope = tool.question.scope(household)?;
            Ok(report::Data::Tidy(Data { scope, shelf: home.shelf(), idle: BTreeSet::new() }))
        })
    };
    tidy(json!({"about": "tidy", "limit": 2})).has(
        json!({"found": {"duplicate": 1, "placeholder_conversion": 1}, "items": [
            {"name": "Mozarella", "why": "…Mozzarella", "call": null},
            {"name": "Saffron", "call": {"tool": "record_update"}},
        ]}),
    );
    tidy(json!({"about": "tidy", "chart": true})).warns("have a chart");
}

#[test]
fn no_merge_is_ready_and_frozen_stock_shows_no_shelf_life() {
    let home = Home::seeded().with_product("Pepper", "Gram").with_product("Peppers", "Gram");
    let home = home.without_shelf_life("Rice").stocked(
        "Rice",
        json!({"amount": 1, "location_id": "<Freezer>", "best_before_date": "<+180>"}),
    );
    let tidy = home.read_with::<HouseholdReport>(json!({"about": "tidy"}), |tool, household| {
        let scope = tool.question.scope(household)?;
        Ok(report::Data::Tidy(Data { scope, shelf: home.shelf(), idle: BTreeSet::new() }))
    });
    let rice = json!({"name": "Rice", "call": {"arguments": {"fields": [{"value": "?"}]}}});
    tidy.has(json!({"items": [{"name": "Peppers", "call": null}, {"name": "Saffron"}, rice]}));
}
