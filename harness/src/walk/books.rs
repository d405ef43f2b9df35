//! What Grocy holds at one moment, read past the server.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::catalog::{Catalog, name_of};
use super::spending::FIGURES;
use super::{CRUMB, id, is_near, number, text};
use crate::grocy::live::Watch;

/// The tables beside the stock that the walk writes to.
const TABLES: [&str; 10] = [
    "shopping_list",
    "meal_plan",
    "chores_log",
    "products",
    "recipes",
    "tasks",
    "locations",
    "shopping_locations",
    "quantity_units",
    "quantity_unit_conversions",
];

/// `batch` is the household's one user field.
const STOCK: &str =
    "SELECT *, (SELECT value FROM userfield_values WHERE object_id = stock_id) AS batch
    FROM stock ORDER BY id";

/// A table, and an id in it.
pub type RowKey = (&'static str, i64);

/// Each row that differs, before and after.
pub type Changes = BTreeMap<RowKey, (Option<Value>, Option<Value>)>;

#[derive(Clone, Default, PartialEq)]
pub struct Books {
    pub stock: Vec<Value>,
    pub rows: BTreeMap<RowKey, Value>,
    /// Grocy's own, for each product.
    pub figures: Vec<Value>,
    pub next_chores: Vec<Value>,
    newest_booking: i64,
}

/// A product's amounts by location, due date, price, store and opened state.
#[derive(Clone, Debug)]
pub struct Holdings {
    amounts: Amounts,
    /// The amount that has each user value.
    batches: Amounts,
}

type Amounts = BTreeMap<String, f64>;

fn changes<'a>(before: &'a Amounts, after: &'a Amounts) -> impl Iterator<Item = f64> + 'a {
    let amount = |of: &Amounts, key| of.get(key).copied().unwrap_or_default();
    before.keys().chain(after.keys()).map(move |key| amount(after, key) - amount(before, key))
}

impl Holdings {
    pub fn is_like(&self, other: &Self) -> bool {
        changes(&self.amounts, &other.amounts).all(|change| is_near(change, 0.0))
    }

    pub fn has_batches(&self) -> bool {
        !self.batches.is_empty()
    }

    pub fn batch_changes_to<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = f64> + 'a {
        changes(&self.batches, &later.batches)
    }

    pub fn total(&self) -> f64 {
        self.amounts.values().sum()
    }
}

impl std::fmt::Display for Holdings {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts: Vec<_> = self
            .amounts
            .iter()
            .chain(&self.batches)
            .map(|(key, amount)| format!("{amount} {key}"))
            .collect();
        write!(out, "[{}]", parts.join("; "))
    }
}

/// Drops the rows by which the server keeps Grocy's own figures right. They are nobody's bookings.
fn without_bookkeeping(mut journal: Vec<Value>) -> Vec<Value> {
    let has_note = |row: &Value, start| text(&row["note"]).starts_with(start);
    // A use that Grocy had to undo for a moment is booked again, just before its mark.
    let again = journal.iter().filter(|row| has_note(row, "hermes-grocy-mcp undid none"));
    let again: Vec<i64> = again.map(|mark| id(&mark["id"]) - 1).collect();
    journal.retain(|row| {
        row["undone"] != 1
            && !has_note(row, "hermes-grocy-mcp ")
            && !again.contains(&id(&row["id"]))
    });
    journal
}

impl Books {
    /// Returns the new journal rows.
    pub async fn catch_up(&mut self, watch: &mut Watch) -> Result<Vec<Value>> {
        let mut queries = json!({
            "stock": STOCK,
            "journal": format!("SELECT * FROM stock_log WHERE id > {} ORDER BY id", self.newest_booking),
            "figures": FIGURES,
            "next_chores": "SELECT id, next_estimated_execution_time AS next FROM chores_current",
        });
        for table in TABLES {
            // Grocy's own recipes for the meal plan have negative ids.
            queries[table] = format!("SELECT * FROM {table} WHERE id > 0").into();
        }
        let mut changes = watch.changes(&queries).await?;
        let mut changed = |name: &str| changes[name].as_array_mut().map(std::mem::take);
        for table in TABLES {
            let Some(rows) = changed(table) else { continue };
            self.rows.retain(|(its_table, _), _| *its_table != table);
            // An undone execution stays in the table, but is as good as gone.
            let standing = rows.into_iter().filter(|row| row["undone"] != 1);
            self.rows.extend(standing.map(|row| ((table, id(&row["id"])), content(row))));
        }
        for (name, rows) in [
            ("stock", &mut self.stock),
            ("figures", &mut self.figures),
            ("next_chores", &mut self.next_chores),
        ] {
            changed(name).into_iter().for_each(|changed| *rows = changed);
        }
        let journal = changed("journal").unwrap_or_default();
        self.newest_booking = journal.last().map_or(self.newest_booking, |row| id(&row["id"]));
        Ok(without_bookkeeping(journal))
    }

