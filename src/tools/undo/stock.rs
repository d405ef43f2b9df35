//! The part of an undo that takes back stock bookings.

use super::correction::{self, Call};
use crate::catalog::routes::stock_journal;
use crate::grocy::columns::{ID, STOCK_ID, TRANSACTION, UNDONE};
use crate::model::stock::reversal::Reversal;
use crate::model::stock::{Booking, Kind};
use crate::plan::{Handle, Part};
use crate::problem::Problem;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct StockUndo {
    reversal: Reversal,
    /// The live rows of the transactions concerned.
    standing: Vec<Booking>,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    #[serde(flatten)]
    change: Change,
}

#[derive(Serialize)]
pub struct Staying {
    action: &'static str,
    #[serde(flatten)]
    change: Change,
}

impl StockUndo {
    /// Refuses if Grocy's undo would get any of it wrong.
    pub async fn of(home: &mut Home<'_>, handle: &Handle) -> Result<Self> {
        let (grocy, ids) = (home.grocy, handle.ids::<Booking>(Part::Stock));
        if ids.is_empty() {
            return Ok(Self::default());
        }
        together!(
            named = grocy.among::<Booking, _>(stock_journal(), ID, &ids),
            _read = home.read(|it| [&it.products, &it.units])
        );
        if named.len() < ids.len() {
            return Err(Code::NotFound
                .because("The journal has no such booking. Take a handle from history."));
        }
        let (stock_ids, products): (Vec<_>, Vec<_>) =
            named.iter().map(|row| (&row.stock_id, row.product)).unzip();
        together!(
            journal = grocy.among(stock_journal(), STOCK_ID, &stock_ids),
            shelf = grocy.shelf(&products)
        );
        let reversal = home
            .work_out(|master| {
                let reversal = Reversal::of(master, &named, &journal, &shelf)?;
                refuse_if_unsafe(master, &reversal, &shelf, handle).map(|()| reversal)
            })
            .await?;
        let transactions: Vec<&String> =
            reversal.sound.iter().filter_map(|row| row.transaction.as_ref()).collect();
        let standing =
            grocy.among(stock_journal().is(UNDONE, 0), TRANSACTION, &transactions).await?;
        Ok(Self { reversal, standing })
    }

    pub fn is_empty(&self) -> bool {
        self.reversal.sound.is_empty()
    }

    pub fn nothing_to_undo(&self) -> Problem {
        match self.reversal.staying.is_empty() {
            true => Code::Conflict.because("That was undone already. Nothing is left to reverse."),
            false => Code::UnsafeUndo
                .because("Grocy has no undo for stock that a recipe produced. Make the calls in `instead`.")
                .with("instead", self.removal(None)),
        }
    }

    pub fn plan(&self, master: &Master) -> Plan {
        let mut plan = Plan::on(self.reversal.expected.clone());
        for (row, undo) in self.reversal.undos(&self.standing) {
            let product = master.products.name_of(row.product).unwrap_or_default();
            plan.step(None, format!("{} {product}", row.action()), [Op::UndoStock(undo)]);
        }
        plan
    }

    pub fn undone(&self, report: &Report) -> Vec<Undone> {
        changes(&self.reversal.sound, report)
            .map(|(undone, change)| Undone { undone, change })
            .collect()
    }

    pub fn staying(&self, report: &Report) -> Vec<Staying> {
        changes(&self.reversal.staying, report)
            .map(|(action, change)| Staying { action, change })
            .collect()
    }

    /// The calls that would take out what stays.
    pub fn removal(&self, after: Option<&Shelf>) -> Vec<Call> {
        correction::removing(&self.reversal.staying, after.unwrap_or(&self.reversal.expected))
    }
}

fn refuse_if_unsafe(
    master: &Master,
    reversal: &Reversal,
    shelf: &Shelf,
    handle: &Handle,
) -> Result<()> {
    let Some((product, cause)) = &reversal.trouble else { return Ok(()) };
    let mut calls = correction::reversing(master, &reversal.troubled, shelf);
    let advice = match calls.is_empty() {
        true => "Correct its entries by hand, starting from product_get.",
        false => {
            "Make the calls in `instead`, unless history shows them made already: they correct the stock, and the booking stays in the history."
        }
    };
    calls.extend(correction::removing(&reversal.staying, shelf));
    // All else in the handle can still be undone for real.
    let mut rest = handle.clone().without(Part::Stock);
    rest.add_bookings(&reversal.sound);
    calls.extend(
        Some(rest.to_string())
            .filter(|handle| !handle.is_empty())
            .map(|handle| Call::Undo { handle }),
    );
    let message =
        format!("Grocy's undo would get {product} wrong: {cause}. Nothing was undone. {advice}");
    Err(Code::UnsafeUndo.because(message).with("instead", calls))
}

/// Rows that come newest first, summed by product and action.
fn changes(
    rows: &[Booking],
    report: &Report,
) -> impl Iterator<Item = (&'static str, Change)> + use<> {
    let mut rows: Vec<&Booking> = rows
        .iter()
        .rev()
        .filter(|row| !matches!(row.kind, Kind::MoveFrom | Kind::EditBefore))
        .collect();
    rows.sort_by_key(|row| row.product);
    let alike = rows
        .chunk_by(|left, right| (left.product, left.action()) == (right.product, right.action()));
    let change = |rows: &[&Booking]| {
        let amount = rows.iter().map(|row| row.amount.abs()).sum();
        rows.first().map(|row| (row.action(), report.change(row.product, amount)))
    };
    alike.filter_map(change).collect::<Vec<_>>().into_iter()
}
