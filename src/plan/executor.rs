//! The only code that writes: each operation once, in order, stopping at the first failure.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::OptionFuture;
use jiff::civil::Date;
use serde_json::Value;

use super::readback::Readback;
use super::steps::Step;
use super::{Ledger, Plan, Planned, Report, StepId, preview};
use crate::catalog::{self, routes};
use crate::client::{Client, Receipt, Request};
use crate::grocy::columns::{BOOKING_KIND, ID, PRODUCT, STOCK_ID};
use crate::grocy::{Loader, Op, Row, Tracking};
use crate::model::chores::{DutyKind, Execution};
use crate::model::stock::{Action, Booking, BookingKind, Entry, Shelf, figures};
use crate::model::{Household, Product};
use crate::problem::{Code, Result};
use crate::undo::handle::Handle;
use crate::undo::inverse::{Inverses, Reply};
use crate::values::{Exact, Id, Runs, text};

const RESTATING_STOPPED: &str = "Grocy may now hold an entry too many. Give the handle to undo, which removes it, and then send the call again.";

/// The call's say in whether its plan goes on.
pub trait WriteGate: Send + Sync {
    /// Before each step that writes. A step that is let through is finished.
    fn before_step(&self, finished: usize, steps: usize) -> Result<()>;
    /// Can still stop the first write.
    fn before_write(&self) -> Result<()>;
}

pub struct Executor<'a> {
    pub client: &'a Client,
    /// Without one, the plan is only previewed.
    pub gate: Option<Box<dyn WriteGate>>,
    pub ledger: &'a mut Ledger,
}

/// A plan that is being carried out.
pub struct Run<'a, 'h> {
    client: &'a Client,
    gate: &'a dyn WriteGate,
    ledger: &'a mut Ledger,
    pub grocy: Loader<'h>,
    pub household: &'a Household,
    pub readback: Readback<'h>,
    report: Report,
    /// The journal rows that it has made.
    pub booked: Runs,
    /// The days of the purchases whose figures in Grocy it may have put off.
    pub to_restate: BTreeMap<Id<Product>, BTreeSet<Date>>,
}

impl Executor<'_> {
    /// Returns the tool's answer.
    pub async fn run(
        &mut self,
        grocy: Loader<'_>,
        household: Household,
        planned: Planned<Value>,
    ) -> Result<Value> {
        let Planned { mut plan, answer } = planned;
        if plan.ops().any(|(_, op)| op.lists_what_is_low()) {
            grocy.require_low_stock_list(&household.settings).await?;
        }
        let mut report = match self.gate.take() {
            Some(gate) if plan.ops().next().is_some() => {
                let (readback, report) = (Readback::new(grocy), Report::default());
                let (client, ledger, booked) = (self.client, &mut *self.ledger, Runs::default());
                let (gate, household, to_restate) = (&*gate, &household, BTreeMap::new());
                let run = Run {
                    client,
                    gate,
                    ledger,
                    grocy,
                    household,
                    readback,
                    report,
                    booked,
                    to_restate,
                };
                run.carry_out(&mut plan).await?
            }
            _ => preview::report(grocy, &household, &plan).await?,
        };
        report.household = household;
        let mut answer = answer(&report);
        let created: Vec<&Value> = plan.steps.iter().flat_map(|step| &step.provides).collect();
        if let Some(fields) = answer.as_object_mut().filter(|_| !created.is_empty()) {
            fields.insert("created".into(), created.into_iter().cloned().collect());
        }

        report.ids.fill_in(&mut answer);
        Ok(answer)
    }
}

