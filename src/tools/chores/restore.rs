//! Puts back what Grocy's undo of a chore forgets: a rescheduled date and a one-off assignee.

use jiff::civil::DateTime;

use super::schedule::{self, Due, Duty, HANDED_TO};
use crate::tools::prelude::*;

pub struct Undone<'a> {
    pub chore: &'a Row,
    pub logged: &'a Row,
    pub handed_to: Option<Id>,
}

/// What has happened to the chore's journal since the execution was logged.
#[derive(Default)]
struct Since {
    is_done_again: bool,
    is_earlier_undone: bool,
}

impl Undone<'_> {
    /// Returns the chore as it then stands, or `None` if that could not be read.
    pub async fn restore(&self, call: &Call, mut due: Due) -> Result<Option<Due>> {
        // A date or a person that somebody has chosen since stands.
        let person = self.handed_to.filter(|_| self.chore.integer(HANDED_TO).is_none());
        let is_date_free = !self.has_chosen_date();
        let was_due = self.forgotten_date(&due).filter(|_| is_date_free);
        let since = match person.is_some() || was_due.is_some() {
            true => call.read_back(self.since(call).await),
            false => Some(Since::default()),
        };
        let Some(since) = since else { return Ok(None) };

        if let Some(person) = person.filter(|_| !since.is_done_again) {
            let Some(handed) = self.hand_to(call, person).await? else { return Ok(None) };
            due = handed;
        }
        let date = match was_due.filter(|_| !since.is_done_again && !since.is_earlier_undone) {
            None if is_date_free => schedule::missed_week(call, self.chore, &due).await,
            date => date,
        };
        match date {
            Some(date) => schedule::reschedule(call, self.chore, date).await,
            None => Ok(Some(due)),
        }
    }

    /// A date that merely follows from this execution was set to mend Grocy's weekly schedule.
    fn has_chosen_date(&self) -> bool {
        let when = self.logged.moment("tracked_time");
        let follows = when.and_then(|when| schedule::next_weekly(self.chore, when));
        self.chore
            .date("rescheduled_date")
            .is_some_and(|day| Some(day) != follows.map(|next| next.date()))
    }

    fn forgotten_date(&self, due: &Due) -> Option<DateTime> {
        self.logged.moment("scheduled_execution_time").filter(|was_due| {
            due.next.is_none_or(|next| {
                next > *was_due || !self.chore.flag("rollover") && next != *was_due
            })
        })
    }

    async fn since(&self, call: &Call) -> Result<Since> {
        let journal =
            |undone: u8| table("chores_log").is("chore_id", self.chore.id()).is("undone", undone);
        together!(
            later = call.grocy.first(journal(0).filter("id", ">", self.logged.id())),
            earlier = call.grocy.all::<Row>(journal(1).filter("id", "<", self.logged.id()))
        );
        let logged_at = self.logged.moment("row_created_timestamp");
        Ok(Since {
            is_done_again: later.is_some(),
            is_earlier_undone: earlier
                .iter()
                .any(|row| row.moment("undone_timestamp") >= logged_at),
        })
    }

    async fn hand_to(&self, call: &Call, person: Id) -> Result<Option<Due>> {
        let fields = json!({HANDED_TO: person, "next_execution_assigned_to_user_id": person});
        call.update("chores", self.chore.id(), fields).await?;
        let due = call.read_back(Duty::Chore.due(call, self.chore.id()).await).flatten();
        Ok(due.inspect(|due| {
            call.verify(due.assignee.as_ref().and_then(|it| it.get("id")) == Some(&person.into()))
        }))
    }
}
