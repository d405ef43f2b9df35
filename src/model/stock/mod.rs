//! Stock: what is there, what changes it, and the journal of those changes.

mod actions;
mod edits;
mod journal;
pub mod reversal;
mod shelf;
pub mod status;
mod take;
pub mod totals;

pub use actions::{Action, Reason, default_due, destination};
pub use journal::{Booking, Kind};
pub use shelf::{Entry, Measured, Shelf, Stocked};
pub use take::{Take, Want};
