//! The only code that writes: each operation once, in order, stopping at the first failure.

use serde_json::Value;

use super::readback::Readback;
use super::{Ledger, Plan, Planned, Report, StepId, foresight};
use crate::catalog::{self, routes};
use crate::client::{Client, Receipt, Request};
use crate::grocy::columns::{BOOKING_KIND, ID, PRODUCT, STOCK_ID};
use crate::grocy::{Home, Op, Reader, Row, Tracking};
use crate::model::chores::{DutyKind, Execution};
use crate::model::stock::{Action, Booking, Entry, Shelf};
use crate::problem::Result;
use crate::values::Exact;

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

impl Executor<'_> {
    /// Returns the tool's answer.
    pub async fn run(&mut self, home: &mut Home<'_>, planned: Planned<Value>) -> Result<Value> {
        let Planned { mut plan, answer } = planned;
        let mut report = match self.gate.take() {
            Some(gate) if plan.ops().next().is_some() => {
                self.carry_out(home, &mut plan, &*gate).await?
            }
            _ => foresight::report(home, &plan).await?,
        };
        report.master = home.master().clone();
        let mut answer = answer(&report);
        debug_assert!(home.check_nothing_missed().is_ok());
        report.ids.fill_in(&mut answer);
        Ok(answer)
    }

    async fn carry_out(
        &mut self,
        home: &Home<'_>,
        plan: &mut Plan,
        gate: &dyn WriteGate,
    ) -> Result<Report> {
        self.ledger.steps = plan.steps.iter().map(|step| (step.line, step.what.clone())).collect();
        let (mut report, readback) = (Report::default(), Readback::new(home.grocy, home.notes()));
        for (index, step) in plan.steps.iter().enumerate() {
            if !step.ops.is_empty() {
                gate.before_step(index, plan.steps.len())
                    .inspect_err(|_| self.ledger.stopped_between_steps = true)?;
            }
            for op in &step.ops {
                let step = StepId(index);
                if let Op::Stock(Action::Sweep(emptied)) = op {
                    if let Some(crumb) =
                        readback.read(crumb_of(home.grocy, emptied).await).flatten()
                    {
                        self.write(&Action::Sweep(crumb).into(), step, gate, &mut report).await?;
                    }
                    continue;
                }
                self.write(op, step, gate, &mut report).await?;
                if let Op::Track(tracking) = op {
                    let Some(used) = readback.read(used_for(home.grocy, tracking).await) else {
                        continue;
                    };
                    readback.judge(used.is_empty() == tracking.uses.is_empty());
                    follow_grocys_choice(&mut plan.shelf, &tracking.uses, &used);
                    self.ledger.undo.add_bookings(&used);
                    report.bookings.insert(step, used);
                }
            }
            self.ledger.finished_steps += 1;
        }
        self.client.begin_readback();
        self.ledger.is_verified = readback.complete(plan, &mut report).await;
        Ok(report)
    }

    async fn write(
        &mut self,
        op: &Op,
        step: StepId,
        gate: &dyn WriteGate,
        report: &mut Report,
    ) -> Result<()> {
        let transaction = report.transaction(step);
        let request =
            op.request(Reader::new(self.client), &report.ids, transaction.as_deref()).await?;
        let Some(request) = request else { return Ok(()) };
        gate.before_write()?;
        let (mut booked, mut logged) = (Vec::new(), None);
        match op {
            _ if request.is_to(routes::CREATE_OBJECT) => {
                let Created(number) = self.send(request).await?;
                if let Some((_, write)) = self.ledger.confirmed.last_mut() {
                    write.push_str(&format!(" created #{number}"));
                }
                if let Op::Create(draft) = op {
                    report.ids.learn(draft.id(), number);
                }
            }
            Op::Stock(_) | Op::EditEntry(_) => Booked(booked) = self.send(request).await?,
            Op::Track(tracking) if tracking.duty.kind != DutyKind::Task => {
                logged = Some(self.send::<Execution>(request).await?);
            }
            _ => self.send::<()>(request).await?,
        }
        self.ledger.undo.add_inverse(op, &booked, logged.as_ref());
        report.bookings.entry(step).or_default().extend(booked);
        report.executions.extend(logged.map(|logged| (step, logged)));
        Ok(())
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

/// The bookings that Grocy has just made for a chore.
async fn used_for(grocy: Reader<'_>, tracking: &Tracking) -> Result<Vec<Booking>> {
    let newer = routes::stock_journal()
        .filter(ID, ">", tracking.newest_booking)
        .is(BOOKING_KIND, "consume");
    let mut rows: Vec<Booking> = grocy.among(newer, PRODUCT, &tracking.family).await?;
    let transaction = rows.first().and_then(|row| row.transaction.clone());
    rows.retain(|row| row.transaction == transaction);
    Ok(rows)
}

async fn crumb_of(grocy: Reader<'_>, emptied: &Entry) -> Result<Option<Entry>> {
    let left: Option<Entry> = grocy.first(catalog::ENTRIES.rows().is(ID, emptied.id)).await?;
    Ok(left.filter(|it| it.float > 0.0 && it.amount.is_same_as(Exact::ZERO)))
}

/// Among entries that tie, a chore may take others than those foreseen, and be right.
fn follow_grocys_choice(shelf: &mut Shelf, foreseen: &[Booking], used: &[Booking]) {
    if !used.is_empty() {
        foreseen.iter().for_each(|row| shelf.put(row.as_entry(-row.amount)));
        used.iter().for_each(|row| shelf.put(row.as_entry(row.amount)));
    }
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