impl Run<'_, '_> {
    async fn carry_out(mut self, plan: &mut Plan) -> Result<Report> {
        let inverses = Inverses::prepare(self.grocy, self.household, plan).await?;
        let named = |step: &Step| (step.line.filter(|_| !step.is_aside), step.what.clone());
        self.ledger.steps = plan.steps.iter().map(named).collect();
        self.ledger.can_be_repeated = plan.can_be_repeated;
        let (mut untold, mut forbidden, mut lacks_a_record) = (None, Vec::new(), false);
        for (index, step) in plan.steps.iter().enumerate() {
            let inverses = |has_undo: bool| Some(&inverses).filter(|_| has_undo);
            for (position, op) in step.ops.iter().enumerate() {
                if let Some(chore) = untold.take() {
                    let used = used_for(self.grocy, &chore).await;
                    self.take_in(used, chore, inverses(plan.has_undo), &mut plan.shelf);
                }
                if position == 0 {
                    self.gate
                        .before_step(index, plan.steps.len())
                        .inspect_err(|_| self.ledger.stopped_between_steps = true)?;
                }
                // The next optional steps may need what a forbidden one was to make.
                lacks_a_record &= step.is_optional;
                let applied = match lacks_a_record {
                    true => Err(Code::Forbidden.because("")),
                    false => self.apply(op, step, inverses(plan.has_undo), &mut plan.shelf).await,
                };
                if step.is_optional && applied.as_ref().is_err_and(|it| it.code == Code::Forbidden)
                {
                    forbidden.push(index);
                    lacks_a_record |= step.ops.iter().any(|op| matches!(op, Op::Create(_)));
                    break;
                }
                applied.map_err(|it| it.advising(Code::Forbidden, step.if_forbidden))?;
                if let Op::Track(tracking) = op {
                    untold = Some(Tracked { id: StepId(index), step, tracking });
                }
                if op.is_final() {
                    (plan.has_undo, self.ledger.undo) = (false, Handle::default());
                }
            }
            self.ledger.finished_steps += 1;
        }
        if let Some(chore) = untold.take_if(|_| !self.to_restate.is_empty()) {
            let used = used_for(self.grocy, &chore).await;
            self.take_in(used, chore, Some(&inverses).filter(|_| plan.has_undo), &mut plan.shelf);
        }
        self.finish(&plan.steps, plan.has_undo, &mut plan.shelf).await?;
        if !forbidden.is_empty() {
            untold = None;
            self.leave_out(plan, &forbidden);
        }
        self.client.begin_readback();
        let grocy = self.grocy;
        let used = OptionFuture::from(untold.as_ref().map(|chore| used_for(grocy, chore)));
        let (used, stored) = tokio::join!(used, self.readback.fill(plan, &mut self.report));
        if let Some((used, chore)) = used.zip(untold) {
            self.take_in(used, chore, Some(&inverses).filter(|_| plan.has_undo), &mut plan.shelf);
        }
        self.ledger.is_verified = self.readback.complete(plan, stored, &mut self.report);
        inverses.complete(&self.report.rows);
        self.report.add_provided_to_their_lines(plan);
        Ok(self.report)
    }

    /// Says which optional steps were forbidden, and spares the readback from looking for them.
    fn leave_out(&mut self, plan: &mut Plan, forbidden: &[usize]) {
        self.report.left_out = forbidden.iter().copied().map(StepId).collect();
        let steps = plan.steps.iter_mut().enumerate().filter(|(at, _)| forbidden.contains(at));
        let left_out = steps.map(|(_, step)| {
            (step.ops, step.provides) = (Vec::new(), None);
            step.what.as_str()
        });
        let left_out = text::clipped(&Vec::from_iter(left_out).join("; "), 300);
        self.grocy.call.notes.warn(format!(
            "The key's user lacks the permission to {left_out}. The rest is booked."
        ));
    }

    /// Sets Grocy's own figures right, as a last step.
    async fn finish(&mut self, steps: &[Step], has_undo: bool, shelf: &mut Shelf) -> Result<()> {
        let mut is_finished = true;
        for (product, days) in std::mem::take(&mut self.to_restate) {
            self.ledger.steps.push((None, "Grocy's own spending figures".into()));
            let restated = self.restate(product, &Vec::from_iter(days), shelf).await;
            is_finished &= restated.map_err(|it| match has_undo {
                true => it.with_advice(RESTATING_STOPPED),
                false => it,
            })?;
            self.ledger.finished_steps += 1;
        }
        let ops = steps.iter().flat_map(|step| &step.ops);
        for op in ops.filter(|_| is_finished && !self.readback.has_failed()) {
            if let Op::Begin(begun) = op {
                self.grocy.call.memory.inspect(|memory| memory.finish(begun.goal.product.id));
            }
        }
        Ok(())
    }

