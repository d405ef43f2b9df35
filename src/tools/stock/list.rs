use std::collections::HashMap;

use super::status::{self, Horizon, Status};
use super::{Entry, Shelf};
use crate::tools::household::{Product, system};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockList {
    search: Option<String>,
    location: Option<String>,
    group: Option<String>,
    status: Option<Status>,
    #[serde(flatten)]
    paging: Paging,
}

impl Tool for StockList {
    const NAME: &'static str = "stock_list";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "What food is in stock: amount, unit, next due date. \
        With location or status, amounts count only that part. search also finds what has run out. Page on with offset: next_offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let page = call.check(self.paging.start());
        together!(
            products = call.products(),
            units = call.units(),
            shelf = Shelf::whole(call),
            horizon = self.horizon(call)
        );
        let location = match &self.location {
            Some(reference) => call.check(call.locations().await?.find(reference)),
            None => None,
        };
        let group = match &self.group {
            Some(reference) => call.check(call.groups().await?.find(reference)),
            None => None,
        };
        call.checked()?;
        let is_low = self.status == Some(Status::Low);
        let low = if is_low { status::low(call, &shelf).await? } else { Vec::new() };
        let missing: HashMap<Id, Decimal> =
            low.iter().map(|low| (low.product.id, low.missing)).collect();
        let counts = |product: &Product, entry: &Entry| {
            location.is_none_or(|location| entry.location == Some(location.id))
                && self.status.is_none_or(|status| status.covers(product, entry, horizon))
        };
        let is_plain_search = self.search.is_some() && location.is_none() && self.status.is_none();
        let is_listed = |product: &&Product| {
            let has_some = shelf.entries(product.id).any(|entry| counts(product, entry));
            let belongs_there =
                location.is_none_or(|location| product.location == Some(location.id));
            product.is_current
                && group.is_none_or(|group| product.group == Some(group.id))
                && if is_low {
                    missing.contains_key(&product.id) && (has_some || belongs_there)
                } else {
                    has_some || is_plain_search
                }
                && self
                    .search
                    .as_deref()
                    .is_none_or(|search| names::contains(&product.name, search))
        };
        let mut listed: Vec<&Product> = products.iter().filter(is_listed).collect();
        listed.sort_by_cached_key(|product| names::fold(&product.name));
        if let (true, Some(search)) = (listed.is_empty() && is_plain_search, &self.search) {
            // "tomatoes" must not read as "there is no tomato".
            listed = names::near(search, products)
                .into_iter()
                .filter(|product| product.is_current && group.is_none())
                .collect();
            if !listed.is_empty() {
                call.warn("No name contains that; these are similar.");
            }
        }
        Ok(page.ok_or_else(|| call.refusal())?.fill(listed, |product| {
            let entries = || shelf.entries(product.id).filter(|entry| counts(product, entry));
            let opened: Decimal =
                entries().filter(|entry| entry.is_open).map(|entry| entry.amount).sum();
            let facts = json!({
                "amount": figure(entries().map(|entry| entry.amount).sum()),
                "unit": units.name_of(product.stock_unit),
                "due": dates::shown_due(entries().filter_map(|entry| entry.due).min()),
                "opened": (!opened.is_zero()).then(|| figure(opened)),
                "missing": missing.get(&product.id).copied().map(figure),
            });
            joined(product.brief(), facts)
        }))
    }
}

impl StockList {
    async fn horizon(&self, call: &Call) -> Result<Horizon> {
        if !matches!(self.status, Some(Status::Expired | Status::Overdue | Status::DueSoon)) {
            return Ok(Horizon { today: Date::MIN, soon: Date::MIN });
        }
        together!(clock = call.clock(), days = system::due_soon_days(&call.grocy));
        Ok(Horizon { today: clock.today(), soon: clock.in_days(days) })
    }
}
