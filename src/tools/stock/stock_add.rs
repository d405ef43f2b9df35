use super::doubts::{self, Earlier};
use super::receipt_line::{Purchase, Receipt};
use super::receipt_sum::{Extra, Settled, Sums};
use super::ticking::{Scope, Ticked, Ticking};
use crate::model::prices::{self, Price};
use crate::model::quantity::TypedPrice;
use crate::model::shopping::{Goods, Item, cart};
use crate::model::stock::BookingKind;
use crate::rules::new_things::{NewThings, Past};
use crate::tools::prelude::*;
use crate::tools::providing::date_undated;

#[derive(Deserialize, JsonSchema)]
pub struct StockAdd {
    items: Batch<PurchaseItem>,
    store: Option<String>,
    /// The day; default today.
    purchased: Option<String>,
    /// For lines that name none. Default: the usual place. Estimate it for a new product.
    location: Option<String>,
    /// Create new products, stores, places and units.
    #[serde(default)]
    create_missing: bool,
    /// Tick what was bought off the shopping list.
    #[serde(default)]
    tick_off: bool,
    /// The one list to tick.
    list: Option<String>,
    /// All that was paid. The lines and extras must add up to it.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    receipt_total: Option<Number>,
    /// What is on the receipt and no product. A discount is spread over the lines; the others only enter the sum.
    #[serde(default)]
    extras: Vec<Extra>,
    /// Settles CHECK_NEEDED.
    #[serde(default)]
    confirmed: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct PurchaseItem {
    /// The stored name or a barcode; a plain short name if it is new.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("label"))]
    pub product: Option<String>,
    /// Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped)]
    pub amount: Number,
    /// As it was said: g, cup, pack, piece.
    pub unit: Option<String>,
    /// What one unit really holds: "18 pieces".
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
    /// Kept if the product has none.
    pub group: Option<String>,
    /// Days that it keeps in its place; -1 is never. Estimate it if the product is new, marked ?, or frozen for the first time.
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
    past: Past,
    earlier: Earlier,
    /// Of all lists, if the call ticks off, with any ticked ones that it has bought.
    open_items: Vec<Item>,
}

#[derive(Serialize)]
pub struct Answer {
    items: Vec<Line>,
    #[serde(flatten)]
    settled: Option<Settled>,
    store: Option<String>,
    purchased: Option<Date>,
    #[serde(flatten)]
    ticked: Ticked,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Whole(Box<Bought>),
    Short {
        name: Option<String>,
        amount: Exact,
        unit: Option<String>,
        paid: Option<Exact>,
        due: Option<String>,
        ticked_off: Option<bool>,
        undo: String,
    },
}

/// The answer to more lines than this says only what a person would check.
const MOST_WHOLE_LINES: usize = 20;

impl Bought {
    fn short(self) -> Line {
        let Self {
            booked: Measured { name, amount, unit, .. },
            unit_price,
            due,
            ticked_off,
            undo,
            ..
        } = self;
        let paid = unit_price.map(|it| prices::money(it * amount));
        Line::Short { name, amount, unit, paid, due, ticked_off, undo }
    }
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
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Book bought groceries, or a whole receipt. \
        {store:\"Market\",receipt_total:6.5,extras:[{kind:\"discount\",amount:0.5}],tick_off:true,create_missing:true,names_seen:\"…\",items:[{product:\"Eggs\",amount:1,unit:\"pack\",each:\"18 pieces\",total_price:4,label:\"LG EGGS 18CT\"},\
        {product:\"Plums\",new:true,amount:1.2,unit:\"kg\",unit_price:2.5,location:\"Fridge\",shelf_life_days:7}]}.";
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
        let checks_prices = !self.confirmed
            && (self.receipt_total.is_some() || lines.iter().any(|line| line.has_price()));
        let day = self.purchase_day(&household).unwrap_or(household.clock.today());
        let is_late = day < household.clock.today() && !self.confirmed;
        let mut listed = bought.clone();
        listed.retain(|it| open_items.iter().any(|item| item.product == Some(*it)));
        together!(
            ticked = grocy.latest_ticked(&listed),
            shelf = grocy.add_stock(&mut household, &bought),
            last = grocy.last_bought(&bought, checks_prices),
            booked = read_if(checks_prices, grocy.bought_on(day, &bought)),
            counted_down = read_if(is_late, grocy.counted_down_since(day, &bought)),
        );
        let with_units =
            if lines.iter().any(|it| it.unit.is_some()) { bought.as_slice() } else { &[] };
        open_items.extend(ticked.into_iter().filter(|it| cart::holds(&household, it, &last)));
        let past = Past::load(grocy, &household, last, with_units).await?;
        grocy.add_tables(&mut household, &NewThings::tables(!past.unstocked.is_empty())).await?;
        grocy.add_listed_products(&mut household, &open_items).await?;
        Ok((household, Data { shelf, past, earlier: Earlier { booked, counted_down }, open_items }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Answer>> {
        let Data { shelf, mut past, earlier, open_items } = data;
        let scope =
            household.notes.check(Scope::of(household, self.tick_off, self.list.as_deref()));
        let (new, labels) = self.provide(household, &mut past);
        let mut plan = new.into_plan(shelf);
        date_undated(household, &mut plan, &past);
        let as_now =
            |item: Item| past.items.iter().find(|it| it.id == item.id).cloned().unwrap_or(item);
        let ticking = Ticking::new(scope.flatten(), open_items.into_iter().map(as_now).collect());
        Ok(self.book(household, (plan, labels), &ticking, (&past, &earlier)))
    }
}

impl StockAdd {
    /// What the purchases need, and the labels that are kept after them.
    fn provide(&self, household: &mut Household, past: &mut Past) -> (NewThings, NewThings) {
        let mut labels = NewThings::new(self.create_missing);
        let (mut new, notes) = (NewThings::new(self.create_missing), household.notes.clone());
        new.named(household, &notes, &catalog::STORES, self.store.as_deref());
        new.named(household, &notes, &catalog::LOCATIONS, self.location.as_deref());
        let store =
            household.stores.find_optional(self.store.as_deref()).ok().flatten().map(|it| it.id);
        let lines = self.items.lines(&notes);
        for (notes, line) in &lines {
            line.provide(household, notes, &mut new, (self.location.as_deref(), past));
            // BAKERY says nothing of the next receipt if this one has it on two things.
            if !lines.iter().any(|(_, other)| line.shares_label_with(other)) {
                labels.is_refused = new.is_refused;
                line.keep_label(household, notes, &mut labels, store);
            }
        }
        (new, labels)
    }

    fn book(
        &self,
        household: &Household,
        (mut plan, mut labels): (Plan, NewThings),
        ticking: &Ticking,
        (past, earlier): (&Past, &Earlier),
    ) -> Planned<Answer> {
        let store =
            household.notes.check(household.stores.find_optional(self.store.as_deref())).flatten();
        let purchased =
            household.notes.check(self.purchase_day(household)).unwrap_or(household.clock.today());
        let location = self.location.as_deref();
        let receipt =
            Receipt { purchased, location, store: store.map(|it| it.id), last: &past.last };
        let (purchases, settled) = self.purchases(household, &receipt, plan.shelf.clone(), earlier);
        let (mut lines, mut bought, mut repricings) = (Vec::new(), Vec::new(), Vec::new());
        for (notes, Purchase { product, entry, wish, quantity, filled_in, repricing }) in purchases
        {
            let addition = plan.shelf.add(product, BookingKind::Purchase, entry.clone());
            let step = plan.step(notes.line(), &product.name, [addition]);
            repricings.extend(repricing.map(|op| (notes.line(), product, op)));
            bought.push(Goods {
                product,
                amount: entry.amount,
                quantity: Some(quantity.clone()),
                note: wish,
                purchased: entry.purchased,
            });
            let shown = Bought {
                booked: Measured::new(household, product.id, entry.amount),
                unit_price: entry.price,
                price: Price::of_purchase(household, product, &quantity, entry.price),
                asked: quantity.asked,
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
        let first = plan.next_step();
        let ticked = ticking.plan(household, &mut plan, &bought);
        for (line, product, op) in repricings {
            plan.aside(line, format!("keep the price of {}", product.name), vec![op]);
        }
        labels.add_steps(&mut plan);
        plan.optional_from(first);
        let is_long = lines.len() > MOST_WHOLE_LINES;
        if is_long {
            plan.name_the_created_only();
        }
        let (store, purchased) =
            (store.map(|it| it.name.clone()), self.purchased.as_ref().map(|_| purchased));
        plan.answer(move |report| {
            let ticked = ticked.unless_left_out(report);
            let items = lines.into_iter().enumerate().map(|(index, (step, line))| {
                let product = line.booked.id;
                Bought {
                    booked: Measured { amount: report.booked(step, |_| true), ..line.booked },
                    in_stock: report.in_stock(product),
                    ticked_off: when_true(ticked.steps_of(index).next().is_some()),
                    transaction: report.transaction(step),
                    undo: report.undo(ticked.steps_of(index).chain([step])),
                    ..line
                }
            });
            let items = items.map(|it| if is_long { it.short() } else { Line::Whole(it.into()) });
            Answer { items: items.collect(), settled, store, purchased, ticked }
        })
    }

    /// The lines as they will be booked, checked one by one and as a whole.
    fn purchases<'a>(
        &self,
        household: &'a Household,
        receipt: &Receipt<'_>,
        mut shelf: Shelf,
        earlier: &Earlier,
    ) -> (Vec<(Diagnostics, Purchase<'a>)>, Option<Settled>) {
        let (notes, mut purchases) = (&household.notes, Vec::new());
        let sums = notes.check(Sums::read(household, self.receipt_total.as_ref(), &self.extras));
        for (notes, line) in self.items.lines(notes) {
            let Some(mut it) = line.resolve(household, &notes, receipt, &shelf) else { continue };
            // The only line of a receipt costs its total.
            if let Some(Some(sums)) = sums.as_ref().filter(|_| self.items.len() == 1) {
                it.entry.price = it.entry.price.or(sums.goods().map(|paid| paid / it.entry.amount));
            }
            let usual = receipt.last.price(household, it.product).filter(|_| !self.confirmed);
            notes.check(prices::require_usual(household, it.product, it.entry.price, usual));
            let first = line.unit_price.as_ref().filter(|_| usual.is_none() && !self.confirmed);
            if let Some(Ok(typed)) =
                first.map(|it| TypedPrice::read(household, "unit_price", it.as_typed()))
            {
                notes.check(typed.require_likely(
                    household,
                    it.product,
                    &it.entry,
                    line.unit.as_deref(),
                ));
            }
            if line.label.is_some() && line.is_bare() && !self.confirmed {
                let last = receipt.last.arrivals(it.product.id);
                notes.check(doubts::about_label(household, it.product, &it.entry, last));
            }
            let arrivals = if self.confirmed { &[] } else { receipt.last.arrivals(it.product.id) };
            let counted_down = earlier.counted_down.get(&it.product.id).copied();
            notes.check(doubts::about_later_count(it.product, &it.entry, arrivals, counted_down));
            shelf.put(it.entry.clone());
            purchases.push((notes, it));
        }
        // With a line that was not understood, no sum says anything.
        let Some(sums) = sums.filter(|_| purchases.len() == self.items.len()) else {
            return (purchases, None);
        };
        let mut entries: Vec<_> = purchases.iter_mut().map(|(_, it)| &mut it.entry).collect();
        let settled =
            sums.and_then(|it| notes.check(it.settle(&mut entries, notes, self.confirmed)));
        notes.check(doubts::about_repeat(household, &entries, &earlier.booked));
        (purchases, settled)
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
