//! Makes a chore's schedule really schedule. Grocy accepts any combination, and a wrong one shows
//! only after the first execution, when the next date turns empty.

use jiff::civil::{Date, DateTime};
use serde_json::Value;

use super::amounts;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op, Row, duty_of};
use crate::model::Household;
use crate::model::chores::{Duty, DutyKind, Period, Rotation, supplies};
use crate::problem::{Code, Result, invalid};
use crate::values::dates::{self, Clock};

const SCHEDULE: [&str; 5] = [PERIOD.0, INTERVAL.0, WEEKDAYS.0, DAY_OF_MONTH.0, START.0];
const ASSIGNMENT: [&str; 3] = [ROTATION.0, PEOPLE.0, HANDED_TO.0];
const SUPPLY: [&str; 3] = [USES_PRODUCT.0, PRODUCT.0, PRODUCT_AMOUNT.0];

pub(super) fn save(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let stored = draft.before.as_ref().map(|row| duty_of(DutyKind::Chore, row));
    if let Some(before) = draft.before.clone() {
        restart_interval(draft, &before)?;
    }
    if draft.is_new() || draft.changes_any(&SCHEDULE) {
        let is_sound = notes.check(schedule(household, draft)).is_some();
        let is_date_free = is_sound && !draft.is_reversal && !draft.changes(RESCHEDULED.0);
        if let Some(stored) = stored.as_ref().filter(|_| is_date_free) {
            follow_schedule(&household.clock, stored, draft);
        }
    }
    if draft.changes_any(&ASSIGNMENT) {
        notes.check(assignment(draft));
        if draft.changes(PEOPLE.0) && !draft.changes(HANDED_TO.0) && !draft.is_reversal {
            start_rota(household, stored.as_ref(), draft);
        }
    }
    if draft.changes_any(&SUPPLY) {
        notes.check(supply(household, draft));
    }
    let assign = draft.changes_any(&ASSIGNMENT).then(|| Op::AssignChore(chore(draft)));
    Ok(draft.ops().into_iter().chain(assign).collect())
}

/// Every 14 days must not become every 14 weeks.
pub(super) fn restart_interval(draft: &mut Draft, before: &Row) -> Result<()> {
    let is_left = !draft.changes(INTERVAL.0) && before.get(INTERVAL) > Some(1);
    if is_left && draft.row.get(PERIOD) != before.get(PERIOD) && !draft.is_reversal {
        let is_to_weeks = before.value(PERIOD) == "daily" && draft.row.value(PERIOD) == "weekly";
        let days = before.get(INTERVAL).filter(|days| is_to_weeks && days % 7 == 0);
        if let Some(days) = days.filter(|days| *days > 7) {
            return Err(Code::DetailsNeeded
                .because(format!("It was every {days} days, and weekly may keep that pace or not."))
                .with_advice(format!(
                    "Give period_interval: {} keeps it, and 1 is every week.",
                    days / 7
                ))
                .with("fields", [INTERVAL.0]));
        }
        draft.set(INTERVAL, 1);
    }
    Ok(())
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
    // A chore that was never done is due at its start, whatever its schedule says.
    let start = match stated {
        None if period == Period::Hourly => clock.now,
        Some(start) if !draft.changes(START.0) || draft.is_reversal => start,
        _ => {
            let first = chore(draft).rhythm(clock).and_then(|it| it.first_from(start.date()));
            first.map_or(start, |day| day.to_datetime(start.time()))
        }
    };
    // Also mends a stored bare date, which stops a daily schedule.
    if draft.row.text(START.0) != Some(dates::stamp(start)) {
        draft.set(START, start);
    }
    Ok(())
}

/// Grocy would stay on a rescheduled date, or on the start of a chore that was never done, and
/// otherwise count on from the last time, to a day that may be past.
fn follow_schedule(clock: &Clock, old: &Duty, draft: &mut Draft) {
    let new = chore(draft);
    let schedule_of =
        |it: &Duty| (it.period, it.interval, it.weekdays.clone(), it.day_of_month, it.start);
    if schedule_of(old) == schedule_of(&new) {
        return;
    }
    let (last, shown) = (draft.row.get(LAST_DONE), draft.row.get(NEXT_DATE));
    // Until a chore is done or skipped, Grocy shows its start.
    let is_at_start = last.is_none()
        && old.fixed_date.is_none()
        && shown.map(|it| it.date()) == old.start.map(|it| it.date());
    match first_due(clock, old, &new, last, shown) {
        Some(due) if !is_at_start || Some(due) != new.start => draft.set(RESCHEDULED, due),
        _ if old.fixed_date.is_some() => draft.set_raw(RESCHEDULED.0, Value::Null),
        _ => {}
    }
}

