//! Things that get done: chores, tasks and battery charges.

mod duty;
mod follow_up;
mod pending;
mod rhythm;
mod roster;
mod schedule;
pub mod supplies;

pub use duty::{Due, Duty, DutyKind, Execution, Outlook, Period, Rotation};
pub use follow_up::FollowUp;
pub use pending::Beat;
pub use roster::Roster;
pub use schedule::Logbook;
