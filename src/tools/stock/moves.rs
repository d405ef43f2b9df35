//! Moving one product from one place to another, and the answer about it.

use crate::model::Location;
use crate::model::stock::{Booking, Entry, Handled, Kind, Stocked};
use crate::tools::prelude::*;

#[derive(Serialize)]
pub struct Moved {
    #[serde(flatten)]
    booked: Measured,
    instead_of: Option<String>,
    asked: Option<String>,
    from: String,
    to: String,
    due: Option<String>,
    due_was: Option<String>,
    locations: Option<Vec<Stocked>>,
    transaction: Option<String>,
}

#[derive(Clone)]
pub struct Move {
    pub line: Option<usize>,
    pub from: Location,
    pub to: Location,
    pub entry: Option<Id<Entry>>,
    pub due: Option<Date>,
    /// The product that the line named, and its amount as it was asked.
    pub named: Option<(Id<Product>, Option<String>)>,
}

/// The moves of a call so far.
pub struct Moves {
    pub plan: Plan,
    handled: Handled,
    planned: Vec<(StepId, Id<Product>, Move)>,
}

pub fn obstacle(product: &Product) -> Result<()> {
    match product.tare {
        None => Ok(()),
        Some(_) => Err(invalid(format!(
            "Grocy cannot move {}, which has a tare weight. Change its entry's location_id with record_update (stock_entries).",
            product.name
        ))),
    }
}

impl Moves {
    pub fn on(shelf: Shelf) -> Self {
        Self { plan: Plan::on(shelf), handled: Handled::default(), planned: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.planned.len()
    }

    /// One that is refused leaves the plan as it was.
    pub fn add(
        &mut self,
        master: &Master,
        product: &Product,
        amount: Exact,
        it: Move,
    ) -> Result<()> {
        master.locations.active(&it.from)?;
        let (mut shelf, way) = (self.plan.shelf.only(&[product.id]), (it.from.id, it.to.id));
        let actions = match it.due {
            Some(due) => shelf.relocate_due(master, product, amount, way, (it.entry, due))?,
            None => shelf.relocate(master, product, amount, way, it.entry)?,
        };
        self.handled.admit(product, &actions)?;
        self.plan.shelf.adopt(shelf);
        self.planned.push((self.plan.step(it.line, &product.name, actions), product.id, it));
        Ok(())
    }

    /// Spares the readback the rest of a shelf that was read whole.
    pub fn watch_only_what_moves(&mut self) {
        let moved: Vec<_> = self.planned.iter().map(|(_, product, _)| *product).collect();
        self.plan.shelf = self.plan.shelf.only(&moved);
    }

    pub fn answer<Answer>(
        self,
        answer: impl FnOnce(&Report, Vec<(Vec<StepId>, Moved)>) -> Answer + Send + 'static,
    ) -> Planned<Answer> {
        let Self { plan, planned, .. } = self;
        plan.answer(move |report| {
            let shown =
                |(step, product, it): (_, _, Move)| (vec![step], it.shown(report, step, product));
            answer(report, planned.into_iter().map(shown).collect())
        })
    }
}

impl Move {
    fn shown(self, report: &Report, step: StepId, product: Id<Product>) -> Moved {
        let is_there = |row: &Booking| row.location == Some(self.to.id);
        let arrives =
            |row: &Booking| is_there(row) && matches!(row.kind, Kind::MoveTo | Kind::EditAfter);
        let leaves = |row: &Booking| matches!(row.kind, Kind::MoveFrom | Kind::EditBefore);
        let earliest = |counts: &dyn Fn(&Booking) -> bool| {
            report.bookings(step).iter().filter(|row| counts(row)).filter_map(|row| row.due).min()
        };
        let due = self.due.or(earliest(&arrives));
        let due_was = earliest(&|row| leaves(row) && !is_there(row));
        // What is dated after it has arrived is in the journal twice.
        let amount =
            report.booked(step, arrives) - report.booked(step, |row| leaves(row) && is_there(row));
        let named = self.named.as_ref().map(|(named, _)| *named);
        Moved {
            booked: Measured::new(&report.master, product, amount),
            instead_of: report.master.products.name_of(named.filter(|it| *it != product)),
            asked: self.named.and_then(|(_, asked)| asked),
            from: self.from.name,
            to: self.to.name,
            due: dates::shown_due(due),
            due_was: dates::shown_due(due_was.filter(|_| due_was != due)),
            // A whole shelf's answer stays short.
            locations: named.and(report.shelf()).map(|it| it.by_location(&report.master, product)),
            transaction: named.and(report.transaction(step)),
        }
    }
}
