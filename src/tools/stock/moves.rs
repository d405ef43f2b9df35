//! Moving one product from one place to another, and the answer about it.

use crate::model::Location;
use crate::model::stock::{Action, Booking, BookingKind, Entry, Handled, Stocked};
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
    pub entry: Option<Id<Entry>>,
    pub due: Option<Date>,
    /// The product that the line named, and its amount as it was asked.
    pub named: Option<(Id<Product>, Option<String>)>,
}

/// The moves of a call so far.
pub struct Moves {
    pub plan: Plan,
    handled: Handled,
    planned: Vec<Booked>,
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

fn warn_of_kept_date(household: &Household, product: &Product, Move { from, to, .. }: &Move) {
    let (setting, date) = match (from.is_freezer, to.is_freezer) {
        (true, false) if product.thawed_days == 0 => ("days_after_thawing", "its freezer date."),
        (false, true) if product.freezer_days == 0 => {
            ("days_in_freezer", "its date in the freezer. due gives it another.")
        }
        _ => return,
    };
    if household.features.freezing && !household.features.ignores_due_dates {
        household.notes.warn(format!("{} has no {setting}, so it keeps {date}", product.name));
    }
}

impl Moves {
    pub fn after(plan: Plan) -> Self {
        Self { plan, handled: Handled::default(), planned: Vec::new() }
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
        it: Move,
    ) -> Result<()> {
        household.locations.active(&it.from)?;
        let (mut shelf, way) = (self.plan.shelf.only(&[product.id]), (it.from.id, it.to.id));
        let actions = match it.due {
            Some(due) => shelf.relocate_due(household, product, amount, way, (it.entry, due))?,
            None => shelf.relocate(household, product, amount, way, it.entry)?,
        };
        self.handled.admit(product, &actions)?;
        let rows: Vec<Booking> = actions.iter().flat_map(Action::bookings).collect();
        let is_dated = rows.iter().any(|row| row.due != Some(dates::NEVER));
        if it.due.is_none() && (is_dated || it.from.is_freezer) {
            warn_of_kept_date(household, product, &it);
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
