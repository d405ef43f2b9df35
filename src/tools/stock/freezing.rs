//! The due date of what goes into a freezer or comes out of one.

use super::moves::Move;
use crate::grocy::columns::{FREEZER_DAYS, THAWED_DAYS};
use crate::model::Location;
use crate::model::stock::{Want, days_in, due_in, freezes, lacks_days};
use crate::tools::prelude::*;

/// Grocy's own move dates what it freezes or thaws by the product's days. So days that it lacks are
/// put on the product, by the edit that is returned, and any others become `due`.
pub fn settle_date(
    household: &Household,
    product: &mut Product,
    [from, to]: [Option<Id<Location>>; 2],
    (due, days): (&mut Option<Date>, Option<i64>),
) -> Result<Option<Draft>> {
    let is_frozen = household.is_freezer(to);
    // What lives in the freezer, or keeps for ever, has a date that holds there already.
    let keeps_its_date =
        product.shelf_life_days < 0 || (is_frozen && days_in(household, product, to) != 0);
    let (column, own, when) = match [from, to].map(|place| freezes(household, place)) {
        [false, true] => (FREEZER_DAYS, &mut product.freezer_days, "frozen"),
        [true, false] => (THAWED_DAYS, &mut product.thawed_days, "once thawed"),
        _ => {
            *due = due.or(days.map(|days| due_in(&household.clock, days)));
            return Ok(None);
        }
    };
    match days.filter(|_| due.is_none()) {
        Some(days) if *own == 0 && (days > 0 || is_frozen) => {
            *own = days;
            return Ok(Some(Draft::at(&catalog::PRODUCTS, product.id).with(column, days)));
        }
        Some(days) => *due = (days != *own).then(|| due_in(&household.clock, days)),
        None if *own != 0
            || due.is_some()
            || keeps_its_date
            || household.features.ignores_due_dates => {}
        None => return Err(lacks_days(product, when)),
    }
    Ok(None)
}

/// The step for the edit from [`settle_date`].
pub fn keep_days(plan: &mut Plan, line: Option<usize>, product: &Product, edit: &Draft) {
    let step = plan.aside(line, format!("keep the days of {}", product.name), edit.ops());
    plan.advise_if_forbidden(step, "With due in place of shelf_life_days, it is not needed.");
}

/// Freezing gives a later date, which would pass expired food off as fit to eat.
pub fn require_fit(
    household: &Household,
    shelf: &Shelf,
    product: &Product,
    amount: Exact,
    it: &Move,
) -> Result<()> {
    if !freezes(household, Some(it.to.id)) || it.from.is_freezer || it.want.entry.is_some() {
        return Ok(());
    }
    let want = Want { location: Some(it.from.id), ..it.want };
    let parts = shelf.allot(&vec![(product, Exact::ONE)], amount, want).parts;
    let fit = Want::fit_to_eat(household);
    if parts.iter().any(|part| fit.leaves_as_expired(product, part)) {
        return Err(Code::Conflict.because(format!(
            "That would freeze {} that has expired. Throw that away first, or give the entry that is meant, from product_get.",
            product.name
        )));
    }
    Ok(())
}
