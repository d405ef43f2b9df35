//! The chores, tasks and charges of one call, each planned after those before it.

use std::collections::BTreeMap;

use super::background::{Background, is_by_assignee};
use crate::grocy::Tracking;
use crate::model::chores::{Beat, Duty, DutyKind, FollowUp, Logbook, Period, supplies};
use crate::model::stock::{Action, Sourcing};
use crate::tools::prelude::*;
use crate::values::dates::Clock;

pub struct Round {
    pub plan: Plan,
    /// As the earlier lines leave them.
    books: BTreeMap<(DutyKind, Id<Duty>), Logbook>,
    /// The products that the earlier lines may use.
    supplies: Vec<Id<Product>>,
    background: Background,
}

/// A line that is in the plan.
pub struct Turn {
    pub step: StepId,
    /// The products that it may use.
    pub family: Vec<Id<Product>>,
    pub sourcing: Sourcing,
    /// Who did it if the line did not say, and how that is known.
    pub credited: Option<(Brief, &'static str)>,
    pub beat: Beat,
}

/// What a chore's supplies add to its step, and after it.
#[derive(Default)]
struct Aftermath {
    sweep: Option<Action>,
    relisting: Vec<(String, Vec<Op>)>,
    sourcing: Sourcing,
}

impl Round {
    pub fn new(background: Background) -> Self {
        Self { plan: Plan::default(), books: BTreeMap::new(), supplies: Vec::new(), background }
    }

    /// `skips_ahead` moves `when` to the next date.
    pub fn add(
        &mut self,
        household: &mut Household,
        line: Option<usize>,
        mut tracking: Tracking,
        skips_ahead: bool,
    ) -> Result<Turn> {
        let key = (tracking.duty.kind, tracking.duty.id);
        let due = self.background.schedule.iter().find(|due| due.id == tracking.duty.id);
        let (mut book, next) = match self.books.get(&key) {
            Some(earlier) if earlier.duty.kind == DutyKind::Task => {
                return Err(Code::Conflict.because(format!(
                    "An earlier item completes {} already. Give it once.",
                    earlier.duty.name
                )));
            }
            Some(earlier) => (earlier.clone(), earlier.next(&household.clock)),
            None => (self.background.book(&tracking.duty), due.and_then(|it| it.next)),
        };
        let duty = book.duty.clone();
        tracking.duty = duty.clone();
        if let Some(next) = next.filter(|_| tracking.is_skipped && !skips_ahead) {
            require_coming_turn(&duty, tracking.when.date(), next.date(), household.clock.today())?;
        }
        require_chosen_start(&household.clock, &book, tracking.when.date())?;
        if let Some(next) = next.filter(|_| skips_ahead) {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            tracking.when = household.clock.existing(tracking.when.max(next));
        }
        let same =
            is_by_assignee(&tracking).then(|| earlier_doer(household, &book, &tracking)).flatten();
        let has_moved_on = self.books.contains_key(&key) && duty.people.len() > 1;
        // Only Grocy knows to whom the turn has gone.
        if is_by_assignee(&tracking) && has_moved_on && same.is_none() {
            return Err(Code::CheckNeeded.because(format!(
                "An earlier item passes the turn at {} on. Give by, or send this item in a second call.",
                duty.name
            )));
        }
        let assignee = is_by_assignee(&tracking).then(|| {
            let same = same.map(|it| (it, "by: who did this turn before"));
            same.or_else(|| Some((due?.assignee.clone()?, "by: whose turn it was")))
        });
        let assignee = assignee.flatten();
        tracking.by = tracking.by.or(assignee.as_ref().map(|(person, _)| person.id.cast()));
        let is_by_own_user = duty.kind == DutyKind::Chore && tracking.by.is_none();
        let own_user = self.background.own_user.clone().filter(|_| is_by_own_user);
        let credited = assignee.or(own_user.map(|it| (it, "by: the user of Grocy's key")));

        let Aftermath { sweep, relisting, sourcing } = match duty.product {
            Some(product) if !tracking.is_skipped => {
                self.take_supplies(household, &mut tracking, product)?
            }
            _ => Aftermath::default(),
        };
        let (beat, follow_up) =
            book.carry_out(&household.clock, tracking.when, tracking.by, tracking.is_skipped);
        let pauses = tracking.is_skipped && duty.product.is_some();
        // A skip that was cut off has left it paused.
        let before = (pauses || duty.is_supply_paused).then_some(pauses);
        let before = FollowUp { pauses_supply: before, ..FollowUp::default() };
        let after = FollowUp { pauses_supply: pauses.then_some(false), ..follow_up };
        let edit = |it: FollowUp| it.is_needed().then(|| Op::FollowUp(duty.clone(), it));
        let family = tracking.family.clone();
        let ops = [edit(before), Some(Op::Track(tracking)), edit(after), sweep.map(Op::Stock)];
        let step = self.plan.step(line, &duty.name, ops.into_iter().flatten());
        for (what, ops) in relisting {
            self.plan.step(None, what, ops);
        }
        self.books.insert(key, book);
        Ok(Turn { step, family, sourcing, credited, beat })
    }

