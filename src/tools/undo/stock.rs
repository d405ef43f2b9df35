//! The part of an undo that takes back stock bookings.

use crate::catalog::routes::stock_journal;
use crate::grocy::Settling;
use crate::model::stock::undo::{Correction, Reversal};
use crate::model::stock::{Booking, Kind};
use crate::plan::{Handle, Part};
use crate::problem::Problem;
use crate::rules::restoring::Gone;
use crate::tools::prelude::*;
use crate::values::Runs;

#[derive(Default)]
pub struct StockUndo {
    reversals: Vec<Reversal>,
    newest: Id<Booking>,
    pub gone: Gone,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    #[serde(flatten)]
    change: Change,
}

impl StockUndo {
    /// Refuses if the stock cannot be made as it would have been.
    pub async fn of(home: &mut Home<'_>, handle: &Handle) -> Result<Self> {
        let (grocy, ids) = (home.grocy, handle.ids::<Booking>(Part::Stock));
        if ids.is_empty() {
            return Ok(Self::default());
        }
        together!(
            named = grocy.among::<Booking, _>(stock_journal(), columns::ID, &ids),
            _read = home.read(|it| [&it.units])
        );
        // The bookings of a new product go with it, when its line is undone.
        if named.len() < ids.len() && !handle.has(Part::New) {
            return Err(Code::NotFound
                .because("The journal has no such booking. Take a handle from history."));
        }
        let standing = || named.iter().filter(|row| !row.is_undone);
        let Some(first) = standing().map(|row| row.id).min() else { return Ok(Self::default()) };
        let mut products: Vec<_> = standing().map(|row| row.product).collect();
        products.order_by(|it| *it);
        products.dedup();
        let look = |master: &Master| products.iter().for_each(|it| _ = master.products.by_id(*it));
        together!(past = grocy.past(&products, first), _read = home.look(look));
        let mut past = past;
        home.memory.inspect(|memory| memory.fill_in(&mut past.rows));
        let named: Runs = ids.into_iter().collect();
        let reversals = home.work_out(|master| {
            let mut reversals = Vec::new();
            for &id in &products {
                let product =
                    master.products.by_id(id).ok_or_else(|| names::missing("product", id))?;
                let rows = past.rows.iter().filter(|row| row.product == id).cloned().collect();
                reversals.extend(Reversal::of(
                    master,
                    product,
                    &named,
                    (rows, past.start),
                    &past.shelf,
                ));
            }
            refuse_the_unreachable(master, &reversals)?;
            reversals.iter().for_each(|reversal| tell_what_stands(master, reversal));
            Ok(reversals)
        });
        let newest = past.rows.last().map(|row| row.id).unwrap_or_default();
        let (reversals, mut after) = (reversals.await?, past.shelf.clone());
        reversals.iter().for_each(|it| after.adopt(it.after.clone()));
        Ok(Self { reversals, newest, gone: Gone { bookings: named, before: past.shelf, after } })
    }

    pub fn is_empty(&self) -> bool {
        self.reversals.is_empty()
    }

    pub fn products(&self) -> impl Iterator<Item = &Product> {
        self.reversals.iter().map(|it| &it.goal.product)
    }

    pub fn plan(&self, plan: &mut Plan) {
        let settle = |goals| Op::Settle(Settling { goals, newest: self.newest });
        // What Grocy's undo gets right by itself needs only one look, after the last of it.
        let plain = || self.reversals.iter().rev().filter(|it| !it.goal.has_work);
        let mut plain_left = plain().count();
        for reversal in self.reversals.iter().rev() {
            let Reversal { goal, by_grocy, rows, after, .. } = reversal;
            let mut ops: Vec<Op> = by_grocy.iter().copied().map(Op::UndoBooking).collect();
            plain_left -= usize::from(!goal.has_work);
            if goal.has_work {
                ops.push(settle(vec![goal.clone()]));
            } else if plain_left == 0 {
                ops.push(settle(plain().map(|it| it.goal.clone()).collect()));
            }
            let action = rows.first().map(Booking::action).unwrap_or_default();
            plan.shelf.adopt(after.clone());
            plan.step(None, format!("{action} {}", goal.product.name), ops);
        }
    }

