use super::moves::{Move, Moved, Moves, obstacle};
use super::sources::Sources;
use crate::model::Location;
use crate::model::quantity::{Said, StockedPacks};
use crate::model::stock::{Entry, Want};
use crate::rules::new_things::{NewThings, presets};
use crate::tools::answers::Answers;
use crate::tools::input::required;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockMove {
    items: Batch<MoveItem>,
    /// Create a new location.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct MoveItem {
    /// Name or barcode.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("group"))]
    product: Option<String>,
    /// Required.
    to_location: Option<String>,
    from_location: Option<String>,
    /// Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    #[schemars(transform = Rule::GivesWayTo("all"))]
    amount: Option<Number>,
    /// All of it. With no product, a whole from_location or group.
    #[schemars(transform = Rule::GivesWayTo("amount"))]
    #[serde(default)]
    all: bool,
    unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    each: Option<String>,
    /// One stock entry's id, from product_get.
    #[schemars(transform = Rule::NeverDropped)]
    entry: Option<String>,
    /// A product group, in place of product.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("product"))]
    group: Option<String>,
    /// A new due date for what is moved.
    #[schemars(transform = Rule::GivesWayTo("shelf_life_days"))]
    due: Option<String>,
    /// Days that it keeps once frozen or thawed. Estimate it whenever it is either.
    #[schemars(transform = Rule::ZeroIsAbsent, transform = Rule::GivesWayTo("due"))]
    shelf_life_days: Option<i64>,
}

#[derive(Serialize)]
pub struct Answer {
    left: Vec<Left>,
    #[serde(flatten)]
    moved: Answers<Moved>,
}

/// What stays behind when a whole location or group is moved.
#[derive(Serialize)]
struct Left {
    #[serde(flatten)]
    stock: Measured,
    location: String,
    reason: String,
}

impl WriteTool for StockMove {
    const NAME: &'static str = "stock_move";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Move stock to another location; freeze or thaw it. \
        {to_location:\"Freezer\",items:[{product:\"Bread\",amount:1},{product:\"Peas\",all:true,shelf_life_days:240}]}.";
    type Data = Shelf;
    type Answer = Answer;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Shelf)> {
        let lines = self.items.lines(&grocy.call.notes);
        let names = Names::of_products(lines.iter().filter_map(|(_, it)| it.product.as_deref()));
        let mut tables =
            NewThings::tables(self.create_missing || lines.iter().any(|(_, it)| it.each.is_some()));
        if names.products.len() == lines.len() {
            let (mut household, shelf) = grocy.household_and_stock(&names, &tables).await?;
            let units = lines.iter().filter_map(|(_, it)| it.unit.as_deref()).map(Some).collect();
            household.last_amounts = grocy.last_amounts(&household, &shelf, units).await?;
            return Ok((household, shelf));
        }
        // A line with no product moves a whole location or group.
        tables.extend([&catalog::PRODUCTS, &catalog::GROUPS]);
        together!(shelf = grocy.whole_shelf(), named = grocy.household_naming(&names, &tables));
        Ok((named.0, shelf))
    }

    fn plan(&self, household: &mut Household, shelf: Shelf) -> Result<Planned<Answer>> {
        let lines = self.items.lines(&household.notes);
        let moves_all = lines.iter().any(|(_, it)| it.product.is_none());
        let is_list = self.items.is_listed() || moves_all;
        let mut new = NewThings::new(self.create_missing);
        for (notes, line) in &lines {
            new.named(household, notes, &catalog::LOCATIONS, line.to_location.as_deref());
            if let Some(product) = &line.product {
                let (unit, each) = (line.unit.as_deref(), line.each.as_deref());
                new.in_passing(|it| it.each(household, notes, product, unit, each));
            }
        }
        let (mut moves, mut left) = (Moves::after(new.into_plan(shelf)), Vec::new());
        for (notes, line) in &lines {
            let to = required("to_location", &line.to_location);
            let to = notes.check(to.and_then(|it| household.locations.find_active(it))).cloned();
            let from =
                notes.check(household.locations.find_optional(line.from_location.as_deref()));
            let due = line.due.as_deref().map(|it| household.clock.due("due", it));
            let way = notes.check(due.transpose()).zip(from).zip(to.as_ref());
            let days = notes.check(presets::check_days(line.shelf_life_days)).flatten();
            let way = way.map(|((due, from), to)| Way { from, to, due, days });
            notes.check(match &line.product {
                Some(product) => line.move_product(household, notes, product, way, &mut moves),
                None => line.move_all(household, notes, way, &mut moves).map(|it| left.extend(it)),
            });
        }
        if moves_all {
            moves.watch_only_what_moves();
        }
        Ok(moves.answer(move |report, moved| Answer {
            left,
            moved: Answers::new(report, is_list, moved),
        }))
    }
}

