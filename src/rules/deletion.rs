//! What refers to a record. Grocy has no foreign keys: it deletes whatever it is asked to, takes
//! some rows along and leaves the rest pointing at nothing.

use futures_util::future::join_all;
use std::ops::ControlFlow;

use crate::catalog::{self, ENTITIES, Entity, Field, JOURNALS, Kind, OnDelete, routes};
use crate::grocy::columns::{
    CUSTOM_ENTITY, OWNER, PRODUCT, RECIPE, UNDONE, USER_VALUES, USES_PRODUCT,
};
use crate::grocy::{Column, Draft, Loader, Op, Records, Row};
use crate::model::Household;
use crate::model::Product;
use crate::model::kitchen::Recipe;
use crate::model::stock::Booking;
use crate::model::{Conversion, Conversions, Label, UserField};
use crate::problem::{Code, Result, invalid};
use crate::undo::mark::UndoMark;
use crate::values::{Id, Runs};

/// What it is that depends on a record.
#[derive(Clone, Copy, PartialEq)]
enum Dependence {
    Rows,
    /// The values of a user field, in rows that stay when it goes.
    Values,
    /// Journal rows that are about the record.
    History,
    /// Journal rows that only mention it, and still make sense without it.
    NameInHistory,
}

pub struct Dependents {
    /// For the result: "recipe_ingredients", or "products.product_group_id" for a cleared field.
    pub what: String,
    dependence: Dependence,
    pub fate: OnDelete,
    /// `None` for history, which is not counted.
    pub count: Option<usize>,
    /// What has to be done by hand, because Grocy would not.
    pub cleanups: Vec<Op>,
    /// The rows that refer to the record by a field, each with that field's name.
    pub rows: Vec<(&'static Entity, &'static str, Id)>,
}

/// Which journal rows count as a record's history.
#[derive(Clone, Copy)]
pub enum History<'a> {
    Any,
    /// Those that are not undone, apart from these stock bookings.
    NotUndoneExcept(&'a Runs),
}

impl Dependents {
    fn counted(
        what: impl Into<String>,
        fate: OnDelete,
        count: usize,
        cleanups: Vec<Op>,
    ) -> Option<Self> {
        (count > 0).then(|| Self {
            what: what.into(),
            dependence: Dependence::Rows,
            fate,
            count: Some(count),
            cleanups,
            rows: Vec::new(),
        })
    }

    /// Without the rows that are gone by then. `None` if that is all of them.
    pub fn without(mut self, is_gone: impl Fn(&Entity, Id) -> bool) -> Option<Self> {
        if self.rows.is_empty() {
            return Some(self);
        }
        self.rows.retain(|(entity, _, id)| !is_gone(entity, *id));
        self.cleanups.retain(|op| match op {
            Op::Update(draft) => !is_gone(draft.records.entity, draft.id()),
            Op::Delete(entity, id) => !is_gone(entity, *id),
            _ => true,
        });
        (!self.rows.is_empty()).then_some(Self { count: Some(self.rows.len()), ..self })
    }

    /// The rows that Grocy itself deletes along with the record.
    pub fn taken_along(&self) -> impl Iterator<Item = (&'static Entity, Id)> {
        let goes = self.cleanups.is_empty() && self.dependence != Dependence::Values;
        self.rows.iter().filter(move |_| goes).map(|(entity, _, id)| (*entity, *id))
    }

    fn held_in(self, entity: &'static Entity, column: &'static str, ids: &[Id]) -> Self {
        Self { rows: ids.iter().map(|id| (entity, column, *id)).collect(), ..self }
    }

    pub fn is_lost_history(&self) -> bool {
        self.dependence == Dependence::History
    }
}

pub fn require_deletable(records: &Records) -> Result<()> {
    if *records.entity == catalog::ENTRIES {
        return Err(invalid("A stock entry is removed by stock_consume, with entry and all."));
    }
    Ok(())
}

/// What [`dependents`] looks at, and the undo of deleting such a record.
pub fn tables(target: &Entity) -> Vec<&'static Entity> {
    let refers =
        |field: &Field| matches!(field.kind, Kind::Reference(name, _) if name == target.name);
    let mut tables = vec![&catalog::USER_FIELDS, &catalog::CUSTOM_ENTITIES];
    for entity in ENTITIES.iter().filter(|entity| entity.fields.iter().any(refers)) {
        tables.extend(entity.field(PRODUCT.0).map(|_| &catalog::PRODUCTS));
        tables.extend(Records::plain(entity).hides_some().then_some(&catalog::RECIPES));
    }
    tables
}

