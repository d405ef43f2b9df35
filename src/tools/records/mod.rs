//! The generic record tools. They follow the catalog, and are the only tools whose answers are untyped.

mod assign;
mod batch;
mod claims;
pub mod create;
pub mod delete;
pub mod describe;
mod filter;
pub mod list;
pub mod merge;
mod saved;
pub mod update;
