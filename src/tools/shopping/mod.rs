//! Shopping lists.

pub mod add;
mod additions;
pub mod fill;
pub mod list;
pub mod remove;
mod source;
pub mod update;