    async fn apply(
        &mut self,
        op: &Op,
        step: &Step,
        inverses: Option<&Inverses<'_>>,
        shelf: &mut Shelf,
    ) -> Result<()> {
        let found: Option<Op>;
        let op = match op {
            Op::Reconcile(reconciliation) => {
                return self.reconcile(reconciliation).await.map(|it| shelf.adopt(it));
            }
            Op::Spend(number) => {
                self.grocy.call.memory.inspect(|memory| memory.spend(*number));
                return Ok(());
            }
            Op::Begin(unfinished) => {
                self.grocy.call.memory.inspect(|memory| memory.begin(*unfinished.clone()));
                return Ok(());
            }
            Op::Announce(goal) => return self.announce(&goal.product, &goal.mark).await,
            Op::Restate(product, days) => {
                self.restate_later(*product, days.iter().copied());
                return Ok(());
            }
            Op::SetConversion(wanted) => {
                found = Op::setting(self.grocy, wanted, &self.report.ids).await?;
                let Some(op) = &found else { return Ok(()) };
                op
            }
            Op::Stock(Action::Sweep(emptied)) => {
                let crumb = self.readback.read(crumb_of(self.grocy, emptied).await).flatten();
                // Nobody wants a crumb back, so it is no part of the undo.
                let Some(crumb) = crumb else { return Ok(()) };
                return self.write(&Action::Sweep(crumb).into()).await.map(drop);
            }
            op => op,
        };
        let reply = match op {
            Op::EditUsedUp { last_use, terms } => self.edit_used_up(last_use, terms).await?,
            _ => self.write(op).await?,
        };
        if let Some(inverses) = inverses {
            self.add_undo(self.step(), inverses.of(op, step, &reply, &self.report.ids));
        }
        if let Op::Stock(Action::Open(take)) = op
            && take.parts.last().is_some_and(|part| part.has_user_values)
            && let Some(opened) = reply.booked.iter().rfind(|row| row.kind == BookingKind::Open)
        {
            self.hand_on_user_values(opened).await?;
            self.restate_later(opened.product, shelf.merged_days(opened.product));
        }
        for row in &reply.booked {
            let is_off = figures::may_be_off_after(row) && row.known_price().is_some();
            self.restate_later(row.product, row.purchased.filter(|_| is_off));
            // Grocy then merges all like entries of the product, whatever purchase they are of.
            if row.is_addition() || row.kind == BookingKind::EditAfter {
                self.restate_later(row.product, shelf.merged_days(row.product));
            }
        }
        let id = self.step();
        self.report.bookings.entry(id).or_default().extend(reply.booked);
        self.report.executions.extend(reply.logged.map(|logged| (id, logged)));
        Ok(())
    }

    /// Takes in the stock that Grocy used for a chore.
    fn take_in(
        &mut self,
        used: Result<Vec<Booking>>,
        Tracked { id, step, tracking }: Tracked<'_>,
        inverses: Option<&Inverses<'_>>,
        shelf: &mut Shelf,
    ) {
        let Some(used) = self.readback.read(used) else { return };
        self.readback.judge(used.is_empty() == tracking.uses.is_empty());
        if !used.is_empty() {
            follow_grocys_choice(shelf, &tracking.uses, &used);
        }
        inverses.inspect(|it| it.witness(&tracking.uses, &used, step));
        self.add_undo(id, Handle::of_bookings(&used));
        self.report.bookings.insert(id, used);
    }

    fn step(&self) -> StepId {
        StepId(self.ledger.finished_steps)
    }

