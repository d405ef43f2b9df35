//! One call of the `undo` tool: loads what a handle names, and plans its reversal.

mod done_marks;
mod rows;
mod stock;
mod tracked;

use serde::Serialize;

use self::done_marks::DoneMarks;
use self::rows::{Remembered, RowUndo};
use self::stock::{LoadedStock, StockUndo};
use self::tracked::{Logged, Untracking};
use crate::catalog::routes::stock_journal;
use crate::grocy::{DoneMark, Loader, Op, columns, together};
use crate::model::Household;
use crate::model::stock::Booking;
use crate::plan::{Plan, Planned};
use crate::problem::{Code, Problem, Result};
use crate::undo::handle::{Handle, HandleSection};
use crate::undo::memory::{Memory, Recalled};
use crate::undo::reversal::Reversal;
use crate::values::Id;

/// What a handle names, as Grocy and the server's memory hold it now.
pub struct LoadedUndo {
    handle: Handle,
    history: Option<LoadedStock>,
    logged: Vec<Logged>,
    marks: DoneMarks,
    rows: Remembered,
    unfinished: Vec<Reversal>,
}

#[derive(Serialize)]
pub struct Undone {
    kept: Vec<rows::Kept>,
    items: Vec<Line>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Stock(stock::Undone),
    Duty(tracked::Undone),
    DoneMark { undone: &'static str, id: Id },
    Row(rows::Undone),
}

impl LoadedUndo {
    pub async fn load(grocy: Loader<'_>, handle: Handle) -> Result<(Household, Self)> {
        let (bookings, [meals, items]) = (
            handle.ids::<()>(HandleSection::Stock),
            [DoneMark::Meal, DoneMark::Item].map(|it| handle.ids::<()>(it.into())),
        );
        let done = |mark: DoneMark| mark.entity().rows().is(columns::DONE, 1);
        together!(
            tracked = Logged::load(grocy, &handle),
            bookings = grocy.among::<Booking, _>(stock_journal(), columns::ID, &bookings),
            done_meals = grocy.among(done(DoneMark::Meal), columns::ID, &meals),
            ticked_items = grocy.among(done(DoneMark::Item), columns::ID, &items),
            household = grocy.household(&[]),
        );
        let (logged, mut found) = tracked;
        found.join(&Handle::of_bookings(&bookings));
        // Deleting a new product deletes its bookings. A handle that this server remembers is its own.
        let is_remembered = |number| !matches!(rows::recall(grocy, number), Recalled::Forgotten);
        if bookings.len() == handle.ids::<Booking>(HandleSection::Stock).len() {
            handle.require_fit(&found)?;
        } else if !handle.ids(HandleSection::New).into_iter().any(is_remembered) {
            return Err(Code::NotFound
                .because("The journal has no such booking. Take a handle from history."));
        }
        let history = stock::load(grocy, &mut household, &bookings).await?;
        let rows = Remembered::load(grocy, &mut household, &handle).await?;
        let marks = DoneMarks {
            done_meals,
            ticked_items,
            remembered: done_marks::remembered(grocy, &handle),
        };
        let unfinished = grocy.call.memory.map(Memory::unfinished).unwrap_or_default();
        Ok((household, Self { handle, history, logged, marks, rows, unfinished }))
    }

    pub fn plan(self, household: &mut Household, is_confirmed: bool) -> Result<Planned<Undone>> {
        let Self { handle, history, logged, marks, rows, unfinished } = self;
        let stock = StockUndo::of(household, (&handle, is_confirmed), history, &unfinished)?;

        let tracked: Vec<_> =
            logged.into_iter().map(|it| Untracking::of(&household.clock, &handle, it)).collect();
        let marks = marks.cleared_by(&handle, &stock);
        let rows = RowUndo::of(household, &handle, rows, &stock.stock_effect)?;
        if stock.is_empty() && tracked.is_empty() && marks.is_empty() && rows.is_empty() {
            return Err(nothing_to_undo(&rows));
        }
        if rows.has_forgotten {
            household.notes.warn(rows::forgotten());
        }
        let mut plan = Plan::of_undo();
        // The marks go first, since a new process finds them only by bookings that still stand.
        for (count, &(mark, what, id)) in (1..).zip(&marks) {
            let spent = handle.ids(HandleSection::Once).into_iter().map(Op::Spend);
            let spent = spent.filter(|_| count == marks.len());
            plan.step(
                None,
                format!("{what} #{id}"),
                mark.draft(id, false).ops().into_iter().chain(spent),
            );
        }
        stock.plan(&mut plan);
        for it in &tracked {
            plan.step(None, &it.duty.name, it.ops());
        }
        let (kept, rows) = (rows.kept(), rows.plan(&mut plan));
        Ok(plan.answer(move |report| {
            let items = stock.undone(report).into_iter().map(Line::Stock);
            let items = items
                .chain(
                    tracked
                        .iter()
                        .map(|it| Line::Duty(it.shown(report, handle.has(HandleSection::Stock)))),
                )
                .chain(marks.into_iter().map(|(_, undone, id)| Line::DoneMark { undone, id }));
            Undone { kept, items: items.chain(rows.into_iter().map(Line::Row)).collect() }
        }))
    }
}

fn nothing_to_undo(rows: &RowUndo) -> Problem {
    match rows.kept() {
        kept if !kept.is_empty() => Code::InUse
            .because("What that call created is in use by now, so it stays; see kept. Undo what uses it first, or use record_delete.")
            .with("kept", kept),
        _ if rows.has_forgotten => Code::NotFound.because(rows::forgotten()),
        _ => Code::Conflict.because("That was undone already. Nothing is left to reverse."),
    }
}
