//! The generic record tools. They follow the catalog, and are the only tools whose answers are untyped.

mod assign;
mod batch;
mod claims;
mod filter;
pub mod record_create;
pub mod record_delete;
pub mod record_fields;
pub mod record_list;
pub mod record_merge;
pub mod record_update;
mod saved;
