//! Finds a handle and what it stands for, and judges what its undo did.

use anyhow::Result;
use serde_json::{Value, json};

use super::books::RowKey;
use super::ledger::{Account, Booking, Expected, Kind};
use super::new_things::is_new_thing;
use super::rules::{self, Rule};
use super::step::Handle;
use super::ticking::Ticks;
use super::walker::{Deed, Made, Walker};
use super::{CRUMB, is_near, list, text};

const OF_CALL: &str = "a call's handle";
const OF_LINE: &str = "a line's handle";
const FROM_HISTORY: &str = "a handle from history";

struct Claim {
    handle: String,
    bookings: Vec<i64>,
    /// The other rows that it stands for, if the oracle can tell.
    rows: Option<Vec<RowKey>>,
    origin: &'static str,
}

impl Walker {
    pub(super) async fn undo(
        &mut self,
        of: usize,
        handle: Handle,
        takes_advice: bool,
    ) -> Result<()> {
        let Some(index) = self.deeds.iter().rposition(|deed| deed.label == of) else {
            return Ok(());
        };
        let claim = match handle {
            Handle::OfCall => of_call(&self.deeds[index]),
            Handle::OfLine(nth) => {
                self.of_line(&self.deeds[index], nth).or(of_call(&self.deeds[index]))
            }
            Handle::FromHistory(nth) => self.in_history(index, nth).await?,
        };
        let Some(claim) = claim else { return Ok(()) };
        let expected: Vec<_> = self
            .accounts
            .iter()
            .map(|(product, account)| (*product, account.expected(&claim.bookings)))
            .collect();
        let deed = &self.deeds[index];
        let has_stock = expected.iter().any(|(_, expected)| expected.is_some());
        let is_spent = deed.spent_handles.contains(&claim.handle)
            || of_call(deed).is_some_and(|whole| deed.spent_handles.contains(&whole.handle))
            || (!has_stock && deed.rows.is_empty());
        // A handle for rows lives in the server's memory, and needs them as they were written.
        let is_as_written = |key: &RowKey| self.books.rows.get(key) == deed.rows[key].1.as_ref();
        let are_rows_undoable = deed.rows.is_empty()
            || (deed.restarts == self.restarts
                && deed.spent_handles.is_empty()
                && deed.rows.keys().all(is_as_written));
        let is_last = deed.writes == self.writes && !deed.answer.is_null() && are_rows_undoable;
        let has_only_new_things =
            deed.rows.iter().all(|(key, it)| is_new_thing(key, it.0.as_ref()));
        let is_unhindered = has_stock
            && (deed.rows.is_empty() || (are_rows_undoable && has_only_new_things))
            && self.bookings_of(deed).iter().all(|booking| booking.stands)
            && expected.iter().all(|(_, it)| {
                matches!(it, None | Some(Expected::Exactly { is_in_order: true, .. }))
            });

        let aside = format!(" (step {of}, {})", claim.origin);
        let made = self.write("undo", &json!({"handle": claim.handle}), &aside).await?;
        let refusal = || format!("it gave {}: {}", made.answer["code"], made.answer["message"]);
        self.outcome
            .tally
            .undos
            .note(if is_spent { "a spent handle" } else { claim.origin }, made.is_done());
        if claim.origin == OF_LINE && !is_spent {
            self.outcome.tally.features.note("a batch's line undone alone", made.is_done());
        }
        if is_spent {
            // It may still remove what its call created, if that was in use the first time.
            let mut before = made.before.clone();
            let rows = &self.deeds[index].rows;
            let is_its = |key| rows.get(key).is_some_and(|it| is_new_thing(key, it.0.as_ref()));
            let gone = made.before.rows.keys().filter(|it| !self.books.rows.contains_key(it));
            gone.filter(|key| is_its(key)).for_each(|key| drop(before.rows.remove(key)));
            let is_unchanged = match before.rows.len() == made.before.rows.len() {
                true => before == self.books,
                false => (&before.rows, &before.stock) == (&self.books.rows, &self.books.stock),
            };
            self.check(rules::HANDLE_WORKS_ONCE, is_unchanged, || {
                format!("it gave {}", made.answer)
            });
            if made.before.stock != self.books.stock {
                self.accounts.values_mut().for_each(Account::rebase);
            }
            return self.settle().await;
        }
        // Part of a call may rest on its other parts, as a use does on the line that counted it.
        if is_last && (claim.rows.is_some() || is_unhindered) {
            self.outcome.tally.undos.note("of these, the very last call", made.is_done());
            self.check(rules::LAST_CALL_UNDOES, made.is_done(), refusal);
        } else if is_unhindered {
            self.check(rules::UNHINDERED_UNDO, made.is_done(), refusal);
        }
        if made.is_done() {
            self.judge_rows(index, claim.rows.as_deref().filter(|_| are_rows_undoable), &made);
            let deed = &self.deeds[index];
            if claim.origin == OF_CALL
                && deed.restarts == self.restarts
                && deed.spent_handles.is_empty()
            {
                self.check_new_things_are_gone(index, &made);
            }
            self.deeds[index].spent_handles.push(claim.handle);
            self.judge_products(expected, &claim.bookings, &made, None).await?;
            self.check_nothing_used_is_gone(&made);
            // Such a handle names bookings alone.
            match claim.origin {
                FROM_HISTORY => self.ticks = Ticks::starting_from(&self.books),
                _ => self.check_list_after_undo(&claim.bookings, &made),
            }
        } else if takes_advice && !list(&made.answer["instead"]).is_empty() {
            for call in list(&made.answer["instead"]) {
                self.write(text(&call["tool"]), &call["arguments"], " (instead)").await?;
            }
            self.judge_products(expected, &claim.bookings, &made, Some(rules::ADVICE_UNDOES))
                .await?;
            // To the server these were new bookings, and the old ones still stand.
            self.deeds.remove(index);
            self.accounts.values_mut().for_each(Account::rebase);
        }
        self.settle().await
    }

