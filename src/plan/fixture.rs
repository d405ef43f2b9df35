//! The preview of a plan, for tests that have no Grocy. Every chore's journal is empty.

use serde_json::Value;

use super::{Plan, Planned, preview};
use crate::model::Household;

pub fn previewed(household: &Household, planned: Planned<Value>) -> (Plan, Value) {
    let Planned { plan, answer } = planned;
    let mut report = preview::play(household, &plan, &Default::default(), None);
    report.household = household.clone();
    let mut answer = answer(&report);
    let created: Vec<Value> = plan.steps.iter().flat_map(|step| step.provides.clone()).collect();
    if !created.is_empty() {
        answer["created"] = created.into();
    }
    report.ids.fill_in(&mut answer);
    (plan, answer)
}
