//! The generic record tools. They follow the catalog, and are the only code that keeps rows untyped.

mod chore_rules;
mod copy;
pub mod create;
pub mod delete;
mod dependents;
pub mod describe;
mod directory;
mod draft;
mod entry_edit;
mod filter;
pub mod list;
pub mod merge;
mod parse;
mod product_rules;
mod render;
mod rules;
mod stock_unit;
mod store;
pub mod update;
pub mod user_values;

pub use dependents::owner_store;
pub use draft::Draft;
pub use store::Store;
