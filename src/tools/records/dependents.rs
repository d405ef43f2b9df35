//! What refers to a record. Grocy has no foreign keys: it deletes whatever it is asked to, takes
//! some rows along and leaves the rest pointing at nothing.

use futures_util::future::join_all;

use super::Store;
use super::product_rules::OTHER_UNITS;
use super::user_values::UserField;
use crate::catalog::{ENTITIES, Entity, Field, JOURNALS, Kind, OnDelete};
use crate::tools::household::{Conversion, Conversions, Label};
use crate::tools::prelude::*;
use crate::tools::recipes::recipes;

pub struct Dependents {
    /// For the result: "recipe_ingredients", or "products.product_group_id" for a cleared field.
    pub what: String,
    pub fate: OnDelete,
    /// `None` for history, which is not counted.
    pub count: Option<usize>,
    /// What has to be done by hand, because Grocy would not.
    pub cleanups: Vec<Cleanup>,
}

pub struct Cleanup {
    table: &'static str,
    id: Id,
    /// `None` deletes the row.
    fields: Option<Value>,
}

impl Cleanup {
    pub async fn write(&self, call: &Call) -> Result<()> {
        match &self.fields {
            Some(fields) => {
                call.write(
                    routes::UPDATE_OBJECT.at(self.table).at(self.id).clearing(fields.clone()),
                )
                .await
            }
            None => call.delete(self.table, self.id).await,
        }
    }
}

pub async fn of(store: &Store<'_>, row: &Row) -> Result<Vec<Dependents>> {
    let (call, target, id) = (store.call, store.entity.name, row.id());
    let mut references = Vec::new();
    for entity in ENTITIES {
        for field in entity.fields {
            if let Kind::Reference(name, fate) = field.kind
                && name == target
            {
                references.push(referring(call, entity, field, (target, id), fate));
            }
        }
    }
    let journals = JOURNALS
        .iter()
        .filter(|(.., name)| *name == target)
        .map(|(journal, column, _)| history(call, journal, column, (target, id)));
    let (references, journals) =
        tokio::join!(join_all(references), join_all(journals.collect::<Vec<_>>()));
    let mut found: Vec<Dependents> = references
        .into_iter()
        .chain(journals)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    match target {
        "userentities" => found.extend(custom_data(call, row).await?),
        "userfields" => found.extend(values(call, &UserField::from(row.clone())).await?),
        "quantity_unit_conversions" => found.extend(converting(call, &row.clone().into()).await?),
        _ => {}
    }
    Ok(found)
}

/// The products that need a global conversion. Without it, their next edit gets a 1:1 placeholder.
async fn converting(call: &Call, conversion: &Conversion) -> Result<Option<Dependents>> {
    if conversion.product.is_some() {
        return Ok(None);
    }
    let before = call.conversions().await?;
    let (after, mut count) = (before.without(conversion), 0);
    let tally = |product: Row| {
        let stock_unit = product.integer("qu_id_stock").unwrap_or_default();
        let converts = |known: &Conversions, unit| {
            known.as_grocy_sees_it(product.id(), unit, stock_unit).is_some()
        };
        let mut units = OTHER_UNITS.iter().filter_map(|column| product.integer(column));
        count += usize::from(units.any(|unit| converts(before, unit) && !converts(&after, unit)));
        std::ops::ControlFlow::Continue(())
    };
    call.grocy.scan(table("products"), tally).await?;
    Ok((count > 0).then(|| Dependents {
        what: "products".into(),
        fate: OnDelete::Block,
        count: Some(count),
        cleanups: Vec::new(),
    }))
}

