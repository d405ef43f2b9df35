//! The scenarios' seed household as rows in memory, with the same ids. Today is Friday, 2026-03-06.
//!
//! Rows are written with Grocy's table and column names. `"<Pantry>"` is the id of the row with that
//! name, and `"<+3>"` is a date.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::catalog::{self, Entity};
use crate::diagnostics::Diagnostics;
use crate::grocy::{Records, Row};
use crate::model::fixture::{self, day};
use crate::model::habits::Habits;
use crate::model::kitchen::RecipeLines;
use crate::model::prices::LastBought;
use crate::model::shopping::Item;
use crate::model::stock::{Booking, BookingKind, Entry, Shelf};
use crate::model::{Conversions, Household, Label, Named, Product, Table, names};
use crate::problem::Result;
use crate::rules::lookup;
use crate::rules::new_things::Past;
use crate::values::Id;

const SEED: &str = include_str!("../../harness/src/grocy/household.txt");
const CONVERSIONS: &str = "quantity_unit_conversions";

#[derive(Clone, Default)]
pub struct Home {
    tables: BTreeMap<String, Vec<Value>>,
}

impl Home {
    pub fn seeded() -> Self {
        let new = Self::default()
            .with("locations", json!({"id": 2, "name": "Fridge"}))
            .with("quantity_units", json!({"id": 2, "name": "Piece", "name_plural": "Pieces"}))
            .with("quantity_units", json!({"name": "Pack", "name_plural": "Packs"}))
            .with("shopping_lists", json!({"name": "Shopping list"}))
            .with(catalog::PEOPLE.table, json!({"display_name": "Alex"}))
            .with(catalog::PEOPLE.table, json!({"display_name": "Ben"}));
        SEED.lines().filter(|line| !line.starts_with('#')).fold(new, Self::with_seed_line)
    }

    fn with_seed_line(self, line: &str) -> Self {
        let Some((target, body)) = line.split_once(" {") else { return self };
        let body = body.replace(": <", ": \"<").replace(">,", ">\",").replace(">}", ">\"}");
        let body: Value = serde_json::from_str(&format!("{{{body}")).unwrap();
        match target.split('/').collect::<Vec<_>>()[..] {
            [table] => self.with(table, body),
            ["PUT ", _, CONVERSIONS, _] => {
                let id = self.next_id(CONVERSIONS) - 2;
                self.with_factor(id, body["factor"].as_f64().unwrap())
            }
            ["PUT ", _, table, id] => self.changed(table, id.parse().unwrap(), body),
            ["POST ", "stock", _, product, _] => {
                self.stocked(product.trim_matches(['<', '>']), body)
            }
            _ => self,
        }
    }

    /// Adds a row, with the defaults and the conversions that Grocy would add.
    pub fn with(mut self, table: &str, row: Value) -> Self {
        let row = self.resolved(row);
        let product = self.raw("products").iter().find(|it| it["id"] == row["product_id"]);
        let of_product = |column| product.map(|it| it[column].clone());
        let mut whole = match table {
            "products" => json!({
                "active": 1,
                "qu_id_purchase": row["qu_id_stock"],
                "qu_id_consume": row["qu_id_stock"],
                "qu_id_price": row.get("qu_id_purchase").unwrap_or(&row["qu_id_stock"]),
                "treat_opened_as_out_of_stock": 1,
            }),
            "shopping_list" => {
                json!({"shopping_list_id": 1, "amount": 1, "qu_id": of_product("qu_id_purchase")})
            }
            "recipes" => json!({"type": "normal", "base_servings": 1}),
            "recipes_pos" => json!({"qu_id": of_product("qu_id_stock")}),
            "chores" => json!({"period_interval": 1}),
            _ => json!({}),
        };
        whole["id"] = self.next_id(table).into();
        lay_over(&mut whole, row);
        self.tables.entry(table.into()).or_default().push(whole.clone());
        let (from, to) = match table {
            "products" => (&whole["qu_id_purchase"], &whole["qu_id_stock"]),
            CONVERSIONS => (&whole["to_qu_id"], &whole["from_qu_id"]),
            _ => return self,
        };
        let product = &whole[if table == CONVERSIONS { "product_id" } else { "id" }];
        let is_it = |it: &Value| {
            (&it["from_qu_id"], &it["to_qu_id"]) == (from, to)
                && (it["product_id"] == *product
                    || table == "products" && it["product_id"].is_null())
        };
        if from == to || self.raw(CONVERSIONS).iter().any(is_it) {
            return self;
        }
        let factor = 1.0 / whole["factor"].as_f64().unwrap_or(1.0);
        let added =
            json!({"product_id": product, "from_qu_id": from, "to_qu_id": to, "factor": factor});
        self.with(CONVERSIONS, added)
    }

