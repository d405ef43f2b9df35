//! Moving one product from one place to another, and the answer about it.

use super::freezing;
use crate::model::Location;
use crate::model::stock::{Action, Booking, BookingKind, Handled, Stocked, Want};
use crate::tools::answers::with_new_rows;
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
    /// Which entries there may go.
    pub want: Want<'static>,
    pub due: Option<Date>,
    /// How long it keeps from now on.
    pub days: Option<i64>,
    /// The product that the line named, and its amount as it was asked.
    pub named: Option<(Id<Product>, Option<String>)>,
}

/// The moves of a call so far.
pub struct Moves {
    pub plan: Plan,
    handled: Handled,
    planned: Vec<Booked>,
    /// As they are once they have the days that an earlier line gave.
    taught: Vec<Product>,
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
    pub fn after(plan: Plan) -> Self {
        Self { plan, handled: Handled::default(), planned: Vec::new(), taught: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.planned.len()
    }

    /// One that is refused leaves the plan as it was.
    pub fn add(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        mut it: Move,
    ) -> Result<()> {
        household.locations.active(&it.from)?;
        freezing::require_fit(household, &self.plan.shelf, product, amount, &it)?;
        let mut product =
            self.taught.iter().rfind(|it| it.id == product.id).unwrap_or(product).clone();
        let ends = [it.from.id, it.to.id].map(Some);
        let lesson = freezing::settle_date(household, &mut product, ends, (&mut it.due, it.days))?;
        let product = &product;
        let (mut shelf, way) = (self.plan.shelf.only(&[product.id]), (it.from.id, it.to.id));
        let actions = match it.due {
            Some(due) => shelf.relocate_due(household, product, amount, way, (it.want, due))?,
            None => shelf.relocate(household, product, amount, way, it.want)?,
        };
        self.handled.admit(product, &actions)?;
        let rows: Vec<Booking> = actions.iter().flat_map(Action::bookings).collect();
        if let Some(draft) = lesson {
            freezing::keep_days(&mut self.plan, it.line, product, &draft);
            self.taught.push(product.clone());
        }
        self.plan.shelf.adopt(shelf);
        let step = self.plan.step(it.line, &product.name, actions);
        self.planned.push(Booked::new(step, product.id, it, &rows));
        Ok(())
    }

    /// Spares the readback the rest of a shelf that was read whole.
    pub fn watch_only_what_moves(&mut self) {
        let moved: Vec<_> = self.planned.iter().map(|it| it.product).collect();
        self.plan.shelf = self.plan.shelf.only(&moved);
    }

    pub fn answer<Answer>(
        self,
        answer: impl FnOnce(&Report, Vec<(Vec<StepId>, Moved)>) -> Answer + Send + 'static,
    ) -> Planned<Answer> {
        let Self { plan, planned, .. } = self;
        plan.answer(move |report| {
            let places = planned.iter().map(|it| (&catalog::LOCATIONS, it.asked.to.id.cast()));
            let household = with_new_rows(report, places);
            let shown = |it: Booked| (vec![it.step], it.shown(report, &household));
            answer(report, planned.into_iter().map(shown).collect())
        })
    }
}

/// A move that is in the plan.
struct Booked {
    step: StepId,
    product: Id<Product>,
    asked: Move,
    /// What the journal will show as arriving besides: a rest that is split off where it is, and
    /// goods that are dated after they have arrived.
    detours: Exact,
    was_due: Option<Date>,
}

fn arrives(row: &Booking) -> bool {
    matches!(row.kind, BookingKind::MoveTo | BookingKind::EditAfter)
}

impl Booked {
    fn new(step: StepId, product: Id<Product>, asked: Move, rows: &[Booking]) -> Self {
        let is_there = |row: &Booking| row.location == Some(asked.to.id);
        let detours = rows
            .iter()
            .filter(|row| arrives(row) != is_there(row))
            .map(|row| row.amount.abs())
            .sum();
        let was_due = rows.iter().filter(|row| !is_there(row)).filter_map(|row| row.due).min();
        Self { step, product, asked, detours, was_due }
    }

    fn shown(self, report: &Report, household: &Household) -> Moved {
        let Self { step, product, asked: it, detours, was_due } = self;
        let arrivals = report.bookings(step).iter().filter(|row| arrives(row));
        let due = it.due.or(arrivals.filter_map(|row| row.due).min());
        let named = it.named.as_ref().map(|(named, _)| *named);
        Moved {
            booked: Measured::new(
                &report.household,
                product,
                report.booked(step, arrives) - detours,
            ),
            instead_of: report.household.products.name_of(named.filter(|it| *it != product)),
            asked: it.named.and_then(|(_, asked)| asked),
            from: it.from.name,
            to: it.to.name,
            due: dates::shown_due(due),
            due_was: dates::shown_due(was_due.filter(|_| was_due != due)),
            // A whole shelf's answer stays short.
            locations: named.and(report.shelf()).map(|it| it.by_location(household, product)),
            transaction: named.and(report.transaction(step)),
        }
    }
}
