//! What is due or low, worked out from the entries. Grocy's own lists give a product's whole
//! stock as expired when one unit is.

use std::collections::{BTreeMap, HashSet};

use super::{Entry, Shelf};
use crate::tools::household::{Label, Product, Table};
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Expired,
    Overdue,
    DueSoon,
    Low,
    Opened,
}

/// Today, and the last day that counts as soon.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub today: Date,
    pub soon: Date,
}

impl Status {
    pub fn covers(self, product: &Product, entry: &Entry, horizon: Horizon) -> bool {
        match self {
            Self::Expired => product.expires && entry.is_past(horizon.today),
            Self::Overdue => !product.expires && entry.is_past(horizon.today),
            Self::DueSoon => {
                entry.due.is_some_and(|due| (horizon.today..=horizon.soon).contains(&due))
            }
            Self::Opened => entry.is_open,
            Self::Low => true,
        }
    }
}

pub struct Low<'a> {
    pub product: &'a Product,
    /// What counts toward the minimum.
    pub amount: Decimal,
    pub missing: Decimal,
}

/// By Grocy's rules: a parent counts its children, and opened stock may count as gone.
pub async fn low<'a>(call: &'a Call, shelf: &Shelf) -> Result<Vec<Low<'a>>> {
    let products = call.products().await?;
    let parents: HashSet<Id> = products.iter().filter_map(|product| product.parent).collect();
    let mut low = Vec::new();
    for product in
        products.iter().filter(|product| product.is_current && product.min_stock > Decimal::ZERO)
    {
        if products.by_id(product.parent).is_some_and(|parent| parent.children_count_toward_minimum)
        {
            continue;
        }
        let usable = |member: Id| {
            shelf.sum(member, |entry| !(entry.is_open && product.opened_counts_as_gone))
        };
        let amount = if parents.contains(&product.id) {
            call.family(product)
                .await?
                .iter()
                .map(|(member, ratio)| ratio.inverse().apply(usable(member.id)))
                .sum()
        } else {
            usable(product.id)
        };
        if number::exceeds(product.min_stock, amount) {
            low.push(Low { product, amount, missing: product.min_stock - amount });
        }
    }
    Ok(low)
}

pub fn by_location(shelf: &Shelf, product: Id, locations: &Table<Label>) -> Value {
    let mut amounts: BTreeMap<Option<Id>, Decimal> = BTreeMap::new();
    for entry in shelf.entries(product) {
        *amounts.entry(entry.location).or_default() += entry.amount;
    }
    amounts.into_iter().map(|(id, amount)| json!({"id": id, "name": locations.name_of(id), "amount": figure(amount)})).collect()
}
