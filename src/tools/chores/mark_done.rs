use jiff::civil::DateTime;

use super::follow_up::FollowUp;
use super::schedule::{Due, Duty, HANDED_TO};
use super::supplies::Supplies;
use crate::tools::household::{Label, Table};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct MarkDone {
    kind: Duty,
    name: String,
    when: Option<String>,
    by: Option<String>,
    #[serde(default)]
    skip: bool,
}

impl Tool for MarkDone {
    const NAME: &'static str = "mark_done";
    const EFFECT: Effect = Effect::Adds { settled_by: "history (tasks: record_list)" };
    const DESCRIPTION: &'static str = "Do or skip a chore, complete a task, charge a battery. \
        {kind:\"chore\",name:\"Mop the floor\"}. when: default now; yesterday, monday, YYYY-MM-DD HH:MM. by: a person. \
        A chore may use stock, even if skipped.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(clock = call.clock(), rows = call.grocy.all::<Row>(table(self.kind.table())));
        let records = Table::new(self.kind.word(), rows.iter().cloned().map(Label::from).collect());
        let record = call.check(records.find(&self.name));
        let when = call.check(self.moment(clock));
        if self.kind != Duty::Chore && (self.by.is_some() || self.skip) {
            call.refuse(invalid("by and skip are only for chores. Leave them out."));
        }
        let by = call.check(call.optional(call.people(), self.by.as_deref()).await);
        let (Some(record), Some(when), Some(by)) = (record, when, by) else {
            return Err(call.refusal());
        };
        let row = rows.iter().find(|row| row.id() == record.id).ok_or_else(|| call.refusal())?;
        if row.flag("done") {
            return Err(Code::Conflict.because(format!(
                "The task {} is done already. undo with \"task:{}\" reopens it.",
                record.name, record.id
            )));
        }
        records.active(record)?;
        let facts = match self.kind {
            Duty::Chore => self.do_chore(call, row, when, by).await?,
            Duty::Task => complete_task(call, record, when).await?,
            Duty::Battery => {
                call.begin_one(&record.name)?;
                let logged: Row = call
                    .write(
                        routes::CHARGE_BATTERY
                            .at(record.id)
                            .body(json!({"tracked_time": dates::stamp(when)})),
                    )
                    .await?;
                call.undo_by(Part::Battery, [logged.id()]);
                let due = call.read_back(Duty::Battery.due(call, record.id).await);
                outlook(call, row, &logged, due)
            }
        };
        Ok(joined(record.brief(), facts))
    }
}

impl MarkDone {
    fn moment(&self, clock: &Clock) -> Result<DateTime> {
        let Some(typed) = &self.when else { return Ok(clock.now) };
        let (day, time) = clock.read("when", typed, Looking::Back)?;
        let moment = day.to_datetime(time.unwrap_or(clock.now.time()));
        // A few minutes allow for another clock than Grocy's.
        if moment.duration_since(clock.now).as_mins() > 5 && !self.skip {
            return Err(invalid(format!(
                "when {} is in the future; Grocy's clock says {}. To put it off, use record_update.",
                dates::shown_moment(moment),
                dates::stamp(clock.now)
            )));
        }
        Ok(moment)
    }

    async fn do_chore(
        &self,
        call: &Call,
        chore: &Row,
        mut when: DateTime,
        by: Option<&Label>,
    ) -> Result<Value> {
        if self.skip && chore.get("period_type") == "manually" {
            call.refuse(invalid("That chore has no schedule, so there is nothing to skip."));
        }
        if chore.get("assignment_type") == "random" && chore.text("assignment_config").is_none() {
            call.refuse(Code::Conflict.because("That chore is assigned at random among nobody, which Grocy fails on. Set its assignment_config."));
        }
        let supplies = Supplies::check(call, chore).await?;
        if self.skip && self.when.is_none() {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            when = when.max(
                Duty::Chore.due(call, chore.id()).await?.and_then(|due| due.next).unwrap_or(when),
            );
        }
        let follow_up = FollowUp::after_doing(call, chore, when).await?;

        call.begin_one(chore.text("name").unwrap_or_default())?;
        let fields = json!({"tracked_time": dates::stamp(when), "done_by": by.map(|person| person.id), "skipped": when_true(self.skip)});
        let logged: Row = call.write(routes::DO_CHORE.at(chore.id()).body(fields)).await?;
        call.undo_by(Part::Chore, [logged.id()]);
        call.undo_by(Part::Assignee, chore.integer(HANDED_TO));
        call.undo_by(Part::Rescheduled, chore.text("rescheduled_date").map(|_| logged.id()));
        let used = match supplies {
            Some(supplies) => call.read_back(supplies.used(call).await),
            None => None,
        };
        let facts = json!({"by": by.map(Named::brief), "skipped": when_true(self.skip), "stock_used": used});
        follow_up.write(call, chore).await?;
        let due = call.read_back(Duty::Chore.due(call, chore.id()).await);
        if let Some(Some(due)) = &due {
            call.verify(follow_up.shows_in(chore, due));
        }
        Ok(joined(outlook(call, chore, &logged, due), facts))
    }
}

async fn complete_task(call: &Call, task: &Label, when: DateTime) -> Result<Value> {
    call.begin_one(&task.name)?;
    call.write::<()>(
        routes::COMPLETE_TASK.at(task.id).body(json!({"done_time": dates::stamp(when)})),
    )
    .await?;
    call.undo_by(Part::Task, [task.id]);
    call.read_back(Duty::Task.due(call, task.id).await)
        .inspect(|still_open| call.verify(still_open.is_none()));
    Ok(json!({"when": dates::shown_moment(when)}))
}

/// Grocy counts on from the day that a chore was done, not from the day that it was due.
fn surprise(chore: &Row, was_due: Date, next: Date) -> Option<&'static str> {
    match chore.get("period_type").as_str()? {
        "yearly"
            if i64::from(next.year() - was_due.year()) > chore.integer("period_interval")? =>
        {
            Some("skips a year")
        }
        "hourly" => None,
        _ => (next == was_due).then_some("has not moved"),
    }
}

/// `due` is `None` if it could not be read back.
fn outlook(call: &Call, record: &Row, logged: &Row, due: Option<Option<Due>>) -> Value {
    let when = logged.moment("tracked_time");
    let next = due.as_ref().and_then(|due| due.as_ref()?.next);
    if let Some(surprise) = next
        .zip(logged.date("scheduled_execution_time"))
        .and_then(|(next, was_due)| surprise(record, was_due, next.date()))
    {
        call.warn(format!("By Grocy's rules its next date {surprise}. rescheduled_date in record_update sets another."));
    }
    due.as_ref().inspect(|due| call.verify(due.as_ref().is_some_and(|due| due.last >= when)));
    joined(
        json!({"when": when.map(dates::shown_moment)}),
        due.flatten().map(|due| due.outlook()).into(),
    )
}
