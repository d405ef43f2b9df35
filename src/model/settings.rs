//! What the household has set in Grocy, as far as it bears on a booking or an answer.

use super::kinds::{Group, List};
use crate::problem::Advised;
use crate::values::{Exact, Id};

/// The few server settings that may leave the server.
#[derive(Clone, Default)]
pub struct Features {
    pub currency: Option<String>,
    pub energy_unit: Option<String>,
    /// For users who have chosen none.
    pub language: Option<String>,
    pub zone_name: String,
    /// Set if PHP and SQLite disagree, so that Grocy's own dates contradict each other.
    pub clock_warning: Option<Advised>,
    pub switched_on: Vec<&'static str>,
    /// Whether moving stock into or out of a freezer changes its due date.
    pub freezing: bool,
    pub ignores_prices: bool,
    pub ignores_locations: bool,
    pub ignores_due_dates: bool,
}

impl Features {
    pub fn has(&self, feature: &str) -> bool {
        self.switched_on.contains(&feature)
    }
}

/// Those of the key's user.
#[derive(Clone, Default)]
pub struct Settings {
    /// How many days ahead count as "soon".
    pub due_soon_days: i64,
    pub language: Option<String>,
    pub presets: Presets,
    pub warns_of_earlier_due: bool,
    /// In a product's consume unit.
    pub consume_amount: Exact,
    pub rounds_list_up: bool,
    /// The list that Grocy itself puts what runs low on, if it does.
    pub self_filling_list: Option<Id<List>>,
}

/// What Grocy's form for a new product starts with. Its place, unit and days would be guesses here.
#[derive(Clone, Default)]
pub struct Presets {
    pub group: Option<Id<Group>>,
    pub opened_counts_as_gone: Option<bool>,
}
