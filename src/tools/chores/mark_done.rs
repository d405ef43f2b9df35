use jiff::civil::DateTime;

use super::background::Background;
use super::round::{Round, Turn};
use crate::grocy::Tracking;
use crate::model::chores::{Duty, DutyKind, Outlook, Period, Roster, Rotation};
use crate::tools::answers::Answers;
use crate::tools::input::required;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct MarkDone {
    items: Batch<MarkDoneItem>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct MarkDoneItem {
    /// Of a chore, task or battery; one key word names it best. Required.
    #[schemars(transform = Rule::NeverDropped)]
    name: Option<String>,
    /// Only needed where names clash.
    kind: Option<DutyKind>,
    /// Default: now. Also yesterday, monday.
    when: Option<String>,
    /// Who did it; for "I", the speaker. Default: whose turn it is.
    by: Option<String>,
    /// Skip the chore this time.
    #[serde(default)]
    skip: bool,
}

#[derive(Serialize)]
pub struct Done {
    #[serde(flatten)]
    duty: Brief,
    /// Only if the call left it out.
    kind: Option<&'static str>,
    when: String,
    counts_for: Option<Date>,
    #[serde(flatten)]
    outlook: Option<Outlook>,
    by: Option<Brief>,
    filled_in: Vec<&'static str>,
    skipped: Option<bool>,
    stock_used: Vec<StockChange>,
}

/// A line, once its words are understood.
struct Deed {
    duty: Duty,
    has_stated_kind: bool,
    when: DateTime,
    by: Option<Brief>,
    is_skipped: bool,
}

impl WriteTool for MarkDone {
    const NAME: &'static str = "mark_done";
    const EFFECT: Effect = Effect::Adds { settled_by: "history (tasks: record_list)" };
    const DESCRIPTION: &'static str = "Do or skip a chore, complete a task, charge a battery. \
        {items:[{name:\"trash\",by:\"Anna\"},{name:\"plumber\"}]}.";
    type Data = (Roster, Background);
    type Answer = Answers<Done>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let lines = self.items.lines(&grocy.call.notes);
        let mut kinds = vec![DutyKind::Chore, DutyKind::Task, DutyKind::Battery];
        kinds.retain(|kind| lines.iter().any(|(_, line)| line.kind.is_none_or(|it| it == *kind)));
        let names: Vec<_> =
            lines.iter().filter_map(|(_, it)| Some((it.kind, it.name.as_deref()?))).collect();
        let people =
            Vec::from_iter(lines.iter().any(|(_, it)| it.by.is_some()).then_some(&catalog::PEOPLE));
        let chores =
            || lines.iter().filter(|(_, it)| it.kind.is_none_or(|it| it == DutyKind::Chore));
        let lacks_doer = chores().any(|(_, it)| it.by.is_none());
        let needs_schedule = lacks_doer || chores().any(|(_, it)| it.skip);
        together!(
            roster = grocy.roster(&kinds, &names),
            household = grocy.household_of(&people),
            schedule = read_if(needs_schedule, grocy.schedule(DutyKind::Chore)),
            own_user = read_if(lacks_doer, grocy.own_user()),
        );
        let deeds =
            lines.iter().filter_map(|(notes, line)| line.resolve(&household, notes, &roster));
        let trackings: Vec<Tracking> = deeds.map(|deed| deed.tracking()).collect();
        let background = Background::load(grocy, &mut household, &trackings).await?;
        let own_user = own_user.as_ref().map(Named::brief);
        let background = Background { schedule, own_user, ..background };
        Ok((household, (roster, background)))
    }

    fn plan(
        &self,
        household: &mut Household,
        (roster, background): Self::Data,
    ) -> Result<Planned<Self::Answer>> {
        let (mut round, mut planned) = (Round::new(background), Vec::new());
        for (notes, line) in self.items.lines(&household.notes) {
            let Some(deed) = line.resolve(household, &notes, &roster) else { continue };
            let skips_ahead = deed.is_skipped && line.when.is_none();
            let turn = round.add(household, notes.line(), deed.tracking(), skips_ahead);
            planned.extend(notes.check(turn).map(|turn| (turn, deed)));
        }
        let is_batch = self.items.is_listed();
        Ok(round.plan.answer(move |report| {
            let shown = |(turn, deed): (Turn, Deed)| {
                deed.say_if_still_due(&report.household, &turn);
                (vec![turn.step], deed.shown(report, turn))
            };
            Answers::new(report, is_batch, planned.into_iter().map(shown).collect())
        }))
    }
}