/// All but those of [`products_needing`], which depend on what the call has planned so far.
pub async fn dependents(
    grocy: Loader<'_>,
    household: &Household,
    target: &'static Entity,
    row: &Row,
    counted: History<'_>,
) -> Result<Vec<Dependents>> {
    let id = row.id();
    if *target == catalog::LISTS && id == Id::stored(1) {
        return Err(
            Code::InUse.because("Grocy's own pages depend on list #1. Rename or clear it instead.")
        );
    }
    if *target == catalog::LISTS && household.settings.self_filling_list == Some(id.cast()) {
        return Err(Code::InUse.because("Grocy puts low stock on that list, and would fail without it. First choose another in Grocy's shopping list settings."));
    }
    let mut references = Vec::new();
    for entity in ENTITIES {
        for field in entity.fields {
            if let Kind::Reference(name, fate) = field.kind
                && name == target.name
            {
                references.push(Reference { entity, field, target, fate });
            }
        }
    }
    let journals = JOURNALS.iter().filter(|(.., name)| *name == target.name);
    let (rows, journals) = tokio::join!(
        join_all(references.iter().map(|it| it.rows(grocy, id))),
        join_all(journals.map(|(journal, column, _)| history(
            grocy,
            (journal, column),
            counted,
            target,
            id
        ))),
    );
    let mut found = Vec::new();
    for (reference, rows) in references.iter().zip(rows) {
        found.extend(reference.dependents(household, rows?));
    }
    found.extend(journals.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    if *target == catalog::CUSTOM_ENTITIES {
        found.extend(custom_data(grocy, household, &row.clone().into()).await?);
    } else if *target == catalog::USER_FIELDS {
        found.extend(values(grocy, household, &row.clone().into()).await?);
    }
    Ok(found)
}

/// A field of `entity` that refers to records of `target`.
struct Reference {
    entity: &'static Entity,
    field: &'static Field,
    target: &'static Entity,
    fate: OnDelete,
}

/// A row's id, and the recipe that it may be a line of.
type Referring = (Id, Option<Id<Recipe>>);

impl Reference {
    async fn rows(&self, grocy: Loader<'_>, id: Id) -> Result<Vec<Referring>> {
        let mut rows = Vec::new();
        let keep = |row: Row| {
            rows.push((row.id(), row.get(RECIPE)));
            ControlFlow::Continue(())
        };
        grocy
            .scan(
                Records::plain(self.entity).query().is(Column::<Id>::named(self.field.name), id),
                keep,
            )
            .await?;
        Ok(rows)
    }

    fn dependents(&self, household: &Household, mut rows: Vec<Referring>) -> Option<Dependents> {
        let Self { entity, field, target, fate } = *self;
        if Records::plain(entity).hides_some() {
            rows.retain(|(_, recipe)| household.recipes.by_id(*recipe).is_some());
        }
        let cleanup = |&(id, _): &Referring| match fate {
            OnDelete::Clear => {
                let mut draft = Draft::at(entity, id);
                draft.set_raw(field.name, field.default.into());
                let is_supply = *entity == catalog::CHORES && field.name == PRODUCT.0;
                Some(Op::Update(draft.with(USES_PRODUCT, is_supply.then_some(false))))
            }
            // A deleted recipe's lines would stay, and a hidden recipe can later inherit them with its id.
            _ => (*target == catalog::RECIPES).then_some(Op::Delete(entity, id)),
        };
        let what = match fate {
            OnDelete::Clear => format!("{}.{}", entity.name, field.name),
            _ => entity.name.to_owned(),
        };
        let group =
            Dependents::counted(what, fate, rows.len(), rows.iter().filter_map(cleanup).collect());
        let rows = rows.iter().map(|(id, _)| (entity, field.name, *id)).collect();
        group.map(|group| Dependents { rows, ..group })
    }
}

async fn history(
    grocy: Loader<'_>,
    (journal, column): (&'static str, &'static str),
    counted: History<'_>,
    target: &Entity,
    id: Id,
) -> Result<Option<Dependents>> {
    let (what, dependence, fate) = if *target == catalog::LOCATIONS {
        // Undoing such a booking would put stock in a place that is gone.
        ("history", Dependence::History, OnDelete::Block)
    } else if [&catalog::STORES, &catalog::RECIPES].contains(&target) {
        ("its name in history", Dependence::NameInHistory, OnDelete::Remove)
    } else {
        ("history", Dependence::History, OnDelete::Remove)
    };
    let rows = routes::table(journal).is(Column::<Id>::named(column), id);
    let mut is_there = false;
    if let History::NotUndoneExcept(gone) = counted {
        let is_of_stock = ![&catalog::CHORES, &catalog::BATTERIES].contains(&target);
        let marks = if is_of_stock {
            grocy.marks(routes::stock_journal()).await?
        } else {
            UndoMark::default()
        };
        let until_one_stands = |row: Booking| {
            is_there = marks.is_not_undone(&row) && !(is_of_stock && gone.has(row.id));
            if is_there { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        grocy.scan(rows.is(UNDONE, 0).page_size(8), until_one_stands).await?;
    } else {
        is_there = grocy.first::<Row>(rows).await?.is_some();
    }
    let (what, cleanups, rows) = (what.into(), Vec::new(), Vec::new());
    Ok(is_there.then_some(Dependents { what, dependence, fate, count: None, cleanups, rows }))
}

/// The products that need a global conversion. Without it, their next edit gets a 1:1 placeholder.
pub fn products_needing(household: &Household, entity: &Entity, row: &Row) -> Option<Dependents> {
    let conversion = (*entity == catalog::CONVERSIONS)
        .then(|| Conversion::from(row.clone()))
        .filter(|it| it.product.is_none())?;
    let (before, mut after) = (&household.conversions, household.conversions.clone());
    after.remove(&conversion);
    let needs_it = |product: &&Product| {
        let converts = |known: &Conversions, unit| {
            known.as_grocy_sees_it(product.id, unit, product.stock_unit).is_some()
        };
        let units = [Some(product.purchase_unit), product.consume_unit, product.price_unit];
        units.into_iter().flatten().any(|unit| converts(before, unit) && !converts(&after, unit))
    };
    Dependents::counted(
        "products",
        OnDelete::Block,
        household.products.iter().filter(needs_it).count(),
        Vec::new(),
    )
}

async fn custom_data(
    grocy: Loader<'_>,
    household: &Household,
    custom: &Label<crate::model::kinds::CustomEntity>,
) -> Result<Vec<Dependents>> {
    let records = Records::custom(custom).with_user_fields(household);
    let objects: Vec<Label> =
        grocy.all(catalog::CUSTOM.rows().is(CUSTOM_ENTITY, custom.id)).await?;
    let removal = |what: &str, fate, entity: &'static Entity, ids: Vec<Id>| {
        let cleanups = ids.iter().map(|id| Op::Delete(entity, *id)).collect();
        let column = if *entity == catalog::CUSTOM { CUSTOM_ENTITY.0 } else { OWNER.0 };
        Some(Dependents::counted(what, fate, ids.len(), cleanups)?.held_in(entity, column, &ids))
    };
    let objects = removal(
        "objects",
        OnDelete::Remove,
        &catalog::CUSTOM,
        objects.iter().map(|it| it.id).collect(),
    );
    let fields = records.user_fields.iter().map(|field| field.id).collect();
    Ok(objects
        .into_iter()
        .chain(removal("userfields", OnDelete::Part, &catalog::USER_FIELDS, fields))
        .collect())
}

async fn values(
    grocy: Loader<'_>,
    household: &Household,
    field: &UserField,
) -> Result<Option<Dependents>> {
    let Some(owner) = Records::owned_by(household, &field.owner) else {
        return Ok(None);
    };
    let with_value = |row: Row| row.value(USER_VALUES).text(&field.name).map(|_| row.id());
    let ids = owner.select(grocy, owner.query(), with_value).await?;
    let values = Dependents::counted("values", OnDelete::Remove, ids.len(), Vec::new());
    let values = values.map(|it| Dependents { dependence: Dependence::Values, ..it });
    Ok(values.map(|it| it.held_in(owner.entity, USER_VALUES.0, &ids)))
}

#[cfg(test)]
#[path = "deletion_test.rs"]
mod tests;
