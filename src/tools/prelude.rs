//! What nearly every tool file needs.

pub(crate) use jiff::civil::Date;
pub(crate) use schemars::JsonSchema;
pub(crate) use serde::{Deserialize, Serialize};

pub(crate) use super::argument_rule::Rule;
pub(crate) use super::definition::{Effect, ReadTool, WriteTool};
pub(crate) use super::input::{self, Batch, Flag, Number};
pub(crate) use super::page::{Items, Listing, Paging, group, group_within, when_true};
pub(crate) use super::providing::Providing;
pub(crate) use super::running_low;
pub(crate) use crate::catalog;
pub(crate) use crate::diagnostics::Diagnostics;
pub(crate) use crate::grocy::together;
pub(crate) use crate::grocy::{AutoListing, Draft, Loader, Names, Op, Records, columns, read_if};
pub(crate) use crate::model::quantity::{self, Purpose};
pub(crate) use crate::model::stock::{Measured, Shelf};
pub(crate) use crate::model::{Brief, Household, Named, Product, names, products};
pub(crate) use crate::plan::{Plan, Planned, Report, StepId, StockChange, Undoable};
pub(crate) use crate::problem::{Code, Result, invalid};
pub(crate) use crate::rules;
pub(crate) use crate::values::dates::{self, Looking};
pub(crate) use crate::values::text::{self, Plain};
pub(crate) use crate::values::{Exact, Id};
