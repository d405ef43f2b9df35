//! The household's units, and which of them are metric.

use super::table::named;
use super::{Named, Table, names};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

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

    /// How many of `other` make one of these.
    pub fn ratio_to(self, other: Self) -> Option<Exact> {
        let size = |metric: Self| Exact::whole(metric.size.into());
        (self.dimension == other.dimension).then(|| size(self) / size(other))
    }

    /// A gram, a millilitre or less: no pack or piece is exactly one of these.
    pub fn is_tiny(self) -> bool {
        self.size <= 1_000
    }
}

/// What a measure is counted in. Gallons, cups and spoons differ between countries, so each of
/// those converts only within its own scale.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Metric(Dimension),
    Pint,
    FluidOunce,
    Cup,
    Teaspoon,
}

/// A unit whose name tells its size.
#[derive(Clone, Copy, PartialEq)]
pub struct Measure {
    scale: Scale,
    size: Exact,
}

impl Measure {
    fn named(name: &str) -> Option<Self> {
        if let Some(Metric { dimension, size }) = Metric::named(name) {
            return Some(Self { scale: Scale::Metric(dimension), size: Exact::whole(size.into()) });
        }
        let pound = Exact::whole(45_359_237) * Exact::one_in(100);
        let (scale, size) = match names::fold(name).replace('.', "").trim_end_matches('s') {
            "lb" | "pound" => (Scale::Metric(Dimension::Weight), pound),
            "oz" | "ounce" => (Scale::Metric(Dimension::Weight), pound * Exact::one_in(16)),
            "gal" | "gallon" => (Scale::Pint, Exact::whole(8)),
            "qt" | "quart" => (Scale::Pint, Exact::whole(2)),
            "pint" => (Scale::Pint, Exact::ONE),
            "floz" | "fluidounce" => (Scale::FluidOunce, Exact::ONE),
            "cup" => (Scale::Cup, Exact::ONE),
            "tbsp" | "tablespoon" => (Scale::Teaspoon, Exact::whole(3)),
            "tsp" | "teaspoon" => (Scale::Teaspoon, Exact::ONE),
            _ => return None,
        };
        Some(Self { scale, size })
    }

    /// How many of `other` make one of these.
    pub fn ratio_to(self, other: Self) -> Option<Exact> {
        (self.scale == other.scale).then(|| self.size / other.size)
    }

    /// Whether one of these can be one of the other, as a fluid ounce of water weighs an ounce.
    pub fn may_equal(self, other: Self) -> bool {
        let is_ounce = |it: Self| it.scale == Scale::FluidOunce || Self::named("oz") == Some(it);
        match (self.scale, other.scale) {
            (Scale::Metric(_), Scale::Metric(_)) => self.size == other.size,
            _ => self == other || (is_ounce(self) && is_ounce(other)),
        }
    }
}

#[derive(Clone)]
pub struct Unit {
    pub id: Id<Self>,
    pub name: String,
    pub is_current: bool,
    pub metric: Option<Metric>,
    pub measure: Option<Measure>,
    plural: Option<String>,
}

named!(Unit);

impl Unit {
    pub fn new(id: Id<Self>, name: String, plural: Option<String>, is_current: bool) -> Self {
        Self {
            id,
            metric: Metric::named(&name),
            measure: Measure::named(&name),
            name,
            is_current,
            plural,
        }
    }

    /// Weight or volume, as opposed to things that are counted.
    pub fn is_measure(&self) -> bool {
        const CUSTOMARY: [&str; 8] =
            ["oz", "ounce", "lb", "pound", "floz", "fluidounce", "gallon", "quart"];
        self.metric.is_some() || CUSTOMARY.contains(&names::fold(&self.name).trim_end_matches('s'))
    }
}

impl Table<Unit> {
    /// Asks which of these units a bare number counts.
    pub fn ask_which(&self, ids: &[Id<Unit>], message: impl Into<String>) -> Problem {
        let candidates = ids.iter().filter_map(|id| self.by_id(*id)).map(Named::brief);
        Code::UnitNeeded.because(message).with("candidates", candidates.collect::<Vec<_>>())
    }

    /// By name, plural or metric symbol.
    pub fn find_unit(&self, reference: &str) -> Result<&Unit> {
        if let Some(unit) = self.by_id_or_name(reference)? {
            return Ok(unit);
        }
        let folded = names::fold(reference);
        let plurals = self.iter().filter(|unit| {
            unit.plural.as_deref().is_some_and(|plural| names::fold(plural) == folded)
        });
        if let Some(unit) = self.only(reference, plurals.collect())? {
            return Ok(unit);
        }
        let Some(metric) = Metric::named(reference) else { return self.find(reference) };
        // Two names for the same metric unit are one unit, so either will do.
        let alike = self.iter().filter(|unit| unit.metric == Some(metric));
        alike.min_by_key(|unit| !unit.is_current).ok_or_else(|| {
            let advice = "record_create (quantity_units) adds it to the household.";
            self.no_match(reference).advising(Code::NoMatch, advice)
        })
    }

    pub fn metric_of(&self, unit: Id<Unit>) -> Option<Metric> {
        self.by_id(unit)?.metric
    }

    pub fn measure_of(&self, unit: Id<Unit>) -> Option<Measure> {
        self.by_id(unit)?.measure
    }

    /// What holds for every product: a unit is itself, and metric multiples are exact.
    pub fn fixed_ratio(&self, from: Id<Unit>, to: Id<Unit>) -> Option<Exact> {
        if from == to {
            Some(Exact::ONE)
        } else {
            self.metric_of(from)?.ratio_to(self.metric_of(to)?)
        }
    }

    pub fn is_measure(&self, unit: Id<Unit>) -> bool {
        self.by_id(unit).is_some_and(Unit::is_measure)
    }

    /// "2 Pack", for messages and for showing what was asked.
    pub fn spell(&self, amount: Exact, unit: Id<Unit>) -> String {
        format!("{amount} {}", self.name_of(unit).unwrap_or_default())
    }
}
