//! Converting between units along Grocy's conversions, without trusting its placeholders.

use std::collections::HashMap;

use super::units::Metric;
use super::{Product, Table, Unit};
use crate::tools::prelude::*;

/// A factor kept as a fraction, so that three thirds of a pack are one pack.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    above: Decimal,
    below: Decimal,
}

impl Ratio {
    pub const ONE: Self = Self { above: Decimal::ONE, below: Decimal::ONE };

    pub fn of(factor: Decimal) -> Self {
        Self { above: factor, below: Decimal::ONE }
    }

    pub fn between(from: Metric, to: Metric) -> Option<Self> {
        (from.dimension == to.dimension)
            .then(|| Self { above: from.size.into(), below: to.size.into() })
    }

    pub fn inverse(self) -> Self {
        Self { above: self.below, below: self.above }
    }

    pub fn then(self, next: Self) -> Self {
        Self {
            above: self.above.saturating_mul(next.above),
            below: self.below.saturating_mul(next.below),
        }
    }

    pub fn agrees_with(self, other: Self) -> bool {
        (self.then(other.inverse()).apply(Decimal::ONE) - Decimal::ONE).abs() < Decimal::new(1, 6)
    }

    pub fn apply(self, amount: Decimal) -> Decimal {
        // Absurd factors stop at a size that later checks refuse, instead of overflowing.
        let ceiling = Decimal::from(10_i64.pow(13));
        let exact = amount.saturating_mul(self.above).checked_div(self.below).unwrap_or(ceiling);
        number::booked(exact.clamp(-ceiling, ceiling))
    }
}

#[derive(Clone)]
pub struct Conversion {
    pub id: Id,
    pub product: Option<Id>,
    pub from: Id,
    pub to: Id,
    pub factor: Decimal,
}

impl From<Row> for Conversion {
    fn from(row: Row) -> Self {
        let unit = |column| row.integer(column).unwrap_or_default();
        Self {
            id: row.id(),
            product: row.integer("product_id"),
            from: unit("from_qu_id"),
            to: unit("to_qu_id"),
            factor: row.amount("factor"),
        }
    }
}

impl Conversion {
    fn is_doubtful(&self) -> bool {
        self.product.is_some() && self.factor == Decimal::ONE
    }

    /// Grocy inserts a factor of 1 by itself wherever a product's units have no conversion.
    pub fn cannot_be_true(&self, units: &Table<Unit>) -> bool {
        self.factor == Decimal::ONE
            && match (units.metric_of(self.from), units.metric_of(self.to)) {
                (Some(from), Some(to)) => from.size != to.size,
                (Some(metric), None) | (None, Some(metric)) => metric.is_tiny(),
                (None, None) => false,
            }
    }
}

pub struct Path {
    pub ratio: Ratio,
    /// The units of a 1:1 step on the way, which may be a placeholder.
    pub doubtful: Option<(Id, Id)>,
}

pub struct Conversions(HashMap<Option<Id>, Vec<Conversion>>);

impl Conversions {
    pub fn new(rows: Vec<Conversion>) -> Self {
        let mut by_product: HashMap<_, Vec<_>> = HashMap::new();
        for row in rows.into_iter().filter(|row| row.factor > Decimal::ZERO) {
            by_product.entry(row.product).or_default().push(row);
        }
        Self(by_product)
    }

    /// A product's own conversions, or with `None` those for all products.
    pub fn of(&self, product: Option<Id>) -> &[Conversion] {
        self.0.get(&product).map(Vec::as_slice).unwrap_or_default()
    }

    /// The way that leans least on global rows, and then on 1:1 rows. The shortest would let a
    /// global "bottle in litres" beat the product's own "bottle in millilitres".
    pub fn path(&self, units: &Table<Unit>, product: Option<Id>, from: Id, to: Id) -> Option<Path> {
        self.cheapest(units, product, (from, to), |row| match row.product {
            None => 1_000_000,
            Some(_) if row.is_doubtful() => 1_000,
            Some(_) => 1,
        })
    }