#[derive(Clone, Copy)]
struct Way<'a> {
    from: Option<&'a Location>,
    to: &'a Location,
    due: Option<Date>,
    days: Option<i64>,
}

impl Way<'_> {
    fn starting_in(self, from: &Location, notes: &Diagnostics) -> Result<Move> {
        if from.id == self.to.id {
            return Err(invalid(format!(
                "It is in {} already. Give another to_location.",
                from.name
            )));
        }
        let (from, to) = (from.clone(), self.to.clone());
        Ok(Move {
            line: notes.line(),
            from,
            to,
            want: Want::default(),
            due: self.due,
            days: self.days,
            named: None,
        })
    }
}

impl MoveItem {
    /// With no `way`, it only notes the line's other problems.
    fn move_product(
        &self,
        household: &Household,
        notes: &Diagnostics,
        product: &str,
        way: Option<Way<'_>>,
        moves: &mut Moves,
    ) -> Result<()> {
        let picked = notes.check(products::find_active(household, product));
        let amount = notes.check(input::amount_or_all(self.amount.as_ref(), self.all, false));
        if self.group.is_some() {
            return Err(invalid("Give either product or group."));
        }
        let Some(picked) = picked else { return Ok(()) };
        // Whatever is wrong with the unit belongs in the first answer.
        let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
        let check_unit = || _ = notes.check(quantity::check_unit(household, &picked, unit, each));
        let (Some(amount), Some(way)) = (amount, way) else {
            check_unit();
            return Ok(());
        };
        let (product, shelf) = (picked.product, &moves.plan.shelf);
        let sources =
            Sources::of(household, shelf, &picked, (self.entry.as_deref(), false), obstacle)
                .inspect_err(|_| check_unit())?;
        let measure = |stock, packs: Option<&StockedPacks>| {
            let said = Said { unit, each, stock: Some(stock), packs };
            amount
                .map(|it| quantity::measure_as_said(household, &picked, it, said, Purpose::Using))
                .transpose()
        };
        let from = match way.from {
            None => only_source(household, shelf, product, &sources, way.to),
            named => Ok(named),
        };
        let Some(from) = from.inspect_err(|_| check_unit())? else {
            check_unit();
            let asked = measure(Exact::ZERO, None).ok().flatten().map(|it| it.in_stock_units());
            let scope = format!(" outside {}", way.to.name);
            return Err(shelf.shortage(household, product, asked, Exact::ZERO, &scope));
        };
        let (start, entry) = (
            way.starting_in(from, notes).inspect_err(|_| check_unit())?,
            sources.entry.map(|it| it.id),
        );
        let want = Want { location: Some(from.id), entry, ..Want::default() };
        let there = shelf.family_sum(&sources.family, |it| want.covers(it));
        let packs = StockedPacks::of(
            household,
            product,
            shelf.entries(product.id).filter(|it| want.covers(it)),
        );
        let quantity = measure(there, Some(&packs))?;
        let asked = quantity.as_ref().map(|it| it.or_exactly(there));
        if there.is_zero() || asked.is_some_and(|asked| asked.exceeds(there)) {
            return Err(shelf.shortage(
                household,
                product,
                asked,
                there,
                &format!(" to move in {}", from.name),
            ));
        }
        let whole = quantity.as_ref().and_then(|it| packs.entry_for(household, product, it));
        let (asked, mut want) = (asked.unwrap_or(there), Want { entry: entry.or(whole), ..want });
        if way.to.is_freezer {
            want = shelf.preferring_fresh(household, &sources.family, asked, want);
            // Whole packs that are put by are sealed ones.
            want.is_sealed =
                quantity.as_ref().is_some_and(|it| it.is_whole_packs(household, product))
                    && shelf.has_enough(&sources.family, asked, Want { is_sealed: true, ..want });
        }
        let it =
            Move { want, named: Some((product.id, quantity.and_then(|it| it.asked))), ..start };
        let shares = shelf.shares(&sources.family, asked, want);
        shares
            .into_iter()
            .try_for_each(|(member, share)| moves.add(household, member, share, it.clone()))
    }

