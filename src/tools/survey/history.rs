use std::ops::{ControlFlow, RangeInclusive};

use super::calls::{self, Call};
use super::totals;
use crate::catalog::routes::stock_journal;
use crate::grocy::columns::{
    AMOUNT, BOOKED_AT, BOOKING_KIND, ID, PRODUCT, SPOILED, TRACKED_AT, TRANSACTION, UNDONE,
};
use crate::grocy::{Days, Query, RowsOfDays, journal_of};
use crate::model::Table;
use crate::model::chores::{Duty, DutyKind, Execution};
use crate::model::prices::Price;
use crate::model::stock::{Booking, BookingKind, GroupBy, NotUndone};
use crate::model::stock::{Key, totals::Sums};
use crate::tools::page::Page;
use crate::tools::prelude::*;
use crate::undo::handle::Handle;
use crate::undo::mark::UndoMark;

#[derive(Deserialize, JsonSchema)]
pub struct History {
    /// Default: stock.
    kind: Option<Journal>,
    /// One product, chore or battery.
    name: Option<String>,
    /// A date, -2w or monday.
    from: Option<String>,
    to: Option<String>,
    /// The id in a booking's result.
    transaction: Option<String>,
    store: Option<String>,
    action: Option<Action>,
    /// call: a row and a handle for each receipt, cooking or move, by the day of booking. The others total what was bought, spent, used and spoiled.
    group_by: Option<Grouping>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Journal {
    Stock,
    Chore,
    Battery,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Grouping {
    Product,
    Group,
    Store,
    Month,
    Location,
    Call,
}

impl Grouping {
    fn of_totals(self) -> Option<GroupBy> {
        match self {
            Self::Product => Some(GroupBy::Product),
            Self::Group => Some(GroupBy::Group),
            Self::Store => Some(GroupBy::Store),
            Self::Month => Some(GroupBy::Month),
            Self::Location => Some(GroupBy::Location),
            Self::Call => None,
        }
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Bought,
    Used,
    Spoiled,
    Counted,
    Opened,
    Moved,
    Edited,
    Produced,
}

impl Action {
    /// A part of Grocy's name for such a row, which narrows the query.
    fn grocys_word(self) -> &'static str {
        match self {
            Self::Bought => "purchase",
            Self::Used | Self::Spoiled => "consume",
            Self::Counted => "inventory",
            Self::Opened => "opened",
            Self::Moved => "transfer",
            Self::Edited => "edit",
            Self::Produced => "production",
        }
    }

    fn covers(self, row: &Booking) -> bool {
        match self {
            Self::Bought => row.kind == BookingKind::Purchase,
            Self::Used => row.kind == BookingKind::Consume && !row.is_spoiled,
            Self::Spoiled => row.kind == BookingKind::Consume && row.is_spoiled,
            Self::Counted => row.kind == BookingKind::Count,
            Self::Opened => row.kind == BookingKind::Open,
            Self::Moved => matches!(row.kind, BookingKind::MoveFrom | BookingKind::MoveTo),
            Self::Edited => row.kind == BookingKind::EditAfter,
            Self::Produced => row.kind == BookingKind::Produced,
        }
    }
}

pub enum Rows {
    Stock(Vec<Booking>),
    Calls(Vec<Call>, calls::Purchases),
    Totals(Vec<(Key, Sums)>),
    Executions(DutyKind, Box<Table<Duty>>, Vec<Execution>),
}

/// The rows, with the range as it was read. An end that was left open is absent.
#[derive(Serialize)]
pub struct Journaled {
    from: Option<Date>,
    to: Option<Date>,
    #[serde(flatten)]
    listing: Listing,
}

#[derive(Serialize)]
struct StockRow {
    date: Option<Date>,
    booked: Option<String>,
    action: &'static str,
    #[serde(flatten)]
    moved: Measured,
    unit_price: Option<Exact>,
    #[serde(flatten)]
    price: Option<Price>,
    location: Option<String>,
    store: Option<String>,
    recipe: Option<String>,
    note: Option<String>,
    undo: String,
}

#[derive(Serialize)]
struct DutyRow {
    date: Option<String>,
    /// If that was before `date`, the occurrence that it counts for.
    done_on: Option<Date>,
    id: Id<Duty>,
    name: Option<String>,
    by: Option<String>,
    skipped: Option<bool>,
    undo: String,
}

impl ReadTool for History {
    const NAME: &'static str = "history";
    const DESCRIPTION: &'static str = "Journal of stock (default), chores or batteries. \
        Newest first, with undo handles. What you did yesterday is {from:\"yesterday\",to:\"yesterday\",group_by:\"call\"}.";
    type Data = (Page, Rows, Days);
    type Answer = Journaled;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let page = grocy.call.notes.check(self.paging.start());
        let (mut household, named) = match self.kind.unwrap_or(Journal::Stock) {
            Journal::Stock => {
                let mut tables = vec![&catalog::STORES];
                tables.extend((self.group_by == Some(Grouping::Group)).then_some(&catalog::GROUPS));
                grocy.household_naming(&Names::of_products(self.name.as_deref()), &tables).await?
            }
            Journal::Chore => (grocy.household(&[&catalog::PEOPLE]).await?, Vec::new()),
            Journal::Battery => (grocy.household(&[]).await?, Vec::new()),
        };
        grocy.add_families(&mut household, &named).await?;
        let days =
            household.clock.range(self.from.as_deref(), self.to.as_deref(), Looking::Back)?;
        let mut page = page.ok_or_else(|| household.notes.refusal())?;
        if self.store.is_some() && !matches!(self.action, None | Some(Action::Bought)) {
            return Err(invalid("Grocy keeps the store only for purchases. Leave store out."));
        }
        let rows = match self.kind.unwrap_or(Journal::Stock) {
            Journal::Stock if self.group_by == Some(Grouping::Call) => {
                self.calls(grocy, &mut household, &page, days).await?
            }
            Journal::Stock => self.stock(grocy, &mut household, &mut page, days).await?,
            _ if self.group_by.is_some() || self.transaction.is_some() => {
                return Err(invalid("group_by and transaction are only for kind stock."));
            }
            _ if self.store.is_some() || self.action.is_some() => {
                return Err(invalid("store and action are only for kind stock."));
            }
            Journal::Chore => self.tracked(grocy, &mut page, days, DutyKind::Chore).await?,
            Journal::Battery => self.tracked(grocy, &mut page, days, DutyKind::Battery).await?,
        };
        Ok((household, (page, rows, days)))
    }

    fn answer(
        &self,
        household: &Household,
        (page, rows, (from, to)): Self::Data,
    ) -> Result<Journaled> {
        let listing = match rows {
            Rows::Stock(rows) => page.fill(&rows, |row| stock_row(household, row, &rows)),
            Rows::Calls(calls, purchases) => {
                page.fill(&calls, |it| it.shown(household, &purchases))
            }
            Rows::Totals(rows) => {
                page.fill(&rows, |(key, sums)| totals::line(household, *key, sums))
            }
            Rows::Executions(kind, duties, rows) => {
                page.fill(&rows, |row| duty_row(household, kind, &duties, row))
            }
        };
        Ok(Journaled { from, to, listing })
    }
}

fn not_undone(journal: Query) -> Query {
    journal.is(UNDONE, 0).newest_first()
}

fn family(household: &Household, name: &str) -> Result<Vec<Id<Product>>> {
    let product = products::find(household, name)?.product;
    Ok(if product.holds_no_stock {
        products::with_children(household, product.id)
    } else {
        vec![product.id]
    })
}

impl History {
    /// These are shown as they were corrected, and all other rows as they were booked.
    fn asks_for_purchases(&self) -> bool {
        self.store.is_some() || matches!(self.action, Some(Action::Bought))
    }

