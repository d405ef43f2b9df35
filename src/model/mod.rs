//! The household as plain values and the rules that hold for them. Nothing here does I/O.

pub mod chores;
pub mod codes;
mod conversions;
#[cfg(test)]
pub mod fixture;
pub mod kitchen;
mod master;
pub mod names;
pub mod products;
pub mod quantity;
pub mod shopping;
pub mod stock;
mod table;
mod units;

pub use conversions::{Conversion, Conversions};
pub use master::{Demand, Features, Master, OnDemand, Presets, UserField};
pub use products::{Barcode, Family, Picked, Product};
pub use table::{Brief, Label, Location, Named, Table, kinds};
pub use units::{Dimension, Known, Unit};
