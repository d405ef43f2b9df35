//! Makes a chore's schedule really schedule. Grocy accepts any combination, and a wrong one shows
//! only after the first execution, when the next date turns empty.

use jiff::civil::Date;

use super::amounts;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op, duty_of};
use crate::model::Household;
use crate::model::chores::{Duty, DutyKind, Period, Rotation, supplies};
use crate::problem::{Result, invalid};
use crate::values::dates::{self, Clock};

const SCHEDULE: [&str; 5] = [PERIOD.0, INTERVAL.0, WEEKDAYS.0, DAY_OF_MONTH.0, START.0];
const ASSIGNMENT: [&str; 3] = [ROTATION.0, PEOPLE.0, HANDED_TO.0];
const SUPPLY: [&str; 3] = [USES_PRODUCT.0, PRODUCT.0, PRODUCT_AMOUNT.0];

pub(super) fn save(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    if draft.is_new() || draft.changes_any(&SCHEDULE) {
        notes.check(schedule(household, draft));
        if let Some(moment) = draft.row.get(RESCHEDULED).filter(|_| !draft.changes(RESCHEDULED.0)) {
            notes.warn(format!("It stays due on its rescheduled_date, {}. Change or clear that for the new schedule to apply now.", moment.date()));
        }
    }
    if draft.changes_any(&ASSIGNMENT) {
        notes.check(assignment(draft));
    }
    if draft.changes_any(&SUPPLY) {
        notes.check(supply(household, draft));
    }
    let assign = draft.changes_any(&ASSIGNMENT).then(|| Op::AssignChore(chore(draft)));
    Ok(draft.ops().into_iter().chain(assign).collect())
}

fn chore(draft: &Draft) -> Duty {
    duty_of(DutyKind::Chore, &draft.row)
}

fn schedule(household: &Household, draft: &mut Draft) -> Result<()> {
    let period = if draft.lacks(WEEKDAYS.0) { "manually" } else { "weekly" };
    draft.set_if_lacking(PERIOD, period.to_owned());
    draft.set_if_lacking(INTERVAL, 1);
    for (column, only_for) in [(WEEKDAYS.0, "weekly"), (DAY_OF_MONTH.0, "monthly")] {
        if draft.changes(column) && !draft.lacks(column) && draft.row.value(PERIOD) != only_for {
            return Err(invalid(format!(
                "{column} only works with period_type {only_for}. \"Every 3 days\" is daily with period_interval 3."
            )));
        }
    }
    let (Duty { period, interval, day_of_month, start: stated, .. }, clock) =
        (chore(draft), &household.clock);
    let start = stated.unwrap_or(clock.today().into());
    match period {
        Period::Manually if draft.changes(INTERVAL.0) && interval != Some(1) => {
            return Err(invalid("period_interval needs a period_type, such as daily or weekly."));
        }
        Period::Weekly => {
            draft.set_if_lacking(WEEKDAYS, dates::weekday_name(start.weekday()).to_owned())
        }
        Period::Monthly if day_of_month < Some(1) => {
            draft.set(DAY_OF_MONTH, i64::from(start.day()))
        }
        Period::Yearly if (start.month(), start.day()) == (2, 29) => {
            return Err(invalid("A yearly chore cannot start on 29 February. Use the 28th."));
        }
        _ => {}
    }
    if period == Period::Monthly && draft.row.get(DAY_OF_MONTH) > Some(28) {
        household.notes.warn("In a month without that day, Grocy runs over into the next month.");
    }
    // A chore that was never done is due at its start, whatever its schedule says.
    let start = match stated {
        None if period == Period::Hourly => clock.now,
        None => first_day(&chore(draft), clock).into(),
        Some(start) => start,
    };
    // Also mends a stored bare date, which stops a daily schedule.
    if draft.row.text(START.0) != Some(dates::stamp(start)) {
        draft.set(START, start);
    }
    Ok(())
}

fn first_day(chore: &Duty, clock: &Clock) -> Date {
    let fits = |day: &Date| match chore.period {
        Period::Weekly => chore.weekdays.contains(dates::weekday_name(day.weekday())),
        Period::Monthly => chore.day_of_month == Some(day.day().into()),
        _ => true,
    };
    (0..=62).map(|days| clock.in_days(days)).find(fits).unwrap_or(clock.today())
}

fn assignment(draft: &mut Draft) -> Result<()> {
    let takes_turns = chore(draft).rotation != Rotation::Nobody;
    match (takes_turns, draft.lacks(PEOPLE.0)) {
        (true, true) if draft.changes(ROTATION.0) => {
            return Err(invalid("That assignment_type needs people in assignment_config."));
        }
        (true, true) => draft.set(ROTATION, "no-assignment".to_owned()),
        (false, false) if draft.changes(PEOPLE.0) && !draft.changes(ROTATION.0) => {
            draft.set(ROTATION, "in-alphabetical-order".to_owned());
        }
        _ => {}
    }
    Ok(())
}

fn supply(household: &Household, draft: &mut Draft) -> Result<()> {
    if draft.changes(PRODUCT.0) && !draft.changes(USES_PRODUCT.0) {
        draft.set(USES_PRODUCT, !draft.lacks(PRODUCT.0));
    }
    match amounts::product_of(household, draft) {
        _ if !draft.row.value(USES_PRODUCT) => Ok(()),
        Some(product) if let Some(what) = supplies::unfit(&product) => {
            Err(invalid(format!("A chore cannot use {what}.")))
        }
        Some(_) if !draft.row.value(PRODUCT_AMOUNT).is_zero() => Ok(()),
        _ => Err(invalid("A chore that uses stock needs product_id and product_amount.")),
    }
}

#[cfg(test)]
#[path = "chore_test.rs"]
mod tests;
