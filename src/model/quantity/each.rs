//! `each`: how much one of a line's unit is, such as "125 g" for a cup or "18 pieces" for a carton.

use super::pieces::{ANOTHER_THING, is_piece};
use super::{
    Purpose, Quantity, Source, StockedPacks, TypedAmount, measure_in, path, refusals, source,
};
use crate::model::{Dimension, Household, Known, Product, Unit};
use crate::problem::{Code, Result, invalid};
use crate::values::text::quoted;
use crate::values::{Exact, Id, number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Each<'a> {
    pub size: Exact,
    pub unit: Option<&'a str>,
    /// It is the weight or volume of one thing, and not "6" or "6 x 330 ml".
    pub is_single: bool,
}

/// A conversion that a product lacks, between its stock unit and the unit of this name.
pub enum Lesson<'a> {
    StockUnitsInOne(&'a str, Exact),
    InOneStockUnit(&'a str, Exact),
}

impl<'a> Each<'a> {
    /// Reads "125 g", "1½lb", "12" and "6 x 330 ml".
    pub fn read(typed: &'a str) -> Result<Self> {
        let times = typed.split_once(['x', '×', '*']);
        let times = times.and_then(|(times, one)| Some((number::positive("", times).ok()?, one)));
        let (times, one) = times.unwrap_or((Exact::ONE, typed));
        let TypedAmount { figure, unit } = TypedAmount::read("each", one, None)?;
        if !figure.contains(char::is_numeric) {
            return Err(invalid(format!(
                "each {} needs a number and a unit, such as \"125 g\" or \"18 pieces\".",
                quoted(typed)
            )));
        }
        let measure = unit.and_then(Known::named).and_then(Known::measure);
        let is_single =
            times == Exact::ONE && measure.is_some_and(|it| it.dimension != Dimension::Count);
        Ok(Self { size: times * number::positive("each", figure)?, unit, is_single })
    }

    /// A bare "12" counts stock units, or pieces where those are weighed or are the line's own unit.
    fn unit_for(
        self,
        household: &Household,
        product: &Product,
        of: Option<&str>,
    ) -> Result<Option<&'a str>> {
        let of = of.map(|unit| source(household, product, unit)).transpose()?;
        let is_own = of.is_none_or(|unit| unit == Some(product.stock_unit.into()));
        let counts_pieces = is_own || household.units.is_measure(product.stock_unit);
        Ok(self.unit.or(counts_pieces.then_some("piece")))
    }

    pub(super) fn measure(
        self,
        household: &Household,
        product: &Product,
        (amount, of): (Exact, Option<&str>),
        purpose: Purpose,
    ) -> Result<Quantity> {
        let (stock_unit, named) = (product.stock_unit, self.unit_for(household, product, of)?);
        let outer = of.map_or(Ok(counted_unit(household, product)), |unit| {
            source(household, product, unit)
        })?;
        let inner =
            named.map_or(Ok(Some(stock_unit.into())), |unit| source(household, product, unit))?;
        self.require_possible(household, outer, inner)?;
        // A spoon's weight is an estimate anywhere, and a pack's size is one where stock is used.
        let has_size = outer.and_then(|it| it.measure(household)).is_some();
        let counts_pieces = matches!(outer, Some(Source::Stored(it)) if is_piece(household, it));
        let is_estimate =
            purpose == Purpose::Using || (purpose == Purpose::Other && has_size && !counts_pieces);
        if let Some(Source::Stored(unit)) = outer {
            let is_known =
                path(household, product, unit, stock_unit).is_some_and(|it| it.doubtful.is_none());
            let is_one_piece = counts_pieces
                && (unit == stock_unit || purpose == Purpose::Other && is_known)
                && self.is_one_piece(household, product, unit, inner);
            if (is_estimate && is_known) || is_one_piece {
                if is_estimate {
                    let is_pack = unit == product.purchase_unit && !has_size;
                    self.require_usual_size(household, product, (unit, inner), is_pack)?;
                }
                return measure_in(household, product, amount, unit);
            }
        }
        if let Some(ratio) =
            inner.and_then(|unit| Some(path(household, product, unit, stock_unit)?.ratio))
        {
            let name = named.map(str::to_owned).or(household.units.name_of(stock_unit));
            let asked = format!("{amount} × {} {}", self.size, name.unwrap_or_default());
            let unit = if let Some(Source::Stored(unit)) = outer { Some(unit) } else { None };
            let quantity = Quantity::new(product, amount, self.size * ratio, Some(asked))?;
            return Ok(Quantity { unit, ..quantity });
        }
        let named = named.unwrap_or_default();
        match (outer, inner) {
            // The line's own unit says how much it is, and `each` only what that holds.
            (Some(Source::Stored(unit)), _)
                if path(household, product, unit, stock_unit).is_some() =>
            {
                measure_in(household, product, amount, unit)
            }
            (_, Some(_)) => Err(refusals::unconverted(household, product, named)),
            (_, None) => Err(refusals::unknown_unit(household, product, named)),
        }
    }

    /// Whether it is the size of packs that are in stock, and so no estimate.
    pub(super) fn is_of(
        self,
        household: &Household,
        product: &Product,
        of: Option<&str>,
        packs: &StockedPacks,
    ) -> bool {
        let Ok(one) = self.measure(household, product, (Exact::ONE, of), Purpose::Counting) else {
            return false;
        };
        let mut noted =
            packs.noted_sizes(household, product, one.unit.unwrap_or(product.stock_unit));
        noted.any(|size| size.is_some_and(|it| one.ratio.is_about(it)))
            || packs.last_bought.is_some_and(|it| {
                one.unit == Some(product.purchase_unit) && it.is_same_as(one.ratio)
            })
    }

    /// Whether so much is another weight than that of the product's piece, which counts as one all the same.
    pub fn is_odd_piece(self, household: &Household, product: &Product, ratio: Exact) -> bool {
        let inner = self.unit.and_then(|it| source(household, product, it).ok()?);
        let pieces = inner.and_then(|it| path(household, product, it, product.stock_unit));
        ratio == Exact::ONE && pieces.is_some_and(|it| !(it.ratio * self.size).is_about(ratio))
    }

    /// A large apple is still one apple. Twice the weight, or another volume, is another pack.
    fn is_one_piece(
        self,
        household: &Household,
        product: &Product,
        piece: Id<Unit>,
        inner: Option<Source>,
    ) -> bool {
        let pieces = inner.and_then(|it| path(household, product, it, piece));
        let pieces = pieces.map(|it| it.ratio * self.size);
        let most = Exact::ONE + Exact::one_in(2);
        match inner.and_then(|it| it.measure(household)).map(|it| it.dimension) {
            Some(Dimension::Mass) => pieces.is_none_or(|it| it < most && it * most > Exact::ONE),
            Some(Dimension::Volume) => pieces.is_none(),
            _ => false,
        }
    }

    /// Another size for a pack may be that of the very pack that was bought. For any other unit,
    /// only an estimate that is far off is asked about.
    fn require_usual_size(
        self,
        household: &Household,
        product: &Product,
        (pack, inner): (Id<Unit>, Option<Source>),
        is_pack: bool,
    ) -> Result<()> {
        let in_stock_units =
            |unit: Source| Some(path(household, product, unit, product.stock_unit)?.ratio);
        let sizes = inner.and_then(in_stock_units).zip(in_stock_units(pack.into()));
        let is_off = |said: Exact, usual: Exact| match is_pack {
            true => !said.is_about(usual),
            false => said.max(usual) >= said.min(usual) * ANOTHER_THING,
        };
        match sizes.map(|(one, usual)| (self.size * one, usual)) {
            Some((said, usual)) if is_off(said, usual) => {
                let unit =
                    if let Some(Source::Stored(unit)) = inner { unit } else { product.stock_unit };
                let [said, usual] = [said, usual].map(|it| {
                    let (amount, unit) = super::expressed(household, product, it, unit);
                    household.units.spell(amount, unit)
                });
                Err(Code::UnitNeeded
                    .because(format!(
                        "The usual {} of {} holds {usual}, and each says {said}.",
                        household.units.name_of(pack).unwrap_or_default(),
                        product.name
                    ))
                    .with_advice(
                        "Leave each out for the usual one. For another, give the amount itself.",
                    ))
            }
            _ => Ok(()),
        }
    }

    /// Cups and spoons vary, but "500 g, each 500 g" would book a quarter of a tonne.
    fn require_possible(
        self,
        household: &Household,
        outer: Option<Source>,
        inner: Option<Source>,
    ) -> Result<()> {
        let [outer, inner] = [outer, inner]
            .map(|unit| unit?.measure(household).filter(|it| it.dimension != Dimension::Count));
        let Some((outer, real)) =
            outer.zip(inner).and_then(|(outer, inner)| Some((outer, outer.ratio_to(inner, None)?)))
        else {
            return Ok(());
        };
        let leeway = Exact::whole(if outer.is_metric { 1 } else { 3 }) + Exact::one_in(100);
        if (real / leeway..=real * leeway).contains(&self.size) {
            return Ok(());
        }
        Err(invalid(
            "each says how much ONE unit is, and this unit has a size of its own. Leave each out, or count packs.",
        ))
    }

    /// What this says that the product's conversions do not. `of` is the line's unit. A size that
    /// `is_real` also replaces a 1:1 placeholder.
    pub fn lesson(
        self,
        household: &Household,
        product: &Product,
        of: Option<&'a str>,
        is_real: bool,
    ) -> Option<Lesson<'a>> {
        let in_stock_units = |unit: Option<&str>| {
            let Some(unit) = unit else { return Some(Exact::ONE) };
            let way = path(
                household,
                product,
                source(household, product, unit).ok()??,
                product.stock_unit,
            )?;
            (way.doubtful.is_none() || !is_real || self.size == Exact::ONE).then_some(way.ratio)
        };
        let named = self.unit_for(household, product, of).ok()?;
        of.map(drop).or(counted_unit(household, product).map(drop))?;
        match (in_stock_units(of), in_stock_units(named)) {
            // A till's piece can be six bottles, but nobody else's is.
            (None, Some(inner))
                if of.and_then(Known::named) == Some(Known::PIECE)
                    && household.units.counts_things(product.stock_unit)
                    && self.size * inner > Exact::ONE =>
            {
                None
            }
            (None, Some(inner)) => Some(Lesson::StockUnitsInOne(of?, self.size * inner)),
            (Some(outer), None) => Some(Lesson::InOneStockUnit(named?, self.size / outer)),
            _ => None,
        }
    }
}

