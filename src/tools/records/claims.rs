//! Keeps two lines of a batch off the same row. Each is checked against Grocy as it is, so the later
//! one would not know what the earlier one did.

use std::collections::BTreeMap;

use crate::catalog::Entity;
use crate::grocy::Row;
use crate::grocy::columns::{FROM_UNIT, INCLUDES, PRODUCT, RECIPE, STOCK_UNIT, TO_UNIT};
use crate::tools::prelude::*;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Row(&'static str, Id),
    /// A row and its inverse.
    Conversion(Option<Id<Product>>, [Id; 2]),
    /// Whatever counts a product's stock unit.
    Amounts(Id<Product>),
    /// Which recipe includes which. A loop could close over two lines.
    Nesting,
    Inclusion(Id, Id),
}

/// Lines can share a subject only if they use it in the same way, and that is not `Sole`.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Sole,
    Shared,
    WithinRecipe(Id),
}

#[derive(Default)]
pub struct Claims(BTreeMap<Subject, (Use, usize)>);

impl Claims {
    /// Before a line that changes or deletes this row is planned.
    pub fn require_free(&self, entity: &Entity, id: Id) -> Result<()> {
        self.check(&Subject::Row(entity.table, id), Use::Sole)
    }

    pub fn saving(&mut self, line: Option<usize>, draft: &Draft, ops: &[Op]) -> Result<()> {
        let mut wanted = of_row(draft.records.entity, &draft.row);
        wanted.extend(ops.iter().filter_map(target).map(|it| (it, Use::Sole)));
        if draft.is_of(&catalog::PRODUCTS) && !draft.is_new() && draft.changes(STOCK_UNIT.0) {
            wanted.push((Subject::Amounts(draft.id()), Use::Sole));
        }
        wanted.extend(draft.row.get(PRODUCT).map(|it| (Subject::Amounts(it), Use::Shared)));
        if draft.is_of(&catalog::INCLUSIONS) {
            let [outer, inner] =
                [RECIPE.0, INCLUDES.0].map(|it| draft.row.cell(it).unwrap_or_default());
            wanted.push((Subject::Nesting, Use::WithinRecipe(outer)));
            wanted.push((Subject::Inclusion(outer, inner), Use::Sole));
        }
        self.take(line, wanted)
    }

    /// `along` go with it. Several deletions may each clear a field of one row.
    pub fn deleting<'a>(
        &mut self,
        line: Option<usize>,
        (entity, row): (&'static Entity, &Row),
        along: &[(&'static Entity, Id)],
        cleanups: impl Iterator<Item = &'a Op>,
    ) -> Result<()> {
        let mut wanted = of_row(entity, row);
        wanted
            .extend(along.iter().map(|(entity, id)| (Subject::Row(entity.table, *id), Use::Sole)));
        let way = |op: &Op| if matches!(op, Op::Update(_)) { Use::Shared } else { Use::Sole };
        wanted.extend(cleanups.filter_map(|op| Some((target(op)?, way(op)))));
        self.take(line, wanted)
    }

    /// In a call that only deletes.
    pub fn is_gone(&self, entity: &Entity, id: Id) -> bool {
        self.0.get(&Subject::Row(entity.table, id)).is_some_and(|(way, _)| *way == Use::Sole)
    }

    fn take(&mut self, line: Option<usize>, wanted: Vec<(Subject, Use)>) -> Result<()> {
        let Some(line) = line else { return Ok(()) };
        wanted.iter().try_for_each(|(subject, way)| self.check(subject, *way))?;
        for (subject, way) in wanted {
            self.0.entry(subject).or_insert((way, line));
        }
        Ok(())
    }

    fn check(&self, subject: &Subject, way: Use) -> Result<()> {
        match self.0.get(subject) {
            Some((earlier, line)) if way == Use::Sole || way != *earlier => {
                Err(Code::Conflict.because(format!(
                    "Item {line} already changes this record, or one that it rests on. Make them one item, or send this one in a second call."
                )))
            }
            _ => Ok(()),
        }
    }
}

fn of_row(entity: &'static Entity, row: &Row) -> Vec<(Subject, Use)> {
    let mut wanted = vec![(Subject::Row(entity.table, row.id()), Use::Sole)];
    if *entity == catalog::CONVERSIONS {
        let mut units = [FROM_UNIT, TO_UNIT].map(|column| row.value(column).cast());
        units.sort_by_key(|it| *it);
        wanted.push((Subject::Conversion(row.get(PRODUCT), units), Use::Sole));
    }
    wanted
}

fn target(op: &Op) -> Option<Subject> {
    match op {
        Op::Update(draft) => Some(Subject::Row(draft.records.entity.table, draft.id())),
        Op::Delete(entity, id) => Some(Subject::Row(entity.table, *id)),
        _ => None,
    }
}
