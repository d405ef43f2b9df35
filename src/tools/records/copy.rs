//! Copying a record, with the rows that are part of it.

use super::{Draft, Store, parse, rules};
use crate::catalog::{self, Kind, Write};
use crate::tools::prelude::*;

/// Lays the source under the draft. Nothing counts as a change yet, so that a copied unit is not
/// taken for the unit of an amount that the call gives.
pub fn prefill(draft: &mut Draft<'_>, source: &Row) {
    let store = draft.store;
    let is_copied = |field: &&catalog::Field| {
        field.write != Write::Never
            && !matches!(field.kind, Kind::File(_))
            && !field.name.starts_with("rescheduled")
            && field.name != "done"
    };
    for field in store.entity.fields.iter().filter(is_copied) {
        draft.row.set(field.name, source.get(field.name).clone());
    }
    if let Some(name) = source
        .text("name")
        .filter(|_| store.entity.field("name").is_some_and(|field| field.kind == Kind::Name))
    {
        draft.row.set("name", format!("Copy of {name}"));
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

/// Once the call's own fields are in, takes over the rest.
pub fn adopt(draft: &mut Draft<'_>, source: &Row) -> Result<()> {
    if draft.row.integer("qu_id_stock") != source.integer("qu_id_stock") {
        return Err(invalid(
            "A copy's amounts count its source's stock unit. Copy it first, then change qu_id_stock with record_update.",
        ));
    }
    rules::amount_follows_its_meaning(draft, source)?;
    for field in draft.store.entity.fields {
        // Grocy's form stores these on chores that have no use for them.
        let is_idle = match field.name {
            "period_days" => draft.row.get("period_type") != "monthly",
            "period_config" => draft.row.get("period_type") != "weekly",
            _ => false,
        };
        if is_idle && !draft.changes(field.name) {
            draft.row.set(field.name, Value::Null);
        } else if !draft.lacks(field.name) {
            draft.set(field.name, draft.row.get(field.name).clone());
        }
    }
    Ok(())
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
