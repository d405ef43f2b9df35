//! What a "piece" of a product is: its stock unit, one of a multipack, or a part of its pack.

use super::{Each, Said, path};
use crate::model::{Dimension, Household, Known, Product, Unit};
use crate::values::{Exact, Id};

/// So many times the usual size is of another thing, as a loaf is beside a slice.
pub(super) const ANOTHER_THING: Exact = Exact::whole(3);

/// What is stocked by the piece and weighed in the shop comes home in whole pieces.
pub fn in_whole_pieces(
    household: &Household,
    product: &Product,
    said: Said<'_>,
    stock: Exact,
) -> Exact {
    let inner = said.each.and_then(|each| Each::read(each).ok()?.unit);
    let weighs = |unit: &str| {
        Known::named(unit)
            .and_then(Known::measure)
            .is_some_and(|it| it.dimension == Dimension::Mass)
    };
    let is_of_pieces = said.unit.is_none_or(|unit| Known::named(unit) == Some(Known::PIECE));
    let is_weighed = !is_of_pieces && said.unit.into_iter().chain(inner).any(weighs);
    match is_weighed && is_by_the_piece(household, product) && !stock.is_zero() {
        true => stock.rounded(0).max(Exact::ONE),
        false => stock,
    }
}

pub fn is_by_the_piece(household: &Household, product: &Product) -> bool {
    is_piece(household, product.stock_unit)
}

pub(super) fn is_piece(household: &Household, unit: Id<Unit>) -> bool {
    household.units.by_id(unit).is_some_and(|it| it.known == Some(Known::PIECE))
}

/// Pots from a six-pack are its pieces. A piece of a loaf or from a jar is something else.
pub(super) fn stands_for_singles(household: &Household, product: &Product, typed: &str) -> bool {
    let size = |unit: Id<Unit>| Some(path(household, product, unit, product.stock_unit)?.ratio);
    let stock_unit = household.units.by_id(product.stock_unit).and_then(|unit| unit.known);
    Known::named(typed) == Some(Known::PIECE)
        && stock_unit.is_some_and(Known::is_single)
        && household.units.known_as(Known::PIECE).and_then(|piece| size(piece.id)).is_none()
        && size(product.purchase_unit) > Some(Exact::ONE)
}

/// As [`stands_for_singles`], or as a bag of rice is of its box.
pub(super) fn is_part_of_a_pack(household: &Household, product: &Product, typed: &str) -> bool {
    let piece = piece_of(household, product, product.purchase_unit);
    stands_for_singles(household, product, typed)
        || Known::named(typed) == Some(Known::PIECE)
            && household.units.counts_things(product.purchase_unit)
            && piece.is_some_and(|it| it.id != product.stock_unit)
}

/// The household's unit for a piece, if one is known to be less than one `unit` of this product.
pub(super) fn piece_of<'a>(
    household: &'a Household,
    product: &Product,
    unit: Id<Unit>,
) -> Option<&'a Unit> {
    let piece = household.units.known_as(Known::PIECE)?;
    (path(household, product, piece.id, unit)?.ratio < Exact::ONE).then_some(piece)
}
