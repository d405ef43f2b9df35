//! Reviewed data: the routes, entities and fields that can be reached, and why the rest cannot.

mod aliases;
#[cfg(test)]
mod coverage;
mod entities;
mod field;
mod other_tables;
pub mod routes;
#[cfg(test)]
mod setting_coverage;

pub use aliases::{Access, entity_alias};
pub use entities::*;
pub use field::{Entity, Field, FileGroup, Kind, OnDelete, Write};
pub use other_tables::*;
