//! Converting between units along Grocy's conversions, without trusting its placeholders.

use std::collections::BTreeMap;

use super::units::Measure;
use super::{Coverage, Household, Product, Table, Unit, coverage};
use crate::model::RecordKind;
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
        let known = |unit| units.by_id(unit)?.known;
        let may_be = known(self.from).zip(known(self.to)).and_then(|(from, to)| from.may_equal(to));
        self.factor == Exact::ONE
            && !may_be.unwrap_or_else(|| !units.is_tiny(self.from) && !units.is_tiny(self.to))
    }
}

/// The unit that an amount is given in.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Stored(Id<Unit>),
    /// One that the household lacks.
    BuiltIn(Measure),
}

impl Source {
    pub fn measure(self, household: &Household) -> Option<Measure> {
        match self {
            Self::Stored(unit) => household.units.measure_of(unit),
            Self::BuiltIn(measure) => Some(measure),
        }
    }
}

impl From<Id<Unit>> for Source {
    fn from(unit: Id<Unit>) -> Self {
        Self::Stored(unit)
    }
}

pub struct Path {
    pub ratio: Exact,
    /// The units of a 1:1 step on the way, which may be a placeholder.
    pub doubtful: Option<(Id<Unit>, Id<Unit>)>,
}

#[derive(Clone, Default)]
pub struct Conversions {
    by_owner: BTreeMap<Owner, Vec<Conversion>>,
    /// Whose rows are loaded. The global ones come with any product's.
    pub coverage: Coverage,
}

impl Conversions {
    pub fn new(rows: Vec<Conversion>) -> Self {
        let mut by_owner: BTreeMap<Owner, Vec<Conversion>> = BTreeMap::new();
        for row in rows.into_iter().filter(|row| row.factor > Exact::ZERO) {
            by_owner.entry(row.product).or_default().push(row);
        }
        Self { by_owner, coverage: Coverage::Whole }
    }

    /// Takes in the rows of these products, and the global ones.
    pub fn extend(&mut self, products: &[Id<Product>], rows: Vec<Conversion>) {
        self.by_owner.extend(Self::new(rows).by_owner);
        self.coverage.add_ids(products);
    }

    pub fn of(&self, product: Owner) -> &[Conversion] {
        coverage::require(product.is_none_or(|id| self.coverage.has_id(id)), "conversion");
        self.by_owner.get(&product).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn by_id(&self, id: Id<Conversion>) -> Option<&Conversion> {
        coverage::require(self.coverage.is_whole(), "conversion");
        self.by_owner.values().flatten().find(|row| row.id == id)
    }

    pub fn stated(&self, product: Owner, from: Id<Unit>, to: Id<Unit>) -> Option<&Conversion> {
        self.of(product).iter().find(|row| (row.from, row.to) == (from, to))
    }

    /// Sets a row and, as Grocy does, its inverse.
    pub fn put(&mut self, row: Conversion) {
        self.remove(&row);
        let inverse = Conversion::planned(row.product, (row.to, row.from), row.factor.inverse());
        self.by_owner.entry(row.product).or_default().extend([row, inverse]);
    }

    /// Deleting a row takes its inverse along.
    pub fn remove(&mut self, gone: &Conversion) {
        self.by_owner.entry(gone.product).or_default().retain(|row| !row.joins_same_units(gone));
    }

    /// The way that leans least on global rows, and then on 1:1 rows. The shortest would let a
    /// global "bottle in litres" beat the product's own "bottle in millilitres".
    pub fn path(
        &self,
        household: &Household,
        product: Owner,
        from: impl Into<Source>,
        to: Id<Unit>,
    ) -> Option<Path> {
        let cost_of = |row: &Conversion| match row.product {
            None => 1_000_000,
            Some(_) if row.is_doubtful() => 1_000,
            Some(_) => 1,
        };
        let currency = household.features.currency.as_deref();
        self.cheapest((&household.units, currency), product, (from.into(), to), cost_of)
    }

    /// The factor that Grocy's own pages apply: it knows no metric system and trusts every row.
    pub fn as_grocy_sees_it(
        &self,
        product: Id<Product>,
        from: Id<Unit>,
        to: Id<Unit>,
    ) -> Option<Exact> {
        let path = self.cheapest(
            (&Table::new(RecordKind::Unit, []), None),
            Some(product),
            (from.into(), to),
            |_| 1,
        )?;
        Some(path.ratio)
    }

    /// Whether Grocy's pages also take one `unit` for `ratio` stock units.
    pub fn grocy_agrees(&self, product: &Product, unit: Id<Unit>, ratio: Exact) -> bool {
        let theirs = self.as_grocy_sees_it(product.id, unit, product.stock_unit);
        theirs.is_some_and(|theirs| theirs.agrees_with(ratio))
    }

    /// Among equals, metric multiples come first, then the product's own rows, then global ones.
    fn cheapest(
        &self,
        (units, currency): (&Table<Unit>, Option<&str>),
        product: Owner,
        (from, to): (Source, Id<Unit>),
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
            if unit == to.into() {
                return Some(path);
            }
            settled.push(unit);
            let measure = match unit {
                Source::Stored(unit) => units.measure_of(unit),
                Source::BuiltIn(measure) => Some(measure),
            };
            let multiples = units.iter().filter_map(|next| {
                let (one, other) = (measure?, next.measure()?);
                let cost = if one.is_metric && other.is_metric { 1 } else { COST_OF_CUSTOMARY };
                Some((cost, next.id, one.ratio_to(other, currency)?, None))
            });
            let stated = rows().filter(|row| unit == row.from.into()).map(|row| {
                let doubtful = row.is_doubtful().then_some((row.from, row.to));
                (cost_of(row), row.to, self.ratio_of(row), doubtful)
            });
            reached.extend(multiples.chain(stated).map(|(step, next, ratio, doubtful)| {
                let doubtful = path.doubtful.or(doubtful);
                (cost + step, next.into(), Path { ratio: path.ratio * ratio, doubtful })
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
        let (own, household) = (Some(FLOUR), household());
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
            let path = conversions(&rows).path(&household, own, PACK, GRAM);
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
            ("Gallon", "fl oz", "1", Some("160")),
            ("Quart", "Litre", "1", Some("1.1365225")),
            ("Dozen", "Piece", "1", Some("12")),
            ("Cup", "Gram", "1", None),
            ("Cup", "ml", "200", Some("200")),
            ("fl oz", "oz", "1", Some("1")),
            ("Pack", "Pound", "1", Some("1")),
        ] {
            let named = [(PACK, from), (PIECE, to)];
            let units = Table::new(
                RecordKind::Unit,
                named.map(|(id, it)| Unit::new(id, it.into(), None, true)),
            );
            let known = conversions(&[(Some(FLOUR), PACK, PIECE, stated)]);
            let household = Household { units, ..household() };
            let ratio = known.path(&household, Some(FLOUR), PACK, PIECE).map(|path| path.ratio);
            assert_eq!(ratio, expected.map(exact), "{from} to {to}");
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn packs_convert_exactly_there_and_back(grams in 2..5000_i64) {
            let (known, household) = (conversions(&[(Some(FLOUR), PACK, GRAM, &grams.to_string())]), household());
            let ratio = |from, to| known.path(&household, Some(FLOUR), from, to).unwrap().ratio;
            prop_assert_eq!(ratio(PACK, KILOGRAM), Exact::whole(grams) * Exact::one_in(1000));
            prop_assert_eq!(ratio(PACK, KILOGRAM) * ratio(KILOGRAM, PACK), Exact::ONE);
        }
    }
}