    fn add_undo(&mut self, step: StepId, undo: Handle) {
        self.report.undos.entry(step).or_default().join(&undo);
        self.ledger.undo.join(&undo);
    }

    pub async fn write(&mut self, op: &Op) -> Result<Reply> {
        let transaction = self.report.transaction(self.step());
        let request = op.request(&self.report.ids, transaction.as_deref())?;
        self.gate.before_write()?;
        let mut reply = Reply::default();
        match op {
            Op::Create(draft) => {
                let Created(number) = self.send(request).await?;
                if let Some((_, write)) = self.ledger.confirmed.last_mut() {
                    write.push_str(&format!(" created #{number}"));
                }
                self.report.ids.learn(draft.id(), number);
            }
            Op::Stock(_) | Op::AddSurplus { .. } | Op::EditEntry(_) => {
                Booked(reply.booked) = self.send(request).await?;
                self.booked.add(reply.booked.iter().map(|row| row.id));
                self.readback.bookings(&op.bookings(), &reply.booked);
            }
            Op::Track(tracking) if tracking.duty.kind != DutyKind::Task => {
                reply.logged = Some(self.send::<Execution>(request).await?);
            }
            _ => self.send::<()>(request).await?,
        }
        Ok(reply)
    }

    async fn send<T: Receipt>(&mut self, request: Request) -> Result<T> {
        let (operation, ledger) = (request.describe(), &mut *self.ledger);
        // On record before it is sent, so that even a panic reports it.
        ledger.uncertain = Some(operation.clone());
        match self.client.write(request).await {
            Ok(receipt) => {
                ledger.uncertain = None;
                ledger.confirmed.push((ledger.finished_steps, operation));
                Ok(receipt)
            }
            Err(failure) => {
                ledger.uncertain.take_if(|_| !failure.may_have_applied);
                Err(failure.problem)
            }
        }
    }
}

/// A chore that has been logged. What it used is read before the next write, or with the readback.
struct Tracked<'a> {
    id: StepId,
    step: &'a Step,
    tracking: &'a Tracking,
}

/// The bookings that Grocy has just made for a chore.
async fn used_for(
    grocy: Loader<'_>,
    Tracked { tracking, .. }: &Tracked<'_>,
) -> Result<Vec<Booking>> {
    let newer = routes::stock_journal()
        .filter(ID, ">", tracking.newest_booking)
        .is(BOOKING_KIND, "consume");
    let mut rows: Vec<Booking> = grocy.among(newer, PRODUCT, &tracking.family).await?;
    let transaction = rows.first().and_then(|row| row.transaction.clone());
    rows.retain(|row| row.transaction == transaction);
    Ok(rows)
}

async fn crumb_of(grocy: Loader<'_>, emptied: &Entry) -> Result<Option<Entry>> {
    let left: Option<Entry> = grocy.first(catalog::ENTRIES.rows().is(ID, emptied.id)).await?;
    Ok(left.filter(|it| it.float > 0.0 && it.amount.is_same_as(Exact::ZERO)))
}

/// Among entries that tie, a chore may take others than those foreseen, and be right.
fn follow_grocys_choice(shelf: &mut Shelf, foreseen: &[Booking], used: &[Booking]) {
    foreseen.iter().for_each(|row| shelf.put(row.as_entry(-row.amount)));
    used.iter().for_each(|row| shelf.put(row.as_entry(row.amount)));
}

struct Created(i64);

impl Receipt for Created {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        // Grocy answers "0" when it created nothing.
        Row::of(json?)?.cell("created_object_id").filter(|id| *id != 0).map(Self)
    }
}

struct Booked(Vec<Booking>);

impl Receipt for Booked {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        let rows = Row::list(json?)
            .filter(|rows| !rows.is_empty() && rows.iter().all(|row| row.has(STOCK_ID.0)))?;
        Some(Self(rows.into_iter().map(Booking::from).collect()))
    }
}

impl Receipt for Execution {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        Row::of(json?).filter(Row::has_id).map(Self::from)
    }
}
