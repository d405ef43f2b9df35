//! What a write tool returns: the steps to take, and how to word the answer.

use super::Report;
use crate::grocy::Op;
use crate::model::stock::Shelf;

/// One thing that the caller asked for. It may take several writes, or none.
pub struct Step {
    pub line: Option<usize>,
    pub what: String,
    pub ops: Vec<Op>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId(pub(super) usize);

#[derive(Default)]
pub struct Plan {
    /// The stock of the products concerned, as it will be. The readback is held against it.
    pub shelf: Shelf,
    pub(super) steps: Vec<Step>,
}

pub struct Planned<Answer> {
    pub(super) plan: Plan,
    pub(super) answer: Box<dyn FnOnce(&Report) -> Answer + Send>,
}

impl Plan {
    pub fn on(shelf: Shelf) -> Self {
        Self { shelf, steps: Vec::new() }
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
        });
        StepId(self.steps.len() - 1)
    }

    /// The same function words the preview and the real answer.
    pub fn answer<Answer>(
        self,
        answer: impl FnOnce(&Report) -> Answer + Send + 'static,
    ) -> Planned<Answer> {
        Planned { plan: self, answer: Box::new(answer) }
    }

    pub(super) fn ops(&self) -> impl Iterator<Item = (StepId, &Op)> {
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
