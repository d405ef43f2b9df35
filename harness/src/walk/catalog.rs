//! The household's products, units, places, recipes and chores.

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;

use super::books::Books;
use super::measures::measure_of;
use super::{id, list, number, text};
use crate::grocy::live::Live;

#[derive(Clone)]
pub struct Product {
    pub id: i64,
    pub name: String,
    pub unit: String,
    /// Each unit that it converts from, and how many stock units that is.
    pub units: Vec<(String, f64)>,
    pub parent: Option<i64>,
    pub tare: Option<f64>,
    pub has_own_stock: bool,
    /// An undo has removed it. The ledger still knows it by its id.
    is_gone: bool,
}

impl Product {
    /// Stock units in one `unit`, or 1 if none is named. The household's own conversion wins.
    pub fn factor(&self, unit: &str) -> Option<f64> {
        if unit.is_empty() {
            return Some(1.0);
        }
        let own = self.units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
        own.map(|(_, factor)| *factor).or_else(|| {
            let given = measure_of(unit)?;
            self.units.iter().find_map(|(name, factor)| {
                let known = measure_of(name).filter(|it| it.kind == given.kind)?;
                Some(factor * given.size / known.size)
            })
        })
    }

    pub fn family(&self) -> i64 {
        self.parent.unwrap_or(self.id)
    }
}

#[derive(Clone)]
pub struct Catalog {
    pub today: Date,
    pub products: Vec<Product>,
    pub locations: Vec<Value>,
    pub stores: Vec<Value>,
    pub units: Vec<Value>,
    pub recipes: Vec<Value>,
    pub chores: Vec<Value>,
    ingredients: Vec<Value>,
    nestings: Vec<Value>,
}

impl Catalog {
    pub async fn read(live: &Live) -> Result<Self> {
        let rows = async |table: &str| {
            anyhow::Ok(list(&live.api("GET", &format!("/objects/{table}"), None).await?).to_vec())
        };
        let conversions = rows("quantity_unit_conversions").await?;
        let units = rows("quantity_units").await?;
        let product = |row: &Value| product_in(row, &units, &conversions);
        Ok(Self {
            today: text(&live.api("GET", "/system/time", None).await?["time_local"]).parse()?,
            products: rows("products").await?.iter().map(product).collect(),
            locations: rows("locations").await?,
            stores: rows("shopping_locations").await?,
            units,
            recipes: rows("recipes").await?,
            chores: rows("chores").await?,
            ingredients: rows("recipes_pos").await?,
            nestings: rows("recipes_nestings").await?,
        })
    }

    /// With what calls have created and undos have removed.
    pub fn following(&self, books: &Books) -> Self {
        let rows = |table: &str| -> Vec<Value> {
            let with_id = |(id, row): (i64, &Value)| {
                let mut row = row.clone();
                row["id"] = id.into();
                row
            };
            books.table(table).into_iter().map(with_id).collect()
        };
        let (units, conversions) = (rows("quantity_units"), rows("quantity_unit_conversions"));
        let mut products: Vec<_> =
            rows("products").iter().map(|row| product_in(row, &units, &conversions)).collect();
        let gone = self.products.iter().filter(|it| !books.rows.contains_key(&("products", it.id)));
        products.extend(gone.map(|it| Product { is_gone: true, ..it.clone() }));
        let (locations, stores) = (rows("locations"), rows("shopping_locations"));
        Self { products, locations, stores, units, ..self.clone() }
    }

    /// A call converts by what was known before it, but can name what it creates.
    pub fn with_conversions_of(&self, older: &Self) -> Self {
        let as_it_was =
            |new: &Product| older.products.iter().find(|it| it.id == new.id).unwrap_or(new).clone();
        Self { products: self.products.iter().map(as_it_was).collect(), ..self.clone() }
    }

    pub fn location_named(&self, name: &Value) -> Option<i64> {
        self.locations.iter().find(|it| it["name"] == *name).map(|it| id(&it["id"]))
    }

    pub fn product(&self, id: i64) -> &Product {
        self.products.iter().find(|it| it.id == id).expect("a product of the household")
    }

    pub fn named(&self, name: &Value) -> Option<&Product> {
        self.products.iter().find(|it| *name == it.name && !it.is_gone)
    }

    /// An amount of a product, in the stock unit of the head of its family.
    pub fn in_family_units(&self, product: &Product, amount: f64) -> f64 {
        amount / product.factor(&self.product(product.family()).unit).unwrap_or(1.0)
    }

    /// Each ingredient and its amount, with those of included recipes.
    pub fn needs(&self, recipe: &Value, servings: f64) -> Vec<(i64, f64)> {
        let scale = servings / number(&recipe["base_servings"]);
        let is_its = |row: &&Value| row["recipe_id"] == recipe["id"];
        let own = self.ingredients.iter().filter(is_its).map(|row| {
            let amount = number(&row["amount"]) * scale;
            // 3 × 4/6 must not be rounded up from 2.0000000000000004.
            (
                id(&row["product_id"]),
                if row["round_up"] == 1 { (amount - 1e-9).ceil() } else { amount },
            )
        });
        let included = self.nestings.iter().filter(is_its).flat_map(|row| {
            let inner = self.recipes.iter().filter(|it| it["id"] == row["includes_recipe_id"]);
            inner.flat_map(|inner| self.needs(inner, number(&row["servings"]) * scale))
        });
        own.chain(included).collect()
    }
}

fn product_in(row: &Value, units: &[Value], conversions: &[Value]) -> Product {
    let mut factors = vec![(id(&row["qu_id_stock"]), 1.0)];
    let own = conversions.iter().filter(|it| it["product_id"] == row["id"]);
    let usable = own.chain(conversions.iter().filter(|it| it["product_id"].is_null()));
    // Grocy stores each conversion in both directions, so following them one way reaches all.
    while let Some(further) = usable.clone().find_map(|it| {
        let factor_of = |unit: &Value| factors.iter().find(|(known, _)| *unit == *known);
        let (_, onward) = factor_of(&it["to_qu_id"])?;
        let is_new = factor_of(&it["from_qu_id"]).is_none();
        is_new.then(|| (id(&it["from_qu_id"]), onward * number(&it["factor"])))
    }) {
        factors.push(further);
    }
    Product {
        id: id(&row["id"]),
        name: text(&row["name"]).into(),
        unit: name_of(units, id(&row["qu_id_stock"])).into(),
        units: factors.into_iter().map(|(unit, it)| (name_of(units, unit).into(), it)).collect(),
        parent: row["parent_product_id"].as_i64(),
        tare: (row["enable_tare_weight_handling"] == 1).then(|| number(&row["tare_weight"])),
        has_own_stock: row["no_own_stock"] != 1,
        is_gone: false,
    }
}

pub fn name_of(rows: &[Value], wanted: i64) -> &str {
    rows.iter().find(|row| row["id"] == wanted).map_or("none", |row| text(&row["name"]))
}