    /// Leaves the stock concerned as it will be.
    fn take_supplies(
        &mut self,
        household: &mut Household,
        tracking: &mut Tracking,
        product: Id<Product>,
    ) -> Result<Aftermath> {
        let Background { shelf, newest_booking, auto_listing, .. } = &self.background;
        (tracking.family, tracking.newest_booking) =
            (products::with_children(household, product), *newest_booking);
        let before = shelf.only(&tracking.family);
        // Grocy does not say which chore a booking is for.
        if self.supplies.iter().any(|it| tracking.family.contains(it)) {
            return Err(Code::Conflict.because(format!(
                "An earlier item takes the stock that {} uses. Send this item in a second call.",
                tracking.duty.name
            )));
        }
        let mut shelf = before.clone();
        let supplies = supplies::take(household, &tracking.duty, &mut shelf)?;
        let sourcing =
            Sourcing::of(household, supplies.uses.iter().map(|it| (it.product, it.location)));
        let relisting = rules::relisting::steps(household, auto_listing.as_ref(), &before, &shelf);
        self.plan.shelf.adopt(shelf);
        self.supplies.extend(&tracking.family);
        tracking.uses = supplies.uses;
        Ok(Aftermath { sweep: supplies.sweep, relisting, sourcing })
    }
}

/// A later skip would drop every turn before it, and an earlier one skips nothing.
fn require_coming_turn(chore: &Duty, day: Date, next: Date, today: Date) -> Result<()> {
    if (next.min(today)..=next.max(today)).contains(&day) {
        return Ok(());
    }
    Err(Code::DateNeeded.because(format!(
        "Only the coming turn of {} can be skipped. That is {next}, and not {day}. For that turn, leave when out.",
        chore.name
    )))
}

/// A new chore starts today unless it is told otherwise. "We last did it in August" shows its real days.
fn require_chosen_start(clock: &Clock, book: &Logbook, day: Date) -> Result<()> {
    let (chore, today) = (&book.duty, clock.today());
    let is_new = book.last_done().is_none() && chore.start.is_some_and(|it| it.date() == today);
    let is_off =
        matches!(chore.period, Period::Monthly | Period::Yearly) && day < clock.in_days(-7);
    if !(is_new && is_off) {
        return Ok(());
    }
    let monthly = format!(", and period_days to {}", day.day());
    Err(Code::DateNeeded
        .because(format!("The turns of {} count from {today}, and not from {day}.", chore.name))
        .with_advice(format!(
            "With record_update, set its start_date to {day}{}. Then log it again.",
            if chore.period == Period::Monthly { monthly.as_str() } else { "" }
        )))
}

/// An occurrence that is done twice stays with one person, or the next would lose a turn.
fn earlier_doer(household: &Household, book: &Logbook, tracking: &Tracking) -> Option<Brief> {
    let beat = book.beat(&household.clock, tracking.when, tracking.is_skipped);
    beat.counts_for.filter(|_| beat.is_extra)?;
    let distance = |when| tracking.when.duration_since(when).abs();
    let nearest = book.done().min_by_key(|row| row.when.map(distance))?;
    household.people.by_id(nearest.by).map(Named::brief)
}
