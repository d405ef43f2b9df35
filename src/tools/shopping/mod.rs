//! Shopping lists. Items are written as plain rows: Grocy's own list actions cut decimals, erase
//! notes and act on the wrong list.

pub mod add;
mod additions;
pub mod fill;
mod item;
pub mod list;
pub mod remove;
mod ticks;
pub mod update;

pub use item::Shown;
pub use ticks::Ticks;
