//! Units that have to be stored, and the conversions that `each` teaches.

use super::{Created, NewThings, draft};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::PLURAL;
use crate::grocy::{Op, lay_over};
use crate::model::quantity::{self, Each, Lesson};
use crate::model::{Conversion, Household, Known, Product, Unit};
use crate::problem::Problem;
use crate::values::text::quoted;
use crate::values::{Exact, Id};

fn is_built_in(typed: &str) -> bool {
    Known::named(typed).and_then(Known::measure).is_some()
}

/// The question about "Stück" beside Piece.
pub(super) fn translation_of(household: &Household, name: &str) -> Option<Problem> {
    let same = household.units.known_as(Known::named(name)?);
    household.units.much_like(name, Vec::from_iter(same))
}

impl NewThings {
    /// The unit of this name, which a row is to refer to. One that is built in needs no permission.
    pub fn unit(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        typed: &str,
    ) -> Option<Id<Unit>> {
        if let Some(unit) = notes.check(household.units.look_up_unit(typed))? {
            return Some(unit.id);
        }
        let language = household.units.language(household.language());
        let names = Known::named(typed).and_then(|known| known.stored_names(typed, language));
        let lack = household.units.no_match(typed);
        let Some(new) = draft(&catalog::UNITS, names.map_or(typed, |(name, _)| name)) else {
            notes.refuse(lack);
            return None;
        };
        let near = if names.is_some() { Vec::new() } else { household.units.nearly(typed) };
        let twin = household.units.much_like(typed, near);
        self.permit(notes, lack, twin, &catalog::UNITS, is_built_in(typed).then_some(true));
        let (id, plural) = (new.id(), names.map(|(_, plural)| plural.to_owned()));
        self.save(household, notes, new.with(PLURAL, plural), Created::default());
        Some(id)
    }

    /// Keeps what `each` says of `unit`, if the product has no such conversion.
    pub(super) fn learn(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        product: &Product,
        unit: Option<&str>,
        (each, is_real): (Each<'_>, bool),
    ) -> Option<()> {
        if unit.is_some_and(|unit| quantity::is_figurative(household, unit)) {
            return None;
        }
        let lesson = each.lesson(household, product, unit, is_real)?;
        let (Lesson::StockUnitsInOne(other, factor) | Lesson::InOneStockUnit(other, factor)) =
            lesson;
        if !self.may_create
            && !is_built_in(other)
            && household.units.look_up_unit(other).ok()?.is_none()
        {
            let way = match household.arguments.create_missing {
                true => "create_missing: true keeps it.",
                false => "record_create (quantity_units) adds the unit.",
            };
            let unit = quoted(other);
            notes.warn(format!(
                "Grocy has no unit {unit}, so its size holds for this line alone. {way}"
            ));
            return None;
        }
        let other = self.unit(household, notes, other)?;
        let (from, to) = match lesson {
            Lesson::StockUnitsInOne(..) => (other, product.stock_unit),
            Lesson::InOneStockUnit(..) => (product.stock_unit, other),
        };
        let conversion = Conversion::planned(Some(product.id), (from, to), factor);
        // Grocy could not tell this from its placeholder, or not store it.
        if conversion.cannot_be_true(&household.units)
            || !(Exact::CRUMB..=Exact::LARGEST).contains(&factor)
        {
            return None;
        }
        let name = format!(
            "{} = {}",
            household.units.spell(Exact::ONE, from),
            household.units.spell(factor, to)
        );
        let (op, product) = (Op::SetConversion(conversion), Some(product.name.clone()));
        lay_over(household, &op);
        let created =
            Created { entity: catalog::CONVERSIONS.name, name, product, ..Created::default() };
        self.created(notes, created, vec![op]);
        Some(())
    }
}
