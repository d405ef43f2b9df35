//! The household after a plan: as read back, or for a preview as foreseen. A tool cannot tell which.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Plan, StepId};
use crate::catalog::Entity;
use crate::grocy::Row;
use crate::model::chores::{Due, Duty, DutyKind, Execution};
use crate::model::stock::{Booking, Measured, Shelf, Sourcing};
use crate::model::{Household, Product};
use crate::undo::handle::Handle;
use crate::values::{Exact, Id, Ids};

/// Whatever could not be read back is absent.
#[derive(Default)]
pub struct Report {
    pub household: Household,
    pub(super) ids: Ids,
    pub(super) shelf: Option<Shelf>,
    pub(super) bookings: BTreeMap<StepId, Vec<Booking>>,
    pub(super) undos: BTreeMap<StepId, Handle>,
    pub(super) executions: BTreeMap<StepId, Execution>,
    pub(super) rows: BTreeMap<(&'static str, Id), Row>,
    /// The optional steps that the key's user may not take.
    pub(super) left_out: Vec<StepId>,
    pub(super) dues: BTreeMap<(DutyKind, Id<Duty>), Due>,
}

/// An amount that was booked, and what is in stock after it.
#[derive(Serialize)]
pub struct StockChange {
    #[serde(flatten)]
    booked: Measured,
    in_stock: Option<Exact>,
    taken_from: Vec<String>,
}

impl StockChange {
    pub fn taken_from(self, sourcing: &Sourcing) -> Self {
        Self { taken_from: sourcing.places(self.booked.id), ..self }
    }
}

/// A line of a batch's answer, with the handle that takes back just that line.
#[derive(Serialize)]
pub struct Undoable<T> {
    #[serde(flatten)]
    line: T,
    undo: String,
}

impl Report {
    pub fn shelf(&self) -> Option<&Shelf> {
        self.shelf.as_ref()
    }

    pub fn in_stock(&self, product: Id<Product>) -> Option<Exact> {
        Some(self.shelf()?.total(product))
    }

    pub fn change(&self, product: Id<Product>, amount: Exact) -> StockChange {
        StockChange {
            booked: Measured::new(&self.household, product, amount),
            in_stock: self.in_stock(product),
            taken_from: Vec::new(),
        }
    }

    pub fn bookings(&self, step: StepId) -> &[Booking] {
        self.bookings.get(&step).map(Vec::as_slice).unwrap_or_default()
    }

    /// What Grocy really booked, since a 200 alone does not mean the whole amount.
    pub fn booked(&self, step: StepId, counts: impl Fn(&Booking) -> bool) -> Exact {
        self.bookings(step).iter().filter(|row| counts(row)).map(|row| row.amount.abs()).sum()
    }

    pub fn transaction(&self, step: StepId) -> Option<String> {
        self.bookings(step).first()?.transaction.clone()
    }

    /// The handle that takes back just these steps.
    pub fn undo(&self, steps: impl IntoIterator<Item = StepId>) -> String {
        let mut handle = Handle::default();
        steps.into_iter().filter_map(|step| self.undos.get(&step)).for_each(|it| handle.join(it));
        handle.to_string()
    }

    pub(super) fn add_provided_to_their_lines(&mut self, plan: &Plan) {
        let steps = || (0..).map(StepId).zip(&plan.steps);
        for (provision, made) in steps().filter(|(_, it)| it.is_aside && it.line.is_some()) {
            let handle = self.undos.get(&provision).cloned().unwrap_or_default();
            for (step, _) in steps().filter(|(_, it)| it.line == made.line) {
                self.undos.entry(step).or_default().join(&handle);
            }
        }
    }

    pub fn undoable<T>(&self, lines: Vec<(impl Into<Option<StepId>>, T)>) -> Vec<Undoable<T>> {
        lines
            .into_iter()
            .map(|(step, line)| Undoable { line, undo: self.undo(step.into()) })
            .collect()
    }

    pub fn is_left_out(&self, step: StepId) -> bool {
        self.left_out.contains(&step)
    }

    pub fn execution(&self, step: StepId) -> Option<&Execution> {
        self.executions.get(&step)
    }

    pub fn row(&self, entity: &Entity, id: Id) -> Option<&Row> {
        self.rows.get(&(entity.table, self.ids.resolve(id)))
    }

    /// Also absent for what is inactive or done.
    pub fn due(&self, duty: &Duty) -> Option<&Due> {
        self.dues.get(&(duty.kind, self.ids.resolve(duty.id)))
    }
}
