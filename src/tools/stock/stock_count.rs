use super::counting::{Count, Counted, held};
use crate::grocy::Row;
use crate::model::habits::Habits;
use crate::model::own_fields;
use crate::model::quantity::{Said, StockedPacks};
use crate::model::stock::Entry;
use crate::rules::new_things::{NewThings, Past, Wanted};
use crate::tools::prelude::*;
use crate::tools::providing::date_undated;

#[derive(Deserialize, JsonSchema)]
pub struct StockCount {
    #[serde(default)]
    items: Batch<CountItem>,
    /// Set only the stock that is there.
    location: Option<String>,
    /// gone: the lines are all that is in location, so everything else there is counted as 0.
    rest: Option<Rest>,
    /// Create new products, places and units.
    #[serde(default)]
    create_missing: bool,
    /// Settles CHECK_NEEDED.
    #[serde(default)]
    confirmed: bool,
}

// A host that fills every argument takes the first, so that one is harmless.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Rest {
    Kept,
    Gone,
}

#[derive(Deserialize, JsonSchema)]
struct CountItem {
    /// The stored name or a barcode; a plain short name if it is new.
    #[schemars(transform = Rule::NeverDropped)]
    product: String,
    /// 0: none left. Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped)]
    amount: Number,
    /// As it was said; "%" is a share of the stock, so 100 confirms it.
    unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    each: Option<String>,
    location: Option<String>,
    /// Dates any surplus: a date, +3d or never.
    #[schemars(transform = Rule::GivesWayTo("shelf_life_days"))]
    due: Option<String>,
    /// Kept if the product has none.
    group: Option<String>,
    /// Days that it keeps in its place; -1 is never. Estimate it if the product is new or marked ?.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    shelf_life_days: Option<i64>,
    /// It is a new product, not the similar one.
    #[serde(default)]
    new: bool,
    /// amount is a scale reading, with the container.
    #[serde(default)]
    gross: bool,
}

pub struct Data {
    shelf: Shelf,
    past: Past,
    /// The products whose surplus Grocy would give the price of an undone purchase.
    unpriced: Vec<Id<Product>>,
    auto_listing: Option<AutoListing>,
    /// Of the products whose stock a line only confirms.
    habits: Habits,
}

