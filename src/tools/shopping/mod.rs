//! Shopping lists.

pub mod add;
mod additions;
pub mod fill;
pub mod list;
pub mod remove;
pub mod update;
