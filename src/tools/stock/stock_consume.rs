use super::opening::{self, Opened, Opening};
use super::using::Taking;
use crate::model::kinds::List;
use crate::model::prices::LastBought;
use crate::model::shopping;
use crate::model::shopping::Item;
use crate::model::stock::{Action, BookingKind, Handled, Reason, Sourcing};
use crate::model::{Label, Location, prices};
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockConsume {
    items: Batch<ConsumeItem>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ConsumeItem {
    /// Name or barcode.
    #[schemars(transform = Rule::NeverDropped)]
    pub product: String,
    /// Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    #[schemars(transform = Rule::GivesWayTo("all"))]
    pub amount: Option<Number>,
    /// All of it, in place of amount.
    #[serde(default)]
    #[schemars(transform = Rule::GivesWayTo("amount"))]
    pub all: bool,
    /// As it was said; "%" is a share of the stock.
    pub unit: Option<String>,
    /// What one unit holds: "125 g". Give it for cups, spoons, slices or pieces of what may be stocked
    /// by weight.
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    pub each: Option<String>,
    /// Take it only from there.
    pub location: Option<String>,
    /// One stock entry's id, from product_get.
    #[schemars(transform = Rule::NeverDropped)]
    pub entry: Option<String>,
    /// Take only stock that is past its date.
    pub only: Option<Only>,
    /// It was thrown away.
    #[serde(default)]
    pub spoiled: bool,
    /// It was refunded: not eaten, wasted or spent. With all or no amount, the whole last purchase.
    #[serde(default)]
    pub returned: bool,
    /// amount is the scale reading afterwards.
    #[serde(default)]
    pub gross: bool,
    /// Also take child products.
    #[serde(default)]
    pub substitute: bool,
    /// Also open the next one.
    #[serde(default)]
    pub open_next: bool,
    /// Also put it on the shopping list.
    #[serde(default)]
    pub to_list: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Only {
    Expired,
    Overdue,
}

pub struct Data {
    shelf: Shelf,
    /// The usual list and its open items, if a line has `to_list`.
    list: Option<(Label<List>, Vec<Item>)>,
    auto_listing: Option<AutoListing>,
    /// If a line is a refund.
    last: LastBought,
}

#[derive(Serialize)]
pub struct Used {
    #[serde(flatten)]
    booked: Measured,
    instead_of: Option<String>,
    asked: Option<String>,
    filled_in: Vec<&'static str>,
    taken_from: Vec<String>,
    spoiled: Option<bool>,
    returned: Option<bool>,
    refund: Option<Exact>,
    in_stock: Option<Exact>,
    opened_next: Vec<Opened>,
    listed_on: Option<String>,
    transaction: Option<String>,
    undo: String,
}

impl WriteTool for StockConsume {
    const NAME: &'static str = "stock_consume";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Use up, eat, throw away or return stock for a refund. \
        {product:\"egg\",amount:2,unit:\"piece\"}, or {items:[{product:\"milk\",amount:50,unit:\"%\"},\
        {product:\"flour\",amount:2,unit:\"cup\",each:\"125 g\"},{product:\"yoghurt\",all:true,only:\"expired\",spoiled:true}]}.";
    type Data = Data;
    type Answer = Items<Used>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let lines = self.items.each(|line| line);
        let names = Names::of_products(lines.iter().map(|line| line.product.as_str()));
        let lists_any = lines.iter().any(|line| line.to_list);
        let mut tables = NewThings::tables(lines.iter().any(|line| line.each.is_some()));
        tables.extend(lists_any.then_some(&catalog::LISTS));
        together!(
            stock = grocy.household_and_stock(&names, &tables),
            items = read_if(lists_any, grocy.open_items()),
        );
        let ((mut household, shelf), mut list) = (stock, None);
        if lists_any {
            let usual = shopping::list(&household, None)?.clone();
            items.retain(|item| item.list == usual.id);
            grocy.add_listed_products(&mut household, &items).await?;
            list = Some((usual, items));
        }
        let (products, returns_any) = (shelf.products(), lines.iter().any(|line| line.returned));
        let units = lines.iter().filter_map(|line| line.unit.as_deref()).map(Some).collect();
        together!(
            auto_listing = grocy.auto_listing(&household, &shelf),
            last = read_if(returns_any, grocy.every_arrival(&products)),
            amounts = grocy.last_amounts(&household, &shelf, units),
        );
        household.last_amounts = amounts;
        Ok((household, Data { shelf, list, auto_listing, last }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Self::Answer>> {
        let Data { shelf, mut list, auto_listing, last } = data;
        let mut new = NewThings::new(false);
        for (notes, line) in self.items.lines(&household.notes) {
            let (unit, each) = (line.unit.as_deref(), line.each.as_deref());
            new.in_passing(|it| it.each(household, &notes, &line.product, unit, each));
        }
        let (mut plan, mut uses) = (new.into_plan(shelf.clone()), Vec::new());
        for (notes, line) in self.items.lines(&household.notes) {
            uses.extend(line.book(household, notes, list.as_mut(), &last, &mut plan));
        }
        // Opening splits entries, whose new ids a later use could not name.
        let mut handled = Handled::default();
        for it in uses.iter_mut().filter(|it| it.opens_next) {
            it.open_next(household, &mut plan, &mut handled);
        }
        if list.is_none() {
            running_low::list_again(household, auto_listing.as_ref(), &shelf, &mut plan);
        }
        Ok(plan.answer(move |report| Items {
            items: uses.into_iter().flat_map(|it| it.shown(report)).collect(),
        }))
    }
}

/// A line that is in the plan.
struct Use {
    notes: Diagnostics,
    step: StepId,
    named: Product,
    /// The products that it takes from.
    members: Vec<Id<Product>>,
    asked: Option<String>,
    filled_in: Vec<&'static str>,
    sourcing: Sourcing,
    is_spoiled: bool,
    /// The amount that went back, and what it had cost.
    returned: Option<(Exact, Exact)>,
    /// The list that it is on, with the step that put it there.
    listed: Option<(String, Option<StepId>)>,
    opens_next: bool,
    place: Option<Id<Location>>,
    openings: Vec<Opening>,
}

impl Use {
    /// Of the same product if any is left, and in the same place if the line named one. The use stands
    /// even if there is nothing to open.
    fn open_next(&mut self, household: &Household, plan: &mut Plan, handled: &mut Handled) {
        let same = self.members.iter().rfind(|it| plan.shelf.has_any(**it));
        let product = same.copied().unwrap_or(self.named.id);
        let there = plan
            .shelf
            .entries(product)
            .filter(|it| self.place.is_some() && it.location == self.place);
        let entry = there.filter(|it| !it.is_open && !it.id.is_planned()).min_by_key(|it| it.due);
        let next = opening::one_of(product, entry.map(|it| it.id));
        match next.open(household, &self.notes, plan, handled) {
            Ok(openings) => self.openings = openings.unwrap_or_default(),
            Err(problem) if matches!(problem.code, Code::InsufficientStock | Code::UnitNeeded) => {
                let name = &self.named.name;
                self.notes.warn_of("No whole pack is left to open, so none was opened", name);
            }
            Err(problem) => self.notes.refuse(problem),
        }
    }

    fn shown(self, report: &Report) -> Vec<Used> {
        let listed = self.listed.filter(|(_, step)| !step.is_some_and(|it| report.is_left_out(it)));
        let (step, (mut listed_on, listing)) = (self.step, listed.unzip());
        let opening_steps = self.openings.iter().map(|it| it.step);
        let undo = report.undo(opening_steps.chain(listing.flatten()).chain([step]));
        let mut opened_next: Vec<_> =
            self.openings.into_iter().map(|it| it.shown(report)).collect();
        let shown = |product: Id<Product>| {
            let used = report
                .booked(step, |row| row.product == product && row.kind == BookingKind::Consume);
            Used {
                booked: Measured::new(
                    &report.household,
                    product,
                    self.returned.map_or(used, |it| it.0),
                ),
                returned: self.returned.map(|_| true),
                refund: self.returned.and_then(|(_, paid)| prices::money(paid).unless_zero()),
                instead_of: (product != self.named.id).then(|| self.named.name.clone()),
                asked: self.asked.clone(),
                filled_in: self.filled_in.clone(),
                taken_from: self.sourcing.places(product),
                spoiled: when_true(self.is_spoiled && self.returned.is_none()),
                in_stock: report.in_stock(product),
                opened_next: std::mem::take(&mut opened_next),
                listed_on: listed_on.take(),
                transaction: report.transaction(step),
                undo: undo.clone(),
            }
        };
        self.members.into_iter().map(shown).collect()
    }
}

impl ConsumeItem {
    fn book(
        &self,
        household: &mut Household,
        notes: Diagnostics,
        list: Option<&mut (Label<List>, Vec<Item>)>,
        last: &LastBought,
        plan: &mut Plan,
    ) -> Option<Use> {
        let Taking { named, asked, filled_in, takes, returns } =
            self.resolve(household, &notes, (&mut plan.shelf, last))?;
        let parts = takes.iter().flat_map(|take| &take.parts).filter(|_| self.location.is_none());
        let sourcing = Sourcing::of(household, parts.map(|it| (it.product, it.location)));
        let (named, mut members) =
            (named.clone(), Vec::from_iter(takes.iter().map(|it| it.product)));
        members.extend(self.returned.then_some(named.id));
        members.dedup();
        let given_back = returns.iter().filter_map(|action| match action {
            Action::Edit(edit) => {
                Some(((edit.before.amount - edit.after.amount).shown(), edit.before.price))
            }
            _ => None,
        });
        let add = |(all, paid), (amount, price): (Exact, Option<Exact>)| {
            (all + amount, paid + amount * price.unwrap_or_default())
        };
        let returned = self.returned.then(|| given_back.fold((Exact::ZERO, Exact::ZERO), add));
        // Listed afterwards, it would be there twice wherever Grocy lists what runs low by itself.
        let listed = list.filter(|_| self.to_list).map(|list| {
            (list.0.name.clone(), running_low::list(household, &notes, &named, list, plan))
        });
        let reason = if self.spoiled { Reason::Spoiled } else { Reason::Used };
        let step =
            plan.step(notes.line(), &named.name, Action::consuming(takes, reason).chain(returns));
        let place =
            household.locations.find_optional(self.location.as_deref()).ok()?.map(|it| it.id);
        let (is_spoiled, opens_next, openings) = (self.spoiled, self.open_next, Vec::new());
        Some(Use {
            notes,
            step,
            named,
            members,
            asked,
            filled_in,
            sourcing,
            is_spoiled,
            returned,
            listed,
            opens_next,
            place,
            openings,
        })
    }
}

#[cfg(test)]
#[path = "stock_consume_test.rs"]
mod tests;
