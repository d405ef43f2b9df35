//! A write call as data, and the one executor that previews it or carries it out.

mod executor;
mod handle;
mod inverse;
mod ledger;
mod new_ids;
mod premises;
mod preview;
mod readback;
mod report;
mod settling;
mod steps;

pub use executor::{Executor, WriteGate};
pub use handle::{Handle, Part};
pub use ledger::Ledger;
pub use report::{Change, Report, Undoable};
pub use steps::{Plan, Planned, StepId};