/// What a line with no unit counts: stock units, unless those are weighed or poured.
fn counted_unit(household: &Household, product: &Product) -> Option<Source> {
    (!household.units.is_measure(product.stock_unit)).then_some(product.stock_unit.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;
    use crate::problem::Code;

    #[test]
    fn each_says_how_much_one_of_the_unit_is() {
        for (id, unit, each, two_are) in [
            (FLOUR, Some("cup"), "125 g", Ok("250")),
            (FLOUR, None, "1½lb", Ok("1360.77711")),
            (EGGS, Some("carton"), "18 pieces", Ok("36")),
            (EGGS, Some("pack"), "6", Ok("12")),
            (EGGS, Some("tray"), "2 x 1 dozen", Ok("48")),
            (SUGAR, Some("pack"), "500 g", Ok("1")),
            (SUGAR, Some("box"), "6", Ok("12")),
            (CHOCOLATE, Some("piece"), "100 g", Ok("2")),
            (CHOCOLATE, Some("cup"), "170 g", Err(Code::NoConversion)),
            (FLOUR, Some("bag"), "6", Err(Code::NoConversion)),
            (FLOUR, None, "6 pieces", Err(Code::NoConversion)),
            (FLOUR, Some("g"), "500 g", Err(Code::InvalidArgument)),
            (FLOUR, Some("bag"), "a lot", Err(Code::InvalidArgument)),
            (FLOUR, Some("bag"), "2.500 g", Err(Code::UnitNeeded)),
            (FLOUR, Some("bag"), "0 g", Err(Code::InvalidArgument)),
        ] {
            let household = household();
            let two = Each::read(each).and_then(|each| {
                each.measure(
                    &household,
                    &product(&household, id),
                    (exact("2"), unit),
                    Purpose::Buying,
                )
            });
            let two = two.map(|it| it.in_stock_units()).map_err(|it| it.code);
            assert_eq!(two, two_are.map(exact), "{unit:?} of {each}");
        }
    }
}
