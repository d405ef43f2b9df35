//! What Grocy holds at one moment, read past the server.

use std::collections::BTreeMap;

use anyhow::Result;
use futures_util::future::try_join_all;
use serde_json::Value;

use super::catalog::{Catalog, name_of};
use super::{CRUMB, id, is_near, list, number, text};
use crate::stage::Stage;

/// The tables beside the stock that the walk writes to, and the word in a path that does so.
const TABLES: [(&str, &str); 9] = [
    ("shopping_list", "shopping"),
    ("meal_plan", "meal_plan"),
    ("chores_log", "chores"),
    ("products", "objects/products"),
    ("tasks", "tasks"),
    ("locations", "objects/locations"),
    ("shopping_locations", "shopping_locations"),
    ("quantity_units", "quantity_units"),
    ("quantity_unit_conversions", "quantity_unit"),
];

/// A table, and an id in it.
pub type RowKey = (&'static str, i64);

/// Each row that differs, before and after.
pub type Changes = BTreeMap<RowKey, (Option<Value>, Option<Value>)>;

#[derive(Clone, Default, PartialEq)]
pub struct Books {
    pub stock: Vec<Value>,
    pub rows: BTreeMap<RowKey, Value>,
    newest_booking: i64,
}

/// A product's amounts by location, due date, price, store and opened state.
#[derive(Clone, Debug)]
pub struct Holdings(BTreeMap<String, f64>);

impl Holdings {
    pub fn is_like(&self, other: &Self) -> bool {
        let amount = |of: &Self, key| of.0.get(key).copied().unwrap_or_default();
        self.0
            .keys()
            .chain(other.0.keys())
            .all(|key| is_near(amount(self, key), amount(other, key)))
    }

    pub fn total(&self) -> f64 {
        self.0.values().sum()
    }
}

impl std::fmt::Display for Holdings {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|(key, amount)| format!("{amount} {key}")).collect();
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
    pub async fn read(stage: &Stage) -> Result<(Self, Vec<Value>)> {
        let mut books = Self::default();
        let journal = books.read_again(stage, |_| true).await?;
        Ok((books, journal))
    }

    /// Reads only what requests to these paths can have changed. Returns the new journal rows.
    pub async fn catch_up(&mut self, stage: &Stage, paths: &[String]) -> Result<Vec<Value>> {
        let is_written = |word: &str| paths.iter().any(|path| path.contains(word));
        // Grocy's triggers carry a product's creation or deletion into other tables.
        self.read_again(stage, |word| is_written(word) || is_written("objects/products")).await
    }

    async fn read_again(
        &mut self,
        stage: &Stage,
        is_written: impl Fn(&str) -> bool,
    ) -> Result<Vec<Value>> {
        let mut tables: Vec<&'static str> =
            TABLES.iter().filter(|(_, word)| is_written(word)).map(|(table, _)| *table).collect();
        if ["stock", "chores", "recipes"].into_iter().any(&is_written) {
            tables.extend(["stock", "stock_log"]);
        }
        let read = async |table: &&str| {
            let after = if *table == "stock_log" { self.newest_booking } else { 0 };
            let path = format!("/objects/{table}?order=id&query[]=id%3E{after}");
            anyhow::Ok(list(&stage.ask("GET", &path, None).await?).to_vec())
        };
        let (answers, mut journal) = (try_join_all(tables.iter().map(read)).await?, Vec::new());
        for (table, rows) in tables.into_iter().zip(answers) {
            match table {
                "stock" => self.stock = rows,
                "stock_log" => journal = rows,
                _ => {
                    self.rows.retain(|(its_table, _), _| *its_table != table);
                    // An undone execution stays in the table, but is as good as gone.
                    let standing = rows.into_iter().filter(|row| row["undone"] != 1);
                    self.rows.extend(standing.map(|row| ((table, id(&row["id"])), content(row))));
                }
            }
        }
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

    /// In the order in which they are to be cooked.
    pub fn open_meals(&self) -> Vec<(i64, &Value)> {
        let mut meals = self.table("meal_plan");
        meals.retain(|(_, meal)| meal["done"] != 1);
        meals.sort_by_key(|(id, meal)| (text(&meal["day"]), *id));
        meals
    }

    pub fn holdings(&self, catalog: &Catalog, product: i64) -> Holdings {
        let mut amounts = BTreeMap::new();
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
        }
        Holdings(amounts)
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
