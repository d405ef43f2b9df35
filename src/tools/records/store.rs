//! One entity's records: which of Grocy's rows belong to it, and finding one.

use std::ops::ControlFlow;

use futures_util::future::join_all;

use super::directory::Directory;
use super::user_values::UserField;
use crate::catalog::{self, CUSTOM, ENTITIES, Entity, Kind, OTHER_TABLES};
use crate::client::Query;
use crate::tools::arguments::keyword;
use crate::tools::chores::schedule::Duty;
use crate::tools::household::{Label, Product, Table, Unit};
use crate::tools::prelude::*;

/// Grocy gives the values of custom objects only one request at a time.
const CUSTOM_BATCH: usize = 20;

pub struct Store<'a> {
    pub call: &'a Call,
    pub entity: &'static Entity,
    pub custom: Option<Label>,
    pub user_fields: Vec<UserField>,
    pub(super) directory: Directory,
    /// Present if the entity has amounts.
    pub(super) measures: Option<(&'a Table<Product>, &'a Table<Unit>)>,
}

/// An entity by the name that the tools give it.
pub async fn entity_named(call: &Call, typed: &str) -> Result<(&'static Entity, Option<Label>)> {
    let word = keyword(typed);
    if let Some(entity) = catalog::entity(&word) {
        return Ok((entity, None));
    }
    let customs: Vec<Label> = call.grocy.all(table("userentities")).await?;
    if let Some(custom) = names::by_id_or_name(
        "custom entity",
        typed.trim().trim_start_matches("userentity-"),
        &customs,
    )? {
        return Ok((&CUSTOM, Some(custom.clone())));
    }
    if let Some((_, _, why)) = OTHER_TABLES.iter().find(|(name, ..)| *name == word) {
        return Err(invalid(format!("The record tools do not reach {word}: {why}.")));
    }
    let all = ENTITIES
        .iter()
        .map(|entity| Label::new(0, entity.name, true))
        .chain(customs)
        .collect::<Vec<_>>();
    let renamed = ENTITIES.iter().filter(|entity| entity.table == word).map(|entity| entity.name);
    let near = renamed
        .chain(names::near(&word, &all).into_iter().map(Named::name))
        .take(5)
        .map(|name| json!({"name": name}));
    let message = format!(
        "{} is no entity. record_fields lists them; accounts, keys and permissions are never among them.",
        text::quoted(typed)
    );
    Err(invalid(message).with("candidates", near.collect::<Value>()))
}

/// What Grocy calls the entity in its user fields.
pub fn field_owner(entity: &Entity, custom: Option<&Label>) -> String {
    custom.map_or_else(|| entity.table.to_owned(), |custom| format!("userentity-{}", custom.name))
}

impl<'a> Store<'a> {
    pub async fn open(call: &'a Call, typed: &str) -> Result<Self> {
        let (entity, custom) = entity_named(call, typed).await?;
        Self::of(call, entity, custom).await
    }

    pub async fn of(
        call: &'a Call,
        entity: &'static Entity,
        custom: Option<Label>,
    ) -> Result<Self> {
        let owner = field_owner(entity, custom.as_ref());
        together!(
            directory = Directory::of(call, entity),
            user_fields = UserField::of(call, &owner)
        );
        let has_amounts = entity.fields.iter().any(|field| matches!(field.kind, Kind::Amount(_)));
        let measures =
            if has_amounts { Some((call.products().await?, call.units().await?)) } else { None };
        Ok(Self { call, entity, custom, user_fields, directory, measures })
    }

    pub fn name(&self) -> &str {
        self.custom.as_ref().map_or(self.entity.name, |custom| &custom.name)
    }

    pub fn owner(&self) -> String {
        field_owner(self.entity, self.custom.as_ref())
    }

    pub fn query(&self) -> Query {
        let all = table(self.entity.table);
        match (self.entity.name, &self.custom) {
            (_, Some(custom)) => all.is("userentity_id", custom.id),
            ("recipes", _) => all.is("type", "normal"),
            ("meal_plan_sections", _) => all.filter("id", ">", 0),
            _ => all,
        }
    }

    /// Whether some rows that [`Store::query`] selects are dropped afterwards.
    pub fn hides_rows(&self) -> bool {
        matches!(self.entity.name, "recipe_ingredients" | "recipe_includes" | "userfields")
    }

    fn is_visible(&self, row: &Row) -> bool {
        match self.entity.name {
            // The rest are lines of the meal plan's hidden recipes.
            "recipe_ingredients" | "recipe_includes" => {
                self.directory.knows("recipes", row.integer("recipe_id"))
            }
            "userfields" => row.get("entity") != "users",
            _ => true,
        }
    }

    /// Visits the rows that `query`, a narrowing of [`Store::query`], selects.
    pub async fn scan(
        &self,
        query: Query,
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        if self.custom.is_some() {
            return self.scan_custom(query, visit).await;
        }
        let schedule = match self.entity.name {
            "chores" => Duty::Chore.schedule(self.call).await?,
            "batteries" => Duty::Battery.schedule(self.call).await?,
            _ => Vec::new(),
        };
        let complete = |mut row: Row| {
            if let Some(due) = schedule.iter().find(|due| due.id == row.id()) {
                row.set("next_date", due.next.map(dates::stamp));
                row.set("last_done", due.last.map(dates::stamp));
            }
            if self.is_visible(&row) { visit(row) } else { ControlFlow::Continue(()) }
        };
        self.call.grocy.scan(query, complete).await
    }

