//! What never changes during a walk: products, units, places, recipes and chores.

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;

use super::{id, list, number, text};
use crate::grocy::live::Live;

pub struct Product {
    pub id: i64,
    pub name: String,
    pub unit: String,
    /// Each unit that it converts from, and how many stock units that is.
    pub units: Vec<(String, f64)>,
    pub parent: Option<i64>,
    pub tare: Option<f64>,
    pub has_own_stock: bool,
}

impl Product {
    /// Stock units in one `unit`, or 1 if none is named.
    pub fn factor(&self, unit: &str) -> f64 {
        self.units.iter().find(|(name, _)| name == unit).map_or(1.0, |(_, factor)| *factor)
    }

    pub fn family(&self) -> i64 {
        self.parent.unwrap_or(self.id)
    }
}

pub struct Catalog {
    pub today: Date,
    pub products: Vec<Product>,
    pub locations: Vec<Value>,
    pub stores: Vec<Value>,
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
        let conversions = rows("quantity_unit_conversions_resolved").await?;
        let units = rows("quantity_units").await?;
        let product = |row: &Value| Product {
            id: id(&row["id"]),
            name: text(&row["name"]).into(),
            unit: name_of(&units, id(&row["qu_id_stock"])).into(),
            units: conversions
                .iter()
                .filter(|it| it["product_id"] == row["id"] && it["to_qu_id"] == row["qu_id_stock"])
                .map(|it| (name_of(&units, id(&it["from_qu_id"])).into(), number(&it["factor"])))
                .collect(),
            parent: row["parent_product_id"].as_i64(),
            tare: (row["enable_tare_weight_handling"] == 1).then(|| number(&row["tare_weight"])),
            has_own_stock: row["no_own_stock"] != 1,
        };
        Ok(Self {
            today: text(&live.api("GET", "/system/time", None).await?["time_local"]).parse()?,
            products: rows("products").await?.iter().map(product).collect(),
            locations: rows("locations").await?,
            stores: rows("shopping_locations").await?,
            recipes: rows("recipes").await?,
            chores: rows("chores").await?,
            ingredients: rows("recipes_pos").await?,
            nestings: rows("recipes_nestings").await?,
        })
    }

    pub fn product(&self, id: i64) -> &Product {
        self.products.iter().find(|it| it.id == id).expect("a product of the household")
    }

    pub fn named(&self, name: &Value) -> Option<&Product> {
        self.products.iter().find(|it| *name == it.name)
    }

    /// An amount of a product, in the stock unit of the head of its family.
    pub fn in_family_units(&self, product: &Product, amount: f64) -> f64 {
        amount / product.factor(&self.product(product.family()).unit)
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

pub fn name_of(rows: &[Value], wanted: i64) -> &str {
    rows.iter().find(|row| row["id"] == wanted).map_or("none", |row| text(&row["name"]))
}