    /// The factor that Grocy's own pages apply: it knows no metric system and trusts every row.
    pub fn as_grocy_sees_it(&self, product: Id, from: Id, to: Id) -> Option<Ratio> {
        self.cheapest(&Table::new("unit", Vec::new()), Some(product), (from, to), |_| 1)
            .map(|path| path.ratio)
    }

    /// Among equals, metric multiples come first, then the product's own rows, then global ones.
    fn cheapest(
        &self,
        units: &Table<Unit>,
        product: Option<Id>,
        (from, to): (Id, Id),
        cost_of: impl Fn(&Conversion) -> u64,
    ) -> Option<Path> {
        let rows = || {
            self.of(product).iter().chain(self.of(None)).filter(|row| !row.cannot_be_true(units))
        };
        let mut settled = Vec::new();
        let mut reached = vec![(0, from, Path { ratio: Ratio::ONE, doubtful: None })];
        loop {
            let (nearest, _) = reached.iter().enumerate().min_by_key(|(_, (cost, ..))| *cost)?;
            let (cost, unit, path) = reached.remove(nearest);
            if unit == to {
                return Some(path);
            }
            settled.push(unit);
            let metric = units.metric_of(unit);
            let multiples = units.iter().filter_map(|other| {
                Some((1, other.id, Ratio::between(metric?, other.metric?)?, false))
            });
            let stated = rows()
                .filter(|row| row.from == unit)
                .map(|row| (cost_of(row), row.to, self.ratio_of(row), row.is_doubtful()));
            reached.extend(multiples.chain(stated).map(|(step, next, ratio, is_doubtful)| {
                let doubtful = path.doubtful.or(is_doubtful.then_some((unit, next)));
                (cost + step, next, Path { ratio: path.ratio.then(ratio), doubtful })
            }));
            reached.retain(|(_, next, _)| !settled.contains(next));
        }
    }

    /// As they would be once this row is deleted, which takes its inverse along.
    pub fn without(&self, gone: &Conversion) -> Self {
        let is_gone = |row: &&Conversion| {
            row.product == gone.product
                && [(row.from, row.to), (row.to, row.from)].contains(&(gone.from, gone.to))
        };
        Self::new(self.0.values().flatten().filter(|row| !is_gone(row)).cloned().collect())
    }

    /// Grocy stores both directions, one of them rounded. The shorter figure is the one a person typed.
    fn ratio_of(&self, row: &Conversion) -> Ratio {
        let back =
            self.of(row.product).iter().find(|back| (back.from, back.to) == (row.to, row.from));
        match back
            .filter(|back| Ratio::of(back.factor).inverse().agrees_with(Ratio::of(row.factor)))
        {
            Some(back) if back.factor.scale() < row.factor.scale() => {
                Ratio::of(back.factor).inverse()
            }
            _ => Ratio::of(row.factor),
        }
    }

    /// A 1:1 row of this product that cannot be true, preferably one to its stock unit.
    pub fn placeholder(&self, units: &Table<Unit>, product: &Product) -> Option<&Conversion> {
        let rows = self.of(Some(product.id)).iter().filter(|row| row.cannot_be_true(units));
        rows.max_by_key(|row| row.to == product.stock_unit)
    }

    pub fn missing(&self, units: &Table<Unit>, product: &Product, from: &str, to: Id) -> Problem {
        let name = |unit| units.name_of(unit).unwrap_or_default();
        let message = match self.placeholder(units, product) {
            Some(row) => format!(
                "{} has no real conversion from {from} to {}: \"1 {} = 1 {}\" is Grocy's placeholder. Ask for the true \
                 factor and set it with record_update (quantity_unit_conversions #{}).",
                product.name,
                name(to),
                name(row.from),
                name(row.to),
                row.id
            ),
            None => format!(
                "{} has no conversion from {from} to {1}. Give the amount in {1}, or add one with record_create \
                 (quantity_unit_conversions).",
                product.name,
                name(to)
            ),
        };
        Code::NoConversion.because(message)
    }
}