impl Deed {
    fn tracking(&self) -> Tracking {
        let (by, is_skipped) = (self.by.as_ref().map(|person| person.id.cast()), self.is_skipped);
        Tracking { duty: self.duty.clone(), when: self.when, by, is_skipped, ..Tracking::default() }
    }

    fn say_if_still_due(&self, household: &Household, turn: &Turn) {
        let name = &self.duty.name;
        if self.duty.never_gets_past_today() {
            household.notes.warn(format!(
                "{name} repeats within a day but has track_date_only, so it stays due."
            ));
        } else if turn.beat.is_extra && turn.beat.counts_for.is_some() {
            household.notes.warn(format!(
                "{name} counts for an earlier turn, so its next date has not moved."
            ));
        }
    }

    fn shown(self, report: &Report, turn: Turn) -> Done {
        let Turn { step, family, sourcing, credited, beat } = turn;
        let used = |&id: &Id<Product>| {
            let amount = report.booked(step, |row| row.product == id).unless_zero()?;
            Some(report.change(id, amount).taken_from(&sourcing))
        };
        let when = report.execution(step).and_then(|it| it.when).unwrap_or(self.when);
        Done {
            duty: self.duty.brief(),
            kind: (!self.has_stated_kind).then(|| self.duty.kind.word()),
            when: dates::shown_moment(when),
            counts_for: beat.counts_for.filter(|day| *day != when.date()),
            outlook: report.due(&self.duty).map(|due| due.outlook()),
            filled_in: Vec::from_iter(credited.as_ref().map(|(_, reason)| *reason)),
            by: self.by.or(credited.map(|(person, _)| person)),
            skipped: when_true(self.is_skipped),
            stock_used: family.iter().filter_map(used).collect(),
        }
    }
}

impl MarkDoneItem {
    fn resolve(&self, household: &Household, notes: &Diagnostics, roster: &Roster) -> Option<Deed> {
        let duty =
            notes.check(required("name", &self.name).and_then(|it| roster.find(self.kind, it)));
        let when = notes.check(self.moment(household));
        let is_chore = duty.map(|it| it.kind).or(self.kind).is_none_or(|it| it == DutyKind::Chore);
        if !is_chore && self.by.is_some() {
            notes.warn("Grocy keeps who did it only for chores.");
        }
        let by =
            notes.check(household.people.find_optional(self.by.as_deref().filter(|_| is_chore)));
        let (duty, is_skipped) = (duty?, self.skip);
        notes.check(require_doable(roster, duty, is_skipped))?;
        let (when, by) = (when?, by?.map(Named::brief));
        Some(Deed {
            duty: duty.clone(),
            has_stated_kind: self.kind.is_some(),
            when,
            by,
            is_skipped,
        })
    }

    fn moment(&self, household: &Household) -> Result<DateTime> {
        let clock = &household.clock;
        let Some(typed) = &self.when else { return Ok(clock.now) };
        let may_be_ahead = self.skip;
        let looking = if may_be_ahead { Looking::Around } else { Looking::Back };
        let (day, time) = clock.day_and_time("when", typed, looking)?;
        let moment = clock.existing(day.to_datetime(time.unwrap_or(clock.now.time())));
        // A few minutes allow for another clock than Grocy's.
        if moment.duration_since(clock.now).as_mins() > 5 && !may_be_ahead {
            return Err(invalid(format!(
                "when {} is in the future; Grocy's clock says {}. To put it off, use record_update.",
                dates::shown_moment(moment),
                dates::stamp(clock.now)
            )));
        }
        Ok(moment)
    }
}

fn require_doable(roster: &Roster, duty: &Duty, is_skipped: bool) -> Result<()> {
    if is_skipped && duty.kind != DutyKind::Chore {
        return Err(invalid("skip is only for chores. Leave it out."));
    }
    if duty.kind == DutyKind::Task && !duty.is_current {
        return Err(Code::Conflict.because(format!(
            "The task {} is done already. undo with \"task:{}\" reopens it.",
            duty.name, duty.id
        )));
    }
    roster.table(duty.kind)?.active(duty)?;
    if is_skipped && duty.period == Period::Manually {
        return Err(invalid("That chore has no schedule, so there is nothing to skip."));
    }
    if duty.rotation == Rotation::Random && duty.people.is_empty() {
        return Err(Code::Conflict.because("That chore is assigned at random among nobody, which Grocy fails on. Set its assignment_config."));
    }
    Ok(())
}

#[cfg(test)]
#[path = "mark_done_test.rs"]
mod tests;
