mod correction;
mod stock;
mod tracked;

use stock::StockUndo;
use tracked::Untracking;

use crate::grocy::{Mark, Reader};
use crate::model::Label;
use crate::plan::Handle;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    handle: String,
}

#[derive(Serialize)]
pub struct Undone {
    items: Vec<Line>,
    stays_booked: Vec<stock::Staying>,
    to_remove_it: Vec<correction::Call>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Stock(stock::Undone),
    Duty(tracked::Undone),
    Mark { undone: &'static str, id: Id },
}

impl WriteTool for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Undo a booking, cooking, chore, task or charge. \
        handle: the undo value of a result or history row. UNSAFE_UNDO changes nothing and gives the calls to make instead.";
    type Answer = Undone;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Undone>> {
        let (handle, grocy) = (Handle::parse(&self.handle)?, home.grocy);
        together!(
            stock = StockUndo::of(home, &handle),
            tracked = Untracking::standing(grocy, &handle),
            marks = marks(grocy, &handle)
        );
        if stock.is_empty() && tracked.is_empty() && marks.is_empty() {
            return Err(stock.nothing_to_undo());
        }
        let mut plan = stock.plan(home.master());
        for it in &tracked {
            plan.step(None, &it.duty.name, it.ops());
        }
        for &(mark, what, id) in &marks {
            plan.step(None, format!("{what} #{id}"), mark.draft(id, false).ops());
        }
        Ok(plan.answer(move |report| {
            let items = stock.undone(report).into_iter().map(Line::Stock);
            let items = items
                .chain(tracked.iter().map(|it| Line::Duty(it.shown(report, !stock.is_empty()))));
            let items =
                items.chain(marks.into_iter().map(|(_, undone, id)| Line::Mark { undone, id }));
            Undone {
                items: items.collect(),
                stays_booked: stock.staying(report),
                to_remove_it: stock.removal(report.shelf()),
            }
        }))
    }
}

/// The plan entries and shopping items whose done mark comes off again.
async fn marks(grocy: Reader<'_>, handle: &Handle) -> Result<Vec<(Mark, &'static str, Id)>> {
    let mut marks = Vec::new();
    for (mark, what) in [(Mark::Meal, "meal done"), (Mark::Item, "ticked off")] {
        let done = mark.entity().rows().is(columns::DONE, 1);
        let rows: Vec<Label> =
            grocy.among(done, columns::ID, &handle.ids::<()>(mark.into())).await?;
        marks.extend(rows.iter().map(|row| (mark, what, row.id)));
    }
    Ok(marks)
}