    pub fn changes_to(&self, later: &Self) -> Changes {
        let (before, after) = (&self.rows, &later.rows);
        let changed =
            before.keys().chain(after.keys()).filter(|key| before.get(key) != after.get(key));
        changed.map(|key| (*key, (before.get(key).cloned(), after.get(key).cloned()))).collect()
    }

    pub fn entries(&self, product: i64) -> Vec<&Value> {
        self.stock.iter().filter(|entry| entry["product_id"] == product).collect()
    }

    /// Counts round, so that a step keeps a meaning when the steps before it are dropped.
    pub fn entry(&self, product: i64, nth: usize) -> Option<&Value> {
        let entries = self.entries(product);
        entries.get(nth.checked_rem(entries.len())?).copied()
    }

    pub fn total(&self, product: i64) -> f64 {
        self.entries(product).iter().map(|entry| number(&entry["amount"])).sum()
    }

    pub fn total_at(&self, product: i64, location: &Value) -> f64 {
        let there = self.entries(product).into_iter().filter(|it| it["location_id"] == *location);
        there.map(|entry| number(&entry["amount"])).sum()
    }

    pub fn opened(&self, product: i64) -> f64 {
        let open = self.entries(product).into_iter().filter(|entry| entry["open"] == 1);
        open.map(|entry| number(&entry["amount"])).sum()
    }

    pub fn crumbs(&self, product: i64) -> usize {
        self.entries(product).iter().filter(|entry| number(&entry["amount"]) < CRUMB).count()
    }

    pub fn table(&self, wanted: &str) -> Vec<(i64, &Value)> {
        let rows = self.rows.iter().filter(|((table, _), _)| *table == wanted);
        rows.map(|((_, id), row)| (*id, row)).collect()
    }

    /// By product, in its stock unit.
    pub fn open_on_list(&self) -> BTreeMap<i64, f64> {
        let mut open = BTreeMap::new();
        for (_, row) in self.table("shopping_list").into_iter().filter(|(_, it)| it["done"] != 1) {
            *open.entry(id(&row["product_id"])).or_default() += number(&row["amount"]);
        }
        open
    }

    /// In the order in which they are to be cooked.
    pub fn open_meals(&self) -> Vec<(i64, &Value)> {
        let mut meals = self.table("meal_plan");
        meals.retain(|(_, meal)| meal["done"] != 1);
        meals.sort_by_key(|(id, meal)| (text(&meal["day"]), *id));
        meals
    }

    pub fn holdings(&self, catalog: &Catalog, product: i64) -> Holdings {
        let (mut amounts, mut batches) = (Amounts::new(), Amounts::new());
        for entry in self.entries(product) {
            let key = format!(
                "{} in {}, due {}, at {:.7}, store {}",
                if entry["open"] == 1 { "open" } else { "closed" },
                name_of(&catalog.locations, id(&entry["location_id"])),
                text(&entry["best_before_date"]),
                number(&entry["price"]),
                name_of(&catalog.stores, id(&entry["shopping_location_id"])),
            );
            *amounts.entry(key).or_default() += number(&entry["amount"]);
            if let Some(batch) = entry["batch"].as_str().filter(|it| !it.is_empty()) {
                *batches.entry(format!("of batch {batch}")).or_default() +=
                    number(&entry["amount"]);
            }
        }
        Holdings { amounts, batches }
    }
}

/// Without what a row loses by being deleted and made again.
fn content(mut row: Value) -> Value {
    if let Some(fields) = row.as_object_mut() {
        fields.retain(|name, value| name != "id" && !name.ends_with("timestamp") && *value != "");
        fields.retain(|_, value| !value.is_null());
        // A factor is never sent back, and its error would be multiplied.
        let rounded = fields.iter_mut().filter(|(name, value)| value.is_f64() && *name != "factor");
        for (_, value) in rounded {
            // Grocy keeps 14 digits of a number that is sent back to it.
            *value = ((number(value) * 1e8).round() / 1e8).into();
        }
    }
    row
}
