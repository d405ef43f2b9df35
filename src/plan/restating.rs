//! Writes that follow from what Grocy made of a plan's own: they keep its figures right after an
//! edit, and give the rest of an opened entry its user values.

use jiff::civil::Date;

use super::Run;
use crate::catalog;
use crate::grocy::columns::{PRODUCT, USER_VALUES};
use crate::grocy::{Draft, Op, Records, Row, ValuesKey, read_if};
use crate::model::Product;
use crate::model::stock::figures::{self, Restatement};
use crate::model::stock::{Action, Booking, BookingKind, Edit, Entry, Reason, Shelf, Want};
use crate::problem::{Code, Problem, Result};
use crate::undo::inverse::Reply;
use crate::undo::mark::{self, UndoMark};
use crate::values::{Id, Runs};

fn overtaken(product: &Product) -> Problem {
    let name = &product.name;
    Code::Conflict
        .because(format!("Somebody else booked {name} meanwhile. Check it with product_get."))
}

impl Run<'_, '_> {
    pub fn restate_later(&mut self, product: Id<Product>, days: impl IntoIterator<Item = Date>) {
        for day in days {
            self.to_restate.entry(product).or_default().insert(day);
        }
    }

    /// Sets Grocy's figures right for what was bought on these days. Returns whether it could look.
    /// `meant` loses what an earlier fault had left in stock.
    pub(super) async fn restate(
        &mut self,
        product: Id<Product>,
        days: &[Date],
        meant: &mut Shelf,
    ) -> Result<bool> {
        let ids = [product];
        let (rows, shelf) =
            tokio::join!(self.grocy.purchases_of(product, days), self.grocy.shelf(&ids));
        let Some((mut rows, mut shelf)) = self.readback.read(rows.and_then(|it| Ok((it, shelf?))))
        else {
            return Ok(false);
        };
        for leftover in mark::take_leftovers(&mut rows, &mut shelf) {
            self.write(&Op::UndoBooking(leftover)).await?;
            meant.adopt(shelf.clone());
        }
        let mut restatements = figures::restatements(&rows);
        let stranded = mark::stranded_use(&rows).cloned();
        if restatements.is_empty() && stranded.is_none() {
            return Ok(true);
        }
        let product = Product::from(self.grocy.row(&catalog::PRODUCTS, product).await?);
        if let Some(used) = stranded {
            let since = rows.iter().filter(|it| it.stock_id == used.stock_id && it.id > used.id);
            let corrections = since.filter(|it| it.is_removal()).map(|it| it.id).collect();
            meant.adopt(self.use_again(&product, &used, corrections).await?);
            rows = self.grocy.purchases_of(product.id, days).await?;
            restatements = figures::restatements(&rows);
        }
        for Restatement { stock_id, must_silence, outdated, lacking } in restatements {
            // Grocy adds and removes stock only for an active product that holds its own.
            let can_count = product.is_current && !product.holds_no_stock;
            if !(can_count || !must_silence && lacking.is_empty())
                || (must_silence && !self.silence(&product, &stock_id, &rows).await?)
            {
                self.grocy.call.notes.warn(format!(
                    "Grocy's own spendings page is off for this {}. report has the right figure.",
                    product.name
                ));
                continue;
            }
            for row in outdated {
                self.write(&Op::UndoBooking(row)).await?;
            }
            for entry in lacking {
                let shelf = self.grocy.shelf(&ids).await?;
                for added in self.write(&Op::surplus(&product, entry, &shelf)).await?.booked {
                    if self.remove(&product, &added.stock_id, Reason::Counted).await?.is_empty() {
                        return Err(overtaken(&product));
                    }
                }
            }
        }
        Ok(true)
    }

    /// Makes Grocy's figures pass a stock id by, as they do once its newest edit is undone.
    async fn silence(&mut self, product: &Product, id: &str, rows: &[Booking]) -> Result<bool> {
        if let (_, Some(entry)) = self.entry_of(product, id).await? {
            return self.edit_in_passing(entry, None).await.map(|()| true);
        }
        // Only an entry can be edited, so the last one that was used up comes back for a moment.
        let last = rows.iter().rfind(|row| row.stock_id == id && !row.is_undone);
        let Some(used) = last.filter(|row| row.is_removal()) else { return Ok(false) };
        if let Some(entry) = self.bring_back(product, used).await? {
            self.edit_in_passing(entry, None).await?;
        }
        self.use_again(product, used, Runs::default()).await.map(|_| true)
    }

    pub(super) async fn edit_used_up(&mut self, used: &Booking, terms: &Edit) -> Result<Reply> {
        let product = self.household.products.by_id(used.product);
        let product = product.ok_or_else(|| Code::bug("A product was not loaded."))?;
        let mut entry = self.bring_back(product, used).await?.ok_or_else(|| overtaken(product))?;
        let mut replies = Vec::new();
        // The first edit only puts back the store, which Grocy's undo has dropped.
        for Entry { price, store, purchased, .. } in [&terms.before, &terms.after] {
            let (price, store, purchased) = (*price, *store, *purchased);
            // A note keeps it from merging with stock that is really there.
            let note = Some("corrected after it was used up".into());
            let after = Entry { price, store, purchased, note, ..entry.clone() };
            let before = std::mem::replace(&mut entry, after.clone());
            replies.push(self.write(&Action::Edit(Edit { before, after }.into()).into()).await?);
        }
        let correction = replies.pop().unwrap_or_default();
        let others = replies.iter().flat_map(|it| &it.booked).map(|row| row.id);
        self.use_again(product, used, others.collect()).await.map(|_| correction)
    }

