//! Copying a record, with the rows that are part of it.

use super::{Draft, Store, parse};
use crate::catalog::{self, Kind, Write};
use crate::tools::prelude::*;

/// Everything that is not given anew. Files and barcodes stay with the original.
pub fn prefill(draft: &mut Draft<'_>, source: &Row) {
    let store = draft.store;
    let is_copied = |field: &&catalog::Field| {
        field.write != Write::Never
            && !matches!(field.kind, Kind::File(_))
            && !field.name.starts_with("rescheduled")
            && field.name != "done"
    };
    for field in store
        .entity
        .fields
        .iter()
        .filter(is_copied)
        .filter(|field| !source.get(field.name).is_null())
    {
        // Grocy's form stores a day of the month on chores that have no use for one.
        let is_idle = matches!((field.name, source.get("period_type").as_str()), ("period_days", Some(period)) if period != "monthly");
        if !is_idle {
            draft.set(field.name, source.get(field.name).clone());
        }
    }
    if let Some(name) = source
        .text("name")
        .filter(|_| store.entity.field("name").is_some_and(|field| field.kind == Kind::Name))
    {
        draft.set("name", format!("Copy of {name}"));
    }
    let values = source.nested("userfields");
    for field in store.user_fields.iter().filter(|field| !field.holds_file()) {
        draft
            .user_values
            .extend(values.text(&field.name).map(|value| (field.name.clone(), value.into())));
    }
    // Conversions are looked up by product id.
    draft.row.set("id", source.id());
}

/// The source's own rows, to be made again for the copy.
#[derive(Default)]
pub struct Parts {
    recipe_lines: Vec<(&'static str, Value)>,
    pub conversions: Vec<((Id, Id), Decimal)>,
}

impl Parts {
    pub async fn of(store: &Store<'_>, source: Id) -> Result<Self> {
        let (call, mut parts) = (store.call, Self::default());
        if store.entity.name == "products" {
            // Grocy adds each inverse by itself; the larger factor is the unrounded one.
            let rows = call
                .conversions()
                .await?
                .of(Some(source))
                .iter()
                .filter(|row| (row.factor, row.from) > (Decimal::ONE, row.to));
            parts.conversions = rows.map(|row| ((row.from, row.to), row.factor)).collect();
        }
        if store.entity.name == "recipes" {
            for entity in
                ["recipe_ingredients", "recipe_includes"].into_iter().filter_map(catalog::entity)
            {
                for row in
                    call.grocy.all::<Row>(table(entity.table).is("recipe_id", source)).await?
                {
                    let fields = entity
                        .fields
                        .iter()
                        .map(|field| (field.name, parse::sent(field.kind, row.get(field.name))));
                    parts.recipe_lines.push((entity.table, fields.collect()));
                }
            }
        }
        Ok(parts)
    }

    pub async fn write_recipe_lines(&self, call: &Call, copy: Id) -> Result<()> {
        for (name, fields) in &self.recipe_lines {
            call.create(name, joined(fields.clone(), json!({"recipe_id": copy}))).await?;
        }
        Ok(())
    }
}
