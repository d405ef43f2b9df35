use crate::model::Location;
use crate::model::quantity::Quantity;
use crate::model::stock::{Entry, Kind, Stocked, Want};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockMove {
    product: String,
    to_location: String,
    from_location: Option<String>,
    amount: Option<Number>,
    #[serde(default)]
    all: bool,
    unit: Option<String>,
    entry: Option<String>,
}

#[derive(Serialize)]
pub struct Moved {
    #[serde(flatten)]
    booked: Measured,
    asked: Option<String>,
    from: String,
    to: String,
    due: Option<String>,
    due_was: Option<String>,
    locations: Option<Vec<Stocked>>,
    transaction: Option<String>,
}

impl WriteTool for StockMove {
    const NAME: &'static str = "stock_move";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str = "Move stock to another location; freeze or thaw it. \
        {product:\"Bread\",amount:1,to_location:\"Freezer\"}, or all:true. No unit means stock units. Reports a changed due date.";
    type Answer = Moved;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Moved>> {
        home.read(|it| [&it.products, &it.units, &it.locations]).await?;
        let shelf = home.shelf_of(&[&self.product]).await?;
        home.work_out(|master| self.relocate(master, Plan::on(shelf.clone()))).await
    }
}

impl StockMove {
    fn relocate(&self, master: &Master, mut plan: Plan) -> Result<Planned<Moved>> {
        let notes = &master.notes;
        let picked = notes.check(products::find_active(master, &self.product));
        let amount = notes.check(input::amount_or_all(self.amount.as_ref(), self.all, false));
        let from = notes.check(master.locations.find_optional(self.from_location.as_deref()));
        let to = notes.check(master.locations.find_active(&self.to_location));
        let (Some(picked), Some(amount), Some(from), Some(to)) = (picked, amount, from, to) else {
            return Err(notes.refusal());
        };
        let product = picked.product;
        if product.tare.is_some() {
            return Err(invalid(format!(
                "Grocy cannot move {}, which has a tare weight. Change its entry's location_id with record_update (stock_entries).",
                product.name
            )));
        }
        let measure = |amount| {
            quantity::measure(master, &picked, amount, self.unit.as_deref(), Purpose::Other)
        };
        let quantity = amount.map(measure).transpose()?;
        let asked = quantity.as_ref().map(Quantity::in_stock_units);
        let entry = plan.shelf.named_entry(&picked, self.entry.as_deref())?;
        let Some(from) = from.map_or_else(
            || only_source(master, &plan.shelf, product, entry, to),
            |it| Ok(Some(it)),
        )?
        else {
            return Err(plan.shelf.shortage(
                master,
                product,
                asked,
                Exact::ZERO,
                &format!(" outside {}", to.name),
            ));
        };
        if from.id == to.id {
            return Err(invalid(format!(
                "It is in {} already. Give another to_location.",
                to.name
            )));
        }
        let entry = entry.map(|entry| entry.id);
        let there = plan
            .shelf
            .available(product.id, Want { location: Some(from.id), entry, ..Want::default() });
        let asked = quantity.as_ref().map(|it| it.or_exactly(there));
        if there.is_zero() || asked.is_some_and(|asked| asked.exceeds(there)) {
            return Err(plan.shelf.shortage(
                master,
                product,
                asked,
                there,
                &format!(" to move in {}", from.name),
            ));
        }
        let actions = plan.shelf.relocate(
            master,
            product,
            asked.unwrap_or(there),
            (from.id, to.id),
            entry,
        )?;
        let step = plan.step(None, &product.name, actions);
        let (product, from, to) = (product.id, from.name.clone(), to.name.clone());
        Ok(plan.answer(move |report| {
            let earliest = |kinds: [Kind; 2]| {
                report
                    .bookings(step)
                    .iter()
                    .filter(|row| kinds.contains(&row.kind))
                    .filter_map(|row| row.due)
                    .min()
            };
            let arrivals = [Kind::MoveTo, Kind::EditAfter];
            let (due_was, due) = (earliest([Kind::MoveFrom, Kind::EditBefore]), earliest(arrivals));
            Moved {
                booked: Measured::new(
                    &report.master,
                    product,
                    report.booked(step, |row| arrivals.contains(&row.kind)),
                ),
                asked: quantity.and_then(|quantity| quantity.asked),
                from,
                to,
                due: dates::shown_due(due),
                due_was: dates::shown_due(due_was.filter(|_| due_was != due)),
                locations: report.shelf().map(|shelf| shelf.by_location(&report.master, product)),
                transaction: report.transaction(step),
            }
        }))
    }
}

fn only_source<'a>(
    master: &'a Master,
    shelf: &Shelf,
    product: &Product,
    entry: Option<&Entry>,
    to: &Location,
) -> Result<Option<&'a Location>> {
    if let Some(entry) = entry {
        return Ok(master.locations.by_id(entry.location));
    }
    let holds_some = |it: &&Location| {
        it.id != to.id && shelf.entries(product.id).any(|entry| entry.location == Some(it.id))
    };
    match master.locations.iter().filter(holds_some).collect::<Vec<_>>().as_slice() {
        [] => Ok(None),
        [only] => master.locations.active(only).map(Some),
        several => Err(Code::AmbiguousName
            .because(format!(
                "{} is in several places. Ask which, and give it as from_location.",
                product.name
            ))
            .with(
                "candidates",
                several.iter().map(|location| location.brief()).collect::<Vec<_>>(),
            )),
    }
}
