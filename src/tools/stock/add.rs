use super::receipt_line::{Line, Purchase, Receipt};
use super::ticking::{Scope, Ticked, Ticking};
use crate::model::prices::{LastBought, Price};
use crate::model::stock::Kind;
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockAdd {
    items: Batch<Line>,
    store: Option<String>,
    purchased: Option<String>,
    location: Option<String>,
    #[serde(default)]
    create_missing: bool,
    #[serde(default)]
    tick_off: bool,
    list: Option<String>,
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
        {product:\"Apples\",amount:2.3,unit:\"lb\",unit_price:1.5}]}. \
        Use plain short names (or a barcode), and only a location that was said. \
        No unit means stock units, so give one for packs and counted things; \
        each says what one unit holds. label: the receipt's text; alone it finds the product next time. \
        create_missing creates new products, stores, places and units; new: it is not the similar product. \
        due: a date, +3d or never; default is the shelf life. gross: a scale reading. tick_off ticks the shopping list.";
    type Answer = Answer;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Answer>> {
        home.narrow();
        let named = |master: &mut Master| {
            [&master.clock as &dyn Demand, &master.units].into_iter().for_each(Demand::want);
            let scope = master.notes.check(Scope::of(master, self.tick_off, self.list.as_deref()));
            let picked =
                self.items.each(|line| line.pick(master).ok().map(|it| (line, it.product)));
            // Four requests go at once, and a barcode takes the place of these.
            if !master.barcodes.awaits_a_part() && master.products.awaits_a_part() {
                master.locations.want();
            }
            let named = picked.into_iter().flatten();
            let named = named.map(|(line, it)| (it.id, line.may_price_packs(master, it)));
            Ok((scope.flatten(), named.collect::<Vec<_>>()))
        };
        let grocy = home.grocy;
        let items = async { if self.tick_off { grocy.open_items().await } else { Ok(Vec::new()) } };
        together!(read = home.work_out(named), items = items);
        let (ticking, named) = (Ticking::new(read.0, items), read.1);
        let bought: Vec<_> = named.iter().map(|(id, _)| *id).collect();
        let in_question =
            named.iter().filter(|(_, is_in_doubt)| *is_in_doubt || self.store.is_none());
        let (in_question, doubts): (Vec<_>, Vec<_>) = in_question.copied().unzip();
        let look = |master: &Master| {
            master.locations.want();
            self.store.iter().for_each(|_| master.stores.want());
            bought.iter().for_each(|product| _ = master.conversions.about(*product));
            ticking.look(master, &bought);
        };
        together!(
            shelf = grocy.shelf(&bought),
            last = grocy.last_bought(&in_question, doubts.contains(&true)),
            _read = home.look(look),
        );
        home.work_out(|master| {
            let plan = self.provide(master).into_plan(shelf.clone());
            Ok(self.book(master, plan, &ticking, &last))
        })
        .await
    }
}

impl StockAdd {
    fn provide(&self, master: &mut Master) -> NewThings {
        let (mut new, notes) = (NewThings::new(self.create_missing), master.notes.clone());
        new.named(master, &notes, &catalog::STORES, self.store.as_deref());
        new.named(master, &notes, &catalog::LOCATIONS, self.location.as_deref());
        let store =
            master.stores.find_optional(self.store.as_deref()).ok().flatten().map(|it| it.id);
        for (notes, line) in self.items.lines(&notes) {
            line.provide(master, &notes, &mut new, (self.location.as_deref(), store));
        }
        new
    }

    fn book(
        &self,
        master: &Master,
        mut plan: Plan,
        ticking: &Ticking,
        last: &LastBought,
    ) -> Planned<Answer> {
        let store =
            master.notes.check(master.stores.find_optional(self.store.as_deref())).flatten();
        let purchased =
            master.notes.check(self.purchase_day(master)).unwrap_or(master.clock.today());
        let location = self.location.as_deref();
        let receipt = Receipt { purchased, location, store: store.map(|it| it.id), last };
        let (mut lines, mut bought) = (Vec::new(), Vec::new());
        for (notes, line) in self.items.lines(&master.notes) {
            let Some(purchase) = line.resolve(master, &notes, &receipt, &plan.shelf) else {
                continue;
            };
            let Purchase { product, entry, asked, filled_in, repricing } = purchase;
            let addition = plan.shelf.add(product, Kind::Purchase, entry.clone());
            let step = plan.step(notes.line(), &product.name, [addition]);
            if let Some(op) = repricing {
                plan.aside(notes.line(), format!("keep the price of {}", product.name), vec![op]);
            }
            bought.push((product, entry.amount));
            let shown = Bought {
                booked: Measured::new(master, product.id, entry.amount),
                asked,
                unit_price: entry.price,
                price: Price::beside(master, product.id, entry.price),
                due: dates::shown_due(entry.due),
                location: master.locations.name_of(entry.location),
                store: master.stores.name_of(entry.store.filter(|_| store.is_none())),
                filled_in,
                in_stock: None,
                ticked_off: None,
                transaction: None,
                undo: String::new(),
            };
            lines.push((step, shown));
        }
        let ticked = ticking.plan(master, &mut plan, &bought);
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

    fn purchase_day(&self, master: &Master) -> Result<Date> {
        let today = master.clock.today();
        let Some(typed) = &self.purchased else { return Ok(today) };
        match master.when("purchased", typed, Looking::Back)? {
            (day, _) if day > today => {
                Err(invalid(format!("purchased {day} is in the future; Grocy's date is {today}.")))
            }
            (day, _) => Ok(day),
        }
    }
}
