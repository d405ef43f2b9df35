//! Things that get done: chores, tasks and battery charges.

pub mod mark_done;
mod round;
