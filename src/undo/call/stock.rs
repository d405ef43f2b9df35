//! The part of an undo that takes back stock bookings.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::Serialize;

use crate::catalog::routes::stock_journal;
use crate::grocy::columns::{PRODUCT, SPOILED, UNDONE};
use crate::grocy::{Loader, Op, Reconciliation, read_if, together};
use crate::model::stock::{Booking, BookingKind, figures};
use crate::model::{Household, Product, RecordKind, names};
use crate::plan::{Plan, Report, StockChange};
use crate::problem::{Code, Problem, Result};
use crate::undo::handle::{Handle, HandleSection};
use crate::undo::journal::StockHistory;
use crate::undo::mark::{self, UndoMark};
use crate::undo::restore::StockEffect;
use crate::undo::reversal::{Correction, Reversal};
use crate::values::{Exact, Id, Runs};

#[derive(Default)]
pub struct StockUndo {
    reversals: Vec<Reversal>,
    /// What a fault has left half done, and Grocy is to undo first.
    leftovers: Vec<Id<Booking>>,
    /// The purchases, by product and days, whose figures in Grocy a fault has left off.
    unrestated: Vec<(Id<Product>, Vec<Date>)>,
    pub stock_effect: StockEffect,
}

pub struct LoadedStock {
    history: StockHistory,
    unrestated: Vec<(Id<Product>, Vec<Date>)>,
    /// The spoilings of these products, if an undo may be unable to keep their rate right.
    spoiled: Vec<Booking>,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    #[serde(flatten)]
    change: StockChange,
}

/// Loads the journal and stock of the products with a named booking. `None` if there are none.
pub async fn load(
    grocy: Loader<'_>,
    household: &mut Household,
    named: &[Booking],
) -> Result<Option<LoadedStock>> {
    let Some(first) = named.iter().map(|row| row.id).min() else { return Ok(None) };
    let mut products: Vec<_> = named.iter().map(|row| row.product).collect();
    products.sort_by_key(|it| *it);
    products.dedup();
    together!(
        history = grocy.stock_history(&products, first),
        _products = grocy.add_families(household, &products)
    );
    grocy.call.memory.inspect(|memory| memory.fill_in(&mut history.rows));
    let is_blocked = named.iter().any(|row| row.kind == BookingKind::Consume)
        && history.rows.iter().any(|row| row.correlation.is_some());
    let spoiled = stock_journal().is(SPOILED, 1).is(UNDONE, 0);
    together!(
        spoiled = read_if(is_blocked, grocy.among(spoiled, PRODUCT, &products)),
        unrestated = unrestated(grocy, named, &history),
    );
    Ok(Some(LoadedStock { history, unrestated, spoiled }))
}

/// An undo that has left its mark may still have stopped before it set Grocy's figures right.
async fn unrestated(
    grocy: Loader<'_>,
    named: &[Booking],
    history: &StockHistory,
) -> Result<Vec<(Id<Product>, Vec<Date>)>> {
    let (marks, mut found) = (UndoMark::sum_of(&history.rows), Vec::new());
    let undone = named.iter().filter(|row| !marks.is_not_undone(row));
    for product in BTreeSet::from_iter(undone.map(|row| row.product)) {
        let priced = history.rows.iter().filter(|it| it.product == product && it.price.is_some());
        let days = Vec::from_iter(BTreeSet::from_iter(priced.filter_map(|it| it.purchased)));
        // What an edit has put off since the undo is not the undo's to set right.
        let is_its_mark = |row: &Booking| {
            let mark = UndoMark::in_row(row);
            mark.is_some_and(|mark| named.iter().any(|it| mark.undone.has(it.id)))
        };
        let rows = || history.rows.iter().rev().filter(|it| it.product == product);
        let mut since = rows().take_while(|it| !is_its_mark(it));
        let may_be_off = rows().any(mark::is_own)
            && !since.any(|it| {
                it.kind == BookingKind::EditAfter && marks.is_not_undone(it) && !mark::is_own(it)
            });
        let mut rows = read_if(may_be_off, grocy.purchases_of(product, &days)).await?;
        mark::take_leftovers(&mut rows, &mut history.shelf.clone());
        if !figures::restatements(&rows).is_empty() || mark::stranded_use(&rows).is_some() {
            found.push((product, days));
        }
    }
    Ok(found)
}

