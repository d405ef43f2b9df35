//! Holds the figures that tools show against Grocy and the ledger, and sends them back.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::ledger::{CENT, TOTALS};
use super::walker::Walker;
use super::{CRUMB, id, is_near, list, number, rules, text};

const SPOONS: [&str; 3] = ["Teaspoon", "Tablespoon", "Cup"];

impl Walker {
    fn check_figure(&mut self, what: &str, shown: &Value, real: f64) {
        self.check(rules::FIGURE_IS_GROCYS, is_near(number(shown), real), || {
            format!("{what} is shown as {shown}, and is {real}")
        });
    }

    /// The last `in_stock` that a write's answer gives for each product.
    pub(super) fn check_answer_figures(&mut self, answer: &Value) {
        let lines = ["items", "used", "stock_used"].into_iter().flat_map(|key| list(&answer[key]));
        let lines =
            lines.chain([answer, &answer["produced"]]).filter(|it| it.get("in_stock").is_some());
        let last: BTreeMap<i64, &Value> = lines.map(|line| (id(&line["id"]), line)).collect();
        for (product, line) in last {
            let what = format!("in_stock of {}", line["name"]);
            self.check_figure(&what, &line["in_stock"], self.books.total(product));
        }
    }

    pub(super) async fn check_totals(&mut self) -> Result<()> {
        let history = self.read("history", &json!({"group_by": "product"})).await?;
        let mut wrong = Vec::new();
        for (product, account) in &mut self.accounts {
            let row = list(&history["items"]).iter().find(|row| row["id"] == *product);
            let found = wrong.len();
            for (name, total) in TOTALS.into_iter().zip(&mut account.totals) {
                let shown = row.map_or(0.0, |row| number(&row[name]));
                let slack = if name == "spent" { CENT } else { 4.0 * CRUMB };
                match *total {
                    Some(real) if (real - shown).abs() <= slack => continue,
                    Some(real) => {
                        let product = &self.catalog.product(*product).name;
                        wrong.push(format!("{product}: {name} is {shown}, not {real}"));
                    }
                    None => self.outcome.tally.unchecked += 1,
                }
                *total = Some(shown);
            }
            if wrong.len() > found {
                let shown = account.totals;
                account.rebase();
                account.totals = shown;
            }
        }
        self.check(rules::TOTALS, wrong.is_empty(), || wrong.join("; "));
        Ok(())
    }

    pub(super) async fn look(&mut self, product: i64) -> Result<()> {
        let catalog = self.catalog.clone();
        let name = &catalog.product(product).name;
        self.tell(format!("product_get {name}, stock_list, shopping_list and history"));
        let shown = self.read("product_get", &json!({"product": name})).await?;
        self.check_figure(name, &shown["amount"], self.books.total(product));
        for place in list(&shown["locations"]) {
            let real = self.books.total_at(product, &place["id"]);
            self.check_figure(&format!("{name} in {}", place["name"]), &place["amount"], real);
        }
        for entry in list(&shown["entries"]["items"]) {
            let real = self
                .books
                .stock
                .iter()
                .find(|it| it["id"] == entry["entry"])
                .cloned()
                .unwrap_or_default();
            for (field, column) in [("amount", "amount"), ("unit_price", "price")] {
                let what = format!("the {field} of entry {} of {name}", entry["entry"]);
                self.check_figure(&what, &entry[field], number(&real[column]));
            }
        }
        let stock = self.read("stock_list", &json!({})).await?;
        for product in catalog.products.iter().filter(|it| it.has_own_stock) {
            let row = list(&stock["items"]).iter().find(|row| row["id"] == product.id);
            let what = format!("{} in stock_list", product.name);
            self.check_figure(
                &what,
                row.map_or(&Value::Null, |row| &row["amount"]),
                self.books.total(product.id),
            );
        }
        for item in list(&self.read("shopping_list", &json!({})).await?["items"]) {
            let Some(product) = catalog.named(&item["name"]) else { continue };
            let row = self.books.rows.get(&("shopping_list", id(&item["id"])));
            let factor = product.factor(text(&item["unit"])).unwrap_or(f64::NAN);
            let real = row.map_or(0.0, |row| number(&row["amount"])) / factor;
            // What is listed by the spoon or cup is shown in whole packs, if it is shown at all.
            let unit =
                row.and_then(|it| self.books.rows.get(&("quantity_units", id(&it["qu_id"]))));
            let unit = unit.map_or("", |it| text(&it["name"]));
            let per_litre = product.factor("Litre").unwrap_or(f64::NAN);
            let litres = row.map_or(0.0, |row| number(&row["amount"])) / per_litre;
            let is_spooned = SPOONS.contains(&unit) || (unit == "Litre" && litres < 0.1);
            if is_spooned && item["amount"].is_null() {
                continue;
            }
            let real = if is_spooned { (real - CRUMB).ceil() } else { real };
            self.check_figure(&format!("{} on the list", product.name), &item["amount"], real);
        }
        self.check_totals().await
    }

    pub(super) async fn send_back(
        &mut self,
        product: i64,
        entry: Option<usize>,
        tool: &str,
    ) -> Result<()> {
        let catalog = self.catalog.clone();
        let name = &catalog.product(product).name;
        let shown = self.read("product_get", &json!({"product": name})).await?;
        let entries = list(&shown["entries"]["items"]);
        let entry = entry.and_then(|nth| entries.get(nth.checked_rem(entries.len())?));
        let mut line = json!({"product": name, "amount": entry.unwrap_or(&shown)["amount"]});
        line["unit"] = catalog.product(product).unit.as_str().into();
        let real =
            entry.and_then(|entry| self.books.stock.iter().find(|it| it["id"] == entry["entry"]));
        let is_open = real.is_some_and(|real| real["open"] == 1);
        let is_cold =
            real.is_some_and(|real| real["location_id"] == self.catalog.locations[0]["id"]);
        if number(&line["amount"]) < CRUMB || (tool == "stock_open" && is_open) {
            return Ok(());
        }
        if let Some(entry) = entry {
            line["entry"] = entry["entry"].to_string().into();
        }
        if tool == "stock_move" {
            line["to_location"] = self.catalog.locations[usize::from(is_cold)]["name"].clone();
        }
        self.tell(format!("product_get shows {} of {name}", line["amount"]));
        let is_batch = ["stock_consume", "stock_count"].contains(&tool);
        let made = self.call(tool, if is_batch { json!({"items": [line]}) } else { line }).await?;
        let is_right = match (tool, entry) {
            ("stock_count", _) => made.before == self.books,
            ("stock_consume", None) => self.books.total(product) < 1e-9,
            _ => true,
        };
        let left = self.books.holdings(&self.catalog, product);
        self.check(rules::FIGURE_GOES_BACK, made.is_done() && is_right, || {
            format!("it gave {} and left {left}", made.answer)
        });
        Ok(())
    }
}
