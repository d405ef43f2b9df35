//! The household's units, and which of them are metric.

use super::table::named;
use super::{Ratio, Table};
use crate::tools::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    Weight,
    Volume,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric {
    pub dimension: Dimension,
    /// In thousandths of a gram or of a millilitre.
    pub size: u32,
}

impl Metric {
    pub fn named(name: &str) -> Option<Self> {
        let word = names::fold(name);
        let word = word.trim_end_matches('.');
        let (dimension, size) =
            match word.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(word) {
                "mg" | "milligram" | "milligramm" | "milligramme" => (Dimension::Weight, 1),
                "g" | "gr" | "gram" | "gramm" | "gramme" | "gramo" | "grama" | "grammo" => {
                    (Dimension::Weight, 1_000)
                }
                "kg" | "kilo" | "kilogram" | "kilogramm" | "kilogramme" | "kilogramo" => {
                    (Dimension::Weight, 1_000_000)
                }
                "ml" | "milliliter" | "millilitre" | "mililitro" | "millilitro" => {
                    (Dimension::Volume, 1_000)
                }
                "cl" | "centiliter" | "centilitre" | "zentiliter" => (Dimension::Volume, 10_000),
                "dl" | "deciliter" | "decilitre" | "deziliter" => (Dimension::Volume, 100_000),
                "l" | "liter" | "litre" | "litro" | "litr" => (Dimension::Volume, 1_000_000),
                _ => return None,
            };
        Some(Self { dimension, size })
    }

    /// A gram, a millilitre or less: no pack or piece is exactly one of these.
    pub fn is_tiny(self) -> bool {
        self.size <= 1_000
    }
}

pub struct Unit {
    pub id: Id,
    pub name: String,
    pub is_current: bool,
    pub metric: Option<Metric>,
    plural: Option<String>,
}

named!(Unit);

impl From<Row> for Unit {
    fn from(row: Row) -> Self {
        let name = row.text("name").unwrap_or_default();
        Self {
            id: row.id(),
            metric: Metric::named(&name),
            name,
            is_current: row.is_active(),
            plural: row.text("name_plural"),
        }
    }
}

impl Unit {
    /// Weight or volume, as opposed to things that are counted.
    pub fn is_measure(&self) -> bool {
        const CUSTOMARY: [&str; 8] =
            ["oz", "ounce", "lb", "pound", "floz", "fluidounce", "gallon", "quart"];
        self.metric.is_some() || CUSTOMARY.contains(&names::fold(&self.name).trim_end_matches('s'))
    }
}

impl Table<Unit> {
    /// Asks which of these units a bare number counts.
    pub fn ask_which(&self, ids: &[Id], message: impl Into<String>) -> Problem {
        let candidates = ids.iter().map(|id| json!(self.by_id(*id).map(Named::brief)));
        Code::UnitNeeded.because(message).with("candidates", candidates.collect::<Value>())
    }

    /// By name, plural or metric symbol.
    pub fn find_unit(&self, reference: &str) -> Result<&Unit> {
        if let Some(unit) = names::by_id_or_name("unit", reference, self)? {
            return Ok(unit);
        }
        let folded = names::fold(reference);
        let plurals = self.iter().filter(|unit| {
            unit.plural.as_deref().is_some_and(|plural| names::fold(plural) == folded)
        });
        if let Some(unit) = names::only("unit", reference, plurals.collect())? {
            return Ok(unit);
        }
        // Two names for the same metric unit are one unit, so either will do.
        let by_symbol = Metric::named(reference).and_then(|metric| {
            self.iter()
                .filter(|unit| unit.metric == Some(metric))
                .min_by_key(|unit| !unit.is_current)
        });
        by_symbol.map_or_else(|| self.find(reference), Ok).map_err(|mut problem| {
            if Metric::named(reference).is_some() {
                problem
                    .message
                    .push_str(" record_create (quantity_units) adds it to the household.");
            }
            problem
        })
    }

    pub fn metric_of(&self, unit: Id) -> Option<Metric> {
        self.by_id(unit)?.metric
    }

    /// What holds for every product: a unit is itself, and metric multiples are exact.
    pub fn fixed_ratio(&self, from: Id, to: Id) -> Option<Ratio> {
        if from == to {
            Some(Ratio::ONE)
        } else {
            Ratio::between(self.metric_of(from)?, self.metric_of(to)?)
        }
    }

    pub fn is_measure(&self, unit: Id) -> bool {
        self.by_id(unit).is_some_and(Unit::is_measure)
    }

    /// "2 Pack", for messages and for showing what was asked.
    pub fn spell(&self, amount: Decimal, unit: Id) -> String {
        format!("{} {}", number::shown(amount), self.name_of(unit).unwrap_or_default())
    }
}