impl StockUndo {
    /// Refuses if the stock cannot be made as it would have been.
    pub fn of(
        household: &Household,
        (handle, is_confirmed): (&Handle, bool),
        loaded: Option<LoadedStock>,
        unfinished: &[Reversal],
    ) -> Result<Self> {
        let Some(LoadedStock { mut history, unrestated, spoiled }) = loaded else {
            return Ok(Self::default());
        };
        let leftovers = mark::take_leftovers(&mut history.rows, &mut history.shelf);
        let named: Runs = handle.ids::<Booking>(HandleSection::Stock).into_iter().collect();
        let mut reversals = Vec::new();
        for id in history.shelf.products() {
            let product = household
                .products
                .by_id(id)
                .ok_or_else(|| names::missing(RecordKind::Product, id))?;
            let rows = Vec::from_iter(history.rows.iter().filter(|row| row.product == id).cloned());
            let begun = unfinished.iter().find(|it| it.goal.product.id == id);
            let resumed = begun.and_then(|it| it.clone().resumed(&named, &rows, &history.shelf));
            let (start, shelf) = (history.start, &history.shelf);
            reversals.extend(
                resumed
                    .or_else(|| {
                        Reversal::taken_up(household, product, &named, (rows.clone(), start), shelf)
                    })
                    .or_else(|| Reversal::of(household, product, &named, (rows, start), shelf)),
            );
        }
        refuse_the_unreachable(household, &reversals)?;
        if !is_confirmed {
            ask_about_spoil_rates(&reversals, &spoiled)?;
            reversals.iter().try_for_each(|it| ask_about_waste(it, &history))?;
        }
        reversals.iter().for_each(|reversal| warn_of_later_bookings(household, reversal));

        let mut after = history.shelf.clone();
        reversals.iter().for_each(|it| after.adopt(it.after.clone()));
        Ok(Self {
            reversals,
            leftovers,
            unrestated,
            stock_effect: StockEffect { before: history.shelf, after },
        })
    }

    pub fn is_empty(&self) -> bool {
        self.reversals.is_empty() && self.leftovers.is_empty() && self.unrestated.is_empty()
    }

    pub fn products(&self) -> impl Iterator<Item = &Product> {
        self.reversals.iter().map(|it| &it.goal.product)
    }

