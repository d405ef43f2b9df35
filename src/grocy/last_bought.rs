//! Reading when, where and for how much some products were last bought.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::columns::{BOOKED_AT, ID, PRICE, PRODUCT};
use super::{Loader, Query, arrivals, together};
use crate::model::prices::LastBought;
use crate::model::stock::{Booking, NotUndone, Shelf};
use crate::model::{Household, Known, Product, quantity};
use crate::problem::Result;
use crate::values::{Exact, Id};

impl Loader<'_> {
    /// `with_price` goes on past purchases that have none.
    pub async fn last_bought(
        self,
        products: &[Id<Product>],
        with_price: bool,
    ) -> Result<LastBought> {
        let (mut last, mut products) = (LastBought::default(), products.to_vec());
        products.retain(|product| !product.is_planned());
        products.sort_by_key(|it| *it);
        products.dedup();
        for products in products.chunks(Query::MOST_IDS) {
            self.add_last_bought(&mut last, products.to_vec(), with_price).await?;
        }
        Ok(last)
    }

    /// For when any number of counts may have come since the last purchase.
    pub async fn every_arrival(self, products: &[Id<Product>]) -> Result<LastBought> {
        let mut last = LastBought::default();
        self.not_undone((arrivals(), None), Some(products), |row| last.add(&row)).await?;
        Ok(last)
    }

    /// For [`Household::last_amounts`]. `units` are those of the lines that may count packs, and
    /// `None` is a line that names none and means one. Stock in whole usual packs needs no read.
    pub async fn last_amounts(
        self,
        household: &Household,
        shelf: &Shelf,
        units: Vec<Option<&str>>,
    ) -> Result<BTreeMap<Id<Product>, Exact>> {
        let counts_packs =
            units.iter().any(|it| it.and_then(Known::named).and_then(Known::measure).is_none());
        let is_odd = |id: &Id<Product>| {
            let product = household.products.by_id(*id)?;
            let (unit, stock_unit) = (product.purchase_unit, product.stock_unit);
            let pack = quantity::path(household, product, unit, stock_unit)?.ratio;
            let is_pack = unit != stock_unit && !household.units.is_measure(unit);
            Some(is_pack && shelf.entries(*id).any(|it| !it.amount.is_multiple_of(pack)))
        };
        let mut products = shelf.products();
        products.retain(|it| counts_packs && is_odd(it) == Some(true));
        Ok(self.last_bought(&products, false).await?.amounts_on(shelf))
    }

    /// In one request, and so without what was last bought with a price long before the others.
    pub async fn last_prices(self, products: &[Id<Product>]) -> Result<LastBought> {
        let priced = arrivals().filter(PRICE, ">", 0).newest_first().at_most(500);
        let (mut last, mut not_undone) = (LastBought::default(), NotUndone::default());
        let rows: Vec<Booking> = self.among(priced, PRODUCT, products).await?;
        rows.into_iter().filter_map(|row| not_undone.pass(row)).for_each(|row| last.add(&row));
        Ok(last)
    }

    /// Each page is only of the products that the pages before left `open`.
    async fn add_last_bought(
        self,
        last: &mut LastBought,
        mut open: Vec<Id<Product>>,
        with_price: bool,
    ) -> Result<()> {
        let (mut not_undone, mut per_product) = (NotUndone::default(), 2);
        let mut passed: BTreeMap<Id<Product>, Id<Booking>> = BTreeMap::new();
        while !open.is_empty() {
            // Of one that has a purchase already, only rows booked since its day can be later.
            let (dated, undated): (Vec<_>, Vec<_>) =
                open.iter().partition(|it| last.day(**it, with_price).is_some());
            let since = dated.iter().filter_map(|it| last.day(*it, with_price)).min().flatten();
            let read = async |products: &[Id<Product>], since: Option<Date>| {
                let size = (1 + per_product * products.len()).min(500);
                let before = products.iter().filter_map(|it| passed.get(it)).max();
                let mut page = arrivals().newest_first().at_most(size);
                page = before.into_iter().fold(page, |page, id| page.filter(ID, "<", id));
                page = since.into_iter().fold(page, |page, day| page.filter(BOOKED_AT, ">=", day));
                Result::Ok((self.among::<Booking, _>(page, PRODUCT, products).await?, size))
            };
            // A household that keeps no prices would otherwise be searched to its first day.
            let priced = arrivals().filter(PRICE, ">", 0).at_most(1);
            let unpriced = if with_price && !passed.is_empty() { undated.as_slice() } else { &[] };
            together!(
                recent = read(&dated, since),
                any = read(&undated, None),
                priced = self.among::<Booking, _>(priced, PRODUCT, unpriced)
            );
            let has_no_prices = !unpriced.is_empty() && priced.is_empty();
            let pages = [(dated, recent, with_price), (undated, any, with_price && !has_no_prices)];
            open.clear();
            for (products, (rows, size), with_price) in pages {
                let end = rows.get(size - 1).map(|row| (row.id, row.booked_at.map(|it| it.date())));
                let is_new = |row: &Booking| passed.get(&row.product).is_none_or(|id| row.id < *id);
                let not_undone =
                    rows.into_iter().filter(is_new).filter_map(|row| not_undone.pass(row));
                not_undone.for_each(|row| last.add(&row));
                let Some((id, booked)) = end else { continue };
                for product in
                    products.into_iter().filter(|it| !last.is_settled(*it, with_price, booked))
                {
                    passed.insert(product, passed.get(&product).map_or(id, |old| id.min(*old)));
                    open.push(product);
                }
            }
            per_product = (per_product * 3).min(500);
        }
        Ok(())
    }
}
