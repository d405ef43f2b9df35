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
    tidy(json!({"about": "tidy", "limit": 2})).has(json!({"found": {"duplicate": 1, "placeholder_conversion": 1}, "items": [
    {"name": "Mozarella", "call": {"tool": "record_merge", "arguments": {"keep": "#24", "remove": "#31"}}},
    {"name": "Saffron", "call": {"tool": "record_update"}},
]}));
    tidy(json!({"about": "tidy", "chart": true})).warns("have a chart");
}