    pub fn plan(&self, plan: &mut Plan) {
        if !self.leftovers.is_empty() {
            plan.step(
                None,
                "what a fault left",
                self.leftovers.iter().copied().map(Op::UndoBooking),
            );
        }
        for (product, days) in &self.unrestated {
            plan.step(None, "what a fault left", [Op::Restate(*product, days.clone())]);
        }
        let reconcile = |reversals: Vec<&Reversal>| {
            let newest = reversals.iter().map(|it| it.newest).max().unwrap_or_default();
            let goals = reversals.iter().map(|it| it.goal.clone()).collect();
            Op::Reconcile(Reconciliation { goals, newest })
        };
        // Products that Grocy's own undo restores correctly are checked together, in one read after
        // the last of them.
        let plain = || self.reversals.iter().rev().filter(|it| !it.goal.has_work);
        let mut plain_left = plain().count();
        for reversal in self.reversals.iter().rev() {
            let Reversal { goal, by_grocy, rows, after, .. } = reversal;
            let mut ops = vec![Op::Begin(reversal.clone().into())];
            if goal.is_announced() {
                ops.push(Op::Announce(goal.clone().into()));
            }
            ops.extend(by_grocy.iter().copied().map(Op::UndoBooking));
            plain_left -= usize::from(!goal.has_work);
            if goal.has_work {
                ops.push(reconcile(vec![reversal]));
            } else if plain_left == 0 {
                ops.push(reconcile(plain().collect()));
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
            let rows: Vec<_> = rows
                .filter(|it| !matches!(it.kind, BookingKind::MoveFrom | BookingKind::EditBefore))
                .collect();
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

/// A spoiling keeps the price that its entry had, and no client can change a journal row.
fn ask_about_waste(reversal: &Reversal, history: &StockHistory) -> Result<()> {
    let (product, marks) = (&reversal.goal.product, UndoMark::sum_of(&history.rows));
    let sets_price = |row: &&Booking| match row.kind {
        BookingKind::EditAfter => reversal
            .rows
            .iter()
            .any(|it| it.correlation == row.correlation && it.price != row.price),
        _ => row.is_addition() && history.shelf.entries(product.id).any(|it| it.price != row.price),
    };
    let is_spoiled_since = |row: &Booking| {
        let later = history
            .rows
            .iter()
            .filter(|it| it.id > row.id && it.is_spoiled && it.product == row.product);
        let mut standing =
            later.filter(|it| marks.is_not_undone(it) && !reversal.goal.mark.undone.has(it.id));
        standing.any(|it| {
            it.known_price().is_some() && (it.price, it.purchased) == (row.price, row.purchased)
        })
    };
    if !reversal.rows.iter().filter(sets_price).any(is_spoiled_since) {
        return Ok(());
    }
    Err(Code::CheckNeeded
        .because(format!("Some {} has spoiled since, and the waste would keep the price that this takes back.", product.name))
        .with_advice("Undo that spoiling first and book it again afterwards, or repeat with confirmed: true."))
}

fn ask_about_spoil_rates(reversals: &[Reversal], spoiled: &[Booking]) -> Result<()> {
    let is_off = |it: &&Reversal| {
        let has_rate =
            |used: &Booking| used.is_spoiled || spoiled.iter().any(|it| it.product == used.product);
        it.lingering_uses.iter().any(has_rate)
    };
    let names = Vec::from_iter(reversals.iter().filter(is_off).map(|it| &*it.goal.product.name));
    if names.is_empty() {
        return Ok(());
    }
    Err(Code::CheckNeeded
        .because(format!(
            "Later bookings keep Grocy from taking this use out of its own spoil rate for {}. The stock, history and report would be right.",
            names.join(", ")
        ))
        .with_advice("If that will do, repeat with confirmed: true."))
}

fn refuse_the_unreachable(household: &Household, reversals: &[Reversal]) -> Result<()> {
    let Some(problem) = reversals.iter().find_map(|it| obstacle(household, it)) else {
        return Ok(());
    };
    let reachable = reversals.iter().filter(|it| obstacle(household, it).is_none());
    let rest = Handle::of_bookings(reachable.flat_map(|it| &it.rows));
    Err(problem.with("undo_the_rest", rest.to_string()))
}

fn obstacle(household: &Household, reversal: &Reversal) -> Option<Problem> {
    let Reversal { goal, since, corrections, .. } = reversal;
    let (product, name) = (&goal.product, &goal.product.name);
    let refusal = |cause: String| Code::UnsafeUndo.because(format!("Nothing was undone: {cause}"));
    if since.eaten.exceeds(Exact::ZERO) {
        let uses = Handle::of_bookings(&reversal.later_uses);
        let cause = format!(
            "{} of that {name} was used since, and there was no other. If less came in than was booked, set the entry's amount \
             with record_update (stock_entries), or count what is there with stock_count. If those uses are wrong too, undo used_since first.",
            household.units.spell(since.eaten, product.stock_unit)
        );
        return Some(refusal(cause).with("used_since", uses.to_string()));
    }
    let closed_place = corrections.iter().find_map(|correction| match correction {
        Correction::Remove(take) => {
            household.locations.by_id(take.location).filter(|it| !it.is_current)
        }
        _ => None,
    });
    // Grocy edits any entry, but adds and removes stock only if the product and the location are
    // active.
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

fn warn_of_later_bookings(household: &Household, Reversal { goal, since, .. }: &Reversal) {
    let (name, notes) = (&goal.product.name, &household.notes);
    if since.was_counted {
        notes.warn_of("It was counted since, and that count stands", name);
    }
    if since.was_resized {
        notes.warn_of("The amount was edited since, and that edit stands", name);
    }
    if since.charged_elsewhere.exceeds(Exact::ZERO) {
        let amount = household.units.spell(since.charged_elsewhere, goal.product.stock_unit);
        notes.warn_of(
            "What was used since now comes out of its other stock",
            format!("{name} ({amount})"),
        );
    }
    if since.was_lost {
        notes.warn_of("The purchase behind it was undone since, so none comes back", name);
    }
}