    pub(super) async fn announce(&mut self, product: &Product, mark: &UndoMark) -> Result<()> {
        // Only for a tare product does the request depend on the stock.
        let shelf = read_if(product.tare.is_some(), self.grocy.shelf(&[product.id])).await?;
        self.leave_note(product, mark.as_intent(), &shelf).await
    }

    /// Has Grocy undo the use that emptied an entry. [`Run::use_again`] must follow.
    async fn bring_back(&mut self, product: &Product, used: &Booking) -> Result<Option<Entry>> {
        let stands = Runs::from_iter([used.id]);
        self.announce(product, &UndoMark { stands, ..UndoMark::default() }).await?;
        self.write(&Op::UndoBooking(used.id)).await?;
        Ok(self.entry_of(product, &used.stock_id).await?.1)
    }

    /// Returns the stock afterwards. `corrections` are the rows since the use that do not count.
    async fn use_again(
        &mut self,
        product: &Product,
        used: &Booking,
        mut corrections: Runs,
    ) -> Result<Shelf> {
        let reason = match used.kind {
            BookingKind::Consume if used.is_spoiled => Reason::Spoiled,
            BookingKind::Consume => Reason::Used,
            _ => Reason::Counted,
        };
        let booked = self.remove(product, &used.stock_id, reason).await?;
        corrections.add(booked.iter().map(|row| row.id));
        let mark =
            UndoMark { stands: Runs::from_iter([used.id]), corrections, ..UndoMark::default() };
        let shelf = self.grocy.shelf(&[product.id]).await?;
        self.leave_note(product, mark.to_string(), &shelf).await.map(|()| shelf)
    }

    async fn entry_of(&self, product: &Product, stock_id: &str) -> Result<(Shelf, Option<Entry>)> {
        let shelf = self.grocy.shelf(&[product.id]).await?;
        // The last of a refund is a crumb.
        let is_it = |it: &&Entry| it.stock_id == stock_id && it.float > 0.0;
        let entry = shelf.entries(product.id).chain(shelf.rows(product.id)).find(is_it).cloned();
        Ok((shelf, entry))
    }

    /// Takes the whole of an entry that has just been made, if it is still there.
    async fn remove(&mut self, product: &Product, id: &str, why: Reason) -> Result<Vec<Booking>> {
        let (mut shelf, Some(entry)) = self.entry_of(product, id).await? else {
            return Ok(Vec::new());
        };
        if !entry.is_real() {
            return Ok(self.write(&Action::Sweep(entry).into()).await?.booked);
        }
        let want = Want { entry: Some(entry.id), ..Want::default() };
        let mut booked = Vec::new();
        for action in Action::consuming(shelf.take(product, entry.amount, want)?, why) {
            booked.extend(self.write(&action.into()).await?.booked);
        }
        Ok(booked)
    }

    /// Edits an entry and undoes that. In between, Grocy takes new user values for it.
    async fn edit_in_passing(&mut self, before: Entry, values: Option<Draft>) -> Result<()> {
        let after = Entry { note: Some(mark::PASSING_EDIT.into()), ..before.clone() };
        let edit = Action::Edit(Edit { before, after }.into());
        let Some(row) = self.write(&edit.into()).await?.booked.pop() else { return Ok(()) };
        let key = ValuesKey::Code(row.transaction.unwrap_or_default());
        if let Some(op) = values.and_then(|it| it.user_values_op(key, |_| true)) {
            self.write(&op).await?;
        }
        self.write(&Op::UndoBooking(row.id)).await.map(drop)
    }

    /// Grocy keeps user values by stock id, and gives the unopened rest of an entry a new one.
    pub(super) async fn hand_on_user_values(&mut self, opened: &Booking) -> Result<()> {
        let rows: Vec<Row> =
            self.grocy.all(catalog::ENTRIES.rows().is(PRODUCT, opened.product)).await?;
        let find =
            |is_it: &dyn Fn(&Entry) -> bool| rows.iter().find(|it| is_it(&(*it).clone().into()));
        let source = find(&|it| it.stock_id == opened.stock_id);
        // Grocy makes its ids from the clock.
        let rest = find(&|it| {
            let is_newer = Some(&it.stock_id) > opened.transaction.as_ref();
            is_newer && !it.is_labelled_unit() && !it.is_open && it.purchased == opened.purchased
        });
        let Some((source, rest)) = source.zip(rest) else { return Ok(()) };
        let (mut draft, values) = (
            Draft::edit(Records::plain(&catalog::ENTRIES), rest.clone()),
            source.value(USER_VALUES),
        );
        for name in values.0.keys().filter(|name| !values.raw(name).is_null()) {
            draft.set_user_value(name, values.text(name));
        }
        self.edit_in_passing(rest.clone().into(), Some(draft)).await
    }
}
