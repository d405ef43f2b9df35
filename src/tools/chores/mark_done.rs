use jiff::civil::DateTime;

use crate::grocy::Tracking;
use crate::model::Table;
use crate::model::chores::{
    Cleared, Duty, DutyKind, FollowUp, Logbook, Outlook, Period, Rotation, supplies,
};
use crate::model::stock::Action;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct MarkDone {
    kind: DutyKind,
    name: String,
    when: Option<String>,
    by: Option<String>,
    #[serde(default)]
    skip: bool,
}

#[derive(Serialize)]
pub struct Done {
    #[serde(flatten)]
    duty: Brief,
    when: String,
    #[serde(flatten)]
    outlook: Option<Outlook>,
    by: Option<Brief>,
    skipped: Option<bool>,
    stock_used: Vec<Change>,
}

impl WriteTool for MarkDone {
    const NAME: &'static str = "mark_done";
    const EFFECT: Effect = Effect::Adds { settled_by: "history (tasks: record_list)" };
    const DESCRIPTION: &'static str = "Do or skip a chore, complete a task, charge a battery. \
        {kind:\"chore\",name:\"Mop the floor\"}. when: default now; yesterday, monday, YYYY-MM-DD HH:MM. by: a person. \
        A chore may use stock, even if skipped.";
    type Answer = Done;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Done>> {
        let grocy = home.grocy;
        together!(_read = home.read(|it| [&it.clock]), duties = grocy.duties(self.kind, None));
        let duties = Table::new(self.kind.word(), duties);
        let (duty, mut when, by) = home.work_out(|master| self.resolve(master, &duties)).await?;
        if self.skip && self.when.is_none() {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            let due = grocy.schedule(duty.kind).await?.into_iter().find(|due| due.id == duty.id);
            when = when.max(due.and_then(|due| due.next).unwrap_or(when));
        }
        let (by_id, is_skipped) = (by.as_ref().map(|person| person.id.cast()), self.skip);
        let mut tracking =
            Tracking { duty: duty.clone(), when, by: by_id, is_skipped, ..Tracking::default() };
        let (shelf, sweep) = take_supplies(home, &mut tracking).await?;
        let mut plan = Plan::on(shelf);
        let journal = match FollowUp::needs_journal(&duty, Cleared::default()) {
            true => grocy.executions(&duty).await?,
            false => Vec::new(),
        };
        let follow_up = FollowUp::after_doing(&Logbook { duty: duty.clone(), journal }, when);
        let family = tracking.family.clone();
        let ops = [
            Some(Op::Track(tracking)),
            follow_up.is_needed().then(|| Op::FollowUp(duty.clone(), follow_up)),
            sweep.map(Op::Stock),
        ];
        let step = plan.step(None, &duty.name, ops.into_iter().flatten());
        Ok(plan.answer(move |report| {
            let (logged, due) = (report.execution(step), report.due(&duty));
            let dates = logged.and_then(|it| it.was_due).zip(due.and_then(|it| it.next));
            if let Some(surprise) = dates.and_then(|(was_due, next)| duty.surprise(was_due.date(), next.date())) {
                report.master.notes.warn(format!("By Grocy's rules its next date {surprise}. rescheduled_date in record_update sets another."));
            }
            let used = |id| Some(report.change(id, report.booked(step, |row| row.product == id).unless_zero()?));
            Done {
                duty: duty.brief(),
                when: dates::shown_moment(logged.and_then(|it| it.when).unwrap_or(when)),
                outlook: due.map(|due| due.outlook()),
                by,
                skipped: when_true(is_skipped),
                stock_used: family.into_iter().filter_map(used).collect(),
            }
        }))
    }
}

/// Returns the stock concerned as it will be, and what clears up after Grocy.
async fn take_supplies(
    home: &mut Home<'_>,
    tracking: &mut Tracking,
) -> Result<(Shelf, Option<Action>)> {
    let (grocy, Some(product)) = (home.grocy, tracking.duty.product) else {
        return Ok((Shelf::default(), None));
    };
    together!(_read = home.read(|it| [&it.products, &it.units]), newest = grocy.newest_booking());
    (tracking.family, tracking.newest_booking) =
        (products::with_children(home.master(), product), newest);
    let before = grocy.shelf(&tracking.family).await?;
    home.work_out(|master| {
        let mut shelf = before.clone();
        let supplies = supplies::take(master, &tracking.duty, &mut shelf)?;
        tracking.uses = supplies.uses;
        Ok((shelf, supplies.sweep))
    })
    .await
}

impl MarkDone {
    fn resolve(
        &self,
        master: &Master,
        duties: &Table<Duty>,
    ) -> Result<(Duty, DateTime, Option<Brief>)> {
        let notes = &master.notes;
        let (duty, when) = (notes.check(duties.find(&self.name)), notes.check(self.moment(master)));
        if self.kind != DutyKind::Chore && (self.by.is_some() || self.skip) {
            notes.refuse(invalid("by and skip are only for chores. Leave them out."));
        }
        let by = notes.check(master.people.find_optional(self.by.as_deref()));
        let (Some(duty), Some(when), Some(by)) = (duty, when, by) else {
            return Err(notes.refusal());
        };
        if self.kind == DutyKind::Task && !duty.is_current {
            return Err(Code::Conflict.because(format!(
                "The task {} is done already. undo with \"task:{}\" reopens it.",
                duty.name, duty.id
            )));
        }
        duties.active(duty)?;
        if self.skip && self.kind == DutyKind::Chore && duty.period == Period::Manually {
            notes.refuse(invalid("That chore has no schedule, so there is nothing to skip."));
        }
        if duty.rotation == Rotation::Random && duty.people.is_empty() {
            notes.refuse(Code::Conflict.because("That chore is assigned at random among nobody, which Grocy fails on. Set its assignment_config."));
        }
        Ok((duty.clone(), when, by.map(Named::brief)))
    }

    fn moment(&self, master: &Master) -> Result<DateTime> {
        let clock = &master.clock;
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
}
