//! What a write tool returns: the steps to take, and how to word the answer.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::Report;
use crate::catalog::{self, Entity};
use crate::grocy::{Op, Row};
use crate::model::stock::Shelf;
use crate::values::Id;

/// One thing that the caller asked for. It may take several writes, or none.
pub struct Step {
    pub line: Option<usize>,
    pub what: String,
    pub ops: Vec<Op>,
    pub along: Vec<(&'static Entity, Id)>,
    pub counts_one_place: bool,
    /// The call did not ask for it. So it is undone with its line, and never stops that undo.
    pub is_aside: bool,
    /// No undo takes it back.
    pub stays: bool,
    /// If the key's user may not do it, the call goes on and says so.
    pub is_optional: bool,
    /// How to do without it, if it is not optional.
    pub if_forbidden: &'static str,
    /// How the result lists what it makes.
    pub provides: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId(pub(super) usize);

pub struct Plan {
    /// The stock of the products concerned, as it will be. The readback is held against it.
    pub shelf: Shelf,
    pub(super) steps: Vec<Step>,
    pub(super) has_undo: bool,
    pub(super) can_be_repeated: bool,
    /// By table and id.
    pub(super) rows_read: BTreeMap<(&'static str, Id), Row>,
}

impl Default for Plan {
    fn default() -> Self {
        Self::on(Shelf::default())
    }
}

pub struct Planned<Answer> {
    pub(super) plan: Plan,
    pub(super) answer: Box<dyn FnOnce(&Report) -> Answer + Send>,
}

impl Plan {
    pub fn on(shelf: Shelf) -> Self {
        Self {
            shelf,
            steps: Vec::new(),
            has_undo: true,
            can_be_repeated: false,
            rows_read: BTreeMap::new(),
        }
    }

    /// For what cannot be taken back whole, and so must not be in part.
    pub fn without_undo() -> Self {
        Self { has_undo: false, ..Self::default() }
    }

    /// For an undo, which carries on where it stopped if it is sent again.
    pub fn of_undo() -> Self {
        Self { can_be_repeated: true, ..Self::without_undo() }
    }

    /// Spares the executor from reading these rows again, for the undo of their removal.
    pub fn has_read(&mut self, entity: &Entity, rows: Vec<Row>) {
        self.rows_read.extend(rows.into_iter().map(|row| ((entity.table, row.id()), row)));
    }

    /// Names the rows that Grocy deletes along with the one that this step asks it to.
    pub fn takes_along(&mut self, step: StepId, rows: Vec<(&'static Entity, Id)>) {
        if let Some(step) = self.steps.get_mut(step.0) {
            step.along = rows;
        }
    }

    /// Grocy's journal does not tell the count of one location from that of all.
    pub fn counts_one_place(&mut self, step: StepId) {
        if let Some(step) = self.steps.get_mut(step.0) {
            step.counts_one_place = true;
        }
    }

    /// The steps from this one on keep what is nice to have, and need more than the booking's permission.
    pub fn optional_from(&mut self, first: StepId) {
        self.steps.iter_mut().skip(first.0).for_each(|step| step.is_optional = true);
    }

    pub fn advise_if_forbidden(&mut self, step: StepId, advice: &'static str) {
        if let Some(step) = self.steps.get_mut(step.0) {
            step.if_forbidden = advice;
        }
    }

    pub fn next_step(&self) -> StepId {
        StepId(self.steps.len())
    }

    /// For an answer of many lines: `created` gives only the names, and leaves out labels and conversions.
    pub fn name_the_created_only(&mut self) {
        let is_detail = |it: &Value| {
            [&catalog::BARCODES, &catalog::CONVERSIONS]
                .iter()
                .any(|entity| it.get("entity") == Some(&entity.name.into()))
        };
        for step in &mut self.steps {
            step.provides.take_if(|it| is_detail(it));
            if let Some(Value::Object(fields)) = &mut step.provides {
                fields.retain(|name, _| ["entity", "name"].contains(&name.as_str()));
            }
        }
    }

    /// Steps are taken in this order. `line` and `what` name one in the answer to a call that fails.
    pub fn step(
        &mut self,
        line: Option<usize>,
        what: impl Into<String>,
        ops: impl IntoIterator<Item = impl Into<Op>>,
    ) -> StepId {
        self.steps.push(Step {
            line,
            what: what.into(),
            ops: ops.into_iter().map(Into::into).collect(),
            along: Vec::new(),
            counts_one_place: false,
            is_aside: false,
            stays: false,
            is_optional: false,
            if_forbidden: "",
            provides: None,
        });
        StepId(self.steps.len() - 1)
    }

    /// A step that the call takes on its way.
    pub fn aside(&mut self, line: Option<usize>, what: String, ops: Vec<Op>) -> StepId {
        let step = self.step(line, what, ops);
        if let Some(step) = self.steps.get_mut(step.0) {
            step.is_aside = true;
        }
        step
    }

    /// A step on the way that Grocy would not let an undo take back.
    pub fn for_good(&mut self, line: Option<usize>, what: String, ops: Vec<Op>) {
        let step = self.aside(line, what, ops);
        if let Some(step) = self.steps.get_mut(step.0) {
            step.stays = true;
        }
    }

    /// A step that makes what the call needs. It is undone with its line, unless it is in use by then.
    pub fn provide(
        &mut self,
        line: Option<usize>,
        what: String,
        ops: Vec<Op>,
        shown: impl Serialize,
    ) {
        let step = self.aside(line, what, ops);
        if let Some(step) = self.steps.get_mut(step.0) {
            step.provides = serde_json::to_value(shown).ok();
        }
    }

    /// The same function words the preview and the real answer.
    pub fn answer<Answer>(
        self,
        answer: impl FnOnce(&Report) -> Answer + Send + 'static,
    ) -> Planned<Answer> {
        Planned { plan: self, answer: Box::new(answer) }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn has_undo(&self) -> bool {
        self.has_undo
    }

    /// A row that was given to [`Plan::has_read`].
    pub fn row_read(&self, entity: &Entity, id: Id) -> Option<&Row> {
        self.rows_read.get(&(entity.table, id))
    }

    pub fn ops(&self) -> impl Iterator<Item = (StepId, &Op)> {
        let steps = self.steps.iter().enumerate();
        steps.flat_map(|(index, step)| step.ops.iter().map(move |op| (StepId(index), op)))
    }
}

impl<Answer: 'static> Planned<Answer> {
    pub fn map<Other>(self, convert: fn(Answer) -> Other) -> Planned<Other>
    where
        Other: 'static,
    {
        self.plan.answer(move |report| convert((self.answer)(report)))
    }
}