    /// A filter picks whole calls, so that each handle takes back all of one.
    async fn calls(
        &self,
        grocy: Loader<'_>,
        household: &mut Household,
        page: &Page,
        (from, to): Days,
    ) -> Result<Rows> {
        let family = self.name.as_deref().map(|it| family(household, it)).transpose()?;
        let store =
            self.store.as_deref().map(|it| household.stores.find(it)).transpose()?.map(|it| it.id);
        let counts = |row: &Booking| {
            family.as_ref().is_none_or(|it| it.contains(&row.product))
                && (store.is_none() || (row.kind == BookingKind::Purchase && row.store == store))
                && self.action.is_none_or(|it| it.covers(row))
                && self
                    .transaction
                    .as_deref()
                    .is_none_or(|it| Some(it.trim()) == row.transaction.as_deref())
        };
        let since =
            from.into_iter().fold(stock_journal(), |all, day| all.filter(BOOKED_AT, ">=", day));
        let end = to.and_then(|day| day.tomorrow().ok());
        let journal =
            end.into_iter().fold(since.clone(), |all, day| all.filter(BOOKED_AT, "<", day));
        let marks = grocy.marks(since).await?;
        let calls = calls::load(grocy, (journal, marks), page.rows_to_pass(), counts).await?;
        let rows = || calls.iter().flat_map(|it| &it.0);
        let (products, recipes) = (rows().map(|it| it.product), rows().filter_map(|it| it.recipe));
        together!(
            purchases = calls::purchases(grocy, &calls),
            _named =
                grocy.add_products_and_recipes(household, products.collect(), recipes.collect()),
        );
        Ok(Rows::Calls(calls, purchases))
    }

