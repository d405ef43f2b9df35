//! Carries on with an undo that a fault has stopped.

use jiff::SignedDuration;

use super::events::Journal;
use super::{Goal, Reversal, Since, native_undo, replay, rewind};
use crate::model::stock::{Booking, BookingKind, Holdings, Shelf};
use crate::model::{Household, Product};
use crate::undo::mark::UndoMark;
use crate::values::{Id, Runs};

/// One request's time-out. Rows that follow each other more slowly are not of one undo.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(30);

/// The counts and edits that follow the first of these rows without a break.
fn corrections_after(rows: &[Booking]) -> impl Iterator<Item = Id<Booking>> {
    let follows = |(earlier, row): &(&Booking, &Booking)| {
        let pause =
            row.booked_at.zip(earlier.booked_at).map(|(now, then)| now.duration_since(then));
        matches!(row.kind, BookingKind::Count | BookingKind::EditBefore | BookingKind::EditAfter)
            && pause <= Some(LONGEST_PAUSE)
    };
    let run = rows.iter().zip(rows.iter().skip(1)).take_while(follows);
    run.filter(|(_, row)| !row.is_undone).map(|(_, row)| row.id)
}

impl Reversal {
    /// What is left of an undo that announced itself in the journal and left no mark, for a process
    /// that does not remember it. `None` if there is none, or it changed nothing.
    pub fn taken_up(
        household: &Household,
        product: &Product,
        named: &Runs,
        (mut rows, start): (Vec<Booking>, Id<Booking>),
        shelf: &Shelf,
    ) -> Option<Self> {
        let marks = UndoMark::sum_of(&rows);
        let is_open = |id: Id<Booking>| named.has(id) && !marks.undone.has(id);
        let open_intent = |(at, row)| {
            Some((at, UndoMark::intended_in(row).filter(|it| it.undone.ids().any(is_open))?))
        };
        let (at, mut mark) = rows.iter().enumerate().rev().find_map(open_intent)?;
        mark.corrections.add(corrections_after(rows.get(at..)?));
        let reversed: Runs = mark.reversed().collect();
        let (gone, mut left): (Vec<_>, Vec<_>) = rows
            .iter()
            .rev()
            .filter(|it| reversed.has(it.id))
            .cloned()
            .partition(|it| it.is_undone);
        if gone.is_empty() && mark.corrections.is_empty() {
            return None;
        }
        // As the mark of a finished undo, it makes the replay find the stock that was wanted.
        let stands = gone.iter().map(|it| it.id).filter(|id| mark.stands.has(*id)).collect();
        let so_far = UndoMark { stands, ..mark.clone() };
        rows.get_mut(at)?.note = Some(so_far.to_string());
        let (entries, shelf) = (shelf.rows(product.id), shelf.only(&[product.id]));
        let newest = rows.last()?.id;
        let journal = Journal::new(product, rows, start, entries);
        let events = journal.events(&Runs::default(), true);
        let (target, _) = replay::replay(household, product, rewind::rewind(entries, events, true));

        let by_grocy =
            native_undo::after(&left, &journal, &shelf).filter(|_| mark.corrections.is_empty());
        if by_grocy.is_none() {
            (mark, left) = (so_far, Vec::new());
        }
        let rows = journal.rows.iter().rev().filter(|it| mark.undone.has(it.id));
        let rows: Vec<Booking> = rows.cloned().collect();
        let bought = rows.iter().filter(|it| it.is_addition() && !it.is_undone);
        let priced = journal.rows.iter().filter(|it| it.id >= start && it.price.is_some());
        let goal = Goal {
            product: product.clone(),
            target,
            mark,
            must_mark: true,
            has_work: true,
            unbought: bought.map(|it| it.stock_id.clone()).collect(),
            to_restate: priced.filter_map(|it| it.purchased).collect(),
        };
        let mut after = by_grocy.unwrap_or(shelf);
        Some(Self {
            corrections: goal.foresee(&mut after),
            by_grocy: native_undo::requests(&left),
            undone_before: journal.rows.iter().filter(|it| it.is_undone).map(|it| it.id).collect(),
            rows,
            goal,
            since: Since::default(),
            later_uses: Vec::new(),
            lingering_uses: Vec::new(),
            after,
            newest,
            sent: Vec::new(),
            named: named.clone(),
        })
    }

    /// What is left of it, given the product's journal and stock as they are now. `None` if it is
    /// better planned afresh: it never reached Grocy, or something else was undone meanwhile.
    pub fn resumed(mut self, named: &Runs, rows: &[Booking], shelf: &Shelf) -> Option<Self> {
        let (goal, first) = (&mut self.goal, self.rows.last()?.id);
        let later = || rows.iter().filter(|row| row.id > self.newest);
        let mut marks = rows.iter().filter_map(UndoMark::in_row);
        let is_marked = marks.any(|it| it.undone == goal.mark.undone);
        let own: Runs = goal.mark.reversed().collect();
        let newly_undone = || {
            let known = rows.iter().filter(|row| (first..=self.newest).contains(&row.id));
            known.filter(|row| row.is_undone && !self.undone_before.has(row.id))
        };
        if self.named != *named || (!is_marked && newly_undone().any(|row| !own.has(row.id))) {
            return None;
        }
        for sent in self.sent.drain(..) {
            let is_it = |row: &&Booking| {
                (row.kind, row.location, row.due) == (sent.kind, sent.location, sent.due)
                    && row.amount.is_same_as(sent.amount)
                    && !goal.mark.corrections.has(row.id)
            };
            let made = later().find(is_it).map(|row| row.id);
            goal.mark.corrections.add(made);
        }
        if !is_marked && newly_undone().next().is_none() && goal.mark.corrections.is_empty() {
            return None;
        }
        self.by_grocy.retain(|id| rows.iter().any(|row| row.id == *id && !row.is_undone));
        if is_marked {
            // Only Grocy's own figures can be left to do.
            (goal.must_mark, goal.mark.corrections) = (false, Runs::default());
            goal.target = Holdings::of(shelf.entries(goal.product.id));
            self.newest = rows.last()?.id;
        }
        goal.has_work = true;
        self.lingering_uses.clear();
        Some(self)
    }
}
