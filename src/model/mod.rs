//! The household as plain values and the rules that hold for them. Nothing here does I/O.

pub mod chores;
pub mod codes;
mod conversions;
mod coverage;
#[cfg(test)]
pub mod fixture;
pub mod forecast;
mod household;
pub mod kitchen;
mod named;
pub mod names;

pub mod habits;
pub mod own_fields;
pub mod prices;
pub mod products;
pub mod quantity;
mod record_kind;
mod settings;
pub mod shopping;
pub mod stock;
mod table;
mod units;

pub use conversions::{Conversion, Conversions};
pub use coverage::Coverage;
pub use household::{Arguments, Household, UserField};
pub use named::{Brief, Label, Location, Named, kinds};
pub use products::{Barcode, Family, Picked, Product};
pub use record_kind::RecordKind;
pub use settings::{Features, Presets, Settings};
pub use table::Table;
pub use units::{Dimension, Known, Unit};
