//! Takes the steps of one episode, and holds every call to what is true of all calls.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::books::{Books, Changes};
use super::catalog::{Catalog, Product};
use super::ledger::{Account, Booking, Intent, TOTALS};
use super::new_things::Use;
use super::questions::is_question;
use super::request::Request;
use super::rules::{self, Rule};
use super::step::{Action, NEXT_TARGET, Step, TARGET, Target};
use super::tally::Tally;
use super::ticking::Ticks;
use super::{CRUMB, id, meant, meant_rows, number, text};
use crate::grocy::live::Watch;
use crate::server::Server;
use crate::stage::Stage;
use crate::steps::is_preview_of;

/// A call or a web call that changed something.
pub struct Deed {
    pub label: usize,
    /// `Null` for a web call.
    pub answer: Value,
    pub bookings: Vec<i64>,
    pub rows: Changes,
    pub spent_handles: Vec<String>,
    /// How many writes and restarts the episode had seen by then.
    pub writes: usize,
    pub restarts: usize,
}

pub struct Violation {
    pub rule: Rule,
    pub detail: String,
    pub label: usize,
    lines_told: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub tally: Tally,
    pub violations: Vec<Violation>,
    story: Vec<String>,
}

impl Outcome {
    pub fn story(&self) -> String {
        self.story.join("\n")
    }

    pub fn story_of(&self, violation: &Violation) -> String {
        let lines = self.story[..violation.lines_told].join("\n");
        format!("{lines}\n  It should hold that {}, but: {}\n", violation.rule, violation.detail)
    }
}

/// A write call that has been made.
pub struct Made {
    pub answer: Value,
    pub before: Books,
    pub journal: Vec<Value>,
}

impl Made {
    pub fn is_done(&self) -> bool {
        self.answer["status"] == "done"
    }
}

pub struct Walker {
    /// As it is now, with what calls have created.
    pub(super) catalog: Rc<Catalog>,
    pub(super) stage: Stage,
    server: Server,
    pub(super) watch: Watch,
    pub(super) books: Books,
    pub(super) accounts: BTreeMap<i64, Account>,
    pub(super) deeds: Vec<Deed>,
    pub(super) outcome: Outcome,
    pub(super) writes: usize,
    pub(super) restarts: usize,
    /// Products of which the web left a crumb, which an undo may then rightly bring back.
    pub(super) crumbled: BTreeSet<i64>,
    /// Products whose user values the web has dropped, which an undo need not bring back.
    pub(super) unbatched: BTreeSet<i64>,
    pub(super) uses: Vec<Use>,
    pub(super) ticks: Ticks,
    label: usize,
    is_previewing: bool,
}

impl Walker {
    pub async fn set_out(stage: Stage, catalog: &Catalog) -> Result<Self> {
        let live = stage.upstream.live().context("the walk needs a live Grocy")?;
        let (server, mut watch) = tokio::try_join!(stage.serve(), live.watch())?;
        let mut books = Books::default();
        let journal = books.catch_up(&mut watch).await?;
        let mut walker = Self {
            catalog: Rc::new(catalog.clone()),
            stage,
            server,
            watch,
            books,
            accounts: catalog.products.iter().map(|it| (it.id, Account::default())).collect(),
            deeds: Vec::new(),
            outcome: Outcome::default(),
            writes: 0,
            restarts: 0,
            crumbled: BTreeSet::new(),
            unbatched: BTreeSet::new(),
            uses: Vec::new(),
            ticks: Ticks::default(),
            label: 0,
            is_previewing: false,
        };
        walker.enter(&journal, |_| Intent::Other);
        walker.settle().await?;
        Ok(walker)
    }

    pub fn books(&self) -> &Books {
        &self.books
    }

    pub fn deeds(&self) -> &[Deed] {
        &self.deeds
    }

    /// Grocy's own undo can leave a negative entry, of which nothing is promised.
    pub fn can_go_on(&self) -> bool {
        self.books.stock.iter().all(|entry| number(&entry["amount"]) > -CRUMB)
    }

