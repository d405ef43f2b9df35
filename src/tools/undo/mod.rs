mod rows;
mod stock;
mod tracked;

use rows::RowUndo;
use stock::StockUndo;
use tracked::Untracking;

use self::rows::Remembered;
use self::tracked::Logged;
use crate::catalog::routes::stock_journal;
use crate::grocy::Past;
use crate::grocy::memory::{Change as RowChange, Recalled};
use crate::grocy::{Mark, Row};
use crate::plan::{Handle, Part};
use crate::problem::Problem;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    handle: String,
}

pub struct Data {
    handle: Handle,
    past: Option<Past>,
    logged: Vec<Logged>,
    marks: Marks,
    rows: Remembered,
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
    Mark { undone: &'static str, id: Id },
    Row(rows::Undone),
}

impl WriteTool for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Undo a booking, cooking, chore, edit or any other call. \
        handle: the undo of a result, one of its items or a history row.";
    type Data = Data;
    type Answer = Undone;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let handle = Handle::parse(&self.handle)?;
        let (bookings, [meals, items]) = (
            handle.ids::<()>(Part::Stock),
            [Mark::Meal, Mark::Item].map(|it| handle.ids::<()>(it.into())),
        );
        let done = |mark: Mark| mark.entity().rows().is(columns::DONE, 1);
        together!(
            logged = Logged::load(grocy, &handle),
            bookings = grocy.among(stock_journal(), columns::ID, &bookings),
            done_meals = grocy.among(done(Mark::Meal), columns::ID, &meals),
            ticked_items = grocy.among(done(Mark::Item), columns::ID, &items),
            household = grocy.household(&[]),
        );
        let past = stock::load(grocy, &mut household, &handle, bookings).await?;
        let rows = Remembered::load(grocy, &mut household, &handle).await?;
        let marks =
            Marks { done_meals, ticked_items, remembered: remembered_marks(grocy, &handle) };
        Ok((household, Data { handle, past, logged, marks, rows }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Undone>> {
        let Data { handle, past, logged, marks, rows } = data;
        let stock = StockUndo::of(household, &handle, past)?;
        let tracked: Vec<_> = logged.into_iter().map(|it| Untracking::of(&handle, it)).collect();
        let marks = marks.cleared_by(&handle, &stock);
        let rows = RowUndo::of(household, &handle, rows, &stock.gone)?;
        if stock.is_empty() && tracked.is_empty() && marks.is_empty() && rows.is_empty() {
            return Err(nothing_to_undo(&rows));
        }
        if rows.has_forgotten {
            household.notes.warn(rows::forgotten());
        }
        let mut plan = Plan::without_undo();
        stock.plan(&mut plan);
        for it in &tracked {
            plan.step(None, &it.duty.name, it.ops());
        }
        for &(mark, what, id) in &marks {
            let spent = handle.ids(Part::Once).into_iter().map(Op::Spend);
            plan.step(
                None,
                format!("{what} #{id}"),
                mark.draft(id, false).ops().into_iter().chain(spent),
            );
        }
        let (kept, rows) = (rows.kept(), rows.plan(&mut plan));
        Ok(plan.answer(move |report| {
            let items = stock.undone(report).into_iter().map(Line::Stock);
            let items = items
                .chain(
                    tracked.iter().map(|it| Line::Duty(it.shown(report, handle.has(Part::Stock)))),
                )
                .chain(marks.into_iter().map(|(_, undone, id)| Line::Mark { undone, id }));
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

/// The done marks that the server remembers this handle to have set, and that nothing has set or
/// cleared again. `None` if it does not remember.
fn remembered_marks(grocy: Loader<'_>, handle: &Handle) -> Option<Vec<(Mark, Id)>> {
    let numbers = Some(handle.ids(Part::Once)).filter(|it| !it.is_empty())?;
    let mut marks = Vec::new();
    for number in numbers {
        match rows::recall(grocy, number) {
            Recalled::Standing(changes) => marks.extend(changes.iter().filter_map(|it| match it {
                RowChange::Marked(mark, id) => Some((*mark, *id)),
                _ => None,
            })),
            Recalled::Spent => {}
            Recalled::Forgotten => return None,
        }
    }
    Some(marks)
}

struct Marks {
    done_meals: Vec<Row>,
    ticked_items: Vec<Row>,
    remembered: Option<Vec<(Mark, Id)>>,
}

impl Marks {
    /// The plan entries and shopping items whose done mark comes off again. One that is not remembered
    /// goes with the bookings that set it: once those are undone, it was set by something else.
    fn cleared_by(self, handle: &Handle, stock: &StockUndo) -> Vec<(Mark, &'static str, Id)> {
        let (has_bookings, remembered) = (handle.has(Part::Stock), self.remembered);
        if has_bookings && stock.is_empty() && remembered.is_none() {
            return Vec::new();
        }
        let mut marks = Vec::new();
        for (mark, what, rows) in [
            (Mark::Meal, "meal done", self.done_meals),
            (Mark::Item, "ticked off", self.ticked_items),
        ] {
            let goes_with_it = |row: &&Row| match (mark, row.get(columns::PRODUCT)) {
                _ if let Some(remembered) = &remembered => remembered.contains(&(mark, row.id())),
                (Mark::Item, Some(listed)) if has_bookings => {
                    stock.products().any(|it| it.id == listed || it.parent == Some(listed))
                }
                _ => true,
            };
            marks.extend(rows.iter().filter(goes_with_it).map(|row| (mark, what, row.id())));
        }
        marks
    }
}
