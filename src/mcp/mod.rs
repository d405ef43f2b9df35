//! The MCP face of the tools: registration, running one call, and rendering its result.

mod candidates;
mod course;
#[cfg(test)]
mod definitions_test;
mod line_limits;
mod listing;
#[cfg(test)]
mod long_calls_test;
mod marker;
mod progress;
mod receipts;
mod render;
mod repeats;
mod runner;
mod server;
mod transport;
mod unanswered;
mod write_turn;

pub use course::Course;
pub use listing::{definitions, tools_for};
pub use runner::Runner;
pub use server::serve;
