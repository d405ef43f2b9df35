//! Puts the things that a call creates on its way into its plan.

use crate::grocy::Op;
use crate::model::Household;
use crate::model::stock::Shelf;
use crate::plan::Plan;
use crate::rules::new_things::{Made, MadeKind, NewThings, Past};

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
        let (made, first) = (self.take_made(), plan.next_step());
        // One that is needed takes the same permission as the others, and may build on them.
        let are_optional = made.iter().all(|it| it.is_optional);
        for Made { line, what, ops, kind, .. } in made {
            match kind {
                MadeKind::Created(created) => plan.provide(line, what, ops, &created),
                MadeKind::Changed => _ = plan.aside(line, what, ops),
                MadeKind::ChangedForGood => plan.for_good(line, what, ops),
            }
        }
        if are_optional {
            plan.optional_from(first);
        }
    }
}

/// A product's first shelf life also holds for its stock that has no date.
pub fn date_undated(household: &Household, plan: &mut Plan, past: &Past) {
    for (line, id) in &past.first_dated {
        let Some(product) = household.products.by_id(*id) else { continue };
        let edits = plan.shelf.date_undated(household, product);
        if !edits.is_empty() {
            plan.aside(
                *line,
                format!("date the stock of {}", product.name),
                edits.into_iter().map(Op::from).collect(),
            );
        }
    }
}
