//! Corrects the stock until it is what an undo wants, and leaves that undo's mark.

use crate::grocy::{Op, Reconciliation};
use crate::model::Product;
use crate::model::stock::{Action, Booking, Edit, Reason, Shelf};
use crate::plan::Run;
use crate::problem::{Code, Result};
use crate::undo::mark::UndoMark;
use crate::undo::reversal::{Correction, Goal};
use crate::values::{Id, text};

/// Extra rounds that are allowed, because other writers can make further corrections necessary.
const SPARE_ROUNDS: usize = 8;

/// How far one product has come toward its goal.
struct Progress {
    goal: Goal,
    previous: Option<Correction>,
    /// Another writer removed goods that this undo also has to remove, so the goal is out of reach.
    is_lost: bool,
}

impl Run<'_, '_> {
    pub async fn reconcile(&mut self, reconciliation: &Reconciliation) -> Result<Shelf> {
        let reconciled = self.correct(reconciliation).await;
        reconciled.map_err(|problem| {
            if problem.code != Code::Conflict {
                return problem;
            }
            for goal in &reconciliation.goals {
                self.grocy.call.memory.inspect(|it| it.finish(goal.product.id));
            }
            let units = &self.household.units;
            let end = |Goal { product, target, .. }: &Goal| {
                format!("{} of {}", units.spell(target.total(), product.stock_unit), product.name)
            };
            let ends: Vec<String> = reconciliation.goals.iter().map(end).collect();
            let (code, ends) = (problem.code, text::clipped(&ends.join(", "), 300));
            problem.advising(code, &format!(
                "The undo was to leave {ends}. Check with product_get, and set right what differs with stock_count or record_update."
            ))
        })
    }

    async fn correct(&mut self, reconciliation: &Reconciliation) -> Result<Shelf> {
        for goal in &reconciliation.goals {
            self.booked.add(goal.mark.corrections.ids::<Booking>());
            self.restate_later(goal.product.id, goal.to_restate.iter().copied());
        }
        let progress =
            |goal: &Goal| Progress { goal: goal.clone(), previous: None, is_lost: false };
        let mut all: Vec<Progress> = reconciliation.goals.iter().map(progress).collect();
        let (mut newest, mut rounds_left) = (reconciliation.newest, None);
        loop {
            let looked = self.look(&mut all, &mut newest).await;
            let has_work =
                all.iter().any(|progress| progress.goal.has_work || progress.previous.is_some());
            // With nothing left to write, this is only a readback.
            let Some(shelf) = (if has_work { Some(looked?) } else { self.readback.read(looked) })
            else {
                return Ok(Shelf::default());
            };
            let most =
                || all.iter().map(|progress| progress.goal.most_corrections(&shelf)).sum::<usize>();
            let rounds = rounds_left.get_or_insert_with(|| most() + SPARE_ROUNDS);
            let next = all.iter_mut().find_map(|progress| {
                Some((progress.goal.next(&shelf, progress.previous.as_ref())?, progress))
            });
            let Some((correction, progress)) = next else {
                for Progress { goal, .. } in all {
                    let has_corrected =
                        goal.product.is_current && !goal.mark.corrections.is_empty();
                    if goal.must_mark || has_corrected {
                        self.leave_note(&goal.product, goal.mark.to_string(), &shelf).await?;
                    }
                }
                return Ok(shelf);
            };
            if progress.is_lost || *rounds == 0 {
                let name = &progress.goal.product.name;
                return Err(Code::Conflict.because(format!(
                    "The stock of {name} changed while it was being corrected."
                )));
            }
            *rounds -= 1;
            let op = op(&correction, &progress.goal, &shelf);
            self.grocy.call.memory.inspect(|it| it.advance(&progress.goal, newest, op.bookings()));
            let booked = self.write(&op).await?.booked;
            progress.goal.mark.corrections.add(booked.iter().map(|row| row.id));
            progress.previous = Some(correction);
        }
    }

    /// Reads the stock, and adjusts the goals for what other writers have booked. It repeats until
    /// no new booking appears.
    async fn look(&mut self, all: &mut [Progress], newest: &mut Id<Booking>) -> Result<Shelf> {
        let products: Vec<_> = all.iter().map(|progress| progress.goal.product.id).collect();
        for _ in 0..SPARE_ROUNDS {
            let shelf = self.grocy.shelf(&products).await?;
            let mut rows = self.grocy.bookings_after(&products, *newest).await?;
            *newest = rows.last().map_or(*newest, |row| row.id);
            rows.retain(|row| !row.is_undone && !self.booked.has(row.id));
            if rows.is_empty() {
                return Ok(shelf);
            }
            for progress in all
                .iter_mut()
                .filter(|progress| rows.iter().any(|row| row.product == progress.goal.product.id))
            {
                progress.is_lost |= !progress.goal.make_room_for(&rows, &shelf);
                self.readback.doubt(format!(
                    "Somebody else booked {} during this undo. That was kept as far as it could be; check it with product_get and history.",
                    progress.goal.product.name
                ));
            }
        }
        Err(Code::Conflict.because("Somebody else keeps booking this stock."))
    }

    /// Puts a mark or an intent into the journal.
    pub async fn leave_note(
        &mut self,
        product: &Product,
        note: String,
        shelf: &Shelf,
    ) -> Result<()> {
        let trace = UndoMark::trace(product, note);
        for row in self.write(&Op::surplus(product, trace, shelf)).await?.booked {
            self.write(&Op::UndoBooking(row.id)).await?;
        }
        Ok(())
    }
}

fn op(correction: &Correction, goal: &Goal, shelf: &Shelf) -> Op {
    match correction {
        Correction::Edit(after) => {
            let before = shelf.entries(after.product).find(|it| it.id == after.id).unwrap_or(after);
            Action::Edit(Edit { before: before.clone(), after: after.clone() }.into()).into()
        }
        Correction::Add(entry) => Op::surplus(&goal.product, entry.clone(), shelf),
        Correction::Remove(take) => Action::Consume(take.clone(), Reason::Counted).into(),
    }
}
