//! Turns an amount and a unit, as asked, into stock units.

use super::conversions::Path;
use super::units::Metric;
use super::{Picked, Product, Ratio};
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Buying or listing, where a bare number often means packs.
    Buying,
    Other,
}

/// An amount that has been converted to the product's stock unit. Only this module makes one.
#[derive(Clone)]
pub struct Quantity {
    stock: Decimal,
    /// From one of the given unit to stock units.
    pub ratio: Ratio,
    /// The household's unit that it was given in, if any.
    pub unit: Option<Id>,
    /// As it was asked, if that was not in stock units.
    pub asked: Option<String>,
}

impl Quantity {
    pub fn in_stock_units(&self) -> Decimal {
        self.stock
    }
}

impl Call {
    pub async fn measure(
        &self,
        picked: &Picked<'_>,
        amount: Decimal,
        unit: Option<&str>,
        purpose: Purpose,
    ) -> Result<Quantity> {
        let (product, units) = (picked.product, self.units().await?);
        let Some(typed) = unit.map(str::trim) else {
            if !amount.is_zero() {
                self.refuse_bare_number(picked, purpose).await?;
            }
            return self.quantity(product, amount, Ratio::ONE, None, None);
        };
        if typed.eq_ignore_ascii_case("barcode") {
            let Some((size, unit)) =
                picked.barcode.and_then(|barcode| Some((barcode.amount?, barcode.unit)))
            else {
                return Err(invalid(
                    "unit \"barcode\" needs the product given by a barcode that has a pack size. Name a unit instead.",
                ));
            };
            let unit = unit.unwrap_or(product.stock_unit);
            let ratio = Ratio::of(size).then(self.ratio(product, unit, product.stock_unit).await?);
            let asked = format!("{} × {}", number::shown(amount), units.spell(size, unit));
            return self.quantity(product, amount, ratio, None, Some(asked));
        }
        match (units.find_unit(typed), Metric::named(typed)) {
            (Ok(unit), _) => self.measure_in(product, amount, unit.id).await,
            // A metric unit that the household lacks converts through one that it has.
            (Err(_), Some(metric)) => {
                let kin = units
                    .iter()
                    .find_map(|unit| Some((unit.id, Ratio::between(metric, unit.metric?)?)));
                let Some((unit, multiple)) = kin else {
                    return Err(self.conversions().await?.missing(
                        units,
                        product,
                        typed,
                        product.stock_unit,
                    ));
                };
                let ratio = multiple.then(self.ratio(product, unit, product.stock_unit).await?);
                self.quantity(
                    product,
                    amount,
                    ratio,
                    None,
                    Some(format!("{} {typed}", number::shown(amount))),
                )
            }
            (Err(problem), None) => Err(problem),
        }
    }

    /// For a call that may leave the amount out. Nobody means one gram: then one is a pack of it.
    pub async fn measure_or_one(
        &self,
        picked: &Picked<'_>,
        amount: Option<Decimal>,
        unit: Option<&str>,
    ) -> Result<Quantity> {
        let (product, units) = (picked.product, self.units().await?);
        if amount.is_some() || unit.is_some() || !units.is_measure(product.stock_unit) {
            return self
                .measure(picked, amount.unwrap_or(Decimal::ONE), unit, Purpose::Other)
                .await;
        }
        if picked.barcode.is_some_and(|barcode| barcode.amount.is_some()) {
            return self.measure(picked, Decimal::ONE, Some("barcode"), Purpose::Other).await;
        }
        if units.metric_of(product.purchase_unit).is_some_and(Metric::is_tiny) {
            let message =
                format!("{} has no pack size. Say how much, with amount and unit.", product.name);
            return Err(units.ask_which(&[product.stock_unit], message));
        }
        self.measure_in(product, Decimal::ONE, product.purchase_unit).await
    }