    pub fn changed(mut self, table: &str, id: i64, columns: Value) -> Self {
        let columns = self.resolved(columns);
        let rows = self.tables.get_mut(table).unwrap();
        lay_over(rows.iter_mut().find(|row| row["id"] == id).unwrap(), columns);
        self
    }

    /// Adds a product that keeps for ever in the Pantry.
    pub fn with_product(self, name: &str, unit: &str) -> Self {
        let unit = format!("<{unit}>");
        self.with("products", json!({"name": name, "location_id": "<Pantry>", "qu_id_stock": unit, "default_best_before_days": -1}))
    }

    pub fn without_shelf_life(self, product: &str) -> Self {
        let id = self.resolved(json!({"id": format!("<{product}>")}))["id"].as_i64().unwrap();
        self.changed("products", id, json!({"default_best_before_days": 0}))
    }

    /// Adds a product that is stocked in bottles and bought by the pack of six.
    pub fn with_six_pack(self, name: &str) -> Self {
        let (pack, mut product) = (
            self.next_id(CONVERSIONS),
            json!({"name": name, "location_id": 3, "default_best_before_days": -1}),
        );
        lay_over(&mut product, json!({"qu_id_stock": "<Bottle>", "qu_id_purchase": "<Pack>"}));
        self.with("products", product).with_factor(pack, 6.0)
    }

    /// Changes a conversion, and the inverse that follows it.
    pub fn with_factor(self, id: i64, factor: f64) -> Self {
        let forward = self.changed(CONVERSIONS, id, json!({"factor": factor}));
        forward.changed(CONVERSIONS, id + 1, json!({"factor": 1.0 / factor}))
    }

    /// Adds a stock entry as a purchase does. The amount of a tare product includes its container.
    pub fn stocked(self, product: &str, columns: Value) -> Self {
        let product = self.raw("products").iter().find(|it| it["name"] == product).unwrap();
        let due = match product["default_best_before_days"].as_i64() {
            Some(days @ 1..) => day(days).to_string(),
            _ => "2999-12-31".into(),
        };
        let mut entry = json!({
            "product_id": product["id"],
            "stock_id": format!("s{}", self.next_id("stock")),
            "location_id": product["location_id"],
            "best_before_date": due,
            "purchased_date": "<+0>",
        });
        lay_over(&mut entry, columns);
        if let Some(tare) = product["tare_weight"].as_f64() {
            entry["amount"] = (entry["amount"].as_f64().unwrap() - tare).into();
        }
        self.with("stock", entry)
    }

    /// With every table loaded.
    pub fn household(&self) -> Household {
        let (notes, mut usual) = (Diagnostics::default(), fixture::household());
        usual.features.currency = Some("USD".into());
        usual.features.switched_on = vec![
            "stock",
            "shoppinglist",
            "recipes",
            "recipes_mealplan",
            "chores",
            "tasks",
            "batteries",
        ];
        Household {
            default_list: Some(Id::stored(1)),
            units: self.table(&catalog::UNITS, &notes),
            locations: self.table(&catalog::LOCATIONS, &notes),
            products: self.table(&catalog::PRODUCTS, &notes),
            barcodes: self.table(&catalog::BARCODES, &notes),
            conversions: Conversions::new(self.all(&catalog::CONVERSIONS)),
            recipes: self.table(&catalog::RECIPES, &notes),
            recipe_lines: RecipeLines::new(
                self.all(&catalog::INGREDIENTS),
                self.all(&catalog::INCLUSIONS),
            ),
            stores: self.table(&catalog::STORES, &notes),
            groups: self.table(&catalog::GROUPS, &notes),
            lists: self.table(&catalog::LISTS, &notes),
            sections: self.table(&catalog::SECTIONS, &notes),
            people: self.table(&catalog::PEOPLE, &notes),
            categories: self.table(&catalog::CATEGORIES, &notes),
            chores: self.table(&catalog::CHORES, &notes),
            batteries: self.table(&catalog::BATTERIES, &notes),
            equipment: self.table(&catalog::EQUIPMENT, &notes),
            custom_entities: self.table(&catalog::CUSTOM_ENTITIES, &notes),
            user_fields: self.table(&catalog::USER_FIELDS, &notes),
            last_amounts: self.last_bought().amounts_on(&self.shelf()),
            notes,
            ..usual
        }
    }

