use super::booking::tare_of;
use super::{Bookings, Entry, Reason, Shelf, Take, Want, default_due};
use crate::client::Request;
use crate::tools::household::{Label, Product, Purpose};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockCount {
    items: Batch<Line>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    product: String,
    amount: Number,
    unit: Option<String>,
    location: Option<String>,
    due: Option<String>,
    #[serde(default)]
    gross: bool,
}

struct Count<'a> {
    line: usize,
    product: &'a Product,
    amount: Decimal,
    asked: Option<String>,
    location: Option<&'a Label>,
    due: Option<Date>,
}

enum Correction<'a> {
    Less(Vec<Take<'a>>),
    More(Request),
}

impl Tool for StockCount {
    const NAME: &'static str = "stock_count";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Set stock to what was counted (inventory). \
        Item: {product:\"Rice\",amount:3,location:\"Pantry\"}; with location, only there. No unit means stock units. \
        due dates any surplus. gross: a scale reading.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(
            clock = call.clock(),
            _products = call.products(),
            units = call.units(),
            _locations = call.locations()
        );
        let mut counts: Vec<Count<'_>> = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            let Some(count) = line.resolve(call, number, clock).await else { continue };
            match counts.iter().find(|earlier| earlier.overlaps(&count)) {
                Some(earlier) => call.refuse(invalid(format!(
                    "Item {} counts the same {} already. Give one total.",
                    earlier.line, count.product.name
                ))),
                None => counts.push(count),
            }
        }
        let mut shelf =
            Shelf::of(call, &counts.iter().map(|count| count.product.id).collect::<Vec<_>>())
                .await?;
        let before = shelf.clone();
        // Grocy merges entries after an addition, which would spoil the ids that a removal names.
        counts.sort_by_key(|count| count.amount > count.held(&before));
        let mut plans = Vec::new();
        for count in &counts {
            call.at_line(count.line);
            plans.extend(call.check(count.plan(call, clock, &mut shelf).await));
        }

        call.begin(counts.iter().map(|count| Step::new(count.line, &count.product.name)))?;
        let mut booked = Vec::new();
        for (count, correction) in counts.iter().zip(plans) {
            let mut bookings = Bookings::default();
            match correction {
                Correction::Less(takes) => {
                    bookings = Bookings::consume(call, &takes, Reason::Counted).await?
                }
                Correction::More(request) if !call.is_preview() => {
                    bookings.book(call, request).await?
                }
                Correction::More(_) => {}
            }
            call.step_done();
            booked.push((count, bookings));
        }

        let after = shelf.outcome(call).await;
        booked.sort_by_key(|(count, _)| count.line);
        let items = booked.iter().map(|(count, bookings)| {
            let facts = json!({
                "asked": count.asked,
                "was": figure(count.held(&before)),
                "amount": figure(after.as_ref().map_or(count.amount, |shelf| count.held(shelf))),
                "unit": units.name_of(count.product.stock_unit),
                "location": count.location.map(|location| &location.name),
                "in_stock": after.as_ref().map(|shelf| figure(shelf.total(count.product.id))),
                "transaction": bookings.transaction(),
            });
            joined(count.product.brief(), facts)
        });
        Ok(json!({"items": items.collect::<Value>()}))
    }
}

impl Line {
    async fn resolve<'a>(&self, call: &'a Call, line: usize, clock: &Clock) -> Option<Count<'a>> {
        let picked = call.check(call.active_product(&self.product).await);
        let amount = call.check(self.amount.not_negative("amount"));
        let location = call.check(call.optional(call.locations(), self.location.as_deref()).await);
        let due = call.check(self.due.as_deref().map(|due| clock.due("due", due)).transpose());
        let picked = picked?;
        if picked.stock_id.is_some() {
            call.refuse(invalid("That code names one entry, and a count sets the whole stock. Name the product, or edit the entry with record_update."));
        }
        let quantity =
            call.check(call.measure(&picked, amount?, self.unit.as_deref(), Purpose::Other).await)?;
        let tare = if self.gross { call.check(tare_of(picked.product))? } else { Decimal::ZERO };
        let amount = quantity.in_stock_units() - tare;
        if amount < Decimal::ZERO {
            call.refuse(invalid(format!(
                "A gross reading cannot be below the container's own {}.",
                number::shown(tare)
            )));
            return None;
        }
        Some(Count {
            line,
            product: picked.product,
            amount,
            asked: quantity.asked,
            location: location?,
            due: due?,
        })
    }
}

impl<'a> Count<'a> {
    fn place(&self) -> Option<Id> {
        self.location.map(|location| location.id)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.product.id == other.product.id
            && (self.place().is_none() || other.place().is_none() || self.place() == other.place())
    }

    fn held(&self, shelf: &Shelf) -> Decimal {
        shelf
            .rows(self.product.id)
            .iter()
            .filter(|row| self.place().is_none() || row.location == self.place())
            .map(|row| row.amount)
            .sum()
    }

    /// Grocy's own count sets the total over all locations and takes from any of them, so it is
    /// used only to add.
    async fn plan(&self, call: &Call, clock: &Clock, shelf: &mut Shelf) -> Result<Correction<'a>> {
        let (product, surplus) = (self.product, self.amount - self.held(shelf));
        if surplus < number::CRUMB {
            return shelf
                .take(product, -surplus, Want { location: self.place(), ..Want::default() })
                .map(Correction::Less);
        }
        let location =
            call.destination(product, self.place().map(|id| format!("#{id}")).as_deref()).await?;
        let due = self.due.unwrap_or_else(|| default_due(call, clock, product, location));
        shelf.put(Entry {
            product: product.id,
            amount: surplus,
            location: Some(location.id),
            ..Entry::default()
        });
        Ok(Correction::More(routes::COUNT_STOCK.at(product.id).body(json!({
            "new_amount": number::sent(shelf.total(product.id) + product.tare.unwrap_or_default()),
            "best_before_date": due.to_string(),
            "location_id": location.id,
        }))))
    }
}
