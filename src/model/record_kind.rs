//! The kinds of record that can be named.

use std::fmt;

use super::names::Naming;

/// It is shown as the noun that messages use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Product,
    Barcode,
    Conversion,
    StockEntry,
    ShoppingItem,
    Ingredient,
    /// Of a table that is not loaded.
    Unknown,
    Recipe,
    IncludedRecipe,
    Meal,
    PlannedMeal,
    Chore,
    Task,
    Person,
    Location,
    Store,
    Unit,
    ProductGroup,
    ShoppingList,
    MealSection,
    TaskCategory,
    Battery,
    Equipment,
    CustomEntity,
    CustomObject,
    UserField,
    /// A word of a fixed vocabulary, such as the name of a field.
    Word,
}

impl RecordKind {
    fn noun_and_naming(self) -> (&'static str, Naming) {
        match self {
            Self::Product => ("product", Naming::Food),
            Self::Barcode => ("barcode", Naming::Food),
            Self::Conversion => ("conversion", Naming::Food),
            Self::StockEntry => ("stock entry", Naming::Food),
            Self::ShoppingItem => ("shopping item", Naming::Thing),
            Self::Ingredient => ("ingredient", Naming::Food),
            Self::Unknown => ("record", Naming::Food),
            Self::Recipe => ("recipe", Naming::Food),
            Self::IncludedRecipe => ("included recipe", Naming::Food),
            Self::Meal => ("meal", Naming::Thing),
            Self::PlannedMeal => ("planned meal", Naming::Thing),
            Self::Chore => ("chore", Naming::Activity),
            Self::Task => ("task", Naming::Activity),
            Self::Person => ("person", Naming::Person),
            Self::Location => ("location", Naming::Place),
            Self::Store => ("store", Naming::Thing),
            Self::Unit => ("unit", Naming::Thing),
            Self::ProductGroup => ("product group", Naming::Thing),
            Self::ShoppingList => ("shopping list", Naming::Thing),
            Self::MealSection => ("meal section", Naming::Thing),
            Self::TaskCategory => ("task category", Naming::Thing),
            Self::Battery => ("battery", Naming::Thing),
            Self::Equipment => ("piece of equipment", Naming::Thing),
            Self::CustomEntity => ("custom entity", Naming::Thing),
            Self::CustomObject => ("custom object", Naming::Thing),
            Self::UserField => ("user field", Naming::Thing),
            Self::Word => ("word", Naming::Thing),
        }
    }

    pub fn noun(self) -> &'static str {
        self.noun_and_naming().0
    }

    pub(super) fn naming(self) -> Naming {
        self.noun_and_naming().1
    }
}

impl fmt::Display for RecordKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.noun())
    }
}
