//! Which of Grocy's rows are one entity's records, and reading them whole.

use futures_util::future::join_all;
use std::ops::ControlFlow;

use super::columns::*;
use super::together;
use super::{Loader, Query, Row, duty_kind_of};
use crate::catalog::{self, Entity, routes};
use crate::model::kinds::CustomEntity;
use crate::model::{Household, Label, UserField};
use crate::problem::Result;
use crate::values::Id;

/// Grocy gives the values of custom objects only one request at a time.
const CUSTOM_BATCH: usize = 20;
pub const CUSTOM_PREFIX: &str = "userentity-";

#[derive(Clone)]
pub struct Records {
    pub entity: &'static Entity,
    pub custom: Option<Label<CustomEntity>>,
    pub user_fields: Vec<UserField>,
}

impl Records {
    /// For work that leaves user fields alone.
    pub fn plain(entity: &'static Entity) -> Self {
        Self { entity, custom: None, user_fields: Vec::new() }
    }

    pub fn custom(custom: &Label<CustomEntity>) -> Self {
        Self { custom: Some(custom.clone()), ..Self::plain(&catalog::CUSTOM) }
    }

    pub fn with_user_fields(self, household: &Household) -> Self {
        let owner = self.owner();
        let user_fields = household.user_fields.iter().filter(|field| field.owner == owner);
        Self { user_fields: user_fields.cloned().collect(), ..self }
    }

    /// The records that a user field belongs to, if the tools reach them.
    pub fn owned_by(household: &Household, owner: &str) -> Option<Self> {
        let custom = || {
            let name = owner.strip_prefix(CUSTOM_PREFIX)?;
            household.custom_entities.iter().find(|custom| custom.name == name).map(Self::custom)
        };
        catalog::ENTITIES
            .iter()
            .find(|it| it.table == owner)
            .map(|it| Self::plain(it))
            .or_else(custom)
    }

    pub fn name(&self) -> &str {
        self.custom.as_ref().map_or(self.entity.name, |custom| &custom.name)
    }

    /// What Grocy calls the entity in its user fields.
    pub fn owner(&self) -> String {
        let custom = self.custom.as_ref().map(|custom| format!("{CUSTOM_PREFIX}{}", custom.name));
        custom.unwrap_or_else(|| self.entity.table.to_owned())
    }

    pub fn query(&self) -> Query {
        let all = self.entity.rows();
        match &self.custom {
            Some(custom) => all.is(CUSTOM_ENTITY, custom.id),
            // The meal plan's hidden recipes can have any id, so only their type tells them apart.
            None if *self.entity == catalog::RECIPES => all.filter(TYPE, "=", "normal"),
            None if *self.entity == catalog::SECTIONS => all.filter(ID, ">", 0),
            None => all,
        }
    }

    pub fn can_be_done(&self) -> bool {
        [&catalog::TASKS, &catalog::SHOPPING_ITEMS, &catalog::MEALS].contains(&self.entity)
    }

    /// Whether [`Records::hides`] is ever true.
    pub fn hides_some(&self) -> bool {
        [&catalog::INGREDIENTS, &catalog::INCLUSIONS, &catalog::USER_FIELDS].contains(&self.entity)
    }

    /// The lines of hidden recipes and the user fields of users, which no query can leave out.
    pub fn hides(&self, household: &Household, row: &Row) -> bool {
        match *self.entity == catalog::USER_FIELDS {
            true => row.value(OWNER) == "users",
            false => self.hides_some() && household.recipes.by_id(row.get(RECIPE)).is_none(),
        }
    }

    /// Visits the rows that a narrowing of [`Records::query`] selects, with their dates and user values.
    pub async fn scan(
        &self,
        grocy: Loader<'_>,
        query: Query,
        visit: impl FnMut(Row) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        if self.custom.is_some() {
            return self.scan_custom(grocy, query, visit).await;
        }
        let Some(kind) = duty_kind_of(self.entity) else { return grocy.scan(query, visit).await };
        // Chores and batteries are few, so their rows can wait for their dates.
        together!(schedule = grocy.schedule_without_skips(kind), rows = grocy.all::<Row>(query));
        let dated = |row: Row| match schedule.iter().find(|due| due.id == row.id()) {
            Some(due) => row.with(NEXT_DATE, due.next).with(LAST_DONE, due.last),
            None => row,
        };
        let _ = rows.into_iter().map(dated).try_for_each(visit);
        Ok(())
    }

    async fn scan_custom(
        &self,
        grocy: Loader<'_>,
        query: Query,
        mut visit: impl FnMut(Row) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let objects: Vec<Row> = grocy.all(query).await?;
        for batch in objects.chunks(CUSTOM_BATCH) {
            let read = |row: &Row| {
                grocy.client.json(routes::GET_USER_FIELDS.at(self.owner()).at(row.id::<()>()))
            };
            for (row, values) in batch.iter().zip(join_all(batch.iter().map(read)).await) {
                if visit(row.clone().with(USER_VALUES, Row::of(values?))).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub async fn select<T: Send>(
        &self,
        grocy: Loader<'_>,
        query: Query,
        mut pick: impl FnMut(Row) -> Option<T> + Send,
    ) -> Result<Vec<T>> {
        let mut picked = Vec::new();
        let keep = |row| {
            picked.extend(pick(row));
            ControlFlow::Continue(())
        };
        self.scan(grocy, query, keep).await?;
        Ok(picked)
    }

    pub async fn by_ids(&self, grocy: Loader<'_>, ids: &[Id]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for query in self.query().among(ID.0, ids) {
            rows.extend(self.select(grocy, query, Some).await?);
        }
        Ok(rows)
    }
}
