//! The MCP face of the tools: registration, running one call, and rendering its result.

mod call_state;
mod candidates;
#[cfg(test)]
mod definitions_test;
mod delivery_pings;
mod in_flight;
mod line_limits;
mod listing;
#[cfg(test)]
mod long_calls_test;
mod marker;
mod offered_names;
mod progress;
mod render;
mod repeats;
mod runner;
mod server;
mod transport;
mod write_lock;

pub use call_state::CallState;
pub use listing::{definitions, tools_for};
#[cfg(test)]
pub use render::Answer;
pub use runner::Runner;
pub use server::serve;