    /// A whole location or group. Returns what cannot be moved.
    fn move_all(
        &self,
        household: &Household,
        notes: &Diagnostics,
        way: Option<Way<'_>>,
        moves: &mut Moves,
    ) -> Result<Vec<Left>> {
        let is_whole = (self.all || self.group.is_some())
            && (self.group.is_some() || self.from_location.is_some());
        if !is_whole || self.amount.is_some() || self.entry.is_some() {
            return Err(invalid(
                "product is required, unless all: true moves a whole from_location or group.",
            ));
        }
        let group = household.groups.find_optional(self.group.as_deref())?;
        let Some(way) = way else { return Ok(Vec::new()) };
        let places: Vec<&Location> = match way.from {
            Some(from) => vec![from],
            None => household.locations.iter().filter(|it| it.id != way.to.id).collect(),
        };
        let (mut left, before) = (Vec::new(), moves.count());
        for from in places {
            let start = way.starting_in(from, notes)?;
            for product in household
                .products
                .iter()
                .filter(|it| group.is_none_or(|group| it.group == Some(group.id)))
            {
                let there = moves.plan.shelf.sum(product.id, |it| it.location == Some(from.id));
                if there.is_zero() {
                    continue;
                }
                let is_movable = household.products.active(product).and_then(obstacle);
                if let Err(problem) =
                    is_movable.and_then(|()| moves.add(household, product, there, start.clone()))
                {
                    if problem.code == Code::DetailsNeeded {
                        notes.refuse(problem.with_advice("Give each product that lacks them an item of its own, before this one."));
                        continue;
                    }
                    let stock = Measured::new(household, product.id, there);
                    left.push(Left {
                        stock,
                        location: from.name.clone(),
                        reason: problem.message.to_string(),
                    });
                }
            }
        }
        if moves.count() == before && notes.checked().is_ok() {
            let of = group.map(|it| format!(" of {}", it.name)).unwrap_or_default();
            let place =
                way.from.map_or(format!("outside {}", way.to.name), |it| format!("in {}", it.name));
            let message = format!("There is no stock{of} {place} that can be moved.");
            return Err(Code::InsufficientStock.because(message).with("left", left));
        }
        Ok(left)
    }
}

fn only_source<'a>(
    household: &'a Household,
    shelf: &Shelf,
    product: &Product,
    Sources { family, entry }: &Sources<'_>,
    to: &Location,
) -> Result<Option<&'a Location>> {
    if let Some(entry) = entry {
        return Ok(household.locations.by_id(entry.location));
    }
    let holds_some = |it: &&Location| {
        let is_there = |entry: &Entry| entry.location == Some(it.id);
        it.id != to.id && family.iter().any(|(member, _)| shelf.entries(member.id).any(is_there))
    };
    match household.locations.iter().filter(holds_some).collect::<Vec<_>>().as_slice() {
        [] => Ok(None),
        [only] => household.locations.active(only).map(Some),
        several => Err(Code::AmbiguousName
            .because(format!(
                "{} is in several places. Ask which, and give it as from_location.",
                product.name
            ))
            .with(
                "candidates",
                several.iter().map(|location| location.brief()).collect::<Vec<_>>(),
            )),
    }
}

#[cfg(test)]
#[path = "stock_move_test.rs"]
mod tests;