    /// The rows asked for, undone ones too, and what undos have marked among them.
    async fn stock_rows(
        &self,
        grocy: Loader<'_>,
        household: &Household,
        days: Days,
    ) -> Result<(RowsOfDays, UndoMark)> {
        let mut query = stock_journal();
        if let Some(name) = &self.name {
            let mut queries = query.among(PRODUCT.0, &family(household, name)?);
            query = queries.pop().filter(|_| queries.is_empty()).ok_or_else(|| {
                invalid("That parent has too many children for one history. Name one of them.")
            })?;
        }
        // A row's own day is never much after it was booked, but a receipt's can be long before.
        if let Some(day_before) = days.0.and_then(|from| from.yesterday().ok()) {
            query = query.filter(BOOKED_AT, ">=", day_before);
        }
        let with_marks = query.clone();
        if let Some(transaction) = self.transaction.as_deref().map(str::trim) {
            if !transaction.chars().all(|c| c.is_ascii_alphanumeric()) {
                return Err(invalid(
                    "transaction must be the `transaction` value of an earlier result.",
                ));
            }
            query = query.is(TRANSACTION, transaction.to_lowercase());
        }
        let (today, with_edits) =
            (household.clock.today(), self.group_by.is_some() || self.asks_for_purchases());
        together!(
            marks = grocy.marks(with_marks),
            rows = grocy.rows_of_days(query.newest_first(), days, today, with_edits)
        );
        Ok((rows, marks))
    }

