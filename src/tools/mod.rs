//! The tools: a folder per domain and a file per tool. Each takes arguments and gives an answer or
//! a plan. None can write, and none knows MCP, D-Bus or another domain's tools.

pub mod arguments;
mod chores;
mod definition;
mod files;
pub mod input;
mod lines;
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
pub use definition::{Attachment, Definition, Effect, Work};

pub static TOOLS: &[Definition] = &[
    Definition::reading::<survey::overview::Overview>(),
    Definition::reading::<survey::household::HouseholdSummary>(),
    Definition::reading::<stock::list::StockList>(),
    Definition::reading::<stock::product_get::ProductGet>(),
    Definition::reading::<survey::history::History>(),
    Definition::reading::<report::HouseholdReport>(),
    Definition::reading::<shopping::list::ShoppingList>(),
    Definition::reading::<recipes::list::RecipeList>(),
    Definition::reading::<recipes::get::RecipeGet>(),
    Definition::reading::<records::list::RecordList>(),
    Definition::reading::<records::describe::RecordFields>(),
    Definition::reading::<files::read::FileRead>(),
    Definition::reading::<survey::export::Export>(),
    Definition::writing::<stock::add::StockAdd>(),
    Definition::writing::<stock::consume::StockConsume>(),
    Definition::writing::<stock::open::StockOpen>(),
    Definition::writing::<stock::relocate::StockMove>(),
    Definition::writing::<stock::count::StockCount>(),
    Definition::writing::<stock::product_create::ProductCreate>(),
    Definition::writing::<undo::Undo>(),
    Definition::writing::<shopping::add::ShoppingAdd>(),
    Definition::writing::<shopping::fill::ShoppingFill>(),
    Definition::writing::<shopping::update::ShoppingUpdate>(),
    Definition::writing::<shopping::remove::ShoppingRemove>(),
    Definition::writing::<recipes::save::RecipeSave>(),
    Definition::writing::<recipes::cook::RecipeCook>(),
    Definition::writing::<recipes::meal_plan_add::MealPlanAdd>(),
    Definition::writing::<chores::mark_done::MarkDone>(),
    Definition::writing::<records::create::RecordCreate>(),
    Definition::writing::<records::update::RecordUpdate>(),
    Definition::writing::<records::delete::RecordDelete>(),
    Definition::writing::<records::merge::RecordMerge>(),
    Definition::writing::<files::upload::FileUpload>(),
    Definition::writing::<files::delete::FileDelete>(),
];
