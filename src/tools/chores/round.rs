//! The chores, tasks and charges of one call, each planned after those before it.

use crate::grocy::Tracking;
use crate::model::chores::{Cleared, Duty, DutyKind, FollowUp, Logbook, supplies};
use crate::model::stock::Action;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct Round {
    pub plan: Plan,
    earlier: Vec<Earlier>,
}

struct Earlier {
    duty: Duty,
    family: Vec<Id<Product>>,
    /// It cleared or set a rescheduled date.
    is_rescheduled: bool,
}

impl Round {
    /// Returns its step, and the products that it may use. `skips_ahead` moves `when` to the next date.
    pub async fn add(
        &mut self,
        home: &mut Home<'_>,
        line: Option<usize>,
        mut tracking: Tracking,
        skips_ahead: bool,
    ) -> Result<(StepId, Vec<Id<Product>>)> {
        let (grocy, duty) = (home.grocy, tracking.duty.clone());
        let is_repeat = self.admit(&duty, skips_ahead)?;
        if skips_ahead {
            // Grocy counts on from the time given, so skipping a date ahead means naming that date.
            let due = grocy.schedule(duty.kind).await?.into_iter().find(|due| due.id == duty.id);
            tracking.when =
                tracking.when.max(due.and_then(|due| due.next).unwrap_or(tracking.when));
        }
        let (sweep, relisting) = self.take_supplies(home, &mut tracking).await?;
        let follow_up = match !is_repeat && FollowUp::needs_journal(&duty, Cleared::default()) {
            true => {
                let journal = grocy.executions(&duty).await?;
                FollowUp::after_doing(&Logbook { duty: duty.clone(), journal }, tracking.when)
            }
            false => FollowUp::default(),
        };
        let family = tracking.family.clone();
        let ops = [
            Some(Op::Track(tracking)),
            follow_up.is_needed().then(|| Op::FollowUp(duty.clone(), follow_up)),
            sweep.map(Op::Stock),
        ];
        let step = self.plan.step(line, &duty.name, ops.into_iter().flatten());
        for (what, ops) in relisting {
            self.plan.step(None, what, ops);
        }
        let is_rescheduled = duty.fixed_date.is_some() || follow_up.is_needed();
        self.earlier.push(Earlier { duty, family: family.clone(), is_rescheduled });
        Ok((step, family))
    }

    /// Says whether an earlier line did the same duty.
    fn admit(&self, duty: &Duty, skips_ahead: bool) -> Result<bool> {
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
            None => Ok(same.is_some()),
        }
    }

    /// Leaves the stock concerned as it will be, and returns what clears up after Grocy and what
    /// lists a product again.
    async fn take_supplies(
        &mut self,
        home: &mut Home<'_>,
        tracking: &mut Tracking,
    ) -> Result<(Option<Action>, Vec<(String, Vec<Op>)>)> {
        let (grocy, Some(product)) = (home.grocy, tracking.duty.product) else {
            return Ok(Default::default());
        };
        together!(
            _read = home.read(|it| [&it.products, &it.units]),
            newest = grocy.newest_booking()
        );
        (tracking.family, tracking.newest_booking) =
            (products::with_children(home.master(), product), newest);
        // Grocy does not say which chore a booking is for.
        if self.earlier.iter().flat_map(|it| &it.family).any(|it| tracking.family.contains(it)) {
            return Err(apart(format!(
                "An earlier item takes the stock that {} uses",
                tracking.duty.name
            )));
        }
        let before = grocy.shelf(&tracking.family).await?;
        let take = |master: &mut Master| {
            let mut shelf = before.clone();
            let supplies = supplies::take(master, &tracking.duty, &mut shelf)?;
            Ok((supplies, rules::relisting::steps(master, &before, &shelf), shelf))
        };
        let (supplies, relisting, shelf) = home.work_out(take).await?;
        self.plan.shelf.adopt(shelf);
        tracking.uses = supplies.uses;
        Ok((supplies.sweep, relisting))
    }
}

fn apart(cause: String) -> crate::problem::Problem {
    Code::Conflict.because(format!("{cause}. Send this item in a second call."))
}
