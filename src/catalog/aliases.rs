//! What the other tools and their results call an entity or a field. A real name always comes first.

use super::{ENTITIES, Entity, Field, Write};
use crate::values::text::keyword;

/// An entity also goes by its singular, and by Grocy's name for its table.
const OF_ENTITIES: &[(&str, &str)] = &[
    ("barcodes product_barcode", "product_barcodes"),
    ("group groups", "product_groups"),
    ("shop shops shopping_location", "stores"),
    ("units quantity_unit", "quantity_units"),
    ("conversions quantity_unit_conversion", "quantity_unit_conversions"),
    ("entry entries", "stock_entries"),
    ("list lists", "shopping_lists"),
    ("shopping_list_item shopping_list_items list_item list_items", "shopping_items"),
    ("ingredients recipe_ingredient", "recipe_ingredients"),
    ("includes recipe_include", "recipe_includes"),
    ("meal meals", "meal_plan"),
    ("section sections meal_sections meal_plan_section", "meal_plan_sections"),
    ("category categories", "task_categories"),
    ("custom_entities userentity", "userentities"),
    ("user_fields userfield", "userfields"),
];

/// The first of the fields that the entity has, and that can be used so, is meant. A field also
/// goes by its name without `_id`.
const OF_FIELDS: &[(&str, &str)] = &[
    ("min_stock minimum", "min_stock_amount"),
    ("unit", "qu_id product_qu_id qu_id_stock"),
    ("stock_unit", "qu_id_stock"),
    ("purchase_unit", "qu_id_purchase"),
    ("consume_unit", "qu_id_consume"),
    ("price_unit", "qu_id_price"),
    ("from from_unit", "from_qu_id"),
    ("to to_unit", "to_qu_id"),
    ("plural", "name_plural"),
    ("freezer", "is_freezer"),
    ("group", "product_group_id ingredient_group"),
    ("store", "shopping_location_id"),
    ("parent", "parent_product_id"),
    ("list", "shopping_list_id"),
    ("picture", "picture_file_name"),
    ("shelf_life_days shelf_life", "default_best_before_days"),
    ("days_after_opening", "default_best_before_days_after_open"),
    ("days_in_freezer", "default_best_before_days_after_freezing"),
    ("days_after_thawing", "default_best_before_days_after_thawing"),
    ("unit_price", "price"),
    ("purchased", "purchased_date"),
    ("opened", "open"),
    ("amount", "product_amount"),
    ("servings", "base_servings recipe_servings"),
    ("optional", "not_check_stock_fulfillment"),
    ("instructions note notes", "description note"),
    ("text", "note"),
    ("title", "name"),
    ("date", "day due_date"),
    ("due due_date next", "due_date best_before_date next_date rescheduled_date start_date"),
    (
        "assigned_to assignee",
        "assigned_to_user_id next_execution_assigned_to_user_id assignment_config",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Create,
    Update,
}

/// Where an alias would do what is not meant.
const NOT_FOR: &[(&str, &str, Access)] = &[
    // A new chore has no date to put off.
    ("due due_date next", "rescheduled_date", Access::Create),
    // Beside an amount, it is that amount's unit, and no wish to convert the product.
    ("unit", "qu_id_stock", Access::Update),
];

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

pub fn entity_alias(word: &str) -> Option<&'static Entity> {
    let listed = OF_ENTITIES.iter().find(|(aliases, _)| is_among(word, aliases));
    let entities = || ENTITIES.iter().copied();
    let by_table =
        entities().find(|it| it.table == word || listed.is_some_and(|row| row.1 == it.name));
    by_table.or_else(|| entities().find(|it| keyword(it.kind.noun()) == word))
}

impl Entity {
    pub fn field_by_alias(&self, word: &str, access: Access) -> Option<&'static Field> {
        let rows = OF_FIELDS.iter().filter(|(aliases, _)| is_among(word, aliases));
        let is_meant = |field: &&Field| {
            !NOT_FOR.iter().any(|it| is_among(word, it.0) && (it.1, it.2) == (field.name, access))
        };
        let named = rows.flat_map(|(_, fields)| fields.split(' ')).filter_map(|it| self.field(it));
        let fields: Vec<_> =
            self.field(&format!("{word}_id")).into_iter().chain(named).filter(is_meant).collect();
        // Failing that, a read-only field explains itself.
        let usable = fields.iter().find(|it| access == Access::Read || it.write != Write::Never);
        usable.or(fields.first()).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::Access::*;
    use super::*;
    use crate::catalog::entity;

    #[test]
    fn every_alias_leads_somewhere() {
        for (aliases, name) in OF_ENTITIES {
            for alias in aliases.split(' ') {
                assert_eq!(entity_alias(alias).map(|it| it.name), Some(*name), "{alias}");
            }
        }
        for name in OF_FIELDS.iter().flat_map(|(_, fields)| fields.split(' ')) {
            assert!(ENTITIES.iter().any(|it| it.field(name).is_some()), "{name}");
        }
    }

    #[test]
    fn an_alias_means_the_field_that_suits_the_entity_and_the_call() {
        for (name, alias, access, expected) in [
            ("products", "location", Update, Some("location_id")),
            ("products", "unit", Create, Some("qu_id_stock")),
            ("products", "unit", Update, None),
            ("tasks", "due", Create, Some("due_date")),
            ("tasks", "location", Read, None),
            ("stock_entries", "due", Update, Some("best_before_date")),
            ("chores", "due", Read, Some("next_date")),
            ("chores", "due", Create, Some("start_date")),
            ("chores", "due", Update, Some("rescheduled_date")),
            ("chores", "assigned_to", Read, Some("next_execution_assigned_to_user_id")),
            ("chores", "assigned_to", Create, Some("assignment_config")),
            ("shopping_items", "shopping_list", Update, Some("shopping_list_id")),
        ] {
            let field = entity(name).unwrap().field_by_alias(alias, access);
            assert_eq!(field.map(|it| it.name), expected, "{name} {alias} {access:?}");
        }
    }
}
