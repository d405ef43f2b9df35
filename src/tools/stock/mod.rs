//! Stock: what is there, and every booking that changes it.

pub mod add;
mod booking;
pub mod consume;
pub mod correction;
pub mod count;
mod edits;
pub mod history;
mod journal_totals;
pub mod list;
pub mod open;
pub mod product_create;
pub mod product_get;
pub mod reversal;
mod shelf;
pub mod status;
mod take;
pub mod transfer;

pub use booking::{Booking, Bookings, Kind, default_due};
pub use shelf::{Entry, Shelf};
pub use take::{Reason, Take, Want};
