//! What Grocy's database holds at one moment, read by SQL so that the server has no say in it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::grocy::live::Live;

/// A query for each field of [`Facts`]. `days(date)` counts from today.
const QUERIES: [(&str, &str); 9] = [
    (
        "products",
        "SELECT p.id, p.name, u.name unit, p.min_stock_amount min_stock,
            (SELECT total(amount * price) FROM products_price_history
                WHERE product_id = p.id AND transaction_type != 'self-production') spent
        FROM products p LEFT JOIN quantity_units u ON u.id = p.qu_id_stock",
    ),
    (
        "entries",
        "SELECT s.product_id product, ifnull(s.location_id, 0) place_id, l.name place, s.amount,
            s.amount * s.open opened, t.name store,
            iif(ifnull(s.best_before_date, '2999') >= '2888', 99999, days(s.best_before_date)) due_in
        FROM stock s LEFT JOIN locations l ON l.id = s.location_id
            LEFT JOIN shopping_locations t ON t.id = s.shopping_location_id",
    ),
    (
        "spoilage",
        "SELECT product_id product, ifnull(location_id, 0) place_id, -total(amount) amount
        FROM stock_log WHERE transaction_type = 'consume' AND spoiled AND NOT undone GROUP BY 1, 2",
    ),
    (
        // An item with no amount is still one thing to buy.
        "items",
        "SELECT l.id list_id, l.name list, p.id product, coalesce(p.name, i.note, '') name,
            u.name unit, iif(i.amount > 0, i.amount, 1) amount
        FROM shopping_list i JOIN shopping_lists l ON l.id = i.shopping_list_id
            LEFT JOIN products p ON p.id = i.product_id
            LEFT JOIN quantity_units u ON u.id = ifnull(p.qu_id_stock, i.qu_id)
        WHERE NOT ifnull(i.done, 0)",
    ),
    (
        "executions",
        "SELECT e.id, c.name chore, ifnull(nullif(u.first_name, ''), u.username) person,
            days(e.tracked_time) day, e.skipped
        FROM chores_log e JOIN chores c ON c.id = e.chore_id
            LEFT JOIN users u ON u.id = e.done_by_user_id
        WHERE NOT e.undone",
    ),
    (
        "tasks",
        "SELECT t.id, t.name, t.description, t.category_id || '' category, days(t.due_date) due_in,
            t.done, ifnull(nullif(u.first_name, ''), u.username) person
        FROM tasks t LEFT JOIN users u ON u.id = t.assigned_to_user_id",
    ),
    (
        "meals",
        "SELECT r.id recipe, p.id product, coalesce(r.name, p.name, m.note, '') name, days(m.day) day,
            CASE m.type WHEN 'recipe' THEN m.recipe_servings WHEN 'product' THEN m.product_amount END servings
        FROM meal_plan m LEFT JOIN recipes r ON r.id = m.recipe_id AND m.type = 'recipe'
            LEFT JOIN products p ON p.id = m.product_id AND m.type = 'product'",
    ),
    (
        // Grocy keeps hidden recipes of other types for the meal plan.
        "recipes",
        "SELECT r.id, r.name, r.description, r.base_servings servings,
            (SELECT json_group_array(json_object('product', product_id,
                    'amount', iif(ifnull(variable_amount, '') = '', amount, NULL)))
                FROM (SELECT * FROM recipes_pos WHERE recipe_id = r.id ORDER BY product_id, id)) ingredients,
            (SELECT nullif(v.value, '') FROM userfield_values v JOIN userfields f ON f.id = v.field_id
                WHERE f.entity = 'recipes' AND lower(f.name) = 'tags' AND v.object_id = r.id) tags
        FROM recipes r WHERE r.type = 'normal'",
    ),
    (
        "stores",
        "SELECT s.id, s.name, replace(v.value, char(10), ', ') aisles
        FROM shopping_locations s JOIN userfield_values v ON v.object_id = s.id AND v.value != ''
            JOIN userfields f ON f.id = v.field_id
        WHERE f.entity = 'shopping_locations' AND lower(f.name) = 'aisles'",
    ),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Facts {
    pub products: Vec<Product>,
    pub entries: Vec<Entry>,
    pub spoilage: Vec<Spoilage>,
    /// The open ones.
    pub items: Vec<Item>,
    pub executions: Vec<Execution>,
    pub tasks: Vec<Task>,
    pub meals: Vec<Meal>,
    pub recipes: Vec<Recipe>,
    /// Those that have aisles.
    pub stores: Vec<Store>,
}

#[derive(Deserialize, PartialEq)]
pub struct Store {
    pub id: i64,
    pub name: String,
    pub aisles: String,
}

#[derive(Deserialize)]
pub struct Product {
    pub id: i64,
    pub name: String,
    pub unit: Option<String>,
    pub min_stock: f64,
    /// As Grocy's spendings page counts it.
    pub spent: f64,
}

#[derive(Deserialize)]
pub struct Entry {
    pub product: i64,
    pub place_id: i64,
    pub place: Option<String>,
    pub amount: f64,
    pub opened: f64,
    pub due_in: i64,
    pub store: Option<String>,
}

#[derive(Deserialize)]
pub struct Spoilage {
    pub product: i64,
    pub place_id: i64,
    pub amount: f64,
}

#[derive(Deserialize)]
pub struct Item {
    pub list_id: i64,
    pub list: String,
    pub product: Option<i64>,
    pub name: String,
    pub unit: Option<String>,
    pub amount: f64,
}

#[derive(Deserialize)]
pub struct Execution {
    pub id: i64,
    pub chore: String,
    pub person: Option<String>,
    pub day: Option<i64>,
    pub skipped: u8,
}

#[derive(Deserialize, PartialEq)]
pub struct Task {
    pub id: i64,
    pub name: String,
    description: Option<String>,
    category: Option<String>,
    pub due_in: Option<i64>,
    pub done: u8,
    pub person: Option<String>,
}

#[derive(Deserialize)]
pub struct Meal {
    pub recipe: Option<i64>,
    pub product: Option<i64>,
    pub name: String,
    pub day: Option<i64>,
    pub servings: Option<f64>,
}

#[derive(Deserialize)]
pub struct Recipe {
    pub id: i64,
    pub name: String,
    pub description: Option<String>,
    pub servings: Option<f64>,
    #[serde(deserialize_with = "from_json_text")]
    pub ingredients: Vec<Ingredient>,
    pub tags: Option<String>,
}

#[derive(Deserialize)]
pub struct Ingredient {
    pub product: i64,
    /// In stock units. None where it is kept as written.
    pub amount: Option<f64>,
}

fn from_json_text<'de, D: serde::Deserializer<'de>>(text: D) -> Result<Vec<Ingredient>, D::Error> {
    serde_json::from_str(&String::deserialize(text)?).map_err(serde::de::Error::custom)
}

impl Facts {
    pub async fn read(live: &Live, today: jiff::civil::Date) -> Result<Self> {
        let days = regex::Regex::new(r"days\(([\w.]+)\)")?;
        let from_today = format!("CAST(julianday(date($1)) - julianday('{today}') AS INTEGER)");
        let queries = QUERIES.map(|(name, sql)| (name, days.replace_all(sql, from_today.as_str())));
        let rows = live.select(&serde_json::to_value(BTreeMap::from(queries))?).await?;
        Ok(serde_json::from_value(rows)?)
    }

    pub fn product(&self, id: i64) -> Option<&Product> {
        self.products.iter().find(|product| product.id == id)
    }
}
