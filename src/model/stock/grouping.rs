//! What totals can be split by.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Booking;
use crate::model::kinds::{Group, Store};
use crate::model::{Household, Location, Product};
use crate::values::Id;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupBy {
    Product,
    Group,
    Store,
    Month,
    Location,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    None,
    Product(Id<Product>),
    Group(Id<Group>),
    Store(Id<Store>),
    /// Its first day.
    Month(Date),
    Location(Id<Location>),
}

impl GroupBy {
    pub fn key(self, row: &Booking, product: Option<&Product>) -> Key {
        let key = match self {
            Self::Product => Some(Key::Product(row.product)),
            Self::Group => product.and_then(|it| it.group).map(Key::Group),
            Self::Store => row.store.map(Key::Store),
            Self::Month => row.day().map(|day| Key::Month(day.first_of_month())),
            Self::Location => row.location.map(Key::Location),
        };
        key.unwrap_or(Key::None)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Product => "product",
            Self::Group => "group",
            Self::Store => "store",
            Self::Month => "month",
            Self::Location => "location",
        }
    }
}

impl Key {
    pub fn id(self) -> Option<Id> {
        match self {
            Self::None | Self::Month(_) => None,
            Self::Product(id) => Some(id.cast()),
            Self::Group(id) => Some(id.cast()),
            Self::Store(id) => Some(id.cast()),
            Self::Location(id) => Some(id.cast()),
        }
    }

    pub fn name(self, household: &Household) -> String {
        let name = match self {
            Self::None => None,
            Self::Month(day) => Some(day.strftime("%Y-%m").to_string()),
            Self::Product(id) => household.products.name_of(id),
            Self::Group(id) => household.groups.name_of(id),
            Self::Store(id) => household.stores.name_of(id),
            Self::Location(id) => household.locations.name_of(id),
        };
        name.unwrap_or_else(|| "(none)".into())
    }

    /// Only one product's amounts add up.
    pub fn unit(self, household: &Household) -> Option<String> {
        let Self::Product(id) = self else { return None };
        household.units.name_of(household.products.by_id(id)?.stock_unit)
    }
}