    /// Summed by product and action.
    pub fn undone(&self, report: &Report) -> Vec<Undone> {
        let mut undone = Vec::new();
        for reversal in &self.reversals {
            let rows = reversal.rows.iter().rev();
            let rows: Vec<_> =
                rows.filter(|it| !matches!(it.kind, Kind::MoveFrom | Kind::EditBefore)).collect();
            undone.extend(rows.chunk_by(|left, right| left.action() == right.action()).filter_map(
                |rows| {
                    let amount = rows.iter().map(|row| row.amount.abs()).sum();
                    let row = rows.first()?;
                    Some(Undone {
                        undone: row.action(),
                        change: report.change(row.product, amount),
                    })
                },
            ));
        }
        undone
    }
}

fn refuse_the_unreachable(master: &Master, reversals: &[Reversal]) -> Result<()> {
    let Some(problem) = reversals.iter().find_map(|it| obstacle(master, it)) else { return Ok(()) };
    let mut rest = Handle::default();
    let reachable = reversals.iter().filter(|it| obstacle(master, it).is_none());
    reachable.for_each(|it| rest.add_bookings(&it.rows));
    Err(problem.with("undo_the_rest", rest.to_string()))
}

fn obstacle(master: &Master, reversal: &Reversal) -> Option<Problem> {
    let Reversal { goal, since, corrections, .. } = reversal;
    let (product, name) = (&goal.product, &goal.product.name);
    let refusal = |cause: String| Code::UnsafeUndo.because(format!("Nothing was undone: {cause}"));
    if since.eaten.exceeds(Exact::ZERO) {
        let mut uses = Handle::default();
        uses.add(Part::Stock, since.uses.ids::<Booking>());
        let cause = format!(
            "{} of that {name} was used since, and there was no other. If less came in than was booked, set the entry's amount \
             with record_update (stock_entries), or count what is there with stock_count. If those uses are wrong too, undo used_since first.",
            master.units.spell(since.eaten, product.stock_unit)
        );
        return Some(refusal(cause).with("used_since", uses.to_string()));
    }
    let closed_place = corrections.iter().find_map(|correction| match correction {
        Correction::Remove(take) => {
            master.locations.by_id(take.location).filter(|it| !it.is_current)
        }
        _ => None,
    });
    // Grocy edits any entry, but adds and takes only where all is active.
    let only_edits =
        !goal.must_mark && corrections.iter().all(|it| matches!(it, Correction::Edit(_)));
    let hindrance = match closed_place {
        _ if !goal.is_met_by(&reversal.after) => {
            return Some(refusal(format!(
                "Grocy cannot hold {name} as it was. Correct its entries by hand, starting from product_get."
            )));
        }
        _ if only_edits => return None,
        _ if !product.is_current => format!("{name} is inactive"),
        _ if product.holds_no_stock => format!("{name} no longer holds stock of its own"),
        place => format!("{} is inactive", place?.name),
    };
    Some(refusal(format!(
        "{hindrance}, so its stock cannot be corrected. Change that with record_update, then undo again."
    )))
}

fn tell_what_stands(master: &Master, Reversal { goal, since, .. }: &Reversal) {
    let (name, notes) = (&goal.product.name, &master.notes);
    if since.was_counted {
        notes.warn(format!("{name} was counted since, and that count stands."));
    }
    if since.was_resized {
        notes.warn(format!("The amount of {name} was edited since, and that edit stands."));
    }
    if since.charged_elsewhere.exceeds(Exact::ZERO) {
        let amount = master.units.spell(since.charged_elsewhere, goal.product.stock_unit);
        notes.warn(format!(
            "{amount} of that {name} was used since, which now comes out of its other stock."
        ));
    }
    if since.was_lost {
        notes
            .warn(format!("The purchase behind that {name} was undone since, so none comes back."));
    }
}