    pub async fn take(&mut self, step: &Step) -> Result<()> {
        if !self.can_go_on() {
            return Ok(());
        }
        (self.label, self.is_previewing) = (step.label, step.is_previewed);
        self.outcome.tally.steps += 1;
        match &step.action {
            Action::Call { tool, arguments, target } => {
                let Some(arguments) = self.aimed(arguments, *target) else { return Ok(()) };
                self.call(tool, arguments).await.map(drop)
            }
            Action::Undo { of, handle, takes_advice } => {
                self.undo(*of, *handle, *takes_advice).await
            }
            Action::WebBooking { route, product, body } => {
                self.web_booking(route, *product, body).await
            }
            Action::WebEdit { product, nth, changes } => {
                self.web_edit(*product, *nth, changes).await
            }
            Action::WebUndo { of, nth, is_whole_transaction } => {
                self.web_undo(*of, *nth, *is_whole_transaction).await
            }
            Action::Restart => self.restart().await,
            Action::Look { product } => self.look(*product).await,
            Action::SendBack { product, entry, tool } => {
                self.send_back(*product, *entry, tool).await
            }
            Action::Reword { name, adverb } => self.reword(name, adverb).await,
            Action::CookAsShown { recipe, servings } => self.cook_as_shown(recipe, *servings).await,
            Action::FillBuyCook { recipe } => self.fill_buy_cook(recipe.as_ref()).await,
        }
    }

    pub async fn finish(mut self) -> Result<Outcome> {
        self.check_totals().await?;
        self.server.finish().await?;
        Ok(self.outcome)
    }

    async fn restart(&mut self) -> Result<()> {
        self.tell("the server restarts".into());
        self.restarts += 1;
        self.ticks = Ticks::starting_from(&self.books);
        std::mem::replace(&mut self.server, self.stage.serve().await?).finish().await.map(drop)
    }

    /// `None` if there is no such entry or row now.
    fn aimed(&self, arguments: &Value, target: Option<Target>) -> Option<Value> {
        let aim = |ahead: usize| match target? {
            Target::Entry { product, nth } => {
                Some(id(&self.books.entry(product, nth + ahead)?["id"]))
            }
            Target::Row { table, nth } => {
                let rows = self.books.table(table);
                Some(rows[(nth + ahead).checked_rem(rows.len())?].0)
            }
        };
        if target.is_none() {
            return Some(arguments.clone());
        }
        let aimed = arguments.to_string().replace(TARGET, &format!("#{}", aim(0)?));
        serde_json::from_str(&aimed.replace(NEXT_TARGET, &format!("#{}", aim(1)?))).ok()
    }

    pub(super) fn tell(&mut self, line: String) {
        self.outcome.story.push(format!("  {:>2}. {line}", self.label));
    }

    pub(super) fn check(&mut self, rule: Rule, holds: bool, detail: impl FnOnce() -> String) {
        self.outcome.tally.checks.note(rule, holds);
        if !holds {
            let (label, lines_told) = (self.label, self.outcome.story.len());
            self.outcome.violations.push(Violation { rule, detail: detail(), label, lines_told });
        }
    }

    pub(super) async fn read(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let result = self.server.call(tool, arguments).await?;
        let answer = result["structuredContent"].clone();
        let flaw = self.stage.answer_in(&result).err().map(|error| error.to_string());
        let is_sound = flaw.is_none()
            && answer["code"] != "UNKNOWN_WRITE_OUTCOME"
            && !answer["changed"].is_string();
        self.check(rules::SOUND_ANSWER, is_sound, || {
            flaw.unwrap_or_else(|| format!("{tool} {arguments} gave {answer}"))
        });
        Ok(answer)
    }

    /// Also returns the paths that it wrote to. The proxy sees every one.
    async fn send(&mut self, tool: &str, arguments: &Value) -> Result<(Value, Vec<String>)> {
        let first = self.stage.proxy.record().requests.len();
        let answer = self.read(tool, arguments).await?;
        let requests = self.stage.proxy.requests_since(first).into_iter().map(|seen| seen.exchange);
        Ok((answer, requests.filter(|it| it.is_write()).map(|it| it.path).collect()))
    }

