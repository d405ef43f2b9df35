//! Sums journal rows as they stream past, so that the journal's size does not matter.

use std::collections::BTreeMap;

use super::{Booking, Kind};
use crate::tools::household::{Label, Product, Table, Unit};
use crate::tools::page::Page;
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupBy {
    Product,
    Group,
    Store,
    Month,
}

/// Amounts by unit: pieces and grams do not add up.
type Amounts = BTreeMap<Option<Id>, Decimal>;

#[derive(Default)]
struct Sums {
    bought: Amounts,
    used: Amounts,
    spoiled: Amounts,
    spent: Decimal,
    spoiled_value: Decimal,
    unpriced_purchases: usize,
}

pub struct Totals<'a> {
    group_by: GroupBy,
    products: &'a Table<Product>,
    units: &'a Table<Unit>,
    labels: &'a Table<Label>,
    /// By the id of the product, group or store, or by the month as YYYYMM.
    sums: BTreeMap<Option<Id>, Sums>,
}

impl<'a> Totals<'a> {
    pub async fn new(call: &'a Call, group_by: GroupBy) -> Result<Self> {
        let labels =
            if group_by == GroupBy::Group { call.groups().await? } else { call.stores().await? };
        Ok(Self {
            group_by,
            products: call.products().await?,
            units: call.units().await?,
            labels,
            sums: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, row: &Booking) {
        if !matches!(row.kind, Kind::Purchase | Kind::Consume) {
            return;
        }
        let product = self.products.by_id(row.product);
        let key = match self.group_by {
            GroupBy::Product => Some(row.product),
            GroupBy::Group => product.and_then(|product| product.group),
            GroupBy::Store => row.store,
            GroupBy::Month => {
                row.day().map(|day| Id::from(day.year()) * 100 + Id::from(day.month()))
            }
        };
        let sums = self.sums.entry(key).or_default();
        let value = row.amount.abs() * row.price.unwrap_or_default();
        let amounts = match row.kind {
            Kind::Purchase => {
                sums.spent += value;
                sums.unpriced_purchases += usize::from(row.known_price().is_none());
                &mut sums.bought
            }
            _ if row.is_spoiled => {
                sums.spoiled_value += value;
                &mut sums.spoiled
            }
            _ => &mut sums.used,
        };
        *amounts.entry(product.map(|product| product.stock_unit)).or_default() += row.amount.abs();
    }

    /// Months newest first; the others by what was spent.
    pub fn into_page(self, page: Page) -> Value {
        let mut rows: Vec<(&Option<Id>, &Sums)> = self.sums.iter().collect();
        match self.group_by {
            GroupBy::Month => rows.reverse(),
            _ => rows.sort_by_key(|(_, sums)| -sums.spent),
        }
        let money = |value: Decimal| (!value.is_zero()).then(|| figure(value.round_dp(2)));
        page.fill(rows, |(key, sums)| {
            let totals = json!({
                "bought": self.amounts(&sums.bought),
                "spent": money(sums.spent),
                "unpriced_purchases": (sums.unpriced_purchases > 0).then_some(sums.unpriced_purchases),
                "used": self.amounts(&sums.used),
                "spoiled": self.amounts(&sums.spoiled),
                "spoiled_value": money(sums.spoiled_value),
            });
            joined(self.heading(*key), totals)
        })
    }

    fn heading(&self, key: Option<Id>) -> Value {
        match (self.group_by, key) {
            (_, None) => json!({"name": "(none)"}),
            (GroupBy::Month, Some(month)) => {
                json!({"name": format!("{}-{:02}", month / 100, month % 100)})
            }
            (GroupBy::Product, _) => {
                let unit =
                    self.units.name_of(self.products.by_id(key).map(|product| product.stock_unit));
                json!({"id": key, "name": self.products.name_of(key), "unit": unit})
            }
            _ => json!({"id": key, "name": self.labels.name_of(key)}),
        }
    }

    fn amounts(&self, amounts: &Amounts) -> Value {
        if self.group_by == GroupBy::Product {
            return amounts.values().next().copied().map(figure).into();
        }
        amounts
            .iter()
            .map(|(unit, amount)| {
                (self.units.name_of(*unit).unwrap_or_else(|| "?".into()), figure(*amount))
            })
            .collect()
    }
}
