//! The figures on Grocy's product card: value, last and average price, and spoil rate.

use std::collections::BTreeMap;

use crate::catalog::routes::stock_journal;
use crate::grocy::Loader;
use crate::model::prices::{LastBought, PriceUnit, money, other_pack, percent};
use crate::model::stock::{Booking, BookingKind, Entry};
use crate::tools::prelude::*;

#[derive(Default)]
pub struct TrackRecord {
    last: LastBought,
    sums: BTreeMap<Id<Product>, Sums>,
}

#[derive(Default)]
struct Sums {
    /// Only what had a price.
    bought: Exact,
    spent: Exact,
    gone: Exact,
    spoiled: Exact,
}

#[derive(Serialize)]
pub struct Summary {
    value: Option<Exact>,
    last_price: Option<Exact>,
    average_price: Option<Exact>,
    price_unit: Option<String>,
    spoiled_percent: Option<Exact>,
}

impl TrackRecord {
    pub async fn read(grocy: Loader<'_>, products: &[Id<Product>]) -> Result<Self> {
        let mut record = Self::default();
        grocy.not_undone((stock_journal(), None), Some(products), |row| record.add(&row)).await?;
        Ok(record)
    }

    fn add(&mut self, row: &Booking) {
        self.last.add(row);
        let sums = self.sums.entry(row.product).or_default();
        if row.is_addition() && row.known_price().is_some() {
            sums.bought += row.amount;
            sums.spent += row.value();
        } else if row.kind == BookingKind::Consume {
            sums.gone -= row.amount;
            sums.spoiled -= if row.is_spoiled { row.amount } else { Exact::ZERO };
        }
    }

    pub fn summary(&self, household: &Household, product: &Product, shelf: &Shelf) -> Summary {
        let (mut all, mut value) = (Sums::default(), Exact::ZERO);
        for (member, ratio) in products::stood_for(household, product) {
            value += shelf.entries(member.id).map(Entry::value).sum();
            let Some(own) = self.sums.get(&member.id) else { continue };
            all.bought += own.bought / ratio;
            all.spent += own.spent;
            all.gone += own.gone / ratio;
            all.spoiled += own.spoiled / ratio;
        }
        let mut arrivals = self.last.arrivals(product.id).iter();
        arrivals.find_map(|it| other_pack(household, it)).inspect(|it| household.notes.warn(it));
        let (unit, last) = (PriceUnit::of(household, product), self.last.price(household, product));
        Summary {
            value: money(value).unless_zero(),
            last_price: last.map(|price| unit.figure(price)),
            average_price: all.bought.unless_zero().map(|bought| unit.figure(all.spent / bought)),
            price_unit: last.and(unit.name),
            spoiled_percent: percent(all.spoiled, all.gone),
        }
    }
}
