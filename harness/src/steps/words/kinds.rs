//! The kinds of things that a household keeps in Grocy.

use anyhow::{Context, Result};

pub struct Kind {
    one: &'static str,
    many: &'static str,
    /// What the record tools call it.
    pub entity: &'static str,
    /// What Grocy calls it.
    pub table: &'static str,
}

const fn kind(one: &'static str, many: &'static str, entity: &'static str) -> Kind {
    Kind { one, many, entity, table: entity }
}

impl Kind {
    const fn stored_in(self, table: &'static str) -> Self {
        Self { table, ..self }
    }

    /// Where Grocy serves one of them. A custom record is nothing but its user fields.
    pub fn route(&self, id: &str) -> String {
        match self.table {
            "userobjects" => format!("/userfields/userentity-{}/{id}", self.entity),
            table => format!("/objects/{table}/{id}"),
        }
    }
}

const KINDS: &[Kind] = &[
    kind("product", "products", "products"),
    kind("barcode", "barcodes", "product_barcodes"),
    kind("product group", "product groups", "product_groups"),
    kind("location", "locations", "locations"),
    kind("store", "stores", "stores").stored_in("shopping_locations"),
    kind("unit", "units", "quantity_units"),
    kind("conversion", "conversions", "quantity_unit_conversions"),
    kind("stock entry", "stock entries", "stock_entries").stored_in("stock"),
    kind("booking", "bookings", "stock_log"),
    kind("shopping list", "shopping lists", "shopping_lists"),
    kind("list item", "list items", "shopping_items").stored_in("shopping_list"),
    kind("recipe", "recipes", "recipes"),
    kind("ingredient", "ingredients", "recipe_ingredients").stored_in("recipes_pos"),
    kind("included recipe", "included recipes", "recipe_includes").stored_in("recipes_nestings"),
    kind("planned meal", "planned meals", "meal_plan"),
    kind("meal section", "meal sections", "meal_plan_sections"),
    kind("chore", "chores", "chores"),
    kind("logged chore", "logged chores", "chores_log"),
    kind("task", "tasks", "tasks"),
    kind("task category", "task categories", "task_categories"),
    kind("battery", "batteries", "batteries"),
    kind("charge", "charges", "battery_charge_cycles"),
    kind("appliance", "appliances", "equipment"),
    kind("user field", "user fields", "userfields"),
    kind("custom entity", "custom entities", "userentities"),
    // The custom entity that the stories make.
    kind("plant", "plants", "plants").stored_in("userobjects"),
];

/// The longest first, so that "product group" is not taken for "product".
fn nouns() -> Vec<(&'static str, &'static Kind)> {
    let mut nouns: Vec<_> =
        KINDS.iter().flat_map(|kind| [(kind.one, kind), (kind.many, kind)]).collect();
    nouns.sort_by_key(|(noun, _)| std::cmp::Reverse(noun.len()));
    nouns
}

/// The tables that hold records, not stock or history.
pub fn record_tables() -> impl Iterator<Item = &'static str> {
    let others = ["stock", "stock_log", "chores_log", "battery_charge_cycles"];
    KINDS.iter().map(|kind| kind.table).filter(move |table| !others.contains(table))
}

/// Any of the nouns, as a pattern.
pub fn pattern() -> String {
    nouns().iter().map(|(noun, _)| *noun).collect::<Vec<_>>().join("|")
}

pub fn named(noun: &str) -> Result<&'static Kind> {
    KINDS
        .iter()
        .find(|kind| kind.one == noun || kind.many == noun)
        .with_context(|| format!("\"{noun}\" is not in words/kinds.rs"))
}

/// The kind that `text` starts with, and the rest.
pub fn leading(text: &str) -> Result<(&'static Kind, &str)> {
    nouns()
        .into_iter()
        .find_map(|(noun, kind)| Some((kind, text.strip_prefix(noun)?)))
        .with_context(|| format!("\"{text}\" starts with nothing from words/kinds.rs"))
}
