//! The chores, tasks and charges of one call, each planned after those before it.

use jiff::civil::DateTime;

use super::background::{Background, is_by_assignee};
use crate::grocy::Tracking;
use crate::model::chores::{Duty, DutyKind, Execution, FollowUp, Logbook, supplies};
use crate::model::stock::{Action, Sourcing};
use crate::tools::prelude::*;

pub struct Round {
    pub plan: Plan,
    earlier: Vec<Earlier>,
    background: Background,
}

struct Earlier {
    duty: Duty,
    when: DateTime,
    family: Vec<Id<Product>>,
    /// It cleared or set a rescheduled date.
    is_rescheduled: bool,
}

/// A line that is in the plan.
pub struct Turn {
    pub step: StepId,
    /// The products that it may use.
    pub family: Vec<Id<Product>>,
    pub sourcing: Sourcing,
    /// Who did it if the line did not say, and how that is known.
    pub assignee: Option<(Brief, &'static str)>,
    /// The occurrence that it is logged as, if it was done early.
    pub counts_for: Option<DateTime>,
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
        Self { plan: Plan::default(), earlier: Vec::new(), background }
    }

    /// `skips_ahead` moves `when` to the next date.
    pub fn add(
        &mut self,
        household: &mut Household,
        line: Option<usize>,
        mut tracking: Tracking,
        skips_ahead: bool,
    ) -> Result<Turn> {
        let duty = tracking.duty.clone();
        self.admit(&duty, skips_ahead)?;
        let due = self.background.schedule.iter().find(|due| due.id == duty.id);
        if let Some(next) = due.and_then(|due| due.next).filter(|_| skips_ahead) {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            tracking.when = tracking.when.max(next);
        }
        let assignee = is_by_assignee(&tracking).then(|| {
            // An occurrence that is done twice stays with one person, or the next would lose a turn.
            let earlier = household.people.by_id(self.background.earlier_doer(&tracking));
            let same = earlier.map(|it| (it.brief(), "by: who did this turn before"));
            same.or_else(|| Some((due?.assignee.clone()?, "by: whose turn it was")))
        });
        let assignee = assignee.flatten();
        tracking.by = tracking.by.or(assignee.as_ref().map(|(person, _)| person.id.cast()));
        let Aftermath { sweep, relisting, sourcing } = match duty.product {
            Some(product) => self.take_supplies(household, &mut tracking, product)?,
            None => Aftermath::default(),
        };
        let (when, follow_up) = self.keep_rhythm(household, &duty, tracking.when);
        let when = household.clock.existing(when);
        let counts_for = Some(when).filter(|when| *when != tracking.when);
        let family = tracking.family.clone();
        let ops = [
            Some(Op::Track(Tracking { when, ..tracking })),
            follow_up.is_needed().then(|| Op::FollowUp(duty.clone(), follow_up)),
            sweep.map(Op::Stock),
        ];
        let step = self.plan.step(line, &duty.name, ops.into_iter().flatten());
        for (what, ops) in relisting {
            self.plan.step(None, what, ops);
        }
        let is_rescheduled = duty.fixed_date.is_some() || follow_up.is_needed();
        self.earlier.push(Earlier { duty, when, family: family.clone(), is_rescheduled });
        Ok(Turn { step, family, sourcing, assignee, counts_for })
    }

    fn keep_rhythm(
        &self,
        household: &Household,
        duty: &Duty,
        done: DateTime,
    ) -> (DateTime, FollowUp) {
        let mut journal = self.background.journal(duty).to_vec();
        let own =
            self.earlier.iter().filter(|it| (it.duty.kind, it.duty.id) == (duty.kind, duty.id));
        journal.extend(own.map(|it| Execution { when: Some(it.when), ..Execution::default() }));
        let book = Logbook { duty: duty.clone(), journal };
        FollowUp::after_doing(&book, done, !household.settings.logs_chores_when_done)
    }

    fn admit(&self, duty: &Duty, skips_ahead: bool) -> Result<()> {
        let same =
            self.earlier.iter().find(|it| (it.duty.kind, it.duty.id) == (duty.kind, duty.id));
        if same.is_some() && duty.kind == DutyKind::Task {
            return Err(Code::Conflict.because(format!(
                "An earlier item completes {} already. Give it once.",
                duty.name
            )));
        }
        if same.is_some_and(|it| it.is_rescheduled || skips_ahead) {
            return Err(apart(format!("An earlier item changes the date of {}", duty.name)));
        }
        // An undo handle names the person whom a chore was handed to, but not the chore.
        let mut chores =
            self.earlier.iter().map(|it| &it.duty).filter(|it| it.kind == DutyKind::Chore);
        let handed_over =
            chores.find_map(|other| [duty, other].into_iter().find(|it| it.handed_to.is_some()));
        match handed_over.filter(|_| duty.kind == DutyKind::Chore) {
            Some(chore) => Err(apart(format!(
                "{} was handed over for once, which cannot be undone along with another chore",
                chore.name
            ))),
            None => Ok(()),
        }
    }

    /// Leaves the stock concerned as it will be.
    fn take_supplies(
        &mut self,
        household: &mut Household,
        tracking: &mut Tracking,
        product: Id<Product>,
    ) -> Result<Aftermath> {
        let Background { shelf, newest_booking, skip_uses_stock, auto_listing, .. } =
            &self.background;
        (tracking.family, tracking.newest_booking) =
            (products::with_children(household, product), *newest_booking);
        let before = shelf.only(&tracking.family);
        // Grocy does not say which chore a booking is for.
        if self.earlier.iter().flat_map(|it| &it.family).any(|it| tracking.family.contains(it)) {
            return Err(apart(format!(
                "An earlier item takes the stock that {} uses",
                tracking.duty.name
            )));
        }
        if tracking.is_skipped && !skip_uses_stock {
            self.plan.shelf.adopt(before);
            return Ok(Aftermath::default());
        }

        let mut shelf = before.clone();
        let supplies = supplies::take(household, &tracking.duty, &mut shelf)?;
        let sourcing =
            Sourcing::of(household, supplies.uses.iter().map(|it| (it.product, it.location)));
        let relisting = rules::relisting::steps(household, auto_listing.as_ref(), &before, &shelf);
        self.plan.shelf.adopt(shelf);
        tracking.uses = supplies.uses;
        Ok(Aftermath { sweep: supplies.sweep, relisting, sourcing })
    }
}

fn apart(cause: String) -> crate::problem::Problem {
    Code::Conflict.because(format!("{cause}. Send this item in a second call."))
}