    pub fn all<T: From<Row>>(&self, entity: &Entity) -> Vec<T> {
        self.raw(entity.table).iter().map(|row| Row::of(row.clone()).unwrap().into()).collect()
    }

    pub fn row<T>(&self, entity: &Entity, id: Id<T>) -> Row {
        self.all::<Row>(entity).into_iter().find(|row| row.id::<T>() == id).unwrap()
    }

    /// By its `#id` or its label.
    pub fn find(&self, household: &Household, records: &Records, reference: &str) -> Result<Row> {
        let labelled =
            |row: Row| Label::<()> { name: lookup::label(household, records, &row), ..row.into() };
        let labels = self.all(records.entity).into_iter().map(labelled);
        let id = match names::explicit_id(reference) {
            Some(id) => id,
            None => Table::new(records.entity.kind, labels).find(reference)?.id,
        };
        Ok(self.row(records.entity, id))
    }

    pub fn shelf(&self) -> Shelf {
        let products = Vec::from_iter(self.all::<Row>(&catalog::PRODUCTS).iter().map(Row::id));
        Shelf::holding(&products, self.all(&catalog::ENTRIES))
    }

    pub fn open_items(&self) -> Vec<Item> {
        self.all::<Item>(&catalog::SHOPPING_ITEMS).into_iter().filter(|it| !it.is_done).collect()
    }

    /// One for each stock entry, newest first.
    pub fn purchases(&self) -> Vec<Booking> {
        let entries = self.all::<Entry>(&catalog::ENTRIES);
        entries.iter().rev().map(|it| Booking::of(BookingKind::Purchase, it, it.amount)).collect()
    }

    pub fn last_bought(&self) -> LastBought {
        let mut last = LastBought::default();
        self.purchases().iter().for_each(|row| last.add(row));
        last
    }

    pub fn habits(&self) -> Habits {
        let mut habits = Habits::default();
        self.purchases().iter().for_each(|row| habits.add(row));
        habits
    }

    /// Bought so many days ago, each time the same amount, and never booked as used.
    pub fn bought_before(self, product: &str, amount: i64, days_ago: &[i64]) -> Self {
        let entry = |days| json!({"amount": amount, "purchased_date": format!("<-{days}>")});
        days_ago.iter().fold(self, |home, days| home.stocked(product, entry(days)))
    }

    /// Only products that a test adds count as never stocked.
    pub fn past(&self) -> Past {
        let (last, ids) =
            (self.last_bought(), self.all::<Row>(&catalog::PRODUCTS).into_iter().map(|it| it.id()));
        let unstocked = ids.skip(30).filter(|id| last.arrivals(*id).is_empty());
        let is_bare = |id: &Id<Product>| {
            let product = Product::from(self.row(&catalog::PRODUCTS, *id));
            product.purchase_unit == product.stock_unit && product.tare.is_none()
        };
        let (unstocked, ingredients) =
            (unstocked.filter(is_bare).collect(), self.all(&catalog::INGREDIENTS));
        Past { last, unstocked, ingredients, items: self.open_items(), ..Past::default() }
    }

    pub(super) fn next_id(&self, table: &str) -> i64 {
        self.raw(table).last().map_or(1, |row| row["id"].as_i64().unwrap() + 1)
    }

    fn raw(&self, table: &str) -> &[Value] {
        self.tables.get(table).map_or(&[], Vec::as_slice)
    }

    fn table<T: Named + From<Row>>(&self, entity: &Entity, notes: &Diagnostics) -> Table<T> {
        Table::new(entity.kind, self.all::<T>(entity)).noting(notes)
    }

    fn resolved(&self, mut row: Value) -> Value {
        for value in row.as_object_mut().unwrap().values_mut() {
            let marked = value.as_str().and_then(|it| it.strip_prefix('<')?.split_once('>'));
            let Some((name, rest)) = marked else { continue };
            let named = self.tables.values().flatten().find(|row| row["name"] == name);
            match (name.parse(), named) {
                (Ok(days), _) => *value = format!("{}{rest}", day(days)).into(),
                (_, Some(row)) => *value = row["id"].clone(),
                // HTML, such as a recipe's instructions.
                _ => assert!(!rest.is_empty(), "no row is named {name}"),
            }
        }
        row
    }
}

fn lay_over(row: &mut Value, columns: Value) {
    row.as_object_mut().unwrap().extend(columns.as_object().unwrap().clone());
}
