//! The stock that Grocy takes when a chore is done.

use super::Duty;
use crate::model::stock::{Action, Booking, BookingKind, Entry, Shelf, floats};
use crate::model::{Household, Product, products};
use crate::problem::{Code, Result};
use crate::values::Exact;

/// Why no chore can use this product, if none can.
pub fn unfit(product: &Product) -> Option<&'static str> {
    product.tare.map(|_| "a tare product, whose amount Grocy would take for a scale reading")
}

#[derive(Default)]
pub struct Supplies {
    pub uses: Vec<Booking>,
    /// To follow the chore, where Grocy's floats may leave a crumb of the last entry.
    pub sweep: Option<Action>,
}

/// Takes it off the shelf. Grocy logs the chore first and fails on its stock afterwards, so
/// everything is checked here.
pub fn take(household: &Household, chore: &Duty, shelf: &mut Shelf) -> Result<Supplies> {
    let Some(id) = chore.product else { return Ok(Supplies::default()) };
    let refuse = |cause: &str| {
        Err(Code::Conflict.because(format!(
            "This chore uses {cause}. Change its product_id and product_amount with record_update."
        )))
    };
    let Some(product) = household.products.by_id(id).filter(|product| product.is_current) else {
        return refuse("a product that is gone or inactive");
    };
    if chore.product_amount <= Exact::ZERO {
        return refuse("a product but no amount of it");
    }
    if let Some(cause) = unfit(product) {
        return refuse(cause);
    }
    let family = products::family(household, product);
    // Grocy substitutes any child that is in stock, one for one if it knows no conversion.
    for child in
        products::children(household, id).filter(|it| it.is_current && shelf.has_any(it.id))
    {
        let theirs =
            household.conversions.as_grocy_sees_it(child.id, product.stock_unit, child.stock_unit);
        if !family
            .iter()
            .any(|(it, ours)| it.id == child.id && ours.agrees_with(theirs.unwrap_or(Exact::ONE)))
        {
            return refuse(&format!(
                "{}, and Grocy would take a wrong amount of its child {}",
                product.name, child.name
            ));
        }
    }
    let there = shelf.family_sum(&family, |_| true);
    if chore.product_amount.exceeds(there) {
        return Err(shelf.shortage(
            household,
            product,
            Some(chore.product_amount),
            there,
            " for this chore",
        ));
    }
    let mut terms = Vec::new();
    for (member, _) in &family {
        let factor = products::grocys_factor(household, member, product);
        terms.extend(shelf.rows(member.id).iter().map(|row| row.float * factor));
    }
    if !floats::allows_use(chore.product_amount.float(), &terms) {
        return refuse(&format!("all of the {}, and Grocy's own sum of it is less", product.name));
    }
    let parts = shelf.draw(&family, chore.product_amount, Default::default()).parts;
    let is_plain = |part: &Entry| {
        let unit = household.products.by_id(part.product).map(|it| it.stock_unit);
        floats::is_plain(part.float) && unit == Some(product.stock_unit)
    };
    let is_exact = floats::is_plain(chore.product_amount.float()) && parts.iter().all(is_plain);
    // Grocy would take a request for a tare product's crumb as a scale reading.
    let is_swept = |last: &&Entry| {
        shelf.entries(last.product).all(|entry| entry.id != last.id)
            && household.products.by_id(last.product).is_some_and(|it| it.tare.is_none())
    };
    Ok(Supplies {
        uses: parts
            .iter()
            .map(|part| Booking::of(BookingKind::Consume, part, -part.amount))
            .collect(),
        sweep: parts.last().filter(|_| !is_exact).filter(is_swept).cloned().map(Action::Sweep),
    })
}
