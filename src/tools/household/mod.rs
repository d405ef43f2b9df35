//! The household's master data, read at most once in a call, and the tools that survey it.

mod conversions;
mod lookups;
mod products;
mod quantity;
pub mod summary;
pub mod system;
mod table;
mod units;

pub use conversions::{Conversion, Conversions, Ratio};
pub use lookups::Lookups;
pub use products::{Barcode, Picked, Product};
pub use quantity::{Purpose, Quantity};
pub use table::{Label, Table};
pub use units::Unit;
