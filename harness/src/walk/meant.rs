//! What a call's arguments ask of the stock, worked out from the household alone.

use std::collections::BTreeMap;

use serde_json::Value;

use super::books::Books;
use super::catalog::{Catalog, Product, name_of};
use super::request::Request;
use super::{CRUMB, id, list, number, text};

#[derive(Default)]
struct Meant {
    changes: BTreeMap<i64, f64>,
    opened: BTreeMap<i64, f64>,
    /// By product and location. A place that the call leaves to the server is not among them.
    moved: BTreeMap<(i64, i64), f64>,
    /// Each line's amount and stock unit, if it names a unit.
    amounts: Vec<Option<(f64, String)>>,
    spent: f64,
    spoiled: Vec<i64>,
    /// A child may stand in for its parent, so only the family's sum is known.
    may_substitute: bool,
}

/// `None` if the oracle cannot tell; otherwise what was booked differently, if anything.
pub fn differences(
    catalog: &Catalog,
    request: &Request,
    (before, after): (&Books, &Books),
    journal: &[Value],
) -> Option<Vec<String>> {
    let (meant, tool) = (meant(catalog, request, before)?, request.tool);
    let mut sums: BTreeMap<i64, (f64, f64, f64)> = BTreeMap::new();
    for product in &catalog.products {
        let (key, scale) = match meant.may_substitute {
            true => (product.family(), catalog.in_family_units(product, 1.0)),
            false => (product.id, 1.0),
        };
        let (wanted, booked, allowed) = sums.entry(key).or_default();
        *wanted += scale * meant.changes.get(&product.id).copied().unwrap_or_default();
        *booked += scale * (after.total(product.id) - before.total(product.id));
        *allowed = slack(product);
    }
    let mut found: Vec<String> = sums
        .iter()
        .filter(|(_, (wanted, booked, allowed))| (wanted - booked).abs() > *allowed)
        .map(|(key, (wanted, booked, _))| {
            format!("{} changed by {booked}, not {wanted}", catalog.product(*key).name)
        })
        .collect();
    let of_sort =
        |sort: &'static str| journal.iter().filter(move |row| row["transaction_type"] == sort);
    let spent: f64 =
        of_sort("purchase").map(|it| number(&it["amount"]) * number(&it["price"])).sum();
    if tool == "stock_add" && (spent - meant.spent).abs() > 0.005 {
        found.push(format!("it cost {spent}, not {}", meant.spent));
    }
    let is_spoiled = |row: &Value| row["spoiled"] == 1;
    let family = |row: &Value| catalog.product(id(&row["product_id"])).family();
    let mut spoiled: Vec<i64> =
        of_sort("consume").filter(|it| is_spoiled(it)).map(family).collect();
    spoiled.retain(|family| !meant.spoiled.contains(family));
    if !spoiled.is_empty() || (!meant.spoiled.is_empty() && !journal.iter().any(is_spoiled)) {
        found.push("something else was booked as spoiled".into());
    }
    found.extend(meant.misplaced(catalog, tool, (before, after)));
    if tool == "stock_add" {
        found.extend(request.lines.iter().filter_map(|line| misbought(catalog, line, journal)));
    }
    Some(found)
}

/// Each line's amount and stock unit, if the oracle can tell them all.
pub fn in_stock_units(
    catalog: &Catalog,
    request: &Request,
    before: &Books,
) -> Option<Vec<Option<(f64, String)>>> {
    if request.tool != "shopping_add" {
        return meant(catalog, request, before).map(|meant| meant.amounts);
    }
    let amount = |line: &Value| {
        let product = catalog.named(&line["product"])?;
        let amount = stock_units_in(product, line)?;
        Some(line.get("unit").map(|_| (amount, product.unit.clone())))
    };
    request.lines.iter().map(amount).collect()
}

fn misbought(catalog: &Catalog, line: &Value, journal: &[Value]) -> Option<String> {
    let product = catalog.named(&line["product"])?;
    let is_as_named = |row: &Value, column: &str, among: &[Value], argument: &str| {
        line.get(argument).is_none_or(|name| *name == name_of(among, id(&row[column])))
    };
    let is_booked = journal.iter().any(|row| {
        row["product_id"] == product.id
            && is_as_named(row, "location_id", &catalog.locations, "location")
            && is_as_named(row, "shopping_location_id", &catalog.stores, "store")
    });
    (!is_booked).then(|| format!("no purchase has the place and store of {line}"))
}

