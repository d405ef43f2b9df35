use super::{Bookings, Entry, Kind, Shelf, Want};

use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockOpen {
    product: String,
    amount: Option<Number>,
    unit: Option<String>,
    entry: Option<String>,
}

impl Tool for StockOpen {
    const NAME: &'static str = "stock_open";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str =
        "Mark stock as opened. {product:\"Milk\"} opens one. No unit means stock units.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(_products = call.products(), units = call.units(), locations = call.locations());
        let picked = call.check(call.active_product(&self.product).await);
        let amount = call.check(input::positive("amount", self.amount.as_ref()));
        let (Some(picked), Some(amount)) = (picked, amount) else { return Err(call.refusal()) };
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
        let quantity = call.measure_or_one(&picked, amount, self.unit.as_deref()).await?;
        let asked = quantity.in_stock_units();
        let mut shelf = Shelf::of(call, &[product.id]).await?;
        let entry = shelf.named_entry(&picked, self.entry.as_deref())?;
        let want = Want { entry: entry.as_ref(), to_open: true, ..Want::default() };
        let closed = shelf.available(product.id, want);
        if number::exceeds(asked, closed) {
            let scope = if entry.is_some() { " unopened in that entry" } else { " unopened" };
            return Err(call.shortage(&shelf, product, Some(asked), closed, scope).await);
        }
        let takes = shelf.take(product, asked, want)?;
        let moves_to = product.consume_location.filter(|_| product.moves_on_open);
        for part in takes.iter().flat_map(|take| &take.parts) {
            shelf.put(Entry {
                is_open: true,
                location: moves_to.or(part.location),
                ..part.clone()
            });
        }

        call.begin_one(&product.name)?;
        let mut bookings = Bookings::default();
        for take in takes.iter().filter(|_| !call.is_preview()) {
            bookings.book(call, routes::OPEN_STOCK.at(product.id).body(take.fields())).await?;
        }

        let after = shelf.outcome(call).await;
        let is_just_opened = |entry: &&Entry| {
            entry.is_open && bookings.0.iter().any(|row| row.stock_id == entry.stock_id)
        };
        let facts = json!({
            "asked": quantity.asked,
            "amount": figure(bookings.moved(asked, |row| row.kind == Kind::Open)),
            "unit": units.name_of(product.stock_unit),
            "due": dates::shown_due(after.iter().flat_map(|shelf| shelf.entries(product.id)).filter(is_just_opened).filter_map(|entry| entry.due).min()),
            "location": locations.name_of(moves_to),
            "opened": after.as_ref().map(|shelf| figure(shelf.sum(product.id, |entry| entry.is_open))),
            "in_stock": after.as_ref().map(|shelf| figure(shelf.total(product.id))),
            "transaction": bookings.transaction(),
        });
        Ok(joined(product.brief(), facts))
    }
}
