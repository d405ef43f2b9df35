//! Makes a chore's schedule really schedule. Grocy accepts any combination, and a wrong one shows
//! only after the first execution, when the next date turns empty.

use jiff::civil::{Date, DateTime};

use super::Draft;
use crate::tools::chores::schedule::HANDED_TO;
use crate::tools::prelude::*;

const SCHEDULE: [&str; 5] =
    ["period_type", "period_interval", "period_config", "period_days", "start_date"];
const ASSIGNMENT: [&str; 3] = ["assignment_type", "assignment_config", HANDED_TO];
const SUPPLY: [&str; 3] = ["consume_product_on_execution", "product_id", "product_amount"];

pub async fn apply(draft: &mut Draft<'_>) -> Result<()> {
    let call = draft.store.call;
    if draft.is_new() || draft.changes_any(&SCHEDULE) {
        call.check(schedule(draft, call.clock().await?));
        if let Some(day) =
            draft.row.date("rescheduled_date").filter(|_| !draft.changes("rescheduled_date"))
        {
            call.warn(format!("It stays due on its rescheduled_date, {day}. Change or clear that for the new schedule to apply now."));
        }
    }
    if draft.changes_any(&ASSIGNMENT) {
        call.check(assignment(draft));
    }
    if draft.changes_any(&SUPPLY) {
        call.check(supply(draft));
    }
    Ok(())
}

fn schedule(draft: &mut Draft<'_>, clock: &Clock) -> Result<()> {
    if draft.lacks("period_type") && !draft.lacks("period_config") {
        draft.set("period_type", "weekly");
    }
    draft.set_if_lacking("period_type", "manually");
    draft.set_if_lacking("period_interval", 1);
    let period = draft.row.text("period_type").unwrap_or_default();
    for (column, only_for) in [("period_config", "weekly"), ("period_days", "monthly")] {
        if draft.changes(column) && !draft.lacks(column) && period != only_for {
            return Err(invalid(format!(
                "{column} only works with period_type {only_for}. \"Every 3 days\" is daily with period_interval 3."
            )));
        }
    }
    if period == "manually"
        && draft.changes("period_interval")
        && draft.row.integer("period_interval") != Some(1)
    {
        return Err(invalid("period_interval needs a period_type, such as daily or weekly."));
    }
    let stated = draft.row.moment("start_date");
    let start = stated.unwrap_or(clock.today().into());
    match period.as_str() {
        "weekly" => draft.set_if_lacking("period_config", dates::weekday_name(start.weekday())),
        "monthly" if draft.row.integer("period_days").is_none_or(|day| day < 1) => {
            draft.set("period_days", start.day())
        }
        "yearly" if (start.month(), start.day()) == (2, 29) => {
            return Err(invalid("A yearly chore cannot start on 29 February. Use the 28th."));
        }
        _ => {}
    }
    if period == "monthly" && draft.row.integer("period_days") > Some(28) {
        draft.store.call.warn("In a month without that day, Grocy runs over into the next month.");
    }
    // A chore that was never done is due at its start, whatever its schedule says.
    let start = match stated {
        None if period == "hourly" => clock.now,
        None => first_day(draft, &period, clock).into(),
        Some(start) => start,
    };
    set_start(draft, start);
    Ok(())
}

fn first_day(draft: &Draft<'_>, period: &str, clock: &Clock) -> Date {
    let fits = |day: &Date| match period {
        "weekly" => draft
            .row
            .text("period_config")
            .is_some_and(|days| days.contains(dates::weekday_name(day.weekday()))),
        "monthly" => draft.row.integer("period_days") == Some(day.day().into()),
        _ => true,
    };
    (0..=62).map(|days| clock.in_days(days)).find(fits).unwrap_or(clock.today())
}

/// Also mends a stored bare date, which stops a daily schedule.
fn set_start(draft: &mut Draft<'_>, start: DateTime) {
    if draft.row.text("start_date") != Some(dates::stamp(start)) {
        draft.set("start_date", dates::stamp(start));
    }
}

fn assignment(draft: &mut Draft<'_>) -> Result<()> {
    let takes_turns = draft.row.text("assignment_type").is_some_and(|kind| kind != "no-assignment");
    match (takes_turns, draft.lacks("assignment_config")) {
        (true, true) if draft.changes("assignment_type") => {
            return Err(invalid("That assignment_type needs people in assignment_config."));
        }
        (true, true) => draft.set("assignment_type", "no-assignment"),
        (false, false)
            if draft.changes("assignment_config") && !draft.changes("assignment_type") =>
        {
            draft.set("assignment_type", "in-alphabetical-order")
        }
        _ => {}
    }
    Ok(())
}

fn supply(draft: &mut Draft<'_>) -> Result<()> {
    if draft.changes("product_id") && !draft.changes("consume_product_on_execution") {
        draft.set("consume_product_on_execution", u8::from(!draft.lacks("product_id")));
    }
    match draft.product() {
        _ if !draft.row.flag("consume_product_on_execution") => Ok(()),
        Some(product) if product.tare.is_some() => Err(invalid(
            "A chore cannot use a tare product: Grocy would take the amount for a scale reading.",
        )),
        Some(_) if !draft.row.amount("product_amount").is_zero() => Ok(()),
        _ => Err(invalid("A chore that uses stock needs product_id and product_amount.")),
    }
}

/// Grocy works out whose turn it is only when asked.
pub async fn assign_next(draft: &Draft<'_>, id: Id) -> Result<()> {
    if draft.store.entity.name == "chores" && draft.changes_any(&ASSIGNMENT) {
        return draft
            .store
            .call
            .write(routes::ASSIGN_CHORE.request().body(json!({"chore_id": id})))
            .await;
    }
    Ok(())
}
