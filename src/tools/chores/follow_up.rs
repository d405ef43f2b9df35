//! The edit that a chore needs after it is done or undone, where Grocy leaves it wrong. It is
//! planned before the first write, so that no failed readback can leave it out.

use jiff::ToSpan;
use jiff::civil::DateTime;

use super::schedule::{Due, HANDED_TO};
use crate::tools::handle::Handle;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct FollowUp {
    date: Option<DateTime>,
    person: Option<Id>,
}

impl FollowUp {
    /// Grocy counts a weekly chore on from its latest execution, even one that was undone.
    pub async fn after_doing(call: &Call, chore: &Row, when: DateTime) -> Result<Self> {
        if !is_weekly(chore) {
            return Ok(Self::default());
        }
        let journal = journal(call, chore).await?;
        let next_after =
            |last: Option<DateTime>| next_weekly(chore, last.map_or(when, |last| last.max(when)));
        let right = next_after(latest(journal.iter().filter(|row| !row.flag("undone"))));
        let grocys = next_after(latest(journal.iter()));
        Ok(Self { date: unless_same_day(right, grocys), person: None })
    }

    /// Doing a chore also clears a rescheduled date and a one-off assignee, which only the handle remembers.
    pub async fn after_undoing(
        call: &Call,
        chore: &Row,
        logged: &Row,
        handle: &Handle,
    ) -> Result<Self> {
        // A date or a person that somebody has chosen since stands.
        let person =
            handle.ids(Part::Assignee).pop().filter(|_| chore.integer(HANDED_TO).is_none());
        let is_date_free = !has_chosen_date(chore, logged);
        let was_due = logged
            .moment("scheduled_execution_time")
            .filter(|_| is_date_free && handle.ids(Part::Rescheduled).contains(&logged.id()));
        if person.is_none() && was_due.is_none() && !is_weekly(chore) {
            return Ok(Self::default());
        }
        let journal = journal(call, chore).await?;
        let going = handle.ids(Part::Chore);
        let standing =
            || journal.iter().filter(|row| !row.flag("undone") && !going.contains(&row.id()));
        let is_done_again = standing().any(|row| row.id() > logged.id());
        let is_earlier_undone = journal.iter().any(|row| {
            row.id() < logged.id()
                && row.moment("undone_timestamp") >= logged.moment("row_created_timestamp")
        });
        let weekly = || {
            let (right, grocys) = match latest(standing()) {
                Some(last) => {
                    (next_weekly(chore, last), next_weekly(chore, latest(journal.iter())?))
                }
                None => (chore.moment("start_date"), chore.moment("start_date")),
            };
            unless_same_day(right, chore.moment("rescheduled_date").or(grocys))
        };
        Ok(Self {
            date: was_due
                .filter(|_| !is_done_again && !is_earlier_undone)
                .or_else(|| weekly().filter(|_| is_date_free && is_weekly(chore))),
            person: person.filter(|_| !is_done_again),
        })
    }

    pub fn sets_date(&self) -> bool {
        self.date.is_some()
    }

    pub async fn write(&self, call: &Call, chore: &Row) -> Result<()> {
        if self.date.is_none() && self.person.is_none() {
            return Ok(());
        }
        let fields = json!({
            "rescheduled_date": self.date.map(dates::stamp),
            HANDED_TO: self.person,
            "next_execution_assigned_to_user_id": self.person,
        });
        call.update("chores", chore.id(), fields).await
    }

    pub fn shows_in(&self, chore: &Row, due: &Due) -> bool {
        let assignee = due.assignee.as_ref().and_then(|person| person.get("id")?.as_i64());
        self.person.is_none_or(|person| assignee == Some(person))
            && (chore.flag("rollover") || unless_same_day(self.date, due.next).is_none())
    }
}

async fn journal(call: &Call, chore: &Row) -> Result<Vec<Row>> {
    call.grocy.all(table("chores_log").is("chore_id", chore.id())).await
}

fn latest<'a>(executions: impl Iterator<Item = &'a Row>) -> Option<DateTime> {
    executions.filter_map(|row| row.moment("tracked_time")).max()
}

fn unless_same_day(moment: Option<DateTime>, other: Option<DateTime>) -> Option<DateTime> {
    moment.filter(|moment| Some(moment.date()) != other.map(|other| other.date()))
}

/// A date that merely follows from this execution was set by an earlier follow-up.
fn has_chosen_date(chore: &Row, logged: &Row) -> bool {
    let follows = logged.moment("tracked_time").and_then(|when| next_weekly(chore, when));
    unless_same_day(chore.moment("rescheduled_date"), follows).is_some()
}

fn is_weekly(chore: &Row) -> bool {
    chore.get("period_type") == "weekly"
}

fn next_weekly(chore: &Row, last: DateTime) -> Option<DateTime> {
    let days = chore.text("period_config").filter(|_| is_weekly(chore))?;
    let weeks = chore.integer("period_interval").filter(|weeks| (1..10_000).contains(weeks))?;
    let earliest = last.checked_add(((weeks - 1) * 7 + 1).days()).ok()?;
    earliest.series(1.day()).take(7).find(|day| days.contains(dates::weekday_name(day.weekday())))
}
