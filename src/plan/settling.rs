//! Corrects the stock until it is what an undo wants, and leaves that undo's mark.

use super::executor::Run;
use crate::grocy::{Op, Settling};
use crate::model::stock::undo::{Correction, Goal};
use crate::model::stock::{Action, Booking, Edit, Reason, Shelf};
use crate::problem::{Code, Result};
use crate::values::{Id, text};

/// Rounds beyond the corrections that the stock can need, for those that another writer causes.
const SPARE_ROUNDS: usize = 8;

/// One product's way to its goal.
struct Way {
    goal: Goal,
    previous: Option<Correction>,
    /// Somebody else took goods that the goal would take too.
    is_lost: bool,
}

impl Run<'_, '_> {
    pub(super) async fn settle(&mut self, settling: &Settling) -> Result<Shelf> {
        let settled = self.correct(settling).await;
        settled.map_err(|problem| {
            let units = &self.household.units;
            let end = |Goal { product, target, .. }: &Goal| {
                format!("{} of {}", units.spell(target.total(), product.stock_unit), product.name)
            };
            let ends: Vec<String> = settling.goals.iter().map(end).collect();
            let (code, ends) = (problem.code, text::clipped(&ends.join(", "), 300));
            problem.advising(code, &format!(
                "The undo was to leave {ends}. Check with product_get, and set right what differs with stock_count or record_update."
            ))
        })
    }

    async fn correct(&mut self, settling: &Settling) -> Result<Shelf> {
        let way = |goal: &Goal| Way { goal: goal.clone(), previous: None, is_lost: false };
        let mut ways: Vec<Way> = settling.goals.iter().map(way).collect();
        let (mut newest, mut rounds_left) = (settling.newest, None);
        loop {
            let looked = self.look(&mut ways, &mut newest).await;
            let has_work = ways.iter().any(|way| way.goal.has_work || way.previous.is_some());
            // With nothing left to write, this is only a readback.
            let Some(shelf) = (if has_work { Some(looked?) } else { self.readback.read(looked) })
            else {
                return Ok(Shelf::default());
            };
            let most = || ways.iter().map(|way| way.goal.most_corrections(&shelf)).sum::<usize>();
            let rounds = rounds_left.get_or_insert_with(|| most() + SPARE_ROUNDS);
            let next = ways
                .iter_mut()
                .find_map(|way| Some((way.goal.next(&shelf, way.previous.as_ref())?, way)));
            let Some((correction, way)) = next else {
                for way in ways {
                    self.mark(way.goal, &shelf).await?;
                }
                return Ok(shelf);
            };
            if way.is_lost || *rounds == 0 {
                let name = &way.goal.product.name;
                return Err(Code::Conflict.because(format!(
                    "The stock of {name} changed while it was being corrected."
                )));
            }
            *rounds -= 1;
            let booked = self.write(&op(&correction, &way.goal, &shelf)).await?.booked;
            way.goal.mark.corrections.add(booked.iter().map(|row| row.id));
            way.previous = Some(correction);
        }
    }

    /// The stock, at a moment when every other writer's booking is in the goals.
    async fn look(&mut self, ways: &mut [Way], newest: &mut Id<Booking>) -> Result<Shelf> {
        let products: Vec<_> = ways.iter().map(|way| way.goal.product.id).collect();
        for _ in 0..SPARE_ROUNDS {
            let shelf = self.grocy.shelf(&products).await?;
            let mut rows = self.grocy.bookings_after(&products, *newest).await?;
            *newest = rows.last().map_or(*newest, |row| row.id);
            rows.retain(|row| !row.is_undone && !self.booked.has(row.id));
            if rows.is_empty() {
                return Ok(shelf);
            }
            for way in ways
                .iter_mut()
                .filter(|way| rows.iter().any(|row| row.product == way.goal.product.id))
            {
                way.is_lost |= !way.goal.make_room_for(&rows, &shelf);
                self.readback.doubt(format!(
                    "Somebody else booked {} during this undo. That was kept as far as it could be; check it with product_get and history.",
                    way.goal.product.name
                ));
            }
        }
        Err(Code::Conflict.because("Somebody else keeps booking this stock."))
    }

    async fn mark(&mut self, goal: Goal, shelf: &Shelf) -> Result<()> {
        let has_corrected = goal.product.is_current && !goal.mark.corrections.is_empty();
        if goal.must_mark || has_corrected {
            let marker =
                self.write(&Op::surplus(&goal.product, goal.marker(), shelf)).await?.booked;
            for row in marker {
                self.write(&Op::UndoBooking(row.id)).await?;
            }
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
