//! A stdio MCP server for a self-hosted Grocy household.
//!
//! The public interface is the command line and the MCP tools; the library only hosts them.

#[cfg(test)]
mod architecture_test;
mod catalog;
mod chart;
mod cli;
mod client;
mod credentials;
mod diagnostics;
#[cfg(test)]
mod generated_docs;
mod grocy;
mod mcp;
mod model;
mod plan;
mod private_files;
mod problem;
#[cfg(test)]
mod properties;
mod rules;
mod setup;
mod tools;
mod undo;
mod values;
mod warning;

pub use cli::run;

const PROGRAM: &str = env!("CARGO_PKG_NAME");
