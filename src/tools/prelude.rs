//! What nearly every tool file needs.

pub use jiff::civil::Date;
pub use rust_decimal::Decimal;
pub use schemars::JsonSchema;
pub use serde::Deserialize;
pub use serde_json::{Value, json};

pub use super::Call;
pub(crate) use super::call::together;
pub use super::definition::{Effect, Tool};
pub use super::handle::Part;
pub use super::input::{self, Batch, Number};
pub use super::page::{Paging, group, joined, when_true};
pub use super::writes::Step;
pub use crate::catalog::routes::{self, table};
pub use crate::client::Row;
pub use crate::problem::{Code, Problem, Result, invalid};
pub use crate::values::dates::{self, Clock, Looking};
pub use crate::values::names::{self, Id, Named};
pub use crate::values::number::{self, figure};
pub use crate::values::text::{self, Plain};