impl WriteTool for StockCount {
    const NAME: &'static str = "stock_count";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Set stock to what is there: inventory, or a first pantry. \
        With rest:\"gone\", this is all that is there. \
        {location:\"Pantry\",create_missing:true,names_seen:\"…\",items:[{product:\"Sugar\",amount:1,unit:\"pack\"},{product:\"Honey\",new:true,amount:400,unit:\"g\",shelf_life_days:-1}]}.";
    type Data = Data;
    type Answer = Items<Counted>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        self.check_arguments()?;
        let lines = self.items.each(|line| line);
        let names = Names::of_products(lines.iter().map(|line| line.product.as_str()));
        let tables = NewThings::tables(
            self.create_missing
                || lines.iter().any(|it| it.new || it.each.is_some() || it.group.is_some()),
        );
        let (mut household, counted) = grocy.household_naming(&names, &tables).await?;
        let may_add = lines.iter().any(|line| line.amount.positive("amount").is_ok());
        let added = if may_add { counted.as_slice() } else { &[] };
        let place = household.locations.search(self.location.as_deref().unwrap_or_default()).ok();
        let place = place.filter(|_| self.rest == Some(Rest::Gone)).map(|it| it.record.id);
        let there: Vec<Entry> =
            grocy.among(catalog::ENTRIES.rows(), columns::LOCATION, place.as_slice()).await?;
        let concerned =
            Vec::from_iter(there.iter().map(|it| it.product).chain(counted.iter().copied()));
        together!(
            shelf = grocy.add_stock(&mut household, &concerned),
            last = grocy.last_bought(added, false)
        );
        household.last_amounts = last.amounts_on(&shelf);
        let mut run_out = shelf.products();
        run_out.retain(|product| may_add && !shelf.has_any(*product));
        let confirmed = self.unchanged(&household, &shelf);
        together!(
            habits = grocy.habits(&household.clock, Some(&confirmed)),
            unpriced = grocy.with_only_undone_additions(run_out),
            auto_listing = grocy.auto_listing(&household, &shelf),
            past = Past::load(
                grocy,
                &household,
                last,
                if lines.iter().any(|it| it.unit.is_some()) { added } else { &[] }
            ),
        );
        let doubts = habits.doubts(&household, &shelf.only(&confirmed), |_, _| true).len();
        let tables = NewThings::tables(!past.unstocked.is_empty() || doubts > 0);
        grocy.add_tables(&mut household, &tables).await?;
        Ok((household, Data { shelf, past, unpriced, auto_listing, habits }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Self::Answer>> {
        self.check_arguments()?;
        let Data { shelf, mut past, unpriced, auto_listing, habits } = data;
        let confirmed = shelf.only(&self.unchanged(household, &shelf));
        let mut plan = self.provide(household, &mut past).into_plan(shelf.clone());
        date_undated(household, &mut plan, &past);
        let mut counts = self.counts(household, &shelf);
        counts.extend(self.rest(household, &shelf, &counts));
        for count in counts.iter().filter(|_| !self.confirmed) {
            count.notes.check(count.require_unmoved(household, &shelf, &past, &counts));
        }
        // Grocy merges entries after an addition, which would spoil the ids that a removal names.
        counts.sort_by_key(|count| count.amount > count.was);
        let mut steps = Vec::new();
        for count in counts {
            let ops = count.correct(
                household,
                &mut plan.shelf,
                &past,
                unpriced.contains(&count.product.id),
            );
            let ops = count.notes.check(ops).unwrap_or_default();
            let step = plan.step(count.notes.line(), &count.product.name, ops);
            if count.location.is_some() {
                plan.counts_one_place(step);
            }
            steps.push((step, count));
        }
        steps.sort_by_key(|(_, count)| count.notes.line().unwrap_or(usize::MAX));
        running_low::list_again(household, auto_listing.as_ref(), &shelf, &mut plan);
        remember_checks(household, &mut plan, &habits, &confirmed);
        Ok(plan.answer(|report| Items {
            items: steps.into_iter().map(|(step, it)| it.shown(report, step)).collect(),
        }))
    }
}

/// A count that changes nothing leaves no row in the journal, so the same doubt would come up every week.
fn remember_checks(household: &mut Household, plan: &mut Plan, habits: &Habits, confirmed: &Shelf) {
    let doubts = habits.doubts(household, confirmed, |_, _| true);
    let (settled, first) =
        (Vec::from_iter(doubts.iter().map(|it| it.product.clone())), plan.next_step());
    for product in settled {
        let mut new = NewThings::new(false);
        let field = new.own_field(household, &own_fields::LAST_CHECKED);
        new.add_steps(plan);
        let mut draft = Draft::at(&catalog::PRODUCTS, product.id);
        let was = product.checked.map(|day| day.to_string());
        let before = Row([(field.name.clone(), was.into())].into_iter().collect());
        draft.before.iter_mut().for_each(|row| row.set(columns::USER_VALUES, before.clone()));
        draft.set_user_value(&field.name, Some(household.clock.today().to_string()));
        plan.aside(None, format!("note that {} was checked", product.name), draft.ops());
    }
    plan.optional_from(first);
}

impl StockCount {
    fn check_arguments(&self) -> Result<()> {
        match (self.rest == Some(Rest::Gone), &self.location) {
            (true, None) => {
                Err(invalid("rest \"gone\" needs location, the one place that was counted."))
            }
            (false, _) if self.items.is_empty() => Err(invalid("product and amount are required.")),
            _ => Ok(()),
        }
    }

    /// The products of which a line says what Grocy has already.
    fn unchanged(&self, household: &Household, shelf: &Shelf) -> Vec<Id<Product>> {
        let count = |line: &CountItem| {
            line.resolve(household, Diagnostics::default(), self.location.as_deref(), shelf)
        };
        let counts = self.items.each(count).into_iter().flatten();
        counts
            .filter(|it| it.amount == it.was && !it.was.is_zero())
            .map(|it| it.product.id)
            .collect()
    }

    /// A count of 0 for all in the place that no line names.
    fn rest(&self, household: &Household, shelf: &Shelf, counts: &[Count]) -> Vec<Count> {
        let location = self.location.as_deref().filter(|_| self.rest == Some(Rest::Gone));
        let Ok(Some(place)) = household.locations.find_optional(location) else {
            return Vec::new();
        };
        let stocked = shelf.products().into_iter().filter_map(|id| household.products.by_id(id));
        let gone = stocked.filter(|it| it.is_current).filter_map(|product| {
            Some(Count {
                notes: household.notes.clone(),
                product: product.clone(),
                amount: Exact::ZERO,
                was: held(shelf, product.id, Some(place.id)).unless_zero()?,
                asked: None,
                seen: Vec::new(),
                location: Some(place.id),
                due: None,
                shelf_life_days: None,
            })
        });
        gone.filter(|it| counts.iter().all(|named| !named.overlaps(it))).collect()
    }

    fn provide(&self, household: &mut Household, past: &mut Past) -> NewThings {
        let (mut new, notes) = (NewThings::new(self.create_missing), household.notes.clone());
        new.named(household, &notes, &catalog::LOCATIONS, self.location.as_deref());
        for (notes, line) in self.items.lines(&notes) {
            let wanted = Wanted {
                product: &line.product,
                unit: line.unit.as_deref(),
                each: line.each.as_deref(),
                location: line.location.as_deref().or(self.location.as_deref()),
                group: line.group.as_deref(),
                shelf_life_days: line.shelf_life_days,
                is_new: Some(line.new),
                is_ingredient: false,
            };
            new.stocked_line(household, &notes, wanted, past);
            let is_bare = line.unit.is_none() && line.each.is_none();
            let found = products::peek(household, &line.product).map(|it| it.product);
            if let Some(product) = found.filter(|it| past.last.arrivals(it.id).is_empty())
                && is_bare
                && line.amount.positive("amount").is_ok()
            {
                notes.check(quantity::require_sold_unit(household, product));
            }
        }
        new
    }

    fn counts(&self, household: &Household, shelf: &Shelf) -> Vec<Count> {
        let mut counts: Vec<Count> = Vec::new();
        let lines = self.items.lines(&household.notes).into_iter().filter_map(|(notes, line)| {
            line.resolve(household, notes, self.location.as_deref(), shelf)
        });
        for count in lines.flat_map(|count| count.or_its_childrens(household, shelf)) {
            match counts
                .iter()
                .find(|earlier| earlier.overlaps(&count))
                .and_then(|it| it.notes.line())
            {
                Some(earlier) => count.notes.refuse(invalid(format!(
                    "Item {earlier} counts the same {} already. Give one total.",
                    count.product.name
                ))),
                None => counts.push(count),
            }
        }
        counts
    }
}

impl CountItem {
    fn resolve(
        &self,
        household: &Household,
        notes: Diagnostics,
        place: Option<&str>,
        shelf: &Shelf,
    ) -> Option<Count> {
        let picked = notes.check(products::find_active(household, &self.product));
        let amount = notes.check(self.amount.not_negative("amount"));
        let location =
            notes.check(household.locations.find_optional(self.location.as_deref().or(place)));
        let due =
            notes.check(self.due.as_deref().map(|due| household.clock.due("due", due)).transpose());
        let picked = picked?;
        if picked.stock_id.is_some() {
            notes.refuse(invalid("That code names one entry, and a count sets the whole stock. Name the product, or edit the entry with record_update."));
        }
        let (product, place) = (picked.product.clone(), location.flatten().map(|it| it.id));
        let was = held(shelf, product.id, place);
        let there = shelf.entries(product.id).filter(|it| place.is_none() || it.location == place);
        let packs = StockedPacks::of(household, &product, there);
        let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
        let said = Said { unit, each, stock: Some(was), packs: Some(&packs) };
        if was.is_zero() && said.unit.is_some_and(|unit| quantity::is_share(household, unit)) {
            notes.refuse(invalid(format!(
                "Grocy has no {} there to take a share of. Give an amount.",
                product.name
            )));
        }
        let figure = amount.unwrap_or(Exact::ZERO);
        let quantity = notes.check(quantity::measure_as_said(
            household,
            &picked,
            figure,
            said,
            Purpose::Counting.or_weighing(self.gross),
        ))?;
        let tare = if self.gross { notes.check(product.container_weight())? } else { Exact::ZERO };
        let (location, _, _) = (place, location?, amount?);
        let amount = quantity::in_whole_pieces(
            household,
            &product,
            said,
            quantity.or_exactly(was + tare) - tare,
        );
        if amount < Exact::ZERO {
            notes.refuse(invalid(format!(
                "A gross reading cannot be below the container's own {tare}."
            )));
            return None;
        }
        Some(Count {
            notes,
            product,
            amount,
            was,
            seen: packs.in_size_of(household, picked.product, &quantity),
            asked: quantity.asked,
            location,
            due: due?,
            shelf_life_days: self.shelf_life_days,
        })
    }
}

#[cfg(test)]
#[path = "stock_count_test.rs"]
mod tests;
