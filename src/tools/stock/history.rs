use std::ops::ControlFlow;

use super::edits::Edits;
use super::journal_totals::{GroupBy, Totals};
use super::{Booking, Kind};
use crate::client::Query;
use crate::tools::handle::Handle;
use crate::tools::household::{Label, Product, Table};
use crate::tools::page::Page;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct History {
    kind: Option<Journal>,
    name: Option<String>,
    from: Option<String>,
    to: Option<String>,
    transaction: Option<String>,
    group_by: Option<GroupBy>,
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

type Days = (Option<Date>, Option<Date>);

impl Tool for History {
    const NAME: &'static str = "history";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "Journal of stock (default), chores or batteries. \
        Newest first, with undo handles; undone rows are left out. name: a product, chore or battery. from, to: YYYY-MM-DD, -2w, monday. \
        group_by totals what was bought, spent, used and spoiled. Page on with offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let (page, days) = (call.check(self.paging.start()), call.check(self.days(call).await));
        let (Some(page), Some(days)) = (page, days) else { return Err(call.refusal()) };
        match self.kind.unwrap_or(Journal::Stock) {
            Journal::Stock => self.stock(call, page, days).await,
            _ if self.group_by.is_some() || self.transaction.is_some() => {
                Err(invalid("group_by and transaction are only for kind stock."))
            }
            Journal::Chore => {
                self.tracked(
                    call,
                    page,
                    days,
                    Part::Chore,
                    ["chore", "chores", "chores_log", "chore_id"],
                )
                .await
            }
            Journal::Battery => {
                self.tracked(
                    call,
                    page,
                    days,
                    Part::Battery,
                    ["battery", "batteries", "battery_charge_cycles", "battery_id"],
                )
                .await
            }
        }
    }
}

fn standing(journal: &'static str) -> Query {
    table(journal).is("undone", 0).newest_first()
}

impl History {
    async fn days(&self, call: &Call) -> Result<Days> {
        if self.from.is_none() && self.to.is_none() {
            return Ok((None, None));
        }
        let clock = call.clock().await?;
        let from =
            call.check(clock.optional_day("from", self.from.as_deref(), Looking::Back)).flatten();
        let to = clock.optional_day("to", self.to.as_deref(), Looking::Back)?;
        call.checked()?;
        dates::ordered(from.unwrap_or(Date::MIN), to.unwrap_or(Date::MAX))?;
        Ok((from, to))
    }

    async fn stock(&self, call: &Call, mut page: Page, (from, to): Days) -> Result<Value> {
        let mut query = standing("stock_log");
        if let Some(name) = &self.name {
            query = query.is("product_id", call.product(name).await?.product.id);
        }
        if let Some(transaction) = self.transaction.as_deref().map(str::trim) {
            if !transaction.chars().all(|c| c.is_ascii_alphanumeric()) {
                return Err(invalid(
                    "transaction must be the `transaction` value of an earlier result.",
                ));
            }
            query = query.is("transaction_id", transaction.to_lowercase());
        }
        // A row's own day is never much after it was booked, but a receipt's can be long before.
        if let Some(day_before) = from.and_then(|from| from.yesterday().ok()) {
            query = query.filter("row_created_timestamp", ">=", day_before);
        }
        let is_in_range = |row: &Booking| {
            from.is_none_or(|from| row.day() >= Some(from))
                && to.is_none_or(|to| row.day() <= Some(to))
        };
        if let Some(group_by) = self.group_by {
            let mut totals = Totals::new(call, group_by).await?;
            let mut edits = Edits::default();
            let add = |row: Row| {
                let mut row = Booking::from(row);
                edits.correct(&mut row);
                if is_in_range(&row) {
                    totals.add(&row);
                }
                ControlFlow::Continue(())
            };
            call.grocy.scan(query, add).await?;
            return Ok(totals.into_page(page));
        }
        let (mut to_skip, wanted) = (page.take_offset(), page.rows_wanted());
        if from.is_none() && to.is_none() {
            query = query.skip(std::mem::take(&mut to_skip)).page_size(wanted);
        }
        let mut rows = Vec::new();
        let collect = |row: Row| {
            match Some(Booking::from(row)).filter(is_in_range) {
                Some(_) if to_skip > 0 => to_skip -= 1,
                row => rows.extend(row),
            }
            if rows.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        together!(
            _scanned = call.grocy.scan(query, collect),
            units = call.units(),
            locations = call.locations(),
            stores = call.stores()
        );
        // A page names few products, and a long journal has many pages.
        let ids: Vec<Id> = rows.iter().map(|row| row.product).collect();
        let products = Table::new(
            "product",
            call.grocy.among::<Product>(table("products"), "id", &ids).await?,
        );
        let shown = |row: &Booking| {
            json!({
                "date": row.day().map(|day| day.to_string()),
                "booked": row.booked_at.map(|moment| moment.strftime(if Some(moment.date()) == row.day() { "%H:%M" } else { "%F %H:%M" }).to_string()),
                "action": row.action(),
                "id": row.product,
                "name": products.name_of(row.product),
                "amount": figure(row.amount),
                "unit": units.name_of(products.by_id(row.product).map(|product| product.stock_unit)),
                "unit_price": row.price.filter(|_| row.is_addition()).map(figure),
                "location": locations.name_of(row.location),
                "store": stores.name_of(row.store.filter(|_| row.kind == Kind::Purchase)),
                "note": row.note.as_deref().map(|note| text::clipped(note, 200)),
                "undo": (row.kind != Kind::Produced).then(|| Handle::of(Part::Stock, row.id)),
            })
        };
        Ok(page.fill(&rows, shown))
    }

    async fn tracked(
        &self,
        call: &Call,
        mut page: Page,
        (from, to): Days,
        part: Part,
        [kind, records, journal, column]: [&'static str; 4],
    ) -> Result<Value> {
        let records = Table::new(kind, call.grocy.all::<Label>(table(records)).await?);
        let people = if part == Part::Chore { Some(call.people().await?) } else { None };
        let mut query = standing(journal).skip(page.take_offset()).page_size(page.rows_wanted());
        if let Some(name) = &self.name {
            query = query.is(column, records.find(name)?.id);
        }
        if let Some(from) = from {
            query = query.filter("tracked_time", ">=", from);
        }
        if let Some(to) = to {
            query = query.filter("tracked_time", "<=", format!("{to} 23:59:59"));
        }
        let shown = |row: &Row| {
            json!({
                "date": row.moment("tracked_time").map(dates::shown_moment),
                "id": row.integer(column),
                "name": records.name_of(row.integer(column)),
                "by": people.and_then(|people| people.name_of(row.integer("done_by_user_id"))),
                "skipped": when_true(row.flag("skipped")),
                "undo": Handle::of(part, row.id()),
            })
        };
        call.grocy.scan(query, |row| page.offer(|| shown(&row))).await?;
        Ok(page.finish())
    }
}
