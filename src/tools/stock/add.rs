use super::booking::tare_of;
use super::{Bookings, Entry, Shelf, default_due};
use crate::tools::household::{Label, Product, Purpose, Quantity};
use crate::tools::prelude::*;
use crate::tools::shopping::Ticks;

#[derive(Deserialize, JsonSchema)]
pub struct StockAdd {
    items: Batch<Line>,
    store: Option<String>,
    purchased: Option<String>,
    #[serde(default)]
    tick_off: bool,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    product: String,
    amount: Number,
    unit: Option<String>,
    unit_price: Option<Number>,
    total_price: Option<Number>,
    due: Option<String>,
    location: Option<String>,
    note: Option<String>,
    #[serde(default)]
    gross: bool,
}

struct Purchase<'a> {
    line: usize,
    product: &'a Product,
    quantity: Quantity,
    is_gross: bool,
    unit_price: Option<Decimal>,
    total_price: Option<Decimal>,
    due: Date,
    location: &'a Label,
    note: Option<Plain>,
}

/// A purchase set against the stock that is there.
struct Planned<'a> {
    purchase: Purchase<'a>,
    net: Decimal,
    /// Grocy takes an amount of a tare product as the scale reading afterwards.
    sent: Decimal,
    price: Option<Decimal>,
}

impl Tool for StockAdd {
    const NAME: &'static str = "stock_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Book bought groceries, or a whole receipt. \
        Item: {product:\"Eggs\",amount:2,unit:\"pack\",unit_price:3,due:\"+3w\"}. product: name or barcode. \
        No unit means stock units; unit \"barcode\" is its pack size. unit_price is per unit given. \
        due: YYYY-MM-DD, +3d, weekday or never; default is the shelf life. gross: a scale reading. \
        tick_off marks them bought on the list.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(
            clock = call.clock(),
            _products = call.products(),
            units = call.units(),
            _locations = call.locations()
        );
        let store = call.check(call.optional(call.stores(), self.store.as_deref()).await).flatten();
        let purchased = call.check(self.purchase_day(clock)).unwrap_or(clock.today());
        let list = call.check(self.list_to_tick(call).await).flatten();
        let mut purchases = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            purchases.extend(line.resolve(call, number, clock, purchased).await);
        }
        let products: Vec<Id> = purchases.iter().map(|purchase| purchase.product.id).collect();
        together!(shelf = Shelf::of(call, &products), open = Ticks::open_items(call, list));
        let mut shelf = shelf;
        let plans: Vec<Planned<'_>> =
            purchases.into_iter().filter_map(|purchase| purchase.plan(call, &mut shelf)).collect();

        let bought: Vec<_> = plans.iter().map(|plan| (plan.purchase.product, plan.net)).collect();
        let ticks = Ticks::plan(call, list, open, &bought).await?;

        let lines =
            plans.iter().map(|plan| Step::new(plan.purchase.line, &plan.purchase.product.name));
        call.begin(lines.chain(ticks.steps()))?;
        let mut booked = Vec::new();
        for plan in &plans {
            let mut bookings = Bookings::default();
            if !call.is_preview() {
                let fields = joined(
                    plan.fields(),
                    json!({"purchased_date": purchased.to_string(), "shopping_location_id": store.map(|store| store.id)}),
                );
                bookings
                    .book(call, routes::ADD_STOCK.at(plan.purchase.product.id).body(fields))
                    .await?;
            }
            call.step_done();
            booked.push(bookings);
        }
        ticks.write(call).await?;

        let after = shelf.outcome(call).await;
        let items = plans.iter().zip(&booked).map(|(Planned { purchase, net, price, .. }, bookings)| {
            let facts = json!({
                "asked": purchase.quantity.asked,
                "amount": figure(bookings.moved(*net, |_| true)),
                "unit": units.name_of(purchase.product.stock_unit),
                "unit_price": price.map(figure),
                "due": dates::shown_due(Some(purchase.due)),
                "location": purchase.location.name,
                "in_stock": after.as_ref().map(|shelf| figure(shelf.total(purchase.product.id))),
                "ticked_off": when_true(ticks.cover(purchase.product)),
                "transaction": bookings.transaction(),
            });
            joined(purchase.product.brief(), facts)
        });
        Ok(json!({
            "items": items.collect::<Value>(),
            "store": store.map(|store| &store.name),
            "purchased": self.purchased.as_ref().map(|_| purchased.to_string()),
        }))
    }
}

