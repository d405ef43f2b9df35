use crate::model::stock::{Entry, Kind, Want};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockOpen {
    product: String,
    amount: Option<Number>,
    unit: Option<String>,
    entry: Option<String>,
}

#[derive(Serialize)]
pub struct Opened {
    #[serde(flatten)]
    booked: Measured,
    asked: Option<String>,
    due: Option<String>,
    location: Option<String>,
    opened: Option<Exact>,
    in_stock: Option<Exact>,
    transaction: Option<String>,
}

impl WriteTool for StockOpen {
    const NAME: &'static str = "stock_open";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str =
        "Mark stock as opened. {product:\"Milk\"} opens one. No unit means stock units.";
    type Answer = Opened;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Opened>> {
        let shelf = home.shelf_of(&[&self.product]).await?;
        home.work_out(|master| self.open(master, Plan::on(shelf.clone()))).await
    }
}

impl StockOpen {
    fn open(&self, master: &Master, mut plan: Plan) -> Result<Planned<Opened>> {
        let picked = master.notes.check(products::find_active(master, &self.product));
        let amount = master.notes.check(input::positive("amount", self.amount.as_ref()));
        let (Some(picked), Some(amount)) = (picked, amount) else {
            return Err(master.notes.refusal());
        };
        let product = picked.product;
        if product.tare.is_some() || product.cannot_be_opened {
            let cause = if product.tare.is_some() {
                "has a tare weight"
            } else {
                "has opening switched off"
            };
            return Err(invalid(format!(
                "{} {cause}, so Grocy cannot mark it as opened.",
                product.name
            )));
        }
        let quantity = quantity::measure_or_one(master, &picked, amount, self.unit.as_deref())?;
        let entry = plan.shelf.named_entry(&picked, self.entry.as_deref())?.map(|entry| entry.id);
        let want = Want { entry, to_open: true, ..Want::default() };
        let closed = plan.shelf.available(product.id, want);
        let asked = quantity.or_exactly(closed);
        if closed.is_zero() || asked.exceeds(closed) {
            let scope = if entry.is_some() { " unopened in that entry" } else { " unopened" };
            return Err(plan.shelf.shortage(master, product, Some(asked), closed, scope));
        }
        let actions = plan.shelf.open(master, product, asked, want)?;
        let step = plan.step(None, &product.name, actions);
        let location =
            master.locations.name_of(product.consume_location.filter(|_| product.moves_on_open));
        let product = product.id;
        Ok(plan.answer(move |report| {
            let is_just_opened = |it: &&Entry| {
                it.is_open && report.bookings(step).iter().any(|row| row.stock_id == it.stock_id)
            };
            let entries = report.shelf().into_iter().flat_map(|shelf| shelf.entries(product));
            Opened {
                booked: Measured::new(
                    &report.master,
                    product,
                    report.booked(step, |row| matches!(row.kind, Kind::Open | Kind::EditAfter)),
                ),
                asked: quantity.asked,
                due: dates::shown_due(
                    entries.filter(is_just_opened).filter_map(|entry| entry.due).min(),
                ),
                location,
                opened: report.shelf().map(|shelf| shelf.sum(product, |entry| entry.is_open)),
                in_stock: report.in_stock(product),
                transaction: report.transaction(step),
            }
        }))
    }
}
