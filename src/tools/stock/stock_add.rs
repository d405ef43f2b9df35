use super::receipt_line::{Purchase, Receipt};
use super::ticking::{Scope, Ticked, Ticking};
use crate::model::prices::{LastBought, Price};
use crate::model::shopping::Item;
use crate::model::stock::BookingKind;
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockAdd {
    items: Batch<PurchaseItem>,
    store: Option<String>,
    /// The day; default today.
    purchased: Option<String>,
    /// For lines that name none. Give it only if it was said.
    location: Option<String>,
    /// Create new products, stores, places and units.
    #[serde(default)]
    create_missing: bool,
    /// Tick what was bought off the shopping list.
    #[serde(default)]
    tick_off: bool,
    /// The one list to tick.
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct PurchaseItem {
    /// A plain short name, or a barcode.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("label"))]
    pub product: Option<String>,
    /// A bare number counts things. What is weighed or measured needs unit.
    #[schemars(transform = Rule::NeverDropped)]
    pub amount: Number,
    /// As it was said: g, cup, pack, piece.
    pub unit: Option<String>,
    /// What one unit holds: "18 pieces".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    pub each: Option<String>,
    /// Price of one unit.
    #[schemars(transform = Rule::ZeroMayBeFiller, transform = Rule::GivesWayTo("total_price"))]
    #[schemars(transform = Rule::GoesWith("unit"))]
    pub unit_price: Option<Number>,
    /// Price of this line, not of the receipt.
    #[schemars(transform = Rule::ZeroMayBeFiller, transform = Rule::NeverShared)]
    #[schemars(transform = Rule::GivesWayTo("unit_price"))]
    pub total_price: Option<Number>,
    /// A date, +3d or never; default is the shelf life.
    #[schemars(transform = Rule::GivesWayTo("shelf_life_days"))]
    pub due: Option<String>,
    pub location: Option<String>,
    #[schemars(transform = Rule::Verbatim)]
    pub note: Option<String>,
    /// The receipt's text; alone it finds the product next time.
    #[schemars(transform = Rule::NeverShared)]
    pub label: Option<String>,
    /// Days that it keeps; -1 is never.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub shelf_life_days: Option<i64>,
    /// It is a new product, not the similar one.
    #[serde(default)]
    pub new: bool,
    /// amount is a scale reading, with the container.
    #[serde(default)]
    pub gross: bool,
}

pub struct Data {
    shelf: Shelf,
    last: LastBought,
    /// Of all lists, if the call ticks off.
    open_items: Vec<Item>,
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
    #[serde(flatten)]
    price: Option<Price>,
    due: Option<String>,
    location: Option<String>,
    store: Option<String>,
    filled_in: Vec<&'static str>,
    in_stock: Option<Exact>,
    ticked_off: Option<bool>,
    transaction: Option<String>,
    undo: String,
}

impl WriteTool for StockAdd {
    const NAME: &'static str = "stock_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str = "Book bought groceries, or a whole receipt. \
        {store:\"Aldi\",create_missing:true,tick_off:true,items:[{product:\"Eggs\",amount:1,unit:\"carton\",each:\"18 pieces\",total_price:4,label:\"LG EGGS 18CT\"},\
        {product:\"Apples\",amount:2.3,unit:\"lb\",unit_price:1.5}]}.";
    type Data = Data;
    type Answer = Answer;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let lines = self.items.each(|line| line);
        let names = Names {
            products: lines.iter().filter_map(|line| line.reference()).collect(),
            labels: lines.iter().filter_map(|line| line.label.as_deref()).collect(),
            ..Names::default()
        };
        let mut tables =
            NewThings::tables(self.create_missing || lines.iter().any(|it| it.may_create()));
        tables.push(&catalog::STORES);
        tables.extend(self.tick_off.then_some(&catalog::LISTS));
        together!(
            named = grocy.household_naming(&names, &tables),
            open_items = read_if(self.tick_off, grocy.open_items()),
        );
        let (mut household, bought) = named;
        let checks_prices = lines.iter().any(|line| line.has_price_but_no_unit());
        let looked_up = if checks_prices || self.store.is_none() { bought.as_slice() } else { &[] };
        together!(
            shelf = grocy.add_stock(&mut household, &bought),
            last = grocy.last_bought(looked_up, checks_prices),
        );
        grocy.add_listed_products(&mut household, &open_items).await?;
        Ok((household, Data { shelf, last, open_items }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Answer>> {
        let scope =
            household.notes.check(Scope::of(household, self.tick_off, self.list.as_deref()));
        let ticking = Ticking::new(scope.flatten(), data.open_items);
        let plan = self.provide(household).into_plan(data.shelf);
        Ok(self.book(household, plan, &ticking, &data.last))
    }
}

impl StockAdd {
    fn provide(&self, household: &mut Household) -> NewThings {
        let (mut new, notes) = (NewThings::new(self.create_missing), household.notes.clone());
        new.named(household, &notes, &catalog::STORES, self.store.as_deref());
        new.named(household, &notes, &catalog::LOCATIONS, self.location.as_deref());
        let store =
            household.stores.find_optional(self.store.as_deref()).ok().flatten().map(|it| it.id);
        for (notes, line) in self.items.lines(&notes) {
            line.provide(household, &notes, &mut new, (self.location.as_deref(), store));
        }
        new
    }

    fn book(
        &self,
        household: &Household,
        mut plan: Plan,
        ticking: &Ticking,
        last: &LastBought,
    ) -> Planned<Answer> {
        let store =
            household.notes.check(household.stores.find_optional(self.store.as_deref())).flatten();
        let purchased =
            household.notes.check(self.purchase_day(household)).unwrap_or(household.clock.today());
        let location = self.location.as_deref();
        let receipt = Receipt { purchased, location, store: store.map(|it| it.id), last };
        let (mut lines, mut bought) = (Vec::new(), Vec::new());
        for (notes, line) in self.items.lines(&household.notes) {
            let Some(purchase) = line.resolve(household, &notes, &receipt, &plan.shelf) else {
                continue;
            };
            let Purchase { product, entry, asked, filled_in, repricing } = purchase;
            let addition = plan.shelf.add(product, BookingKind::Purchase, entry.clone());
            let step = plan.step(notes.line(), &product.name, [addition]);
            if let Some(op) = repricing {
                plan.aside(notes.line(), format!("keep the price of {}", product.name), vec![op]);
            }
            bought.push((product, entry.amount));
            let shown = Bought {
                booked: Measured::new(household, product.id, entry.amount),
                asked,
                unit_price: entry.price,
                price: Price::beside(household, product.id, entry.price),
                due: dates::shown_due(entry.due),
                location: household.locations.name_of(entry.location),
                store: household.stores.name_of(entry.store.filter(|_| store.is_none())),
                filled_in,
                in_stock: None,
                ticked_off: None,
                transaction: None,
                undo: String::new(),
            };
            lines.push((step, shown));
        }
        let ticked = ticking.plan(household, &mut plan, &bought);
        let (store, purchased) =
            (store.map(|it| it.name.clone()), self.purchased.as_ref().map(|_| purchased));
        plan.answer(move |report| {
            let items = lines.into_iter().map(|(step, line)| {
                let product = line.booked.id;
                Bought {
                    booked: Measured { amount: report.booked(step, |_| true), ..line.booked },
                    in_stock: report.in_stock(product),
                    ticked_off: when_true(ticked.is_by(product)),
                    transaction: report.transaction(step),
                    undo: report.undo(ticked.steps_of(product).chain([step])),
                    ..line
                }
            });
            Answer { items: items.collect(), store, purchased, ticked }
        })
    }

    fn purchase_day(&self, household: &Household) -> Result<Date> {
        let today = household.clock.today();
        let Some(typed) = &self.purchased else { return Ok(today) };
        match household.clock.day("purchased", typed, Looking::Back)? {
            day if day > today => {
                Err(invalid(format!("purchased {day} is in the future; Grocy's date is {today}.")))
            }
            day => Ok(day),
        }
    }
}

#[cfg(test)]
#[path = "stock_add_test.rs"]
mod tests;
