//! Stock: what is there, what changes it, and the journal of those changes.

mod actions;
mod allot;
mod arrival;
mod batch_conflicts;
mod edits;
pub mod figures;
pub mod floats;
mod grouping;
mod journal;
mod lot;
mod moving;
mod not_undone;
mod opening;
mod returning;
mod shelf;
mod sourcing;
pub mod status;
mod take;
pub mod totals;

pub use actions::{Action, Edit, Reason};
pub use allot::Want;
pub use arrival::{
    Stated, arrived, arriving, days_in, details_needed, due_in, freezes, is_sold_frozen, lacks_days,
};
pub use batch_conflicts::Handled;
pub use grouping::{GroupBy, Key};
pub use journal::{Booking, BookingKind};
pub use lot::{Holdings, Lot, LotKey};
pub use not_undone::NotUndone;
pub use shelf::{Entry, Measured, Shelf, Stocked};
pub use sourcing::Sourcing;
pub use take::Take;
