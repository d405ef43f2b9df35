//! Holds a receipt's lines against its total, and spreads its discounts over them.

use iso_currency::Currency;

use crate::model::stock::Entry;
use crate::tools::prelude::*;
use crate::values::number;

#[derive(Deserialize, JsonSchema)]
pub struct Extra {
    kind: Kind,
    /// A deposit that was paid back is negative.
    amount: Number,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Discount,
    Tax,
    Deposit,
    Delivery,
    Other,
}

/// The money on a receipt that is not in its lines.
#[derive(Default)]
pub struct Sums {
    total: Option<Exact>,
    discount: Exact,
    tax: Exact,
    others: Exact,
    /// The decimals of the currency.
    places: u32,
}

/// How it adds up, for the answer.
#[derive(Serialize)]
pub struct Settled {
    /// What the goods cost after the discounts, which is what Grocy counts as spent.
    spent: Exact,
    discount: Option<Exact>,
    /// Tax, deposits and the like.
    not_booked: Option<Exact>,
}

impl Sums {
    /// `None` for a call that gives neither.
    pub fn read(
        household: &Household,
        total: Option<&Number>,
        extras: &[Extra],
    ) -> Result<Option<Self>> {
        let money = |field: &str, typed: &Number| {
            number::parse(field, quantity::money(household, field, typed.as_typed())?)
        };
        let currency = household.features.currency.as_deref().and_then(Currency::from_code);
        let places = currency.and_then(Currency::exponent).map_or(2, u32::from);
        let total = total.map(|it| money("receipt_total", it)).transpose()?;
        let mut sums = Self { total, places, ..Self::default() };
        for Extra { kind, amount } in extras {
            let amount = money("An extra's amount", amount)?;
            match kind {
                // Receipts print a discount with either sign.
                Kind::Discount => sums.discount += amount.abs(),
                Kind::Tax => sums.tax += amount,
                Kind::Deposit | Kind::Delivery | Kind::Other => sums.others += amount,
            }
        }
        Ok((total.is_some() || !extras.is_empty()).then_some(sums))
    }

    /// What the total leaves for the lines, before the discounts.
    pub fn goods(&self) -> Option<Exact> {
        Some(self.total? + self.discount - self.tax - self.others).filter(|it| *it >= Exact::ZERO)
    }

    /// Gives each entry the price that makes its line a whole number of cents, and all lines what was paid.
    pub fn settle(
        mut self,
        entries: &mut [&mut Entry],
        notes: &Diagnostics,
        is_confirmed: bool,
    ) -> Result<Settled> {
        let exact = |entry: &Entry| entry.amount * entry.price.unwrap_or_default();
        let lines: Vec<Exact> = entries.iter().map(|it| exact(it).rounded(self.places)).collect();
        let sum: Exact = lines.iter().copied().sum();
        let unpriced = entries.iter().filter(|it| it.price.is_none()).count();
        if unpriced > 0 && !self.discount.is_zero() && self.total.is_none() && !is_confirmed {
            return Err(Code::CheckNeeded
                .because(format!("{unpriced} of the lines have no price, so the others would take all of the discount."))
                .with_advice("Give every price, leave the discount out, or add confirmed: true."));
        }
        if self.discount > sum {
            return Err(invalid(format!(
                "The discount of {} is more than the lines cost, which is {sum}.",
                self.discount
            )));
        }
        // Tills round a weighed line up or down.
        let rounded = entries.iter().zip(&lines).filter(|(it, line)| exact(it) != **line).count();
        let leeway = self.cent() * Exact::whole(rounded as i64);
        let mut spent = sum - self.discount;
        if let Some(total) = self.total {
            // Where tax is in the prices, a receipt prints it all the same.
            if !self.tax.is_zero() && (total - spent - self.others).abs() <= leeway {
                self.tax = Exact::ZERO;
            }
            let difference = total - spent - self.others - self.tax;
            if difference.abs() <= leeway {
                spent += difference;
            } else if !is_confirmed {
                notes.refuse(mismatch(total, difference, unpriced));
            }
        }
        // Each line takes the rounding that the lines before it have left.
        let (mut before, mut paid_before) = (Exact::ZERO, Exact::ZERO);
        for (entry, line) in entries.iter_mut().zip(lines).filter(|(_, line)| !line.is_zero()) {
            before += line;
            let paid = (before * spent / sum).rounded(self.places) - paid_before;
            paid_before += paid;
            entry.price = Some(paid / entry.amount);
        }
        Ok(Settled {
            spent,
            discount: self.discount.unless_zero(),
            not_booked: (self.tax + self.others).unless_zero(),
        })
    }

    fn cent(&self) -> Exact {
        Exact::one_in(10_u32.pow(self.places))
    }
}

fn mismatch(total: Exact, difference: Exact, unpriced: usize) -> crate::problem::Problem {
    let side = if difference > Exact::ZERO { "less" } else { "more" };
    let unpriced = if unpriced > 0 {
        format!(" {unpriced} of the lines have no price.")
    } else {
        String::new()
    };
    Code::CheckNeeded
        .because(format!(
            "The lines and extras make {}, which is {} {side} than the receipt's {total}.{unpriced}",
            total - difference,
            difference.abs()
        ))
        .with_advice("Read the receipt again for a wrong figure, or a line or extra that is missing. confirmed: true books the lines as they are.")
        .with("difference", difference)
}

#[cfg(test)]
#[path = "receipt_sum_test.rs"]
mod tests;