    async fn stock(
        &self,
        grocy: Loader<'_>,
        household: &mut Household,
        page: &mut Page,
        (from, to): Days,
    ) -> Result<Rows> {
        let (rows, marks) = self.stock_rows(grocy, household, (from, to)).await?;
        // A row with no day sorts before every day.
        let days: RangeInclusive<Option<Date>> = from..=to.or(Some(Date::MAX));
        let store =
            self.store.as_deref().map(|it| household.stores.find(it)).transpose()?.map(|it| it.id);
        let is_wanted = |row: &Booking| {
            days.contains(&row.day())
                && !row.is_crumb()
                && (store.is_none() || (row.kind == BookingKind::Purchase && row.store == store))
                && self.action.is_none_or(|it| it.covers(row))
        };
        if let Some(group_by) = self.group_by.and_then(Grouping::of_totals) {
            let is_short = from.zip(to).is_some_and(|(from, to)| (to - from).get_days() < 31);
            let sums = totals::load(grocy, household, (rows, marks, is_short), is_wanted, group_by);
            return sums.await.map(Rows::Totals);
        }
        let RowsOfDays { mut late, rest: query } = rows;
        late.reverse();
        let (mut to_skip, wanted, mut rows) = (page.take_offset(), page.rows_wanted(), Vec::new());
        let mut query =
            if marks.stands.is_empty() { not_undone(query) } else { query.newest_first() };
        let mut edited = self.asks_for_purchases().then(|| NotUndone::knowing(marks.clone()));
        if edited.is_some() {
            query = query.filter(AMOUNT, ">", 0);
        } else if let Some(action) = self.action {
            query = query.filter(BOOKING_KIND, "~", action.grocys_word());
            if let Action::Used | Action::Spoiled = action {
                query = query.filter(SPOILED, "=", u8::from(matches!(action, Action::Spoiled)));
            }
        } else if from.is_none() && to.is_none() {
            // Grocy would count the rows that a mark hides.
            let skipped =
                if marks == UndoMark::default() { std::mem::take(&mut to_skip) } else { 0 };
            query = query.skip(skipped).page_size(to_skip + wanted);
        }
        let mut offer = |row: Booking| {
            let has_room = rows.len() < wanted;
            let row = match &mut edited {
                Some(edited) => edited.pass(row).filter(|row| !row.amount.is_zero()),
                None => Some(row).filter(|row| marks.is_not_undone(row)),
            };
            match row.filter(|row| has_room && is_wanted(row)) {
                Some(_) if to_skip > 0 => to_skip -= 1,
                row => rows.extend(row),
            }
            if rows.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let merge = |row: Booking| {
            while let Some(newer) = late.pop_if(|it| it.id > row.id) {
                offer(newer)?;
            }
            offer(row)
        };
        grocy.scan(query, merge).await?;
        let _ = late.into_iter().rev().try_for_each(offer);
        let products = rows.iter().map(|row| row.product).collect();
        let recipes = rows.iter().filter_map(|row| row.recipe).collect();
        grocy.add_products_and_recipes(household, products, recipes).await?;
        Ok(Rows::Stock(rows))
    }

    async fn tracked(
        &self,
        grocy: Loader<'_>,
        page: &mut Page,
        (from, to): Days,
        kind: DutyKind,
    ) -> Result<Rows> {
        let duties = Table::new(kind.record_kind(), grocy.duties(kind, None).await?)
            .noting(&grocy.call.notes);
        let (journal, column) = journal_of(kind);
        let mut query = not_undone(journal);
        if let Some(name) = &self.name {
            query = query.is(column, duties.find(name)?.id);
        }
        if let Some(from) = from {
            query = query.filter(TRACKED_AT, ">=", from);
        }
        match to.map(|to| to.tomorrow().unwrap_or(to)) {
            None => query = query.skip(page.take_offset()).page_size(page.rows_wanted()),
            // Grocy cannot ask for either of two columns, and a row may be logged ahead of its day.
            Some(end) => {
                let newest =
                    |column| grocy.first::<Execution>(query.clone().filter(column, "<", end));
                together!(by_time = newest(TRACKED_AT), by_booking = newest(BOOKED_AT));
                let newest = by_time.into_iter().chain(by_booking).map(|row| row.id).max();
                query = query.filter(ID, "<=", newest.unwrap_or_default());
            }
        }
        let (mut rows, wanted) = (Vec::new(), page.rows_to_pass());
        let keep = |row: Execution| {
            rows.extend(Some(row).filter(|row| to.is_none() || row.done_on() <= to));
            if rows.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        grocy.scan(query, keep).await?;
        Ok(Rows::Executions(kind, duties.into(), rows))
    }
}

fn duty_row(
    household: &Household,
    kind: DutyKind,
    duties: &Table<Duty>,
    row: &Execution,
) -> DutyRow {
    DutyRow {
        date: row.when.map(dates::shown_moment),
        done_on: row.done_on().filter(|day| Some(*day) != row.when.map(|it| it.date())),
        id: row.duty,
        name: duties.name_of(row.duty),
        by: household.people.name_of(row.by),
        skipped: when_true(row.is_skipped),
        undo: Handle::of_execution(kind, row).to_string(),
    }
}

/// Half of a move to the same place, by which a part of an entry is split off.
fn is_split(row: &Booking, page: &[Booking]) -> bool {
    let is_other_half = |it: &Booking| {
        it.kind != row.kind && (&it.correlation, it.location) == (&row.correlation, row.location)
    };
    Action::Moved.covers(row) && page.iter().any(is_other_half)
}

fn stock_row(household: &Household, row: &Booking, page: &[Booking]) -> StockRow {
    let form = |day| if Some(day) == row.day() { "%H:%M" } else { "%F %H:%M" };
    StockRow {
        date: row.day(),
        booked: row.booked_at.map(|moment| moment.strftime(form(moment.date())).to_string()),
        action: if is_split(row, page) { "split" } else { row.action() },
        moved: Measured::new(household, row.product, row.amount),
        unit_price: row.price.filter(|_| row.is_addition()),
        price: Price::of_booking(household, row).filter(|_| row.is_addition()),
        recipe: household.recipes.by_id(row.recipe).map(|recipe| recipe.name.clone()),
        location: household.locations.name_of(row.location),
        store: household.stores.name_of(row.store.filter(|_| row.kind == BookingKind::Purchase)),
        note: row.note.as_deref().map(|note| text::clipped(note, 200)),
        undo: Handle::of_bookings([row]).to_string(),
    }
}

#[cfg(test)]
#[path = "history_test.rs"]
mod tests;