    async fn judge_products(
        &mut self,
        expected: Vec<(i64, Option<Expected>)>,
        undone: &[i64],
        made: &Made,
        rule: Option<Rule>,
    ) -> Result<()> {
        for (product, expected) in expected {
            let rule = rule.filter(|_| expected.is_some());
            let is_right = self.judge_stock(product, expected, made, rule);
            let account = self.accounts.get_mut(&product).expect("an account for each product");
            account.take_back(undone);
            if !is_right {
                // So that one fault is counted once.
                account.rebase();
            }
        }
        if undone.is_empty() { Ok(()) } else { self.check_totals().await }
    }

    /// `None` also where the answer does not say which bookings are that line's.
    fn of_line(&self, deed: &Deed, nth: usize) -> Option<Claim> {
        let items = list(&deed.answer["items"]);
        let item = items.get(nth.checked_rem(items.len())?)?;
        let handle = item["undo"].as_str()?;
        if deed.answer["undo"] == handle {
            return None;
        }
        let mut bookings = Vec::new();
        for booking in self.bookings_of(deed) {
            let mut owners: Vec<_> =
                items.iter().filter(|it| is_about(it, booking.product)).collect();
            if owners.len() > 1 {
                owners.retain(|item| item["transaction"] == booking.transaction);
            }
            let [owner] = owners[..] else { return None };
            bookings.extend((owner["undo"] == handle).then_some(booking.id));
        }
        // Outside the stock, a line's id is that of its row, unless two lines share the row.
        let is_alone = items.iter().filter(|other| other["id"] == item["id"]).count() == 1;
        let rows = deed.rows.iter().filter(|(key, (before, after))| match (key.0, after) {
            ("chores_log", Some(row)) => item["id"] == row["chore_id"],
            _ => item["id"] == key.1 && !is_new_thing(key, before.as_ref()),
        });
        let rows: Vec<_> = rows.map(|(key, _)| *key).collect();
        let rows = (deed.bookings.is_empty() && is_alone && !rows.is_empty()).then_some(rows);
        Some(Claim { handle: handle.into(), bookings, rows, origin: OF_LINE })
    }

    async fn in_history(&mut self, index: usize, nth: usize) -> Result<Option<Claim>> {
        let all = self.bookings_of(&self.deeds[index]);
        let Some(at) = nth.checked_rem(all.len()) else { return Ok(None) };
        let transaction = all[at].transaction.clone();
        let history = self.read("history", &json!({"transaction": transaction})).await?;
        let mut handles: Vec<_> =
            list(&history["items"]).iter().filter_map(|it| it["undo"].as_str()).collect();
        handles.dedup();
        let mut standing = self.bookings_of(&self.deeds[index]);
        standing.retain(|booking| booking.stands && booking.transaction == transaction);
        let is_plain = |it: &&Booking| matches!(it.kind, Kind::Use | Kind::Count { .. });
        let (handle, bookings) = match handles[..] {
            [only] => (only, standing.iter().map(|booking| booking.id).collect()),
            // A row for each entry that was taken from, newest first.
            [_, _, ..] if handles.len() == standing.len() && standing.iter().all(is_plain) => {
                let row = nth % handles.len();
                (handles[row], vec![standing[standing.len() - 1 - row].id])
            }
            _ => return Ok(None),
        };
        Ok(Some(Claim { handle: handle.into(), bookings, rows: None, origin: FROM_HISTORY }))
    }

