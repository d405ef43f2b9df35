//! What could be tidied among the products, each with the call that mends it.

use std::collections::{BTreeMap, BTreeSet};

use super::Question;
use super::question::{ROWS, Scope};
use crate::catalog::routes::stock_journal;
use crate::grocy::columns::BOOKED_AT;
use crate::model::Conversion;
use crate::model::kitchen::Recipe;
use crate::model::stock::{Booking, Entry, days_in};
use crate::tools::prelude::*;

const YEAR: i64 = 365;
/// Stands in a call for what only the household knows.
const UNKNOWN: &str = "?";

#[derive(Serialize)]
pub struct Tidy {
    total: usize,
    found: BTreeMap<&'static str, usize>,
    #[serde(flatten)]
    rows: Listing,
}

#[derive(Serialize)]
struct Finding {
    kind: &'static str,
    name: String,
    why: String,
    /// A merge has no undo, and only a person can tell Pepper from Peppers. So twins have none.
    call: Option<Call>,
}

#[derive(Serialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case")]
enum Call {
    RecordUpdate { entity: &'static str, record: String, fields: [Field; 1] },
    StockCount { items: [Count; 1] },
}

#[derive(Serialize)]
struct Field {
    name: &'static str,
    value: String,
}

impl Field {
    fn new(name: &'static str, value: Option<String>) -> Self {
        Self { name, value: value.unwrap_or_else(|| UNKNOWN.into()) }
    }
}

#[derive(Serialize)]
struct Count {
    product: String,
    amount: Exact,
}

fn update<T>(
    entity: &catalog::Entity,
    id: Id<T>,
    name: &'static str,
    value: Option<String>,
) -> Call {
    let fields = [Field::new(name, value)];
    Call::RecordUpdate { entity: entity.name, record: id.reference(), fields }
}

pub struct Data {
    scope: Scope,
    shelf: Shelf,
    idle: BTreeSet<Id<Product>>,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    together!(shelf = grocy.whole_shelf(), household = asked.household(grocy));
    let scope = asked.scope(&household)?;
    let idle = idle_for_a_year(grocy, &household, &scope).await?;
    if !idle.is_empty() {
        grocy.add_tables(&mut household, &[&catalog::RECIPES, &catalog::INGREDIENTS]).await?;
    }
    Ok((household, Data { scope, shelf, idle }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<Tidy> {
    let Data { scope, shelf, idle } = data;
    let products = || household.products.current().filter(|it| scope.has(it.id));
    let in_use = || products().filter(|it| !idle.contains(&it.id));
    let mut twins = household.products.twins();
    twins.retain(|(one, other)| scope.has(one.id) || scope.has(other.id));
    let mut merged = BTreeSet::new();
    let kinds: [Vec<Finding>; 4] = [
        twins.into_iter().filter_map(|pair| duplicate(&shelf, pair, &mut merged)).collect(),
        in_use().flat_map(|it| placeholders(household, it)).collect(),
        products()
            .filter(|it| idle.contains(&it.id))
            .map(|it| unused(household, &shelf, it))
            .collect(),
        in_use().filter_map(|it| no_shelf_life(household, &shelf, it)).collect(),
    ];
    let found: BTreeMap<_, _> =
        kinds.iter().filter_map(|all| Some((all.first()?.kind, all.len()))).collect();
    // The kinds take turns, so that the first page shows each.
    let mut rows: Vec<_> = kinds.into_iter().flat_map(|all| all.into_iter().enumerate()).collect();
    rows.sort_by_key(|(turn, _)| *turn);
    Ok(Tidy { total: rows.len(), found, rows: asked.page(ROWS)?.fill(rows, |(_, it)| it) })
}

/// The products that are older than a year, and in whose family nothing came or went within it.
async fn idle_for_a_year(
    grocy: Loader<'_>,
    household: &Household,
    scope: &Scope,
) -> Result<BTreeSet<Id<Product>>> {
    let (start, mut busy, mut old) =
        (household.clock.in_days(-YEAR), BTreeSet::new(), BTreeSet::new());
    let note = |row: Booking| match row.day() {
        Some(day) if day < start => _ = old.insert(row.product),
        _ if row.is_addition() || row.is_removal() => {
            busy.extend(
                [row.product]
                    .into_iter()
                    .chain(household.products.by_id(row.product).and_then(|it| it.parent)),
            );
        }
        _ => {}
    };
    grocy.not_undone((stock_journal(), Some(start)), None, note).await?;
    let quiet: Vec<_> = household
        .products
        .current()
        .filter(|it| scope.has(it.id) && !busy.contains(&it.id))
        .collect();
    old.extend(quiet.iter().filter(|it| it.created.is_some_and(|day| day < start)).map(|it| it.id));
    // A merge leaves a product with a journal that is older than it is.
    let young: Vec<_> = quiet.iter().map(|it| it.id).filter(|id| !old.contains(id)).collect();
    let earlier = (stock_journal().filter(BOOKED_AT, "<", start), None);
    grocy.not_undone(earlier, Some(&young), |row| _ = old.insert(row.product)).await?;
    Ok(quiet.into_iter().map(|it| it.id).filter(|id| old.contains(id)).collect())
}

/// `merged` are those that an earlier finding does away with.
fn duplicate(
    shelf: &Shelf,
    (older, newer): (&Product, &Product),
    merged: &mut BTreeSet<Id<Product>>,
) -> Option<Finding> {
    let is_family = older.parent == Some(newer.id) || newer.parent == Some(older.id);
    if is_family || merged.contains(&older.id) || merged.contains(&newer.id) {
        return None;
    }
    let keeps_newer = shelf.has_any(newer.id) && !shelf.has_any(older.id);
    let (keep, remove) = if keeps_newer { (newer, older) } else { (older, newer) };
    merged.insert(remove.id);
    let why = format!(
        "Much like {}. If the person says that they are one thing, record_merge joins them.",
        keep.name
    );
    Some(Finding { kind: "duplicate", name: remove.name.clone(), why, call: None })
}

fn placeholders(household: &Household, product: &Product) -> Vec<Finding> {
    let is_suspect = |row: &&Conversion| row.to == product.stock_unit && row.factor == Exact::ONE;
    let finding = |row: &Conversion| {
        let [from, to] =
            [row.from, row.to].map(|unit| household.units.name_of(unit).unwrap_or_default());
        let is_wrong = row.cannot_be_true(&household.units);
        // A bottle may well be a litre, and a pack a bag.
        let is_doubtful = household.units.by_id(row.to)?.known == Some(crate::model::Known::PIECE);
        let right = quantity::path(household, product, row.from, row.to)
            .filter(|_| is_wrong)
            .map(|it| it.ratio);
        let advice = right
            .map_or(format!("Ask how many {to} are in one, for the {UNKNOWN}."), |it| {
                format!("It is {it}.")
            });
        (is_wrong || is_doubtful).then(|| Finding {
            kind: "placeholder_conversion",
            name: product.name.clone(),
            why: format!("Grocy has 1 {from} = 1 {to}. {advice}"),
            call: Some(update(&catalog::CONVERSIONS, row.id, "factor", right.map(Exact::sent))),
        })
    };
    household
        .conversions
        .of(Some(product.id))
        .iter()
        .filter(is_suspect)
        .filter_map(finding)
        .collect()
}

fn unused(household: &Household, shelf: &Shelf, product: &Product) -> Finding {
    let needs_it =
        |it: &&Recipe| it.ingredients(household).iter().any(|row| row.product == product.id);
    let recipe = household.recipes.iter().find(needs_it);
    let recipe = recipe.map(|it| format!(" {} calls for it, so ask first.", it.name));
    let (why, call) = match shelf.sum(product.id, |_| true).unless_zero() {
        None => (
            format!("Not bought or used for a year.{}", recipe.unwrap_or_default()),
            update(&catalog::PRODUCTS, product.id, "active", Some("false".into())),
        ),
        Some(amount) => (
            format!(
                "{} untouched for a year. Ask if it is gone.",
                household.units.spell(amount, product.stock_unit)
            ),
            Call::StockCount {
                items: [Count { product: product.id.reference(), amount: Exact::ZERO }],
            },
        ),
    };
    Finding { kind: "unused", name: product.name.clone(), why, call: Some(call) }
}

fn no_shelf_life(household: &Household, shelf: &Shelf, product: &Product) -> Option<Finding> {
    if days_in(household, product, product.location) != 0
        || product.shelf_life_days != 0
        || product.holds_no_stock
        || household.features.ignores_due_dates
    {
        return None;
    }
    let kept = |entry: &Entry| {
        let due = entry.due.filter(|due| *due < dates::NEVER && !entry.is_open)?;
        Some(due.duration_since(entry.purchased?).as_hours() / 24).filter(|days| *days > 0)
    };
    let fresh = shelf.entries(product.id).filter(|it| !household.is_freezer(it.location));
    let days = fresh.filter_map(kept).min();
    let why = match days {
        Some(days) => format!("Its stock was dated {days} days ahead."),
        None => format!("Put its days, or -1 for never, for the {UNKNOWN}."),
    };
    let call =
        update(&catalog::PRODUCTS, product.id, "shelf_life_days", days.map(|it| it.to_string()));
    Some(Finding { kind: "no_shelf_life", name: product.name.clone(), why, call: Some(call) })
}

#[cfg(test)]
#[path = "tidy_test.rs"]
mod tests;