/// `None` where Grocy counts rightly. `shown` is the next date under the old schedule.
fn first_due(
    clock: &Clock,
    old: &Duty,
    new: &Duty,
    last: Option<DateTime>,
    shown: Option<DateTime>,
) -> Option<DateTime> {
    let (today, last) = (clock.today(), last.map(|it| it.date()));
    let earliest = last.and_then(|it| it.tomorrow().ok()).map_or(today, |it| it.max(today));
    let new_start = new.start.filter(|_| new.start != old.start && new.period != Period::Manually);
    if let Some(start) = new_start.filter(|it| it.date() >= earliest || last.is_none()) {
        return Some(start);
    }
    let Some(rhythm) = new.rhythm(clock) else {
        let is_waiting = new.period != Period::Manually && old.fixed_date == old.start;
        return new.start.filter(|it| is_waiting && it.date() >= earliest);
    };
    let eve = earliest.yesterday().ok()?;
    let is_kept = |day: &Date| old.period == new.period && rhythm.falls_on(*day);
    let usual = old.rhythm(clock).and_then(|it| it.first_from(today)).unwrap_or(today);
    // This month's turn, or this week's coming one, has been done or skipped.
    let is_settled = shown.is_some_and(|it| it.date() > usual && Some(it) != old.start)
        || last.is_some() && new.period == Period::Monthly;
    let keeps_cycle = (old.period, old.interval) == (new.period, new.interval)
        && (new.interval > Some(1) || is_settled);
    let day = match (new_start, shown.map(|it| it.date()).filter(is_kept)) {
        (Some(start), _) => rhythm.after(rhythm.closest_to(start.date())?, eve),
        (None, Some(kept)) => {
            let turn = old.rhythm(clock).zip(last).and_then(|(it, last)| it.nearest(kept, last));
            // Another interval counts from the last turn. A turn that is overdue stays so.
            let known = turn.filter(|_| old.interval != new.interval).unwrap_or(kept);
            let passed = eve.min(kept.yesterday().ok()?);
            rhythm.after(known, turn.map_or(passed, |it| it.max(passed)))
        }
        // Another day of every other week stays in the same weeks.
        (None, None) if keeps_cycle && let Some(turn) = coming_turn(clock, old, last, shown) => {
            rhythm.in_or_after(turn, earliest)
        }
        // A start beyond the first of the old days was chosen.
        (None, None) => {
            let start = new.start.map(|it| it.date()).filter(|it| *it > usual);
            rhythm.first_from(start.map_or(earliest, |it| it.max(earliest)))
        }
    };
    day.map(|day| rhythm.moment_on(day))
}

/// The turn's own day, also if it was put off.
fn coming_turn(
    clock: &Clock,
    chore: &Duty,
    last: Option<Date>,
    shown: Option<DateTime>,
) -> Option<Date> {
    let rhythm = chore.rhythm(clock)?;
    let by_journal = || match last {
        Some(last) => rhythm.closest_to(last).and_then(|turn| rhythm.after(turn, turn)),
        None => rhythm.closest_to(chore.start?.date()),
    };
    shown.map(|it| it.date()).filter(|it| rhythm.falls_on(*it)).or_else(by_journal)
}

/// Grocy would start by the alphabet. A turn that is under way stays when people join or leave.
fn start_rota(household: &Household, stored: Option<&Duty>, draft: &mut Draft) {
    let Duty { people, rotation, .. } = chore(draft);
    let takes_turns = matches!(rotation, Rotation::Alphabetical | Rotation::WhoDidLeast);
    let is_under_way = stored.is_some_and(|old| {
        let is_reordered =
            old.people.len() == people.len() && old.people.iter().all(|it| people.contains(it));
        old.assignee.is_some_and(|it| people.contains(&it))
            && (!is_reordered || old.people == people)
    });
    let by_alphabet = people.iter().min_by_key(|id| household.people.name_of(**id));
    let is_grocys_choice = people.len() < 2
        || stored.is_none() && rotation == Rotation::Alphabetical && by_alphabet == people.first();
    if is_under_way {
        return;
    }
    if takes_turns && !is_grocys_choice {
        draft.set(HANDED_TO, people.first().copied());
    } else if !draft.lacks(HANDED_TO.0) {
        draft.set_raw(HANDED_TO.0, Value::Null);
    }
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
