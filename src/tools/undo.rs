use super::chores::reversal::Tracked;
use super::handle::Handle;
use super::prelude::*;
use super::stock::correction;
use super::stock::reversal::Reversal;

#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    handle: String,
}

/// A plan entry or a shopping item whose `done` mark comes off again.
struct Mark {
    table: &'static str,
    what: &'static str,
    id: Id,
}

impl Tool for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Undo a booking, cooking, chore, task or charge. \
        handle: the undo value of a result or history row. UNSAFE_UNDO changes nothing and gives the calls to make instead.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let handle = Handle::parse(&self.handle)?;

        together!(
            stock = Reversal::plan(call, &handle),
            tracked = Tracked::standing(call, &handle),
            marks = marks(call, &handle)
        );
        if stock.bookings.is_empty() && tracked.is_empty() && marks.is_empty() {
            return Err(match stock.staying.is_empty() {
                true => Code::Conflict.because("That was undone already. Nothing is left to reverse."),
                false => Code::UnsafeUndo
                    .because("Grocy has no undo for stock that a recipe produced. Make the calls in `instead`.")
                    .with("instead", correction::calls_removing(&stock.staying, &stock.expected)),
            });
        }

        let labels = stock.requests.iter().map(|(label, _)| label.clone());
        let labels = labels
            .chain(tracked.iter().map(|it| it.name.clone()))
            .chain(marks.iter().map(|mark| format!("{} #{}", mark.what, mark.id)));
        call.begin(labels.map(|label| Step::new(None, label)))?;
        let mut items = Vec::new();
        for (_, request) in stock.requests.iter().filter(|_| !call.is_preview()) {
            call.write::<()>(request.clone()).await?;
            call.step_done();
        }
        for it in &tracked {
            items.push(it.undo(call, !stock.bookings.is_empty()).await?);
            call.step_done();
        }
        for mark in &marks {
            if !call.is_preview() {
                call.update(mark.table, mark.id, json!({"done": 0})).await?;
            }
            call.step_done();
            items.push(json!({"undone": mark.what, "id": mark.id}));
        }

        if !call.is_preview() && !marks.is_empty() {
            call.read_back(self::marks(call, &handle).await)
                .inspect(|left| call.verify(left.is_empty()));
        }
        let stock = stock.report(call).await;
        let items = stock.undone.into_iter().chain(items);
        Ok(
            json!({"items": items.collect::<Value>(), "stays_booked": stock.staying, "to_remove_it": stock.removal}),
        )
    }
}

async fn marks(call: &Call, handle: &Handle) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for (part, name, what) in
        [(Part::Meal, "meal_plan", "meal done"), (Part::Ticked, "shopping_list", "ticked off")]
    {
        let rows: Vec<Row> =
            call.grocy.among(table(name).is("done", 1), "id", &handle.ids(part)).await?;
        marks.extend(rows.iter().map(|row| Mark { table: name, what, id: row.id() }));
    }
    Ok(marks)
}
