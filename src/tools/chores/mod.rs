//! Things that get done: chores, tasks and battery charges.

mod background;
pub mod mark_done;
mod round;