fn meant(catalog: &Catalog, request: &Request, before: &Books) -> Option<Meant> {
    let (tool, arguments, mut meant) = (request.tool, &request.exact, Meant::default());
    match tool {
        "stock_add" | "stock_consume" | "stock_count" => {
            for line in &request.lines {
                meant.add_line(catalog, tool, line, before)?;
            }
            let discounts = list(&arguments["extras"]).iter().filter(|it| it["kind"] == "discount");
            meant.spent -= discounts.map(|it| number(&it["amount"])).sum::<f64>();
            if arguments["rest"] == "gone" {
                let place = catalog.location_named(&arguments["location"])?.into();
                for product in &catalog.products {
                    meant.changes.entry(product.id).or_insert(-before.total_at(product.id, &place));
                }
            }
        }
        "stock_open" => {
            for line in &request.lines {
                meant.add_opening(catalog.named(&line["product"])?, line, before)?;
            }
        }
        "stock_move" if request.lines[0].get("product").is_none() => {
            // Grocy cannot move a tare product.
            for product in catalog.products.iter().filter(|it| it.tare.is_none()) {
                meant.add_move(catalog, product, arguments, before)?;
            }
        }
        "stock_move" => {
            for line in &request.lines {
                meant.add_move(catalog, catalog.named(&line["product"])?, line, before)?;
            }
        }
        "recipe_cook" if arguments["allow_partial"] == true => return None,
        "recipe_cook" => {
            let arguments = request.lines.first().unwrap_or(arguments);
            let is_skipped = |id: i64| {
                list(&arguments["changes"])
                    .iter()
                    .any(|it| it["product"] == catalog.product(id).name)
            };
            let meal = text(&arguments["meal"]).strip_prefix('#').and_then(|id| id.parse().ok());
            let meal = meal.and_then(|id| before.rows.get(&("meal_plan", id)));
            let recipe = catalog.recipes.iter().find(|recipe| match meal {
                Some(meal) => meal["recipe_id"] == recipe["id"],
                None => arguments["recipe"] == recipe["name"],
            })?;
            let servings = number(meal.map_or(&arguments["servings"], |it| &it["recipe_servings"]));
            catalog
                .needs(recipe, servings)
                .into_iter()
                .filter(|(id, _)| !is_skipped(*id))
                .for_each(|(id, need)| meant.change(id, -need));
            recipe["product_id"].as_i64().into_iter().for_each(|id| meant.change(id, servings));
            meant.may_substitute = true;
        }
        "mark_done" => {
            for line in request.lines.iter().filter(|line| line["skip"] != true) {
                if let Some(chore) = catalog.chores.iter().find(|it| it["name"] == line["name"]) {
                    meant.change(id(&chore["product_id"]), -number(&chore["product_amount"]));
                }
            }
            meant.may_substitute = true;
        }
        "record_update" if arguments["entity"] == "stock_entries" => {
            let entry = entry_in(before, &arguments["record"])?;
            if let Some(amount) = arguments["fields"].get("amount") {
                meant.change(id(&entry["product_id"]), number(amount) - number(&entry["amount"]));
            }
        }
        _ => {}
    }
    Some(meant)
}

impl Meant {
    fn change(&mut self, product: i64, by: f64) {
        *self.changes.entry(product).or_default() += by;
    }

    fn add_line(
        &mut self,
        catalog: &Catalog,
        tool: &str,
        line: &Value,
        before: &Books,
    ) -> Option<()> {
        let product = catalog.named(&line["product"])?;
        let is_gross = line["gross"] == true;
        self.may_substitute |= line["substitute"] == true || !product.has_own_stock;
        let given = self.amount(product, line, self.held(catalog, product, line, before))?;
        let net = given - product.tare.filter(|_| is_gross).unwrap_or(0.0);
        let change = match tool {
            "stock_count" => net - self.held(catalog, product, line, before)?,
            _ if is_gross => net - self.held(catalog, product, line, before)?,
            "stock_add" => net,
            _ => -net,
        };
        self.change(product.id, change);
        if tool == "stock_add" {
            self.spent += number(&line["total_price"])
                + number(&line["unit_price"]) * change / stock_units_per_unit(product, line)?;
        }
        if line["spoiled"] == true && change < -CRUMB {
            self.spoiled.push(product.family());
        }
        Some(())
    }

    /// In stock units. `whole` is the stock in question, if the oracle can tell it.
    fn amount(&mut self, product: &Product, line: &Value, whole: Option<f64>) -> Option<f64> {
        let amount = match text(&line["unit"]) {
            _ if line["all"] == true => whole?,
            // There is no share of nothing.
            "%" => whole.filter(|whole| *whole > CRUMB)? * number(&line["amount"]) / 100.0,
            _ => stock_units_in(product, line)?,
        };
        self.amounts.push(line.get("unit").map(|_| (amount, product.unit.clone())));
        Some(amount)
    }

    fn add_opening(&mut self, product: &Product, line: &Value, before: &Books) -> Option<()> {
        // Once some is open, a share could be of all the stock or of the rest.
        let is_all_closed =
            before.opened(product.id) == 0.0 && !self.opened.contains_key(&product.id);
        let whole = match entry_in(before, &line["entry"]) {
            Some(entry) => Some(number(&entry["amount"])),
            None => is_all_closed.then(|| before.total(product.id)),
        };
        let amount = self.amount(product, line, whole)?;
        *self.opened.entry(product.id).or_default() += amount;
        Some(())
    }

