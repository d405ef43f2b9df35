//! A write call as data, and the one executor that previews it or carries it out.

mod executor;
#[cfg(test)]
pub mod fixture;
mod ledger;
mod new_ids;
mod preview;
mod readback;
mod report;
mod restating;
mod steps;

pub use executor::{Executor, Run, WriteGate};
pub use ledger::Ledger;
pub use report::{Report, StockChange, Undoable};
pub use steps::{Plan, Planned, Step, StepId};
