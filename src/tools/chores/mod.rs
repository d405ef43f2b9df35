//! Things that get done: chores, tasks and battery charges.

mod follow_up;
pub mod mark_done;
pub mod reversal;
pub mod schedule;
mod supplies;
