//! Converting between units along Grocy's conversions, without trusting its placeholders.

use std::collections::BTreeMap;

use super::units::Metric;
use super::{Product, Table, Unit};
use crate::values::{Exact, Id};

/// The product that a conversion is for; `None` is all of them.
type Owner = Option<Id<Product>>;

/// A household may count 500 g to the pound, so any way along its own rows is preferred.
const COST_OF_CUSTOMARY: u64 = 1_000_000_000;

#[derive(Clone)]
pub struct Conversion {
    pub id: Id<Self>,
    pub product: Owner,
    pub from: Id<Unit>,
    pub to: Id<Unit>,
    pub factor: Exact,
}

impl Conversion {
    pub fn planned(product: Owner, (from, to): (Id<Unit>, Id<Unit>), factor: Exact) -> Self {
        Self { id: Id::planned(), product, from, to, factor }
    }

    fn is_doubtful(&self) -> bool {
        self.product.is_some() && self.factor == Exact::ONE
    }

    pub fn joins_same_units(&self, other: &Self) -> bool {
        [(self.from, self.to), (self.to, self.from)].contains(&(other.from, other.to))
    }

    /// Grocy inserts a factor of 1 by itself wherever a product's units have no conversion.
    pub fn cannot_be_true(&self, units: &Table<Unit>) -> bool {
        let is_tiny = |unit| units.metric_of(unit).is_some_and(Metric::is_tiny);
        self.factor == Exact::ONE
            && match (units.measure_of(self.from), units.measure_of(self.to)) {
                (Some(from), Some(to)) => !from.may_equal(to),
                _ => is_tiny(self.from) || is_tiny(self.to),
            }
    }
}

pub struct Path {
    pub ratio: Exact,
    /// The units of a 1:1 step on the way, which may be a placeholder.
    pub doubtful: Option<(Id<Unit>, Id<Unit>)>,
}

#[derive(Clone, Default)]
pub struct Conversions(BTreeMap<Owner, Vec<Conversion>>);

impl Conversions {
    pub fn new(rows: Vec<Conversion>) -> Self {
        let mut by_product: BTreeMap<Owner, Vec<Conversion>> = BTreeMap::new();
        for row in rows.into_iter().filter(|row| row.factor > Exact::ZERO) {
            by_product.entry(row.product).or_default().push(row);
        }
        Self(by_product)
    }

