//! Stock: what is there, what changes it, and the journal of those changes.

mod actions;
mod allot;
mod arrival;
mod edits;
pub mod floats;
mod grouping;
mod in_a_row;
mod journal;
mod lot;
mod moving;
mod opening;
mod shelf;
mod sourcing;
mod standing;
pub mod status;
mod take;
pub mod totals;
pub mod undo;

pub use actions::{Action, Edit, Reason};
pub use allot::Want;
pub use arrival::{default_due, destination, warn_of_freezing};
pub use grouping::{GroupBy, Key};
pub use in_a_row::Handled;
pub use journal::{Booking, Kind};
pub use lot::{Holdings, Lot};
pub use shelf::{Entry, Measured, Shelf, Stocked};
pub use sourcing::Sourcing;
pub use standing::Standing;
pub use take::Take;
