//! The chores, tasks and charges of one call, each planned after those before it.

use jiff::civil::DateTime;

use crate::grocy::{Reader, Tracking, system};
use crate::model::chores::{Due, Duty, DutyKind, Execution, FollowUp, Logbook, supplies};
use crate::model::stock::{Action, Booking, Sourcing};
use crate::tools::prelude::*;

#[derive(Default)]
pub struct Round {
    pub plan: Plan,
    earlier: Vec<Earlier>,
    /// The chores' dates and turns before the call, once a line has needed them.
    schedule: Option<Vec<Due>>,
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

/// The stock that a chore draws on.
struct Supply {
    family: Vec<Id<Product>>,
    before: Shelf,
    newest: Id<Booking>,
}

impl Supply {
    async fn read(home: &mut Home<'_>, chore: &Duty) -> Result<Option<Self>> {
        let (grocy, Some(product)) = (home.grocy, chore.product) else { return Ok(None) };
        let heads = [product];
        together!(newest = grocy.newest_booking(), before = home.shelf_of_families(&heads));
        Ok(Some(Self { family: products::with_children(home.master(), product), before, newest }))
    }
}

impl Round {
    /// `skips_ahead` moves `when` to the next date.
    pub async fn add(
        &mut self,
        home: &mut Home<'_>,
        line: Option<usize>,
        mut tracking: Tracking,
        skips_ahead: bool,
    ) -> Result<Turn> {
        let duty = tracking.duty.clone();
        self.admit(&duty, skips_ahead)?;
        let is_by_assignee =
            duty.kind == DutyKind::Chore && tracking.by.is_none() && duty.assignee.is_some();
        let (grocy, day) = (home.grocy, tracking.when.date());
        let needs_due = skips_ahead || is_by_assignee;
        let due = async { if needs_due { self.due(grocy, &duty).await } else { Ok(None) } };
        let journal = async {
            if duty.has_rhythm() { grocy.executions_from(&duty, day).await } else { Ok(Vec::new()) }
        };
        together!(due = due, journal = journal, supply = Supply::read(home, &duty));
        if let Some(next) = due.as_ref().and_then(|due| due.next).filter(|_| skips_ahead) {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            tracking.when = tracking.when.max(next);
        }
        let assignee = match is_by_assignee {
            true => doer(home, due, &journal, tracking.when.date()).await?,
            false => None,
        };
        tracking.by = tracking.by.or(assignee.as_ref().map(|(person, _)| person.id.cast()));
        let Aftermath { sweep, relisting, sourcing } = match supply {
            Some(supply) => self.take_supplies(home, &mut tracking, supply).await?,
            None => Aftermath::default(),
        };
        let (when, follow_up) = self.keep_rhythm(home, &duty, journal, tracking.when).await?;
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

    async fn due(&mut self, grocy: Reader<'_>, chore: &Duty) -> Result<Option<Due>> {
        if self.schedule.is_none() {
            self.schedule = Some(grocy.schedule(DutyKind::Chore).await?);
        }
        Ok(self.schedule.iter().flatten().find(|due| due.id == chore.id).cloned())
    }

    async fn keep_rhythm(
        &self,
        home: &mut Home<'_>,
        duty: &Duty,
        mut journal: Vec<Execution>,
        done: DateTime,
    ) -> Result<(DateTime, FollowUp)> {
        if !duty.has_rhythm() {
            return Ok((done, FollowUp::default()));
        }
        let own =
            self.earlier.iter().filter(|it| (it.duty.kind, it.duty.id) == (duty.kind, duty.id));
        journal.extend(own.map(|it| Execution { when: Some(it.when), ..Execution::default() }));
        let book = Logbook { duty: duty.clone(), journal };
        home.work_out(|master| {
            Ok(FollowUp::after_doing(&book, done, || !*master.settings.logs_chores_when_done))
        })
        .await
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
    async fn take_supplies(
        &mut self,
        home: &mut Home<'_>,
        tracking: &mut Tracking,
        Supply { family, before, newest }: Supply,
    ) -> Result<Aftermath> {
        let grocy = home.grocy;
        (tracking.family, tracking.newest_booking) = (family, newest);
        // Grocy does not say which chore a booking is for.
        if self.earlier.iter().flat_map(|it| &it.family).any(|it| tracking.family.contains(it)) {
            return Err(apart(format!(
                "An earlier item takes the stock that {} uses",
                tracking.duty.name
            )));
        }
        if tracking.is_skipped && !system::version(grocy).await?.uses_stock_on_a_skip() {
            self.plan.shelf.adopt(before);
            return Ok(Aftermath::default());
        }
        let take = |master: &mut Master| {
            let mut shelf = before.clone();
            let supplies = supplies::take(master, &tracking.duty, &mut shelf)?;
            let sourcing =
                Sourcing::of(master, supplies.uses.iter().map(|it| (it.product, it.location)));
            let relisting = rules::relisting::steps(master, &before, &shelf);
            Ok((Aftermath { sweep: supplies.sweep, relisting, sourcing }, supplies.uses, shelf))
        };
        let (aftermath, uses, shelf) = home.work_out(take).await?;
        self.plan.shelf.adopt(shelf);
        tracking.uses = uses;
        Ok(aftermath)
    }
}

/// An occurrence that is done twice stays with one person, or the next would lose a turn.
async fn doer(
    home: &mut Home<'_>,
    due: Option<Due>,
    journal: &[Execution],
    day: Date,
) -> Result<Option<(Brief, &'static str)>> {
    let covers = |row: &&Execution| {
        let stands = !row.is_undone && !row.is_skipped;
        let days = row.done_on().zip(row.when).map(|(done, logged)| done..=logged.date());
        stands && days.is_some_and(|days| days.contains(&day))
    };
    let earlier = journal.iter().filter(covers).max_by_key(|row| row.id).and_then(|row| row.by);
    let person =
        |master: &mut Master| Ok(earlier.and_then(|id| master.people.by_id(id)).map(Named::brief));
    let same = home.work_out(person).await?.map(|it| (it, "by: who did this turn before"));
    Ok(same.or(due.and_then(|due| Some((due.assignee?, "by: whose turn it was")))))
}

fn apart(cause: String) -> crate::problem::Problem {
    Code::Conflict.because(format!("{cause}. Send this item in a second call."))
}