async fn referring(
    call: &Call,
    entity: &'static Entity,
    field: &'static Field,
    (target, id): (&str, Id),
    fate: OnDelete,
) -> Result<Option<Dependents>> {
    let mut rows: Vec<(Id, Option<Id>)> = Vec::new();
    let keep = |row: Row| {
        if entity.name != "recipes" || row.get("type") == "normal" {
            rows.push((row.id(), row.integer("recipe_id")));
        }
        std::ops::ControlFlow::Continue(())
    };
    call.grocy.scan(table(entity.table).is(field.name, id), keep).await?;
    if matches!(entity.name, "recipe_ingredients" | "recipe_includes") && !rows.is_empty() {
        let real = recipes(call).await?;
        rows.retain(|(_, recipe)| real.by_id(*recipe).is_some());
    }
    let cleanup = |&(id, _): &(Id, Option<Id>)| match fate {
        OnDelete::Clear => {
            let unlink = if entity.name == "chores" {
                json!({"consume_product_on_execution": 0})
            } else {
                Value::Null
            };
            Some(Cleanup {
                table: entity.table,
                id,
                fields: Some(joined(json!({field.name: field.default}), unlink)),
            })
        }
        // A deleted recipe's lines would stay, and a hidden recipe can later inherit them with its id.
        _ if target == "recipes" => Some(Cleanup { table: entity.table, id, fields: None }),
        _ => None,
    };
    let what = if fate == OnDelete::Clear {
        format!("{}.{}", entity.name, field.name)
    } else {
        entity.name.to_owned()
    };
    Ok((!rows.is_empty()).then(|| Dependents {
        what,
        fate,
        count: Some(rows.len()),
        cleanups: rows.iter().filter_map(cleanup).collect(),
    }))
}

async fn history(
    call: &Call,
    journal: &'static str,
    column: &str,
    (target, id): (&str, Id),
) -> Result<Option<Dependents>> {
    let (what, fate) = match target {
        // Undoing such a booking would put stock in a place that is gone.
        "locations" => ("history", OnDelete::Block),
        "stores" | "recipes" => ("its name in history", OnDelete::Remove),
        _ => ("history", OnDelete::Remove),
    };
    let first = call.grocy.first(table(journal).is(column, id)).await?;
    Ok(first.map(|_| Dependents { what: what.into(), fate, count: None, cleanups: Vec::new() }))
}

async fn custom_data(call: &Call, entity: &Row) -> Result<Vec<Dependents>> {
    let owner = format!("userentity-{}", entity.text("name").unwrap_or_default());
    together!(
        objects = call.grocy.all::<Row>(table("userobjects").is("userentity_id", entity.id())),
        fields = UserField::of(call, &owner)
    );
    let removal = |what: &str, fate, table, ids: Vec<Id>| {
        let cleanups: Vec<Cleanup> =
            ids.into_iter().map(|id| Cleanup { table, id, fields: None }).collect();
        (!cleanups.is_empty()).then(|| Dependents {
            what: what.into(),
            fate,
            count: Some(cleanups.len()),
            cleanups,
        })
    };
    let objects =
        removal("objects", OnDelete::Remove, "userobjects", objects.iter().map(Row::id).collect());
    Ok(objects
        .into_iter()
        .chain(removal(
            "userfields",
            OnDelete::Part,
            "userfields",
            fields.iter().map(|field| field.id).collect(),
        ))
        .collect())
}

async fn values(call: &Call, field: &UserField) -> Result<Option<Dependents>> {
    let Some(store) = owner_store(call, field).await? else { return Ok(None) };
    let count =
        store.select(store.query(), |row| row.nested("userfields").text(&field.name)).await?.len();
    Ok((count > 0).then(|| Dependents {
        what: "values".into(),
        fate: OnDelete::Remove,
        count: Some(count),
        cleanups: Vec::new(),
    }))
}

/// The entity that a user field belongs to, if the tools reach it.
pub async fn owner_store<'a>(call: &'a Call, field: &UserField) -> Result<Option<Store<'a>>> {
    if let Some(entity) = ENTITIES.iter().find(|entity| entity.table == field.owner) {
        return Store::of(call, entity, None).await.map(Some);
    }
    let customs: Vec<Label> = call.grocy.all(table("userentities")).await?;
    match customs
        .into_iter()
        .find(|custom| field.owner.strip_prefix("userentity-") == Some(&custom.name))
    {
        Some(custom) => Store::of(call, &crate::catalog::CUSTOM, Some(custom)).await.map(Some),
        None => Ok(None),
    }
}
