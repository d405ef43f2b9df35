//! Grocy's side of the model: its rows as types, and operations as its requests.

pub mod columns;
mod directory;
mod draft;
pub mod files;
mod home;
mod journal;
pub mod memory;
mod op;
mod past;
mod reader;
mod records;
mod requests;
mod rows;
mod settings;
pub mod system;

pub use directory::{directory, lay_over};
pub use draft::Draft;
pub use home::Home;
pub use op::{Mark, Op, Settling, Tracking, ValuesKey};
pub use past::arrivals;
pub(crate) use reader::together;
pub use reader::{PricePaid, Reader, journal_of};
pub use records::{CUSTOM_PREFIX, Records};
pub use rows::{Editable, duty_kind_of, duty_of, entity_of, execution_of};

pub use crate::client::{Cell, Column, Query, Row};
