use super::consume::amount_or_all;
use super::{Bookings, Entry, Kind, Shelf, Want, status};
use crate::tools::household::{Label, Product, Purpose, Quantity, Table};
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

impl Tool for StockMove {
    const NAME: &'static str = "stock_move";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Move stock to another location; freeze or thaw it. \
        {product:\"Bread\",amount:1,to_location:\"Freezer\"}, or all:true. No unit means stock units. Reports a changed due date.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(_products = call.products(), units = call.units(), locations = call.locations());
        let picked = call.check(call.active_product(&self.product).await);
        let amount = call.check(amount_or_all(self.amount.as_ref(), self.all, false));
        let from = call.check(locations.find_optional(self.from_location.as_deref()));
        let to = call.check(locations.find_active(&self.to_location));
        let (Some(picked), Some(amount), Some(from), Some(to)) = (picked, amount, from, to) else {
            return Err(call.refusal());
        };
        let product = picked.product;
        if product.tare.is_some() {
            return Err(invalid(format!(
                "Grocy cannot move {}, which has a tare weight. Change its entry's location_id with record_update (stock_entries).",
                product.name
            )));
        }
        let quantity = match amount {
            Some(amount) => {
                Some(call.measure(&picked, amount, self.unit.as_deref(), Purpose::Other).await?)
            }
            None => None,
        };
        let mut shelf = Shelf::of(call, &[product.id]).await?;
        let entry = shelf.named_entry(&picked, self.entry.as_deref())?;
        let from = match from {
            Some(from) => Some(from),
            None => only_source(&shelf, product, entry.as_ref(), to, locations)?,
        };
        if from.is_some_and(|from| from.id == to.id) {
            return Err(invalid(format!(
                "It is in {} already. Give another to_location.",
                to.name
            )));
        }
        let want =
            Want { location: from.map(|from| from.id), entry: entry.as_ref(), ..Want::default() };
        let there = if from.is_some() { shelf.available(product.id, want) } else { Decimal::ZERO };
        let asked = quantity.as_ref().map(Quantity::in_stock_units);
        let Some(from) = from.filter(|_| {
            !there.is_zero() && !asked.is_some_and(|asked| number::exceeds(asked, there))
        }) else {
            let scope = from.map_or_else(
                || format!(" outside {}", to.name),
                |from| format!(" to move in {}", from.name),
            );
            return Err(call.shortage(&shelf, product, asked, there, &scope).await);
        };
        if to.is_freezer && product.should_not_be_frozen {
            call.warn(format!("{} is marked as not to be frozen.", product.name));
        }
        let takes = shelf.take(product, asked.unwrap_or(there), want)?;
        for part in takes.iter().flat_map(|take| &take.parts) {
            shelf.put(Entry { location: Some(to.id), ..part.clone() });
        }

        call.begin_one(&product.name)?;
        let mut bookings = Bookings::default();
        for take in takes.iter().filter(|_| !call.is_preview()) {
            let fields = joined(
                take.fields(),
                json!({"location_id_from": from.id, "location_id_to": to.id}),
            );
            bookings.book(call, routes::TRANSFER_STOCK.at(product.id).body(fields)).await?;
        }

        let after = shelf.outcome(call).await;
        let earliest = |kind: Kind| {
            bookings.0.iter().filter(|row| row.kind == kind).filter_map(|row| row.due).min()
        };
        let (due_was, due) = (earliest(Kind::MoveFrom), earliest(Kind::MoveTo));
        let facts = json!({
            "asked": quantity.and_then(|quantity| quantity.asked),
            "amount": figure(bookings.moved(asked.unwrap_or(there), |row| row.kind == Kind::MoveTo)),
            "unit": units.name_of(product.stock_unit),
            "from": from.name,
            "to": to.name,
            "due": dates::shown_due(due),
            "due_was": dates::shown_due(due_was.filter(|_| due_was != due)),
            "locations": after.map(|shelf| status::by_location(&shelf, product.id, locations)),
            "transaction": bookings.transaction(),
        });
        Ok(joined(product.brief(), facts))
    }
}

fn only_source<'a>(
    shelf: &Shelf,
    product: &Product,
    entry: Option<&Entry>,
    to: &Label,
    locations: &'a Table<Label>,
) -> Result<Option<&'a Label>> {
    if let Some(entry) = entry {
        return Ok(locations.by_id(entry.location));
    }
    let holds_some = |location: &&Label| {
        location.id != to.id
            && shelf.entries(product.id).any(|entry| entry.location == Some(location.id))
    };
    match locations.iter().filter(holds_some).collect::<Vec<_>>().as_slice() {
        [] => Ok(None),
        [only] => locations.active(only).map(Some),
        several => Err(Code::AmbiguousName
            .because(format!(
                "{} is in several places. Ask which, and give it as from_location.",
                product.name
            ))
            .with(
                "candidates",
                several.iter().map(|location| location.brief()).collect::<Value>(),
            )),
    }
}
