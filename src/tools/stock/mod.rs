//! Stock: what is there, and every booking that changes it.

pub mod add;
mod arrival;
pub mod consume;
pub mod count;
mod label;
pub mod list;
mod moves;
pub mod open;
mod opening;
mod prefilling;
pub mod product_create;
pub mod product_get;
mod receipt_line;
pub mod relocate;
mod sources;
mod ticking;
mod track_record;
mod using;