    /// Any write, an undo too. The caller enters it in the ledger, and then settles.
    pub(super) async fn write(
        &mut self,
        tool: &str,
        arguments: &Value,
        aside: &str,
    ) -> Result<Made> {
        self.tell(format!("{tool} {arguments}{aside}"));
        let mut preview = None;
        if self.is_previewing {
            let mut dry = arguments.clone();
            dry["dry_run"] = true.into();
            let (answer, paths) = self.send(tool, &dry).await?;
            self.check(rules::PREVIEW_CHANGES_NOTHING, paths.is_empty(), || {
                format!("it wrote to {paths:?}")
            });
            preview = Some(answer);
        }
        let (answer, paths) = self.send(tool, arguments).await?;
        let ending = match answer["code"].as_str() {
            Some(code) => format!("{code}: {:.120}", text(&answer["message"])),
            None => text(&answer["status"]).to_owned(),
        };
        self.outcome.story.last_mut().into_iter().for_each(|line| *line += &format!(" → {ending}"));
        let before = self.books.clone();
        let journal = if paths.is_empty() {
            Vec::new()
        } else {
            self.books.catch_up(&mut self.watch).await?
        };
        let made = Made { answer, before, journal };
        let answer = &made.answer;
        self.writes += usize::from(!paths.is_empty());
        self.note_uses(&made);
        if made.before.rows != self.books.rows {
            self.follow_catalog();
            self.excuse_forgotten_prices(&made.before);
        }
        if !is_question(answer) {
            self.outcome.tally.calls.note(tool, made.is_done());
        }
        if let Some(code) = answer["code"].as_str() {
            self.outcome.tally.codes.note(&format!("{tool} {code}"), is_question(answer));
        }
        if let Some(preview) = preview {
            self.check(rules::PREVIEW_EQUALS_CALL, is_preview_of(&preview, answer, true), || {
                format!("the preview was {preview}, and the call gave {answer}")
            });
        }
        if made.is_done() {
            self.check(rules::VERIFIED, answer["verified"] == true, || {
                format!("{tool} gave {answer}")
            });
            self.check_answer_figures(answer);
            self.check_crumbs(&made.before);
            self.check_next_days(&made.before);
        } else if !answer["changed"].is_string() {
            self.check(rules::REFUSAL_CHANGES_NOTHING, paths.is_empty(), || {
                format!("it wrote to {paths:?} and gave {answer}")
            });
        }
        if !made.is_done() && !paths.is_empty() {
            self.accounts.values_mut().for_each(Account::rebase);
        }
        Ok(made)
    }

    fn follow_catalog(&mut self) {
        self.catalog = Rc::new(self.catalog.following(&self.books));
        for product in &self.catalog.products {
            self.accounts.entry(product.id).or_insert_with(|| {
                let mut account = Account::default();
                account.remember(Books::default().holdings(&self.catalog, product.id));
                account
            });
        }
    }

    fn check_crumbs(&mut self, before: &Books) {
        if before.stock == self.books.stock {
            return;
        }
        let crumbled = self.catalog.products.iter().find(|it| {
            self.books.crumbs(it.id) > before.crumbs(it.id) && !self.crumbled.contains(&it.id)
        });
        let left = crumbled
            .map(|it| format!("{} is {}", it.name, self.books.holdings(&self.catalog, it.id)));
        self.check(rules::NO_CRUMB, left.is_none(), || left.unwrap_or_default());
    }