impl StockAdd {
    fn purchase_day(&self, clock: &Clock) -> Result<Date> {
        match clock.optional_day("purchased", self.purchased.as_deref(), Looking::Back)? {
            Some(day) if day > clock.today() => Err(invalid(format!(
                "purchased {day} is in the future; Grocy's date is {}.",
                clock.today()
            ))),
            day => Ok(day.unwrap_or(clock.today())),
        }
    }

    async fn list_to_tick(&self, call: &Call) -> Result<Option<Id>> {
        match (self.tick_off, self.list.as_deref()) {
            (true, list) => Ok(Some(call.list(list).await?.id)),
            (false, Some(_)) => {
                Err(invalid("list only applies with tick_off: true. Set that, or leave list out."))
            }
            (false, None) => Ok(None),
        }
    }
}

impl Line {
    async fn resolve<'a>(
        &self,
        call: &'a Call,
        line: usize,
        clock: &Clock,
        purchased: Date,
    ) -> Option<Purchase<'a>> {
        let picked = call.check(call.active_product(&self.product).await);
        let amount = call.check(self.amount.positive("amount"));
        let unit_price = call.check(input::not_negative("unit_price", self.unit_price.as_ref()));
        let total_price = call.check(input::not_negative("total_price", self.total_price.as_ref()));
        let due = call.check(self.due.as_deref().map(|due| clock.due("due", due)).transpose());
        let note = call.check(Plain::optional("note", self.note.as_deref()));
        let picked = picked?;
        let location = call.check(call.destination(picked.product, self.location.as_deref()).await);
        let quantity = call.check(
            call.measure(
                &picked,
                amount.unwrap_or(Decimal::ONE),
                self.unit.as_deref(),
                Purpose::Buying,
            )
            .await,
        );
        let (product, location, _) = (picked.product, location?, amount?);
        // Shelf life runs from the day of the purchase.
        let due =
            due?.unwrap_or_else(|| default_due(call, &clock.on(purchased), product, location));
        if due < clock.today() {
            call.warn(format!("{} is already past its due date, {due}.", product.name));
        }
        let (quantity, is_gross) = (quantity?, self.gross);
        Some(Purchase {
            line,
            product,
            quantity,
            is_gross,
            unit_price: unit_price?,
            total_price: total_price?,
            due,
            location,
            note: note?,
        })
    }
}

impl<'a> Purchase<'a> {
    fn plan(self, call: &Call, shelf: &mut Shelf) -> Option<Planned<'a>> {
        call.at_line(self.line);
        let (product, there) = (self.product, shelf.total(self.product.id));
        let net = call.check(self.net(there))?;
        let price = call.check(self.price(net))?;
        shelf.put(Entry {
            product: product.id,
            amount: net,
            location: Some(self.location.id),
            ..Entry::default()
        });
        Some(Planned {
            purchase: self,
            net,
            sent: product.tare.map_or(net, |tare| there + tare + net),
            price,
        })
    }

    fn net(&self, there: Decimal) -> Result<Decimal> {
        let amount = self.quantity.in_stock_units();
        if !self.is_gross {
            return Ok(amount);
        }
        let before = there + tare_of(self.product)?;
        if !number::exceeds(amount, before) {
            return Err(invalid(format!(
                "A gross reading after buying must be above the {} that it was before.",
                number::shown(before)
            )));
        }
        Ok(amount - before)
    }

    /// Grocy's prices are per stock unit.
    fn price(&self, net: Decimal) -> Result<Option<Decimal>> {
        let from_unit = self.unit_price.map(|price| self.quantity.ratio.inverse().apply(price));
        match (from_unit, self.total_price) {
            (Some(price), Some(total)) if (price * net - total).abs() > Decimal::new(1, 2) => {
                Err(invalid(format!(
                    "unit_price makes {} for the line, but total_price is {total}. Give only the one that was paid.",
                    (price * net).round_dp(2)
                )))
            }
            (_, Some(total)) => Ok(Some(total / net)),
            (price, None) => Ok(price),
        }
    }
}

impl Planned<'_> {
    fn fields(&self) -> Value {
        json!({
            "amount": number::sent(self.sent),
            "best_before_date": self.purchase.due.to_string(),
            "price": self.price.map(number::sent),
            "location_id": self.purchase.location.id,
            "note": self.purchase.note.as_ref().map(Plain::sent),
        })
    }
}
