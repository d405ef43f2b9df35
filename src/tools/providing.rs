//! Puts the things that a call creates on its way into its plan.

use crate::model::stock::Shelf;
use crate::plan::Plan;
use crate::rules::new_things::{Made, MadeKind, NewThings};

pub trait Providing: Sized {
    /// Adds the steps for what has been made since the last time.
    fn add_steps(&mut self, plan: &mut Plan);

    /// A plan whose first steps make these things.
    fn into_plan(mut self, shelf: Shelf) -> Plan {
        let mut plan = Plan::on(shelf);
        self.add_steps(&mut plan);
        plan
    }
}

impl Providing for NewThings {
    fn add_steps(&mut self, plan: &mut Plan) {
        for Made { line, what, ops, kind } in self.take_made() {
            match kind {
                MadeKind::Created(created) => plan.provide(line, what, ops, &created),
                MadeKind::Changed => _ = plan.aside(line, what, ops),
                MadeKind::ChangedForGood => plan.for_good(line, what, ops),
            }
        }
    }
}
