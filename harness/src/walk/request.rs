//! A call's arguments as the oracle reads them: with exact names, and each line complete.

use serde_json::{Value, json};

use super::books::Books;
use super::catalog::Catalog;
use super::meant::stock_units_per_unit;
use super::measures::measure_of;
use super::names::{each_name, exact_name_of};
use super::{list, text};

const TAKING: [&str; 3] = ["stock_consume", "stock_open", "stock_move"];

/// The stock units in the line's unit, by each entry whose note is like "1 Pack = 750 Gram".
fn noted_sizes(catalog: &Catalog, before: &Books, line: &Value) -> Vec<f64> {
    let Some(product) = catalog.named(&line["product"]) else { return Vec::new() };
    let start = format!("1 {} = ", text(&line["unit"]));
    let size = |entry: &Value| {
        let size = text(&entry["note"]).lines().find_map(|it| it.strip_prefix(&start))?;
        let (figure, unit) = size.split_once(' ')?;
        Some(figure.parse::<f64>().ok()? * product.factor(unit)?)
    };
    before.entries(product.id).into_iter().filter_map(size).collect()
}

pub struct Request<'a> {
    pub tool: &'a str,
    pub exact: Value,
    /// With what each takes from the top level. A call without `items` is one line.
    pub lines: Vec<Value>,
    /// What was typed, and the name that it stands for.
    pub loose_names: Vec<(String, &'static str)>,
}

impl<'a> Request<'a> {
    pub fn new(tool: &'a str, arguments: &Value) -> Self {
        let (mut exact, mut loose_names) = (arguments.clone(), Vec::new());
        each_name(&mut exact, &mut |name| {
            if let Some(meant) = exact_name_of(name) {
                loose_names.push((std::mem::replace(name, meant.into()), meant));
            }
        });
        let mut top = exact.clone();
        let lines = match top.as_object_mut().and_then(|top| top.remove("items")) {
            Some(items) => list(&items).iter().map(|line| overlaid(&top, line)).collect(),
            None => vec![top],
        };
        Self { tool, exact, lines, loose_names }
    }

    /// Where stock is taken, `each` loses to the product's conversion, and to an earlier line's `each`.
    /// It stands if it is the size of packs that are in stock.
    pub fn without_estimates(mut self, catalog: &Catalog, before: &Books) -> Self {
        if TAKING.contains(&self.tool) || self.tool == "stock_count" {
            for line in self.lines.iter_mut().filter(|line| line.get("each").is_none()) {
                // Which entry's pack is meant depends on the order of use, which the oracle does not know.
                if !noted_sizes(catalog, before, line).is_empty() {
                    line["unit"] = "a pack that is in stock".into();
                }
            }
        }
        if !TAKING.contains(&self.tool) {
            return self;
        }
        let all = self.lines.clone();
        // A refund names the pack that was bought.
        let is_in_stock = |line: &Value| {
            let size =
                catalog.named(&line["product"]).and_then(|it| stock_units_per_unit(it, line));
            noted_sizes(catalog, before, line)
                .iter()
                .any(|it| size.is_some_and(|size| (size / it - 1.0).abs() < 0.05))
        };
        let has_estimate = |line: &&mut Value| {
            line.get("each").is_some() && line["returned"] != true && !is_in_stock(line)
        };
        for line in self.lines.iter_mut().filter(has_estimate) {
            let is_alike = |it: &&Value| {
                it.get("each").is_some()
                    && (&it["product"], &it["unit"]) == (&line["product"], &line["unit"])
            };
            let first = all.iter().find(is_alike).map(|it| it["each"].clone());
            match catalog.named(&line["product"]).and_then(|it| it.factor(text(&line["unit"]))) {
                Some(_) => drop(line.as_object_mut().and_then(|line| line.remove("each"))),
                None => line["each"] = first.unwrap_or_default(),
            }
        }
        self
    }

    pub fn may_create(&self) -> bool {
        self.exact["create_missing"] == true
    }

    /// Whether it has a loose name, or an amount that Grocy's own conversions do not explain.
    pub fn is_loosely_worded(&self, household_units: &[Value]) -> bool {
        self.wordings(household_units).iter().any(|(_, is_used)| *is_used)
    }

    /// For the summary.
    pub fn features(&self, household_units: &[Value]) -> Vec<&'static str> {
        let others = [
            ("a batch of several lines", self.lines.len() > 1),
            ("create_missing", self.may_create()),
        ];
        let all = self.wordings(household_units).into_iter().chain(others);
        all.filter(|(_, is_used)| *is_used).map(|(feature, _)| feature).collect()
    }

    fn wordings(&self, household_units: &[Value]) -> [(&'static str, bool); 4] {
        let is_built_in = |line: &Value| {
            measure_of(text(&line["unit"])).is_some()
                && !household_units.iter().any(|it| it["name"] == line["unit"])
        };
        [
            ("a loose name", !self.loose_names.is_empty()),
            ("an amount in a built-in unit", self.lines.iter().any(is_built_in)),
            ("an amount in %", self.lines.iter().any(|line| line["unit"] == "%")),
            ("an amount with each", self.lines.iter().any(|line| line.get("each").is_some())),
        ]
    }

    /// The same call with exact names, and with these amounts and units for its lines.
    pub fn restated(&self, amounts: &[Option<(f64, String)>]) -> Value {
        let mut plain = self.exact.clone();
        for (index, amount) in amounts.iter().enumerate() {
            let Some((amount, unit)) = amount else { continue };
            let line = match plain.get("items") {
                Some(_) => &mut plain["items"][index],
                None => &mut plain,
            };
            *line = overlaid(line, &json!({"amount": amount, "unit": unit}));
            line.as_object_mut().and_then(|line| line.remove("each"));
        }
        plain
    }
}

fn overlaid(under: &Value, over: &Value) -> Value {
    let (Some(_), Some(fields)) = (under.as_object(), over.as_object()) else {
        return over.clone();
    };
    let mut merged = under.clone();
    for (key, value) in fields {
        merged[key] = overlaid(&under[key], value);
    }
    merged
}
