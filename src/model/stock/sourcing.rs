//! Where stock was taken from, for the products of which some lay in an unusual place.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Household, Location, Product};
use crate::values::Id;

type Place = Option<Id<Location>>;

#[derive(Default)]
pub struct Sourcing(BTreeMap<Id<Product>, Vec<String>>);

impl Sourcing {
    pub fn of(
        household: &Household,
        parts: impl IntoIterator<Item = (Id<Product>, Place)>,
    ) -> Self {
        let mut places: BTreeMap<_, BTreeSet<Place>> = BTreeMap::new();
        for (product, place) in parts {
            places.entry(product).or_default().insert(place);
        }
        let named = places.into_iter().filter_map(|(id, places)| {
            let product = household.products.by_id(id)?;
            let usual = product.consume_location.or(product.location);
            places.iter().find(|place| **place != usual)?;
            Some((
                id,
                places.into_iter().filter_map(|it| household.locations.name_of(it)).collect(),
            ))
        });
        Self(named.collect())
    }

    pub fn places(&self, product: Id<Product>) -> Vec<String> {
        self.0.get(&product).cloned().unwrap_or_default()
    }
}