    pub fn of(&self, product: Owner) -> &[Conversion] {
        self.0.get(&product).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn stated(&self, product: Owner, from: Id<Unit>, to: Id<Unit>) -> Option<&Conversion> {
        self.of(product).iter().find(|row| (row.from, row.to) == (from, to))
    }

    /// Sets a row and, as Grocy does, its inverse.
    pub fn put(&mut self, row: Conversion) {
        self.remove(&row);
        let inverse = Conversion::planned(row.product, (row.to, row.from), row.factor.inverse());
        self.0.entry(row.product).or_default().extend([row, inverse]);
    }

    /// Deleting a row takes its inverse along.
    pub fn remove(&mut self, gone: &Conversion) {
        self.0.entry(gone.product).or_default().retain(|row| !row.joins_same_units(gone));
    }

    /// The way that leans least on global rows, and then on 1:1 rows. The shortest would let a
    /// global "bottle in litres" beat the product's own "bottle in millilitres".
    pub fn path(
        &self,
        units: &Table<Unit>,
        product: Owner,
        from: Id<Unit>,
        to: Id<Unit>,
    ) -> Option<Path> {
        self.cheapest(units, product, (from, to), |row| match row.product {
            None => 1_000_000,
            Some(_) if row.is_doubtful() => 1_000,
            Some(_) => 1,
        })
    }

    /// The factor that Grocy's own pages apply: it knows no metric system and trusts every row.
    pub fn as_grocy_sees_it(
        &self,
        product: Id<Product>,
        from: Id<Unit>,
        to: Id<Unit>,
    ) -> Option<Exact> {
        self.cheapest(&Table::default(), Some(product), (from, to), |_| 1).map(|path| path.ratio)
    }

    /// Whether Grocy's pages also take one `unit` for `ratio` stock units.
    pub fn grocy_agrees(&self, product: &Product, unit: Id<Unit>, ratio: Exact) -> bool {
        let theirs = self.as_grocy_sees_it(product.id, unit, product.stock_unit);
        theirs.is_some_and(|theirs| theirs.agrees_with(ratio))
    }

    /// Among equals, metric multiples come first, then the product's own rows, then global ones.
    fn cheapest(
        &self,
        units: &Table<Unit>,
        product: Owner,
        (from, to): (Id<Unit>, Id<Unit>),
        cost_of: impl Fn(&Conversion) -> u64,
    ) -> Option<Path> {
        let rows = || {
            self.of(product).iter().chain(self.of(None)).filter(|row| !row.cannot_be_true(units))
        };
        let mut settled = Vec::new();
        let mut reached = vec![(0, from, Path { ratio: Exact::ONE, doubtful: None })];
        loop {
            let (nearest, _) = reached.iter().enumerate().min_by_key(|(_, (cost, ..))| *cost)?;
            let (cost, unit, path) = reached.remove(nearest);
            if unit == to {
                return Some(path);
            }
            settled.push(unit);
            let (metric, measure) = (units.metric_of(unit), units.measure_of(unit));
            let multiples = units.iter().filter_map(|other| {
                let cost = if metric.and(other.metric).is_some() { 1 } else { COST_OF_CUSTOMARY };
                Some((cost, other.id, measure?.ratio_to(other.measure?)?, false))
            });
            let stated = rows()
                .filter(|row| row.from == unit)
                .map(|row| (cost_of(row), row.to, self.ratio_of(row), row.is_doubtful()));
            reached.extend(multiples.chain(stated).map(|(step, next, ratio, is_doubtful)| {
                let doubtful = path.doubtful.or(is_doubtful.then_some((unit, next)));
                (cost + step, next, Path { ratio: path.ratio * ratio, doubtful })
            }));
            reached.retain(|(_, next, _)| !settled.contains(next));
        }
    }

    /// Grocy stores both directions, one of them rounded. The shorter figure is the one a person typed.
    fn ratio_of(&self, row: &Conversion) -> Exact {
        let back = self.stated(row.product, row.to, row.from).map(|back| back.factor);
        back.filter(|back| {
            back.inverse().agrees_with(row.factor) && back.places() < row.factor.places()
        })
        .map_or(row.factor, Exact::inverse)
    }

    /// A 1:1 row of this product that cannot be true, preferably one to its stock unit.
    pub fn placeholder(&self, units: &Table<Unit>, product: &Product) -> Option<&Conversion> {
        let rows = self.of(Some(product.id)).iter().filter(|row| row.cannot_be_true(units));
        rows.max_by_key(|row| row.to == product.stock_unit)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;

    fn conversions(rows: &[(Owner, Id<Unit>, Id<Unit>, &str)]) -> Conversions {
        // Grocy stores the inverse rounded, as here.
        let both = |&(owner, from, to, factor): &(Owner, _, _, &str)| {
            [(from, to, exact(factor)), (to, from, exact(factor).inverse().booked())]
                .map(|(from, to, factor)| Conversion::planned(owner, (from, to), factor))
        };
        Conversions::new(rows.iter().flat_map(both).collect())
    }

    #[test]
    fn the_most_specific_true_conversion_wins() {
        let (own, units) = (Some(FLOUR), household().units);
        for (why, rows, grams_in_a_pack) in [
            (
                "its own before a global one",
                vec![(None, PACK, GRAM, "250"), (own, PACK, GRAM, "500")],
                Some("500"),
            ),
            (
                "even by a longer way",
                vec![(None, PACK, GRAM, "250"), (own, PACK, KILOGRAM, "2")],
                Some("2000"),
            ),
            ("not another product's", vec![(Some(EGGS), PACK, GRAM, "600")], None),
            ("no pack is one gram", vec![(own, PACK, GRAM, "1")], None),
            (
                "a global one past a placeholder",
                vec![(own, PACK, GRAM, "1"), (None, PACK, GRAM, "250")],
                Some("250"),
            ),
            (
                "through a third unit",
                vec![(own, PACK, PIECE, "3"), (own, PIECE, GRAM, "40")],
                Some("120"),
            ),
        ] {
            let path = conversions(&rows).path(&units, own, PACK, GRAM);
            assert_eq!(path.map(|path| path.ratio), grams_in_a_pack.map(exact), "{why}");
        }
    }

    #[test]
    fn no_placeholder_stands_between_two_known_measures() {
        for (from, to, stated, expected) in [
            ("Pound", "Ounce", "1", Some("16")),
            ("lbs", "Gram", "1", Some("453.59237")),
            ("Pound", "Gram", "500", Some("500")),
            ("Gallon", "Quart", "1", Some("4")),
            ("Tbsp.", "tsp", "1", Some("3")),
            ("Gallon", "fl oz", "1", None),
            ("Quart", "Litre", "1", None),
            ("fl oz", "oz", "1", Some("1")),
            ("Pack", "Pound", "1", Some("1")),
        ] {
            let named = [(PACK, from), (PIECE, to)];
            let units =
                Table::new("unit", named.map(|(id, it)| Unit::new(id, it.into(), None, true)));
            let known = conversions(&[(Some(FLOUR), PACK, PIECE, stated)]);
            let ratio = known.path(&units, Some(FLOUR), PACK, PIECE).map(|path| path.ratio);
            assert_eq!(ratio, expected.map(exact), "{from} to {to}");
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn packs_convert_exactly_there_and_back(grams in 2..5000_i64) {
            let (known, units) = (conversions(&[(Some(FLOUR), PACK, GRAM, &grams.to_string())]), household().units);
            let ratio = |from, to| known.path(&units, Some(FLOUR), from, to).unwrap().ratio;
            prop_assert_eq!(ratio(PACK, KILOGRAM), Exact::whole(grams) * Exact::one_in(1000));
            prop_assert_eq!(ratio(PACK, KILOGRAM) * ratio(KILOGRAM, PACK), Exact::ONE);
        }
    }
}
