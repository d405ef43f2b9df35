//! Shopping lists.

mod additions;
mod dishes;
pub mod shopping_add;
pub mod shopping_fill;
pub mod shopping_list;
pub mod shopping_remove;
pub mod shopping_update;
mod source;
