//! Household behaviour: a folder per domain and a file per tool. Nothing here knows MCP or D-Bus.

pub mod arguments;
mod call;
mod chores;
mod definition;
mod files;
mod handle;
pub mod household;
pub mod input;
pub mod page;
mod planning;
mod prelude;
mod recipes;
mod records;
mod schema;
mod shopping;
mod stock;
mod undo;
mod writes;

pub(crate) use call::together;
pub use call::{Attachment, Call, Record, WriteGate};
#[cfg(test)]
pub use definition::Tool;
pub use definition::{Definition, Effect};

pub static TOOLS: &[Definition] = &[
    Definition::of::<planning::overview::Overview>(),
    Definition::of::<household::summary::Household>(),
    Definition::of::<stock::list::StockList>(),
    Definition::of::<stock::product_get::ProductGet>(),
    Definition::of::<stock::history::History>(),
    Definition::of::<shopping::list::ShoppingList>(),
    Definition::of::<recipes::list::RecipeList>(),
    Definition::of::<recipes::get::RecipeGet>(),
    Definition::of::<records::list::RecordList>(),
    Definition::of::<records::describe::RecordFields>(),
    Definition::of::<files::read::FileRead>(),
    Definition::of::<planning::export::Export>(),
    Definition::of::<stock::add::StockAdd>(),
    Definition::of::<stock::consume::StockConsume>(),
    Definition::of::<stock::open::StockOpen>(),
    Definition::of::<stock::transfer::StockMove>(),
    Definition::of::<stock::count::StockCount>(),
    Definition::of::<stock::product_create::ProductCreate>(),
    Definition::of::<undo::Undo>(),
    Definition::of::<shopping::add::ShoppingAdd>(),
    Definition::of::<shopping::fill::ShoppingFill>(),
    Definition::of::<shopping::update::ShoppingUpdate>(),
    Definition::of::<shopping::remove::ShoppingRemove>(),
    Definition::of::<recipes::save::RecipeSave>(),
    Definition::of::<recipes::cook::RecipeCook>(),
    Definition::of::<recipes::plan::MealPlanAdd>(),
    Definition::of::<chores::mark_done::MarkDone>(),
    Definition::of::<records::create::RecordCreate>(),
    Definition::of::<records::update::RecordUpdate>(),
    Definition::of::<records::delete::RecordDelete>(),
    Definition::of::<records::merge::RecordMerge>(),
    Definition::of::<files::upload::FileUpload>(),
    Definition::of::<files::delete::FileDelete>(),
];
