//! Copying a record, with the rows that are part of it.

use serde_json::Value;

use super::{amounts, chore};
use crate::catalog::{self, Entity, Field, Kind, Write};
use crate::grocy::columns::*;
use crate::grocy::{Draft, Loader, Op, Records, Row, lay_over};
use crate::model::{Conversion, Household};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, Id};

pub struct Source {
    row: Row,
    recipe_lines: Vec<(&'static Entity, Row)>,
}

impl Source {
    pub async fn read(grocy: Loader<'_>, records: &Records, row: Row) -> Result<Self> {
        let mut recipe_lines = Vec::new();
        if *records.entity == catalog::RECIPES {
            for entity in [&catalog::INGREDIENTS, &catalog::INCLUSIONS] {
                let lines: Vec<Row> = grocy.all(entity.rows().is(RECIPE, row.id::<()>())).await?;
                recipe_lines.extend(lines.into_iter().map(|line| (entity, line)));
            }
        }
        Ok(Self { row, recipe_lines })
    }

    /// Lays the source under the draft, and returns the writes that copy its parts. Nothing counts as
    /// a change yet, so that a copied unit is not taken for the unit of an amount that the call gives.
    pub fn prefill(&self, household: &mut Household, draft: &mut Draft) -> Vec<Op> {
        let is_copied = |field: &&Field| {
            field.write != Write::Never
                && !matches!(field.kind, Kind::File(_))
                && ![RESCHEDULED.0, HANDED_TO.0, DONE.0].contains(&field.name)
        };
        for field in draft.records.entity.fields.iter().filter(is_copied) {
            draft.row.set_raw(field.name, self.row.raw(field.name).clone());
        }
        if draft.records.entity.field(NAME.0).is_some_and(|field| field.kind == Kind::Name) {
            draft.row.set(NAME, self.row.get(NAME).map(|name| format!("Copy of {name}")));
        }
        let values = self.row.value(USER_VALUES);
        for field in draft.records.user_fields.clone().iter().filter(|field| !field.holds_file()) {
            if let Some(value) = values.text(&field.name) {
                draft.set_user_value(&field.name, Some(value));
            }
        }
        let lines = self.recipe_lines.iter().map(|(entity, row)| line(entity, row, draft.id()));
        let parts: Vec<Op> = self.conversions(household, draft).into_iter().chain(lines).collect();
        parts.iter().for_each(|op| lay_over(household, op));
        parts
    }

    /// Grocy adds each inverse by itself; the larger factor is the unrounded one.
    fn conversions(&self, household: &Household, draft: &Draft) -> Vec<Op> {
        if !draft.is_of(&catalog::PRODUCTS) {
            return Vec::new();
        }
        let own = household.conversions.of(Some(self.row.id())).iter();
        let copy = |row: &Conversion| {
            Conversion::planned(Some(draft.id()), (row.from, row.to), row.factor)
        };
        own.filter(|row| (row.factor, row.from) > (Exact::ONE, row.to))
            .map(copy)
            .map(Op::SetConversion)
            .collect()
    }

    /// Once the call's own fields are in, takes over the rest.
    pub fn adopt(&self, draft: &mut Draft) -> Result<()> {
        if draft.row.get(STOCK_UNIT) != self.row.get(STOCK_UNIT) {
            return Err(invalid(
                "A copy's amounts count its source's stock unit. Copy it first, then change qu_id_stock with record_update.",
            ));
        }
        if draft.row.get(BASE_SERVINGS) != self.row.get(BASE_SERVINGS) {
            return Err(Code::CheckNeeded.because(
                "A copy's amounts are for its source's servings. Copy it first, then call recipe_save with servings and scale.",
            ));
        }
        amounts::keep_meaning(draft, &self.row)?;
        chore::restart_interval(draft, &self.row)?;
        let period = draft.row.value(PERIOD);
        for Field { name, .. } in draft.records.entity.fields {
            // Grocy's form stores these on chores that have no use for them.
            let is_idle = (*name == DAY_OF_MONTH.0 && period != "monthly")
                || (*name == WEEKDAYS.0 && period != "weekly");
            if is_idle && !draft.changes(name) {
                draft.row.set_raw(name, Value::Null);
            } else if !draft.lacks(name) {
                draft.set_raw(name, draft.row.raw(name).clone());
            }
        }
        Ok(())
    }
}

/// As it is, whether or not the rules would admit it today.
fn line(entity: &'static Entity, row: &Row, recipe: Id) -> Op {
    let mut draft = Draft::new(Records::plain(entity));
    for field in entity.fields.iter().filter(|field| !row.raw(field.name).is_null()) {
        draft.set_raw(field.name, row.raw(field.name).clone());
    }
    Op::Create(draft.with(RECIPE, recipe.cast()))
}

#[cfg(test)]
#[path = "copy_test.rs"]
mod tests;
