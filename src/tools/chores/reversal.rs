//! Undoing a chore, a completed task or a charge.

use super::follow_up::FollowUp;
use super::schedule::{Due, Duty};
use super::supplies::linked_product;
use crate::tools::handle::Handle;
use crate::tools::prelude::*;

pub struct Tracked {
    duty: Duty,
    pub name: String,
    record: Row,
    /// The journal row; for a task, which has no journal, the task itself.
    logged: Row,
    follow_up: FollowUp,
}

impl Tracked {
    /// What the handle names and is not undone yet, newest first.
    pub async fn standing(call: &Call, handle: &Handle) -> Result<Vec<Self>> {
        let mut standing = Vec::new();
        for (part, duty, journal, column) in [
            (Part::Chore, Duty::Chore, "chores_log", "chore_id"),
            (Part::Battery, Duty::Battery, "battery_charge_cycles", "battery_id"),
            (Part::Task, Duty::Task, "tasks", "id"),
        ] {
            let ids = handle.ids(part);
            let rows: Vec<Row> = call.grocy.among(table(journal), "id", &ids).await?;
            let unknown = || {
                Code::NotFound.because(format!(
                    "Grocy has no record of that {}. Take a handle from history.",
                    duty.word()
                ))
            };
            if rows.len() < ids.len() {
                return Err(unknown());
            }
            for logged in rows.into_iter().rev().filter(|row| {
                if duty == Duty::Task { row.flag("done") } else { !row.flag("undone") }
            }) {
                let record = call
                    .grocy
                    .first(table(duty.table()).is("id", logged.integer(column).unwrap_or_default()))
                    .await?
                    .ok_or_else(unknown)?;
                let follow_up = match duty {
                    Duty::Chore => FollowUp::after_undoing(call, &record, &logged, handle).await?,
                    _ => FollowUp::default(),
                };
                standing.push(Self {
                    duty,
                    name: record.text("name").unwrap_or_default(),
                    follow_up,
                    record,
                    logged,
                });
            }
        }
        Ok(standing)
    }

    pub async fn undo(&self, call: &Call, returns_stock: bool) -> Result<Value> {
        let stock = linked_product(&self.record).map(|_| match returns_stock {
            true => "The stock that it used is put back.",
            false => "The stock that it used stays booked as used. Undo that booking from history.",
        });
        let shown = json!({"undone": self.duty.word(), "id": self.record.id(), "name": self.name, "stock": stock});
        if call.is_preview() {
            return Ok(shown);
        }
        let route = match self.duty {
            Duty::Chore => routes::UNDO_CHORE,
            Duty::Task => routes::UNDO_TASK,
            Duty::Battery => routes::UNDO_CHARGE,
        };
        call.write::<()>(route.at(self.logged.id())).await?;
        self.follow_up.write(call, &self.record).await?;
        let Some(due) = call.read_back(self.duty.due(call, self.record.id()).await) else {
            return Ok(shown);
        };
        let Some(due) = due else {
            // Only a chore or battery that is inactive is rightly absent from the schedule.
            call.verify(self.duty != Duty::Task && !self.record.is_active());
            return Ok(shown);
        };
        let was_latest = due.last < self.logged.moment("tracked_time");
        call.verify(self.follow_up.shows_in(&self.record, &due));
        if was_latest {
            self.warn_of_lost_date(call, &due);
        }
        // A task that is on the schedule again is open, and a last date that fell back shows the undo.
        call.read_back(if self.duty == Duty::Task || was_latest {
            Ok(true)
        } else {
            self.is_undone(call).await
        })
        .inspect(|is_undone| call.verify(*is_undone));
        Ok(joined(shown, due.outlook()))
    }

    /// A handle from history does not say whether the chore had been rescheduled.
    fn warn_of_lost_date(&self, call: &Call, due: &Due) {
        let is_explained = self.follow_up.sets_date()
            || self.record.flag("rollover")
            || self.record.text("rescheduled_date").is_some();
        if let Some(was_due) = self
            .logged
            .date("scheduled_execution_time")
            .filter(|day| !is_explained && Some(*day) != due.next.map(|next| next.date()))
        {
            call.warn(format!("It had been due on {was_due}. If that still holds, set rescheduled_date with record_update."));
        }
    }

    async fn is_undone(&self, call: &Call) -> Result<bool> {
        let journal = if self.duty == Duty::Chore { "chores_log" } else { "battery_charge_cycles" };
        Ok(call
            .grocy
            .first(table(journal).is("id", self.logged.id()))
            .await?
            .is_some_and(|row| row.flag("undone")))
    }
}
