//! Things that get done: chores, tasks and battery charges.

pub mod mark_done;
mod restore;
pub mod reversal;
pub mod schedule;
mod supplies;
