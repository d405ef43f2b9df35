//! The tools: a folder per domain and a file per tool. Each takes arguments and gives an answer or
//! a plan. None can write, and none knows MCP, D-Bus or another domain's tools.

mod answers;
mod argument_rule;
pub mod arguments;
mod chores;
mod definition;
mod files;
mod filler;
#[cfg(test)]
pub mod fixture;
#[cfg(test)]
mod home_test;
pub mod inheritance;
pub mod input;
mod new_product;
#[cfg(test)]
mod number_forms_test;
pub mod page;
mod prelude;
mod providing;
mod recipes;
mod records;
mod report;
pub(crate) mod running_low;
mod schema;
mod shopping;
mod stock;
mod survey;
mod undo;

#[cfg(test)]
pub use definition::WriteTool;
pub use definition::{Attachment, Definition, Effect, NAMES_SEEN, Work};

pub static TOOLS: &[Definition] = &[
    Definition::reading::<survey::overview::Overview>(),
    Definition::reading::<survey::household::HouseholdSummary>(),
    Definition::reading::<stock::stock_list::StockList>(),
    Definition::reading::<stock::product_get::ProductGet>(),
    Definition::reading::<survey::history::History>(),
    Definition::reading::<report::HouseholdReport>(),
    Definition::reading::<shopping::shopping_list::ShoppingList>(),
    Definition::reading::<recipes::recipe_list::RecipeList>(),
    Definition::reading::<recipes::recipe_get::RecipeGet>(),
    Definition::reading::<records::record_list::RecordList>(),
    Definition::reading::<records::record_fields::RecordFields>(),
    Definition::reading::<files::file_read::FileRead>(),
    Definition::reading::<survey::export::Export>(),
    Definition::writing::<stock::stock_add::StockAdd>(),
    Definition::writing::<stock::stock_consume::StockConsume>(),
    Definition::writing::<stock::stock_open::StockOpen>(),
    Definition::writing::<stock::stock_move::StockMove>(),
    Definition::writing::<stock::stock_count::StockCount>(),
    Definition::writing::<stock::product_create::ProductCreate>(),
    Definition::writing::<undo::Undo>(),
    Definition::writing::<shopping::shopping_add::ShoppingAdd>(),
    Definition::writing::<shopping::shopping_fill::ShoppingFill>(),
    Definition::writing::<shopping::shopping_update::ShoppingUpdate>(),
    Definition::writing::<shopping::shopping_remove::ShoppingRemove>(),
    Definition::writing::<recipes::recipe_save::RecipeSave>(),
    Definition::writing::<recipes::recipe_cook::RecipeCook>(),
    Definition::writing::<recipes::meal_plan_add::MealPlanAdd>(),
    Definition::writing::<chores::mark_done::MarkDone>(),
    Definition::writing::<records::record_create::RecordCreate>(),
    Definition::writing::<records::record_update::RecordUpdate>(),
    Definition::writing::<records::record_delete::RecordDelete>(),
    Definition::writing::<records::record_merge::RecordMerge>(),
    Definition::writing::<files::file_upload::FileUpload>(),
    Definition::writing::<files::file_delete::FileDelete>(),
];