    async fn scan_custom(
        &self,
        query: Query,
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        let objects: Vec<Row> = self.call.grocy.all(query).await?;
        for batch in objects.chunks(CUSTOM_BATCH) {
            let values = join_all(batch.iter().map(|row| {
                self.call.grocy.json(routes::GET_USER_FIELDS.at(self.owner()).at(row.id()))
            }))
            .await;
            for (mut row, values) in batch.iter().cloned().zip(values) {
                row.set("userfields", values?);
                if visit(row).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub async fn select<T>(
        &self,
        query: Query,
        mut pick: impl FnMut(Row) -> Option<T>,
    ) -> Result<Vec<T>> {
        let mut picked = Vec::new();
        self.scan(query, |row| {
            picked.extend(pick(row));
            ControlFlow::Continue(())
        })
        .await?;
        Ok(picked)
    }

    pub async fn get(&self, id: Id) -> Result<Row> {
        let found = self.select(self.query().is("id", id), Some).await?.pop();
        found.ok_or_else(|| names::missing(self.entity.singular, id))
    }

    pub async fn labels(&self) -> Result<Vec<Label>> {
        self.select(self.query(), |row| {
            Some(Label::new(row.id(), self.label(&row), row.is_active() && !row.flag("done")))
        })
        .await
    }

    pub async fn find(&self, reference: &str) -> Result<Row> {
        let id = match (names::explicit_id(reference), self.entity.name) {
            (Some(id), _) => id,
            (None, "products") => self.call.product(reference).await?.product.id,
            (None, "quantity_units") => self.call.units().await?.find_unit(reference)?.id,
            (None, _) => {
                match names::find(self.entity.singular, reference, &self.labels().await?) {
                    Ok(label) => label.id,
                    Err(problem) => return Err(self.with_details(problem).await),
                }
            }
        };
        self.get(id).await
    }

    /// Candidates of one name are told apart by their fields.
    async fn with_details(&self, problem: Problem) -> Problem {
        let candidates = problem
            .details
            .get("candidates")
            .and_then(Value::as_array)
            .filter(|_| problem.code == Code::AmbiguousName);
        let ids: Vec<String> = candidates
            .into_iter()
            .flatten()
            .filter_map(|candidate| Some(candidate.get("id")?.to_string()))
            .collect();
        if ids.is_empty() {
            return problem;
        }
        let query = self.query().filter("id", "§", format!("^({})$", ids.join("|")));
        match self
            .select(query, |row| {
                Some(joined(
                    json!({"id": row.id(), "name": self.label(&row)}),
                    self.summary(&row, &[]),
                ))
            })
            .await
        {
            Ok(detailed) => problem.with("candidates", detailed),
            Err(_) => problem,
        }
    }

    pub fn label(&self, row: &Row) -> String {
        let of_field = |name: &&str| match self.entity.field(name)?.kind {
            Kind::Reference(target, _) => self.directory.name(target, row.integer(name)),
            _ => row.text(name),
        };
        let of_custom = || {
            let values = row.nested("userfields");
            let mut texts =
                self.user_fields.iter().filter(|field| field.kind == "text-single-line");
            values
                .text("name")
                .or_else(|| values.text("title"))
                .or_else(|| texts.find_map(|field| values.text(&field.name)))
        };
        self.entity
            .known_by
            .iter()
            .find_map(of_field)
            .or_else(of_custom)
            .unwrap_or_else(|| format!("#{}", row.id()))
    }

    pub fn brief(&self, row: &Row) -> Value {
        json!({"id": row.id(), "name": text::clipped(&self.label(row), 200)})
    }

    pub fn unknown_field(&self, typed: &str) -> Problem {
        let own = self.entity.fields.iter().map(|field| field.name);
        let all: Vec<Label> = own
            .chain(self.user_fields.iter().map(|field| field.name.as_str()))
            .map(|name| Label::new(0, name, true))
            .collect();
        let near: Vec<&Label> = names::near(typed, &all);
        let offered: Vec<&str> = if near.is_empty() {
            all.iter().map(Named::name).collect()
        } else {
            near.into_iter().map(Named::name).collect()
        };
        invalid(format!(
            "{} has no field {}. Try: {}.",
            self.name(),
            text::quoted(typed),
            offered.join(", ")
        ))
    }

    pub fn column(&self, typed: &str) -> Result<Column<'_>> {
        let user_field = || {
            let by = |name_of: fn(&UserField) -> &str| {
                self.user_fields.iter().find(|field| keyword(name_of(field)) == keyword(typed))
            };
            self.user_fields
                .iter()
                .find(|field| field.name == typed)
                .or_else(|| by(|field| &field.name))
                .or_else(|| by(|field| &field.caption))
        };
        let own = self.entity.field(&keyword(typed)).map(Column::Own);
        own.or_else(|| user_field().map(Column::User)).ok_or_else(|| self.unknown_field(typed))
    }
}

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Own(&'static catalog::Field),
    User(&'a UserField),
}

impl Column<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(field) => field.name,
            Self::User(field) => &field.name,
        }
    }
}