    fn add_move(
        &mut self,
        catalog: &Catalog,
        product: &Product,
        line: &Value,
        before: &Books,
    ) -> Option<()> {
        let to = catalog.location_named(&line["to_location"])?;
        let entry = entry_in(before, &line["entry"]);
        let from = entry
            .map(|it| id(&it["location_id"]))
            .or(catalog.location_named(&line["from_location"]));
        let at = |place: i64| {
            before.total_at(product.id, &place.into())
                + self.moved.get(&(product.id, place)).unwrap_or(&0.0)
        };
        let whole = match (entry, from) {
            (Some(entry), _) => Some(number(&entry["amount"])),
            (None, Some(from)) => Some(at(from)),
            // With some already there, a share could be of all the stock or of the rest.
            (None, None) => {
                (line["all"] == true || at(to) == 0.0).then(|| before.total(product.id) - at(to))
            }
        };
        let amount = self.amount(product, line, whole)?;
        *self.moved.entry((product.id, to)).or_default() += amount;
        if let Some(from) = from {
            *self.moved.entry((product.id, from)).or_default() -= amount;
        }
        Some(())
    }

    /// Opening and moving leave the totals alone, so they are judged by what is open and where.
    fn misplaced(
        &self,
        catalog: &Catalog,
        tool: &str,
        (before, after): (&Books, &Books),
    ) -> Vec<String> {
        let mut found = Vec::new();
        for product in &catalog.products {
            let mut compare = |what: &str, change: f64, wanted: Option<&f64>| {
                let wanted = wanted.copied().unwrap_or_default();
                if (change - wanted).abs() > slack(product) {
                    found
                        .push(format!("{} {what} changed by {change}, not {wanted}", product.name));
                }
            };
            if tool == "stock_open" {
                let change = after.opened(product.id) - before.opened(product.id);
                compare("that is open", change, self.opened.get(&product.id));
            }
            let is_named = self.moved.keys().any(|(moved, _)| *moved == product.id);
            for place in catalog.locations.iter().filter(|_| tool == "stock_move") {
                let wanted = self.moved.get(&(product.id, id(&place["id"])));
                if wanted.is_some() || !is_named {
                    let at = |books: &Books| books.total_at(product.id, &place["id"]);
                    compare(&format!("in {}", place["name"]), at(after) - at(before), wanted);
                }
            }
        }
        found
    }

    /// The stock that a line speaks of, after the lines before it.
    fn held(
        &self,
        catalog: &Catalog,
        product: &Product,
        line: &Value,
        before: &Books,
    ) -> Option<f64> {
        if self.may_substitute || line.get("only").is_some() {
            return None;
        }
        if let Some(entry) = line.get("entry") {
            return entry_in(before, entry).map(|entry| number(&entry["amount"]));
        }
        let earlier = self.changes.get(&product.id);
        match catalog
            .locations
            .iter()
            .find(|it| it["name"] == line["location"] && line["gross"] != true)
        {
            Some(location) => {
                earlier.is_none().then(|| before.total_at(product.id, &location["id"]))
            }
            None => Some(before.total(product.id) + earlier.unwrap_or(&0.0)),
        }
    }
}

/// An amount may be rounded to what is in stock, at six places of the unit that it came in.
pub fn slack(product: &Product) -> f64 {
    4.0 * CRUMB * product.units.iter().fold(1.0, |most: f64, (_, it)| most.max(*it))
}

fn entry_in<'a>(books: &'a Books, reference: &Value) -> Option<&'a Value> {
    let wanted: i64 = text(reference).trim_start_matches('#').parse().ok()?;
    books.stock.iter().find(|entry| entry["id"] == wanted)
}

/// The number and the unit in a line's `each`.
pub fn each_of(line: &Value) -> Option<(f64, &str)> {
    let (amount, unit) = text(&line["each"]).split_once(' ')?;
    Some((amount.parse().ok()?, unit))
}

pub fn stock_units_per_unit(product: &Product, line: &Value) -> Option<f64> {
    let (amount, unit) = each_of(line).unwrap_or((1.0, text(&line["unit"])));
    Some(amount * product.factor(unit)?)
}

pub fn stock_units_in(product: &Product, line: &Value) -> Option<f64> {
    Some(amount_in(&line["amount"]) * stock_units_per_unit(product, line)?)
}

/// A number, or a fraction such as "1/3".
fn amount_in(value: &Value) -> f64 {
    let fraction = text(value).split_once('/');
    fraction.map_or(number(value), |(over, under)| number(&over.into()) / number(&under.into()))
}
