//! The stock that Grocy takes when a chore is done, or skipped.

use super::Duty;
use crate::model::stock::{Booking, Kind, Shelf};
use crate::model::{Master, Product, products};
use crate::problem::{Code, Result};
use crate::values::Exact;

/// Why no chore can use this product, if none can.
pub fn unfit(product: &Product) -> Option<&'static str> {
    product.tare.map(|_| "a tare product, whose amount Grocy would take for a scale reading")
}

/// Takes it off the shelf. Grocy logs the chore first and fails on its stock afterwards, so
/// everything is checked here.
pub fn take(master: &Master, chore: &Duty, shelf: &mut Shelf) -> Result<Vec<Booking>> {
    let Some(id) = chore.product else { return Ok(Vec::new()) };
    let refuse = |cause: &str| {
        Err(Code::Conflict.because(format!(
            "This chore uses {cause}. Change its product_id and product_amount with record_update."
        )))
    };
    let Some(product) = master.products.by_id(id).filter(|product| product.is_current) else {
        return refuse("a product that is gone or inactive");
    };
    if chore.product_amount <= Exact::ZERO {
        return refuse("a product but no amount of it");
    }
    if let Some(cause) = unfit(product) {
        return refuse(cause);
    }
    let family = products::family(master, product);
    // Grocy substitutes any child that is in stock, one for one if it knows no conversion.
    for child in products::children(master, id).filter(|child| shelf.has_any(child.id)) {
        let theirs =
            master.conversions.as_grocy_sees_it(child.id, product.stock_unit, child.stock_unit);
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
            master,
            product,
            Some(chore.product_amount),
            there,
            " for this chore",
        ));
    }
    let parts = shelf.take_as_grocy_would(&family, chore.product_amount);
    Ok(parts.iter().map(|part| Booking::of(Kind::Consume, part, -part.amount)).collect())
}
