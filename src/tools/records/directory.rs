//! The names of the records that an entity's fields refer to.

use std::collections::HashMap;

use futures_util::future::join_all;

use crate::catalog::{self, Entity, Kind};
use crate::tools::household::{Label, Table};
use crate::tools::prelude::*;
use crate::tools::recipes::recipes;

pub const PEOPLE: &str = "people";

pub struct Directory(HashMap<&'static str, Table<Label>>);

impl Directory {
    pub async fn of(call: &Call, entity: &Entity) -> Result<Self> {
        let mut targets: Vec<&'static str> = Vec::new();
        for field in entity.fields {
            match field.kind {
                Kind::Reference(target, _) => targets.push(target),
                Kind::Person | Kind::People => targets.push(PEOPLE),
                Kind::Amount(_) => targets.extend(["products", "quantity_units"]),
                _ => {}
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let tables = join_all(targets.iter().map(|target| labels(call, target))).await;
        targets
            .into_iter()
            .zip(tables)
            .map(|(target, table)| Ok((target, table?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn table(&self, target: &str) -> Result<&Table<Label>> {
        self.0.get(target).ok_or_else(|| {
            Code::Internal.because("The catalog names an unknown entity. Please report this.")
        })
    }

    pub fn name(&self, target: &str, id: Option<Id>) -> Option<String> {
        self.0.get(target)?.name_of(id)
    }

    pub fn knows(&self, target: &str, id: Option<Id>) -> bool {
        self.0.get(target).is_some_and(|table| table.by_id(id).is_some())
    }
}

async fn labels(call: &Call, target: &'static str) -> Result<Table<Label>> {
    fn copied<T: Named>(records: &[T]) -> Vec<Label> {
        records
            .iter()
            .map(|record| Label::new(record.id(), record.name(), record.is_current()))
            .collect()
    }
    let entity = catalog::entity(target);
    let labels = match (target, entity) {
        ("products", _) => copied(call.products().await?),
        ("quantity_units", _) => copied(call.units().await?),
        ("shopping_lists", _) => copied(call.lists().await?),
        ("meal_plan_sections", _) => copied(call.sections().await?),
        ("recipes", _) => copied(&recipes(call).await?),
        (_, Some(entity)) => call.grocy.all(table(entity.table)).await?,
        (_, None) => copied(call.people().await?),
    };
    Ok(Table::new(entity.map_or("person", |entity| entity.singular), labels))
}
