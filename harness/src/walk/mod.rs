//! Random calls, web calls and undos on a live Grocy, judged by an oracle that knows the server
//! only from its documentation.

mod books;
mod catalog;
mod chores;
mod cooking;
mod figures;
mod generator;
mod ledger;
mod meant;
mod meant_rows;
mod measures;
mod names;
mod new_things;
mod questions;
mod request;
mod rules;
mod shrink;
mod spending;
mod step;
mod tally;
mod ticking;
mod undo;
mod unmentioned;
mod walker;
mod web;
mod wording;

use anyhow::Result;
use serde_json::Value;

use crate::grocy::container::Container;

pub use catalog::Catalog;
pub use generator::Generator;
pub use shrink::shrink;
pub use step::Step;
pub use tally::Tally;
pub use walker::Walker;

pub async fn start_grocy() -> Result<Container> {
    let mut container = Container::start_with(include_str!("household.txt")).await?;
    container.live.sql(chores::SET_WEEKDAYS).await?;
    container.live.keep_as_seed().await?;
    container.live.remember_reads();
    Ok(container)
}

/// Amounts are shown to six places, so less than this is no stock.
const CRUMB: f64 = 1e-6;

/// Equal but for the rounding of each to six places.
fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() < 2.0 * CRUMB
}

/// Grocy gives a number as a number, as text or as nothing.
/// The generator writes a unit into a figure only if that is the stock unit.
fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| value.as_str()?.split(' ').next()?.parse().ok()).unwrap_or_default()
}

fn id(value: &Value) -> i64 {
    number(value) as i64
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
