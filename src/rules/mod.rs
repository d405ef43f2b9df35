//! What must hold for each entity, and the writes that keep it so. Grocy checks almost none of it.
//! Every tool that saves a record, of whichever kind, does so through [`save`].

pub mod amounts;
mod barcode;
pub mod by_age;
mod chore;
pub mod common;
mod conversion;
pub mod copy;
pub mod correction;
mod custom_data;
pub mod deletion;
pub mod fields;
mod location;
pub mod lookup;
mod meal;
pub mod merge;
mod merged_values;
pub mod new_things;
pub mod product;
pub mod recipe;
pub mod relisting;
pub mod shopping_item;
pub mod stock_entry;
mod stock_facts;
mod stock_unit;
mod store;

pub use stock_facts::StockFacts;

use crate::catalog::Kind;
use crate::catalog::{self, Entity};
use crate::diagnostics::Diagnostics;
use crate::grocy::{Draft, Op, lay_over};
use crate::model::Household;
use crate::model::stock::Shelf;
use crate::problem::Result;

/// Checks and completes a draft, and returns the writes that store it.
type OwnRules = fn(&Household, &Diagnostics, &mut Draft) -> Result<Vec<Op>>;

static OWN_RULES: [(&Entity, OwnRules); 13] = [
    (&catalog::LOCATIONS, location::save),
    (&catalog::STORES, store::save),
    (&catalog::PRODUCTS, product::save),
    (&catalog::BARCODES, barcode::save),
    (&catalog::CONVERSIONS, conversion::save),
    (&catalog::SHOPPING_ITEMS, shopping_item::save),
    (&catalog::RECIPES, recipe::save),
    (&catalog::INGREDIENTS, recipe::save_ingredient),
    (&catalog::INCLUSIONS, recipe::save_inclusion),
    (&catalog::MEALS, meal::save),
    (&catalog::CHORES, chore::save),
    (&catalog::CUSTOM_ENTITIES, custom_data::save_entity),
    (&catalog::USER_FIELDS, custom_data::save_field),
];

/// Notes every problem, completes the draft and returns its writes. What they create is laid over
/// the household, so that later lines find it.
pub fn save(household: &mut Household, notes: &Diagnostics, draft: &mut Draft) -> Vec<Op> {
    if !common::settle(household, notes, draft) {
        return Vec::new();
    }
    let ops = match OWN_RULES.iter().find(|(entity, _)| draft.is_of(entity)) {
        Some((_, save)) => notes.check(save(household, notes, draft)).unwrap_or_default(),
        None => draft.ops(),
    };
    ops.iter().for_each(|op| lay_over(household, op));
    ops
}

pub struct Revision {
    pub draft: Draft,
    pub ops: Vec<Op>,
    /// The stock that it changes, as it will be.
    pub shelf: Shelf,
}

/// The tables that an entity's rules look at, besides those that its fields refer to.
pub fn tables(entity: &'static Entity) -> Vec<&'static Entity> {
    let others: &[&Entity] = match entity {
        _ if *entity == catalog::INCLUSIONS => &[&catalog::INGREDIENTS],
        _ if *entity == catalog::USER_FIELDS => &[&catalog::CUSTOM_ENTITIES],
        _ if *entity == catalog::STORES => &[&catalog::GROUPS],
        _ => &[],
    };
    // Its own table shows whether a name is taken.
    let has_unique_names =
        entity.fields.iter().any(|field| matches!(field.kind, Kind::Name | Kind::Word));
    others.iter().copied().chain(has_unique_names.then_some(entity)).collect()
}

/// [`save`] for an edit of any column.
pub fn revise(household: &mut Household, draft: Draft, facts: &StockFacts) -> Result<Revision> {
    if draft.is_of(&catalog::ENTRIES) {
        stock_entry::revise(household, draft, facts)
    } else if draft.is_of(&catalog::PRODUCTS) {
        product::revise(household, draft, facts)
    } else {
        if draft.is_of(&catalog::RECIPES) {
            recipe::keep_servings(&draft)?;
        }
        let revision = saved(household, draft);
        if revision.draft.is_of(&catalog::RECIPES) {
            recipe::keep_text_ingredients(&revision.draft)?;
        }
        Ok(revision)
    }
}

/// [`save`] for one draft alone.
pub fn saved(household: &mut Household, mut draft: Draft) -> Revision {
    let ops = save(household, &household.notes.clone(), &mut draft);
    Revision { draft, ops, shelf: Shelf::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grocy::Records;
    use crate::grocy::columns::*;
    use crate::model::fixture::*;
    use crate::model::products;
    use crate::problem::Code;

    #[test]
    fn a_later_line_finds_and_uses_what_an_earlier_one_will_create() {
        let (mut household, notes) = (household(), Diagnostics::default());
        let new =
            |entity, name: &str| Draft::new(Records::plain(entity)).with(NAME, name.to_owned());
        let mut cellar = new(&catalog::LOCATIONS, "Cellar");
        save(&mut household, &notes, &mut cellar);
        let place = household.locations.find("cellar").unwrap().id;
        let mut oats = new(&catalog::PRODUCTS, "Oats")
            .with(LOCATION, place)
            .with(STOCK_UNIT, GRAM)
            .with(PURCHASE_UNIT, KILOGRAM);
        let ops = save(&mut household, &notes, &mut oats);
        assert!(
            matches!(ops[..], [Op::Create(_), Op::SetConversion(_)]) && notes.checked().is_ok()
        );

        let found = products::find(&household, "oats").unwrap().product;
        assert!(
            found.id.is_planned() && found.id == oats.id() && found.location == Some(cellar.id())
        );
        assert!(household.conversions.grocy_agrees(found, KILOGRAM, exact("1000")));

        save(&mut household, &notes.for_line(3), &mut new(&catalog::LOCATIONS, "CELLAR"));
        assert_eq!(
            notes.checked().map_err(|it| (it.code, it.item)),
            Err((Code::Conflict, Some(3)))
        );
    }
}
