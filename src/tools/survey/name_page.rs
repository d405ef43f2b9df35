//! The household's names as compact text, a page at a time.

use std::collections::{BTreeMap, HashMap};

use crate::model::chores::Due;
use crate::model::stock::days_in;
use crate::tools::page::to_json;
use crate::tools::prelude::*;

const LEGEND: &str =
    "Place: Product (stock unit; unit=stock units in one; ? no shelf life; ! no place)";
/// On a page that cannot hold all, so many products come for each recipe, chore and task.
const PRODUCTS_A_TURN: usize = 5;

#[derive(Default)]
pub struct Schedules {
    pub chores: Vec<Due>,
    pub tasks: Vec<Due>,
}

#[derive(Default, Serialize)]
pub struct NamePage {
    legend: Option<&'static str>,
    /// A line for each usual place.
    products: Vec<String>,
    recipes: Option<String>,
    chores: Option<String>,
    tasks: Option<String>,
    has_more: Option<bool>,
    next_offset: Option<usize>,
    #[serde(skip)]
    pub product_count: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Heading {
    Place(String),
    Recipes,
    Chores,
    Tasks,
}

impl NamePage {
    /// It has about `room` characters.
    pub fn of(
        household: &Household,
        schedules: &Schedules,
        lately: &[Id<Product>],
        (offset, room): (usize, usize),
    ) -> Self {
        let (mut lines, mut next_offset) = (BTreeMap::<Heading, Vec<String>>::new(), None);
        let mut used = LEGEND.len();
        for (at, (heading, entry)) in
            entries(household, schedules, lately).into_iter().enumerate().skip(offset)
        {
            // As JSON, whose quotes stand for the comma and the space after it.
            used += to_json(&entry).to_string().chars().count();
            if let (Heading::Place(name), false) = (&heading, lines.contains_key(&heading)) {
                used += name.chars().count() + 5;
            }
            if used > room && at > offset {
                next_offset = Some(at);
                break;
            }
            lines.entry(heading).or_default().push(entry);
        }
        let mut page = Self { has_more: next_offset.map(|_| true), next_offset, ..Self::default() };
        for (heading, entries) in lines {
            let line = entries.join(", ");
            match heading {
                Heading::Place(name) => {
                    page.product_count += entries.len();
                    page.products.push(format!("{name}: {line}"));
                }
                Heading::Recipes => page.recipes = Some(line),
                Heading::Chores => page.chores = Some(line),
                Heading::Tasks => page.tasks = Some(line),
            }
        }
        Self { legend: page.products.first().map(|_| LEGEND), ..page }
    }
}

/// In the order of the pages.
fn entries(
    household: &Household,
    schedules: &Schedules,
    lately: &[Id<Product>],
) -> Vec<(Heading, String)> {
    let places: HashMap<_, _> =
        lately.iter().enumerate().rev().map(|(at, id)| (id.number(), at)).collect();
    let mut products: Vec<&Product> = household.products.current().collect();
    products.sort_by_key(|it| places.get(&it.id.number()).copied().unwrap_or(usize::MAX));
    let products = products.into_iter().map(|it| {
        let place = household.locations.name_of(it.location).unwrap_or_default();
        (Heading::Place(place), described(household, it))
    });
    let recipes = household
        .recipes
        .current()
        .map(|it| format!("{} (serves {})", names::listed(&it.name), it.servings));
    let dated = |it: &Due| match it.next {
        Some(next) => format!("{} ({})", names::listed(&it.name), next.date()),
        None => names::listed(&it.name),
    };
    let others: [(Heading, Vec<String>); 3] = [
        (Heading::Chores, schedules.chores.iter().map(dated).collect()),
        (Heading::Tasks, schedules.tasks.iter().map(dated).collect()),
        (Heading::Recipes, recipes.collect()),
    ];
    let others = others.into_iter().flat_map(|(heading, all)| {
        let turns = (0..).step_by(PRODUCTS_A_TURN);
        turns.zip(all.into_iter().map(move |entry| (heading.clone(), entry)))
    });
    let mut turns: Vec<_> = products.enumerate().chain(others).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, entry)| entry).collect()
}

/// `Rice (g; Pack=1000)`, or `Sugar (Pack; 1=1000 g)`.
fn described(household: &Household, product: &Product) -> String {
    let units = &household.units;
    let name = |unit| units.name_of(unit).unwrap_or_default();
    let own = household.conversions.of(Some(product.id)).iter();
    let own =
        own.filter(|it| it.to == product.stock_unit && units.fixed_ratio(it.from, it.to).is_none());
    let sizes = own.filter(|it| it.factor != Exact::ONE).filter_map(|it| {
        let size = quantity::path(household, product, it.from, it.to)?.ratio;
        Some(match size < Exact::ONE && units.is_measure(it.from) {
            true => format!("1={}", units.spell(size.inverse().rounded(2), it.from)),
            false => format!("{}={}", name(it.from), size.rounded(3)),
        })
    });
    let lacks_days =
        days_in(household, product, product.location) == 0 && !household.features.ignores_due_dates;
    let marks = [
        (product.holds_no_stock, "parent"),
        (lacks_days && !product.holds_no_stock, "?"),
        (product.may_be_unplaced(), "!"),
    ];
    let marks = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned());
    let parts: Vec<String> =
        [name(product.stock_unit)].into_iter().chain(sizes).chain(marks).collect();
    format!("{} ({})", names::listed(&product.name), parts.join("; "))
}
