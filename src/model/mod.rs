//! The household as plain values and the rules that hold for them. Nothing here does I/O.

pub mod chores;
pub mod codes;
mod conversions;
#[cfg(test)]
pub mod fixture;
pub mod forecast;
pub mod kitchen;
mod master;
mod named;
pub mod names;
mod on_demand;
pub mod prices;
pub mod products;
pub mod quantity;
mod settings;
pub mod shopping;
pub mod stock;
mod table;
mod units;

pub use conversions::{Conversion, Conversions};
pub use master::{Master, UserField};
pub use named::{Brief, Label, Location, Named, kinds};
pub use on_demand::{Demand, Gather, Missed, OnDemand, Part};
pub use products::{Barcode, Family, Picked, Product};
pub use settings::{Features, Presets, Settings};
pub use table::Table;
pub use units::{Dimension, Known, Unit};
