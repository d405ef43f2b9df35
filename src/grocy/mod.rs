//! Grocy's side of the model: its rows as types, and operations as its requests.

pub mod columns;
mod cooked;
mod days;
mod directory;
mod draft;
mod duties;
pub mod files;
mod last_bought;
mod lists;
mod loader;
mod op;
mod past;
mod patterns;
mod reads;
mod records;
mod requests;
mod rows;
mod selection;
pub mod settings;
pub mod system;
mod usage;

pub use cooked::Served;
pub use days::{Days, RowsOfDays};
pub use directory::{directory, lay_over};
pub use draft::Draft;
pub use duties::journal_of;
pub use lists::AutoListing;
pub(crate) use loader::together;
pub use loader::{Call, Loader, Tables, UNITS_AND_LOCATIONS, read_any, read_if};
pub use op::{DoneMark, Op, Reconciliation, Tracking, ValuesKey};
pub use past::arrivals;
pub use reads::{PricePaid, not_done};
pub use records::{CUSTOM_PREFIX, Records};
pub use rows::{Editable, duty_kind_of, duty_of, entity_of, execution_of};
pub use selection::Names;
pub use usage::Allowance;

pub use crate::client::{Cell, Column, Query, Row};
