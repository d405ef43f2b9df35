//! Grocy's side of the model: its rows as types, and operations as its requests.

pub mod columns;
mod days;
mod directory;
mod draft;
mod duties;
pub mod files;
mod home;
mod journal;
mod last_bought;
mod lists;
mod master_data;
pub mod memory;
mod op;
mod past;
mod patterns;
mod reader;
mod records;
mod requests;
mod rows;
mod settings;
pub mod system;
mod usage;

pub use days::{Days, RowsOfDays};
pub use directory::{directory, lay_over};
pub use draft::Draft;
pub use duties::journal_of;
pub use home::Home;
pub use op::{Mark, Op, Settling, Tracking, ValuesKey};
pub use past::arrivals;
pub(crate) use reader::together;
pub use reader::{PricePaid, Reader, not_done};
pub use records::{CUSTOM_PREFIX, Records};
pub use rows::{Editable, duty_kind_of, duty_of, entity_of, execution_of};
pub use usage::{Allowance, Gone};

pub use crate::client::{Cell, Column, Query, Row, abreast};