    fn judge_stock(
        &mut self,
        product: i64,
        expected: Option<Expected>,
        made: &Made,
        as_rule: Option<Rule>,
    ) -> bool {
        let (before, after) = (
            made.before.holdings(&self.catalog, product),
            self.books.holdings(&self.catalog, product),
        );
        let change = after.total() - before.total();
        let name = self.catalog.product(product).name.clone();
        let with_right_values = match &expected {
            Some(Expected::Exactly { holdings, .. }) => Some(holdings),
            Some(Expected::ChangeBy(0.0)) => Some(&before),
            _ => None,
        };
        let is_judged = as_rule.is_none() && !self.unbatched.contains(&product);
        if let Some(right) = with_right_values.filter(|it| is_judged && it.has_batches()) {
            let holds = right.batch_changes_to(&after).all(|it| is_near(it, 0.0));
            self.check(rules::USER_VALUES_STAY, holds, || {
                format!("{name} is {after}\n    and not {right}")
            });
            self.unbatched.extend((!holds).then_some(product));
        }
        let (rule, holds, wanted) = match expected {
            None => (rules::UNDO_SPARES_OTHERS, after.is_like(&before), "unchanged".into()),
            Some(Expected::Exactly { holdings, is_in_order }) => (
                if is_in_order { rules::UNDO_RESTORES } else { rules::UNDOS_COMMUTE },
                after.is_like(&holdings),
                holdings.to_string(),
            ),
            Some(Expected::ChangeBy(inverse)) => {
                (rules::UNDO_INVERTS, is_near(change, inverse), format!("changed by {inverse}"))
            }
            Some(Expected::ChangeWithin(range)) => (
                rules::COUNT_STANDS,
                (range.start() - 2.0 * CRUMB..=range.end() + 2.0 * CRUMB).contains(&change),
                format!("changed by {range:?}"),
            ),
            Some(Expected::Unknown) => {
                self.outcome.tally.unchecked += 1;
                return true;
            }
        };
        self.check(as_rule.unwrap_or(rule), holds, || {
            format!("{name} was {before}\n    and is {after}\n    and not {wanted}")
        });
        holds
    }

    fn judge_rows(&mut self, index: usize, to_restore: Option<&[RowKey]>, made: &Made) {
        let mut own = self.deeds[index].rows.clone();
        // New things may stay or go, which is judged apart.
        let (mut before, mut after) = (made.before.rows.clone(), self.books.rows.clone());
        for (key, _) in own.extract_if(.., |key, it| is_new_thing(key, it.0.as_ref())) {
            before.remove(&key);
            after.remove(&key);
        }
        own.retain(|key, _| to_restore.is_none_or(|keys| keys.contains(key)));
        let harmed =
            before.iter().find(|(key, row)| !own.contains_key(key) && after.get(key) != Some(row));
        let harmed =
            harmed.map(|(key, row)| format!("{key:?} was {row} and is {}", json!(after.get(key))));
        // By content, since a deleted row may come back under another id.
        let contents = |rows: Vec<&Value>| {
            let mut rows: Vec<String> = rows.into_iter().map(Value::to_string).collect();
            rows.sort();
            rows
        };
        let is_foreign = |key| before.contains_key(key) && !own.contains_key(key);
        let found = contents(
            after.iter().filter(|(key, _)| !is_foreign(*key)).map(|(_, row)| row).collect(),
        );
        let wanted = contents(own.values().filter_map(|(before, _)| before.as_ref()).collect());
        if to_restore.is_some() && !own.is_empty() {
            self.check(rules::UNDO_RESTORES_ROWS, found == wanted, || {
                format!("the rows are [{}], not [{}]", found.join(", "), wanted.join(", "))
            });
        }
        self.check(rules::UNDO_SPARES_OTHERS, harmed.is_none(), || harmed.unwrap_or_default());
    }
}

/// A chore's or a task's line has its own id, and lists its products apart.
fn is_about(item: &Value, product: i64) -> bool {
    match item.get("kind") {
        Some(_) => list(&item["stock_used"]).iter().any(|used| used["id"] == product),
        None => item["id"] == product,
    }
}

fn of_call(deed: &Deed) -> Option<Claim> {
    let handle = Some(text(&deed.answer["undo"])).filter(|handle| !handle.is_empty())?.into();
    Some(Claim {
        handle,
        bookings: deed.bookings.clone(),
        rows: Some(deed.rows.keys().copied().collect()),
        origin: OF_CALL,
    })
}
