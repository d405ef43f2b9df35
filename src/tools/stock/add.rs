use super::ticking::{Scope, Ticked, Ticking};
use crate::model::quantity::Quantity;
use crate::model::stock::{Entry, Kind, default_due, destination};
use crate::tools::prelude::*;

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

#[derive(Serialize)]
pub struct Answer {
    items: Vec<Bought>,
    store: Option<String>,
    purchased: Option<Date>,
    #[serde(flatten)]
    ticked: Ticked,
}

#[derive(Serialize)]
struct Bought {
    #[serde(flatten)]
    booked: Measured,
    asked: Option<String>,
    unit_price: Option<Exact>,
    due: Option<String>,
    location: Option<String>,
    in_stock: Option<Exact>,
    ticked_off: Option<bool>,
    transaction: Option<String>,
    undo: String,
}

impl WriteTool for StockAdd {
    const NAME: &'static str = "stock_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str = "Book bought groceries, or a whole receipt. \
        Item: {product:\"Eggs\",amount:2,unit:\"pack\",unit_price:3,due:\"+3w\"}. product: name or barcode. \
        No unit means stock units; unit \"barcode\" is its pack size. unit_price is per unit given. \
        due: YYYY-MM-DD, +3d, weekday or never; default is the shelf life. gross: a scale reading. \
        tick_off marks them bought on the list.";
    type Answer = Answer;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Answer>> {
        home.read(|it| [&it.clock, &it.products, &it.units, &it.locations]).await?;
        let scope = |master: &Master| Scope::of(master, self.tick_off, self.list.as_deref());
        let scope = home.work_out(|master| Ok(master.notes.check(scope(master)).flatten())).await?;
        let (grocy, named) = (home.grocy, self.items.each(|line| line.product.as_str()));
        together!(shelf = home.shelf_of(&named), ticking = Ticking::read(grocy, scope));
        home.work_out(|master| Ok(self.book(master, Plan::on(shelf.clone()), &ticking))).await
    }
}

impl StockAdd {
    fn book(&self, master: &Master, mut plan: Plan, ticking: &Ticking) -> Planned<Answer> {
        let store =
            master.notes.check(master.stores.find_optional(self.store.as_deref())).flatten();
        let purchased =
            master.notes.check(self.purchase_day(master)).unwrap_or(master.clock.today());
        let (mut lines, mut bought) = (Vec::new(), Vec::new());
        for (notes, line) in self.items.lines(&master.notes) {
            let Some((product, entry, asked)) =
                line.resolve(master, &notes, purchased, &plan.shelf)
            else {
                continue;
            };
            let entry = Entry { store: store.map(|store| store.id), ..entry };
            let purchase = plan.shelf.add(product, Kind::Purchase, entry.clone());
            bought.push((product, entry.amount));
            lines.push((
                plan.step(notes.line(), &product.name, [purchase]),
                product.id,
                entry,
                asked,
            ));
        }
        let ticked = ticking.plan(master, &mut plan, &bought);
        let (store, purchased) =
            (store.map(|it| it.name.clone()), self.purchased.as_ref().map(|_| purchased));
        plan.answer(move |report| {
            let items = lines.into_iter().map(|(step, product, entry, asked)| Bought {
                booked: Measured::new(&report.master, product, report.booked(step, |_| true)),
                asked,
                unit_price: entry.price,
                due: dates::shown_due(entry.due),
                location: report.master.locations.name_of(entry.location),
                in_stock: report.in_stock(product),
                ticked_off: when_true(ticked.is_by(product)),
                transaction: report.transaction(step),
                undo: report.undo(ticked.steps_of(product).chain([step])),
            });
            Answer { items: items.collect(), store, purchased, ticked }
        })
    }

    fn purchase_day(&self, master: &Master) -> Result<Date> {
        let today = master.clock.today();
        match master.clock.optional_day("purchased", self.purchased.as_deref(), Looking::Back)? {
            Some(day) if day > today => {
                Err(invalid(format!("purchased {day} is in the future; Grocy's date is {today}.")))
            }
            day => Ok(day.unwrap_or(today)),
        }
    }
}

impl Line {
    /// The product, its new entry, and the amount as it was asked.
    fn resolve<'a>(
        &self,
        master: &'a Master,
        notes: &Notes,
        purchased: Date,
        shelf: &Shelf,
    ) -> Option<(&'a Product, Entry, Option<String>)> {
        let picked = notes.check(products::find_active(master, &self.product));
        let amount = notes.check(self.amount.positive("amount"));
        let unit_price = notes.check(input::not_negative("unit_price", self.unit_price.as_ref()));
        let total_price =
            notes.check(input::not_negative("total_price", self.total_price.as_ref()));
        let due =
            notes.check(self.due.as_deref().map(|due| master.clock.due("due", due)).transpose());
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let picked = picked?;
        let (product, unit) = (picked.product, self.unit.as_deref());
        let named = master.locations.find_optional(self.location.as_deref());
        let location = notes.check(named.and_then(|named| destination(master, product, named)));
        let quantity = notes.check(quantity::measure(
            master,
            &picked,
            amount.unwrap_or(Exact::ONE),
            unit,
            Purpose::Buying,
        ));
        let (location, quantity, _) = (location?, quantity?, amount?);
        let due = due?.unwrap_or_else(|| default_due(master, product, location, purchased));
        if due < master.clock.today() {
            notes.warn(format!("{} is already past its due date, {due}.", product.name));
        }
        let amount = notes.check(self.net(product, &quantity, shelf))?;
        let price = notes.check(price(
            amount,
            unit_price?.map(|price| price / quantity.ratio),
            total_price?,
        ))?;
        let (due, purchased, location, note) =
            (Some(due), Some(purchased), Some(location.id), note?.map(String::from));
        Some((
            product,
            Entry { amount, price, due, purchased, location, note, ..Entry::default() },
            quantity.asked,
        ))
    }

    fn net(&self, product: &Product, quantity: &Quantity, shelf: &Shelf) -> Result<Exact> {
        let amount = quantity.in_stock_units();
        if !self.gross {
            return Ok(amount);
        }
        let before = shelf.total(product.id) + product.container_weight()?;
        if !amount.exceeds(before) {
            return Err(invalid(format!(
                "A gross reading after buying must be above the {before} that it was before."
            )));
        }
        Ok(amount - before)
    }
}

/// Grocy's prices are per stock unit.
fn price(net: Exact, per_stock_unit: Option<Exact>, total: Option<Exact>) -> Result<Option<Exact>> {
    match (per_stock_unit.map(|price| price * net), total) {
        (Some(made), Some(total)) if (made - total).abs() > Exact::one_in(100) => {
            Err(invalid(format!(
                "unit_price makes {} for the line, but total_price is {total}. Give only the one that was paid.",
                made.rounded(2)
            )))
        }
        _ => Ok(total.map(|total| total / net).or(per_stock_unit)),
    }
}
