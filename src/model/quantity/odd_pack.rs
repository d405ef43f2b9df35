//! "One pack" of stock that came in packs of another size. Grocy does not keep that size, but the
//! amount of the purchase can give it away.

use super::Quantity;
use crate::model::{Household, Known, Product};
use crate::problem::{Code, Problem, Result};
use crate::values::Exact;

impl Quantity {
    /// For stock that is taken or counted. A smaller purchase shows as a shortage, or is loose goods.
    pub fn require_usual_pack(&self, household: &Household, product: &Product) -> Result<()> {
        let is_piece = household.units.known_as(Known::PIECE).map(|it| it.id) == self.unit;
        let pack = self.size_of(household, product.purchase_unit);
        let pack = pack
            .filter(|_| !is_piece && !self.is_of_packs && self.unit != Some(product.stock_unit));
        match household.last_amounts.get(&product.id).zip(pack) {
            Some((&bought, pack)) if bought > pack && self.misfits(bought, pack) => {
                Err(ask(household, product, bought).with_advice("Give the amount in that unit."))
            }
            _ => Ok(()),
        }
    }

    /// A figure such as 1.8 packs is one that a result has shown.
    fn misfits(&self, bought: Exact, pack: Exact) -> bool {
        (self.stock + self.stock).is_multiple_of(pack)
            && !bought.is_multiple_of(pack)
            && !self.stock.is_same_as(bought)
    }

    /// For a refund of some of what was `bought`.
    pub fn require_pack_of(
        &self,
        household: &Household,
        product: &Product,
        bought: Exact,
    ) -> Result<()> {
        let counts_stock_units =
            self.asked.is_none() && household.units.counts_things(product.stock_unit);
        let pack = self
            .size_of(household, product.purchase_unit)
            .or(counts_stock_units.then_some(Exact::ONE));
        match pack {
            Some(pack) if self.misfits(bought, pack) => Err(ask(household, product, bought)
                .with_advice(
                    "Say with each what one held, or leave amount and unit out for all of it.",
                )),
            _ => Ok(()),
        }
    }
}

fn ask(household: &Household, product: &Product, bought: Exact) -> Problem {
    Code::UnitNeeded.because(format!(
        "{} did not last come in usual packs: that purchase was {}.",
        product.name,
        household.units.spell(bought, product.stock_unit)
    ))
}