    pub async fn measure_in(
        &self,
        product: &Product,
        amount: Decimal,
        unit: Id,
    ) -> Result<Quantity> {
        let ratio = self.ratio(product, unit, product.stock_unit).await?;
        let units = self.units().await?;
        self.quantity(
            product,
            amount,
            ratio,
            Some(unit),
            (unit != product.stock_unit).then(|| units.spell(amount, unit)),
        )
    }

    /// Warns of a 1:1 factor, and refuses one that cannot be true.
    pub async fn ratio(&self, product: &Product, from: Id, to: Id) -> Result<Ratio> {
        let units = self.units().await?;
        let Some(path) = self.path(product, from, to).await? else {
            return Err(self.conversions().await?.missing(
                units,
                product,
                &units.name_of(from).unwrap_or_default(),
                to,
            ));
        };
        if let Some((one, other)) = path.doubtful {
            let (one, other) = (units.spell(Decimal::ONE, one), units.spell(Decimal::ONE, other));
            self.warn(format!(
                "{}: Grocy says {one} = {other}, which may be its placeholder. Check that.",
                product.name
            ));
        }
        Ok(path.ratio)
    }

    /// Reads the conversions only where the units themselves do not settle it.
    pub async fn path(&self, product: &Product, from: Id, to: Id) -> Result<Option<Path>> {
        let units = self.units().await?;
        match units.fixed_ratio(from, to) {
            Some(ratio) => Ok(Some(Path { ratio, doubtful: None })),
            None => Ok(self.conversions().await?.path(units, Some(product.id), from, to)),
        }
    }

    /// The unit to store beside an amount: the one it was given in, if Grocy's pages convert it alike.
    pub async fn display_unit(&self, product: &Product, quantity: &Quantity) -> Result<Id> {
        let Some(unit) = quantity.unit.filter(|unit| *unit != product.stock_unit) else {
            return Ok(product.stock_unit);
        };
        let theirs =
            self.conversions().await?.as_grocy_sees_it(product.id, unit, product.stock_unit);
        Ok(if theirs.is_some_and(|theirs| theirs.agrees_with(quantity.ratio)) {
            unit
        } else {
            product.stock_unit
        })
    }

    fn quantity(
        &self,
        product: &Product,
        amount: Decimal,
        ratio: Ratio,
        unit: Option<Id>,
        asked: Option<String>,
    ) -> Result<Quantity> {
        let stock = ratio.apply(amount);
        if !amount.is_zero() && !(number::CRUMB..=number::LARGEST).contains(&stock) {
            return Err(invalid(format!(
                "That amount of {} is too small or too large for its stock unit. Check the unit.",
                product.name
            )));
        }
        Ok(Quantity { stock, ratio, unit, asked })
    }

    async fn refuse_bare_number(&self, picked: &Picked<'_>, purpose: Purpose) -> Result<()> {
        let (product, units) = (picked.product, self.units().await?);
        let stock_unit = units.name_of(product.stock_unit).unwrap_or_default();
        let pack = picked.barcode.and_then(|barcode| {
            Some((barcode.amount?, barcode.unit.unwrap_or(product.stock_unit)))
        });
        let (cause, other) = match pack {
            Some((size, unit)) if (size, unit) != (Decimal::ONE, product.stock_unit) => (
                format!("That barcode is a pack of {}", units.spell(size, unit)),
                "barcode".to_owned(),
            ),
            _ if purpose == Purpose::Buying
                && product.purchase_unit != product.stock_unit
                && units.is_measure(product.stock_unit) =>
            {
                let purchase_unit = units.name_of(product.purchase_unit).unwrap_or_default();
                (format!("{} is bought by the {purchase_unit}", product.name), purchase_unit)
            }
            _ => return Ok(()),
        };
        let message =
            format!("{cause}, but stock is counted in {stock_unit}. Say which with unit.");
        Err(Code::UnitNeeded.because(message).with(
            "candidates",
            json!([{"name": other}, {"id": product.stock_unit, "name": stock_unit}]),
        ))
    }
}
