//! What a call's arguments ask of the stock, worked out from the household alone.

use std::collections::BTreeMap;

use serde_json::Value;

use super::books::Books;
use super::catalog::{Catalog, Product};
use super::{CRUMB, id, list, number, text};

#[derive(Default)]
struct Meant {
    changes: BTreeMap<i64, f64>,
    spent: f64,
    spoiled: Vec<i64>,
    /// A child may stand in for its parent, so only the family's sum is known.
    may_substitute: bool,
}

/// `None` if the oracle cannot tell; otherwise what was booked differently, if anything.
pub fn differences(
    catalog: &Catalog,
    (tool, arguments): (&str, &Value),
    (before, after): (&Books, &Books),
    journal: &[Value],
) -> Option<Vec<String>> {
    let meant = meant(catalog, tool, arguments, before)?;
    let mut sums: BTreeMap<i64, (f64, f64, f64)> = BTreeMap::new();
    for product in &catalog.products {
        let (key, scale) = match meant.may_substitute {
            true => (product.family(), catalog.in_family_units(product, 1.0)),
            false => (product.id, 1.0),
        };
        let (wanted, booked, largest_unit) = sums.entry(key).or_default();
        *wanted += scale * meant.changes.get(&product.id).copied().unwrap_or_default();
        *booked += scale * (after.total(product.id) - before.total(product.id));
        *largest_unit = product.units.iter().fold(1.0, |most: f64, (_, it)| most.max(*it));
    }
    // An amount may be rounded to what is in stock, at six places of the unit that it came in.
    let mut found: Vec<String> = sums
        .iter()
        .filter(|(_, (wanted, booked, unit))| (wanted - booked).abs() > 4.0 * CRUMB * unit)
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
    Some(found)
}

fn meant(catalog: &Catalog, tool: &str, arguments: &Value, before: &Books) -> Option<Meant> {
    let mut meant = Meant::default();
    match tool {
        "stock_add" | "stock_consume" | "stock_count" => {
            for line in list(&arguments["items"]) {
                meant.add_line(catalog, tool, line, before)?;
            }
        }
        "recipe_cook" if arguments["allow_partial"] == true => return None,
        "recipe_cook" => {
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
                .for_each(|(id, need)| meant.change(id, -need));
            recipe["product_id"].as_i64().into_iter().for_each(|id| meant.change(id, servings));
            meant.may_substitute = true;
        }
        "mark_done" if arguments["kind"] == "chore" => {
            let chore = catalog.chores.iter().find(|chore| chore["name"] == arguments["name"])?;
            meant.change(id(&chore["product_id"]), -number(&chore["product_amount"]));
            meant.may_substitute = true;
        }
        "record_update" if arguments["entity"] == "stock_entries" => {
            let entry =
                before.stock.iter().find(|it| arguments["record"] == format!("#{}", it["id"]))?;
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
        let (given, is_gross) = (amount_in(&line["amount"]), line["gross"] == true);
        let net = given * product.factor(text(&line["unit"]))
            - product.tare.filter(|_| is_gross).unwrap_or(0.0);
        self.may_substitute |= line["substitute"] == true || !product.has_own_stock;
        let change = match tool {
            "stock_count" => net - self.held(catalog, product, line, before)?,
            _ if is_gross => net - self.held(catalog, product, line, before)?,
            "stock_add" => net,
            _ if line["all"] == true => -self.held(catalog, product, line, before)?,
            _ => -net,
        };
        self.change(product.id, change);
        self.spent += number(&line["total_price"])
            + number(&line["unit_price"]) * change / product.factor(text(&line["unit"]));
        if line["spoiled"] == true && change < -CRUMB {
            self.spoiled.push(product.family());
        }
        Some(())
    }

    /// The stock that a line speaks of, after the lines before it.
    fn held(
        &self,
        catalog: &Catalog,
        product: &Product,
        line: &Value,
        before: &Books,
    ) -> Option<f64> {
        if self.may_substitute || line.get("entry").or(line.get("only")).is_some() {
            return None;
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

/// A number, or a fraction such as "1/3".
fn amount_in(value: &Value) -> f64 {
    let fraction = text(value).split_once('/');
    fraction.map_or(number(value), |(over, under)| number(&over.into()) / number(&under.into()))
}
