//! The stock that Grocy takes when a chore is done, or skipped.

use crate::tools::household::{Product, Ratio};
use crate::tools::prelude::*;
use crate::tools::stock::{Booking, Shelf, Want};

pub fn linked_product(chore: &Row) -> Option<Id> {
    chore.integer("product_id").filter(|_| chore.flag("consume_product_on_execution"))
}

pub struct Supplies<'a> {
    family: Vec<&'a Product>,
    newest_booking: Id,
}

impl<'a> Supplies<'a> {
    /// Grocy logs the chore first and fails on its stock afterwards, so everything is checked here.
    pub async fn check(call: &'a Call, chore: &Row) -> Result<Option<Self>> {
        let Some(id) = linked_product(chore) else { return Ok(None) };
        together!(
            products = call.products(),
            _units = call.units(),
            newest = call.grocy.first(table("stock_log").newest_first())
        );
        let refuse = |cause: &str| {
            Code::Conflict.because(format!("This chore uses {cause}. Change its product_id and product_amount with record_update."))
        };
        let product = products
            .by_id(id)
            .filter(|product| product.is_current)
            .ok_or_else(|| refuse("a product that is gone or inactive"))?;
        let amount = chore
            .number("product_amount")
            .filter(|amount| *amount > Decimal::ZERO)
            .ok_or_else(|| refuse("a product but no amount of it"))?;
        if product.tare.is_some() {
            return Err(refuse(
                "a tare product, whose amount Grocy would take for a scale reading",
            ));
        }
        let children: Vec<&Product> =
            products.iter().filter(|child| child.parent == Some(product.id)).collect();
        let members: Vec<Id> = children.iter().map(|child| child.id).chain([product.id]).collect();
        together!(family = call.family(product), shelf = Shelf::of(call, &members));
        // Grocy substitutes any child that is in stock, one for one if it knows no conversion.
        for child in children.into_iter().filter(|child| shelf.entries(child.id).next().is_some()) {
            let theirs = call
                .conversions()
                .await?
                .as_grocy_sees_it(child.id, product.stock_unit, child.stock_unit)
                .unwrap_or(Ratio::ONE);
            if !family
                .iter()
                .any(|(member, ours)| member.id == child.id && ours.agrees_with(theirs))
            {
                return Err(refuse(&format!(
                    "{}, and Grocy would take a wrong amount of its child {}",
                    product.name, child.name
                )));
            }
        }
        let (_, lacking) = shelf.clone().take_from_family(&family, amount, Want::default())?;
        if !lacking.is_zero() {
            return Err(call
                .shortage(&shelf, product, Some(amount), amount - lacking, " for this chore")
                .await);
        }
        Ok(Some(Self {
            family: family.into_iter().map(|(member, _)| member).collect(),
            newest_booking: newest.map_or(0, |row| row.id()),
        }))
    }

    /// Grocy does not link the bookings to the chore, so they are the ones that are new.
    pub async fn used(&self, call: &Call) -> Result<Value> {
        let ids: Vec<Id> = self.family.iter().map(|member| member.id).collect();
        let newer = table("stock_log")
            .filter("id", ">", self.newest_booking)
            .is("transaction_type", "consume");
        together!(
            rows = call.grocy.among::<Booking>(newer, "product_id", &ids),
            shelf = Shelf::of(call, &ids),
            units = call.units()
        );
        let transaction = rows.first().and_then(|row| row.transaction.as_ref());
        let rows: Vec<&Booking> =
            rows.iter().filter(|row| row.transaction.as_ref() == transaction).collect();
        call.verify(!rows.is_empty());
        call.undo_by(Part::Stock, rows.iter().map(|row| row.id));
        let used = self.family.iter().filter_map(|member| {
            let amount: Decimal = rows.iter().filter(|row| row.product == member.id).map(|row| -row.amount).sum();
            let facts = json!({"amount": figure(amount), "unit": units.name_of(member.stock_unit), "in_stock": figure(shelf.total(member.id))});
            (!amount.is_zero()).then(|| joined(member.brief(), facts))
        });
        Ok(used.collect())
    }
}