    /// Any write but an undo.
    pub(super) async fn call(&mut self, tool: &str, arguments: Value) -> Result<Made> {
        let old = self.catalog.clone();
        let (arguments, made) = self.write_and_answer(tool, arguments).await?;
        let request = Request::new(tool, &arguments).without_estimates(&old, &made.before);
        for feature in request.features(&old.units) {
            self.outcome.tally.features.note(feature, made.is_done());
        }
        let has_new_unit = |it: &Product| self.catalog.product(it.id).unit != it.unit;
        if old.products.iter().any(has_new_unit) {
            // A first purchase sets the stock unit for good, and the oracle does not convert its rows.
            self.outcome.tally.unchecked += 1;
            self.ticks = Ticks::starting_from(&self.books);
            self.enter(&made.journal, |_| Intent::Count { is_whole: false });
            self.accounts.values_mut().for_each(Account::rebase);
            self.deeds.clear();
        } else if made.is_done() {
            let (catalog, books) =
                (self.catalog.with_conversions_of(&old), (&made.before, &self.books));
            let in_stock = meant::differences(&catalog, &request, books, &made.journal);
            let in_rows = meant_rows::differences(&catalog, &request, books);
            for found in [in_stock, in_rows].into_iter().flatten() {
                self.check(rules::BOOKS_WHAT_WAS_MEANT, found.is_empty(), || found.join("; "));
            }
            self.check_matches(&request, &made);
            self.check_nothing_is_guessed(&request, &made);
            self.check_creations(&request, &old, &made);
            self.check_list_after_call(&request, &made);
            self.check_descriptions(&request, &made);
            self.check_user_values(&made);
            self.check_logged_days(&request, &made);
            self.note_deed(&made, |product| match tool {
                "stock_count" => {
                    let name = &catalog.product(product).name;
                    let mut lines = request.lines.iter().filter(|it| it["product"] == *name);
                    let is_whole = lines.all(|line| line.get("location").is_none());
                    Intent::Count { is_whole: is_whole && arguments.get("rest").is_none() }
                }
                "stock_consume" if request.lines[0]["returned"] == true => Intent::Edit,
                "record_update" => Intent::Edit,
                _ => Intent::Other,
            });
            if made.before != self.books {
                let has_handle = made.answer["undo"].is_string();
                self.check(rules::HAS_HANDLE, has_handle, || format!("{tool} gave none"));
            }
        } else {
            self.check_refusal(&request, &made).await?;
        }
        self.settle().await?;
        Ok(made)
    }

    fn enter(&mut self, journal: &[Value], intent: impl Fn(i64) -> Intent) {
        for (product, account) in &mut self.accounts {
            let rows: Vec<_> = journal.iter().filter(|row| row["product_id"] == *product).collect();
            account.enter(&rows, intent(*product));
        }
    }

    pub(super) fn note_deed(&mut self, made: &Made, intent: impl Fn(i64) -> Intent) {
        if made.before == self.books {
            return;
        }
        self.enter(&made.journal, intent);
        self.deeds.push(Deed {
            label: self.label,
            answer: made.answer.clone(),
            bookings: made.journal.iter().map(|row| id(&row["id"])).collect(),
            rows: made.before.changes_to(&self.books),
            spent_handles: Vec::new(),
            writes: self.writes,
            restarts: self.restarts,
        });
    }

    /// Oldest first.
    pub(super) fn bookings_of(&self, deed: &Deed) -> Vec<&Booking> {
        let all = self.accounts.values().flat_map(|account| &account.bookings);
        let mut bookings: Vec<_> = all.filter(|it| deed.bookings.contains(&it.id)).collect();
        bookings.sort_by_key(|booking| booking.id);
        bookings
    }

    /// Ends a write: takes what the oracle cannot tell from the server, and remembers the state.
    pub(super) async fn settle(&mut self) -> Result<()> {
        self.settle_after(true).await
    }

    pub(super) async fn settle_after(&mut self, is_servers_doing: bool) -> Result<()> {
        if self.accounts.values().any(|it| it.totals[..TOTALS.len()].contains(&None)) {
            self.check_totals().await?;
        }
        self.check_grocys_figures(is_servers_doing);
        for (product, account) in &mut self.accounts {
            account.remember(self.books.holdings(&self.catalog, *product));
        }
        Ok(())
    }
}
