use std::collections::BTreeMap;

use crate::model::habits::Habits;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::model::stock::{Entry, Stocked};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockList {
    /// Part of a name. It also finds what has run out.
    search: Option<String>,
    location: Option<String>,
    /// A product group.
    group: Option<String>,
    /// expired: past its use-by date. overdue: past its best-before date. low: below its minimum.
    /// doubtful: probably gone though it is booked, the likeliest first.
    status: Option<Status>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Expired,
    Overdue,
    DueSoon,
    Low,
    Opened,
    Doubtful,
}

#[derive(Serialize)]
struct InStock {
    #[serde(flatten)]
    stock: Measured,
    due: Option<String>,
    /// How much is due on that day, if the rest keeps longer.
    due_amount: Option<Exact>,
    location: Option<String>,
    /// If there are several.
    locations: Vec<Stocked>,
    opened: Option<Exact>,
    missing: Option<Exact>,
    /// The amount is that of its children, so it is not to be added to theirs.
    sum_of_children: Option<bool>,
}

impl ReadTool for StockList {
    const NAME: &'static str = "stock_list";
    const DESCRIPTION: &'static str = "What is in stock, where, and when it is due. \
        \"Do we have eggs?\" is {search:\"eggs\"}; what is probably gone is {status:\"doubtful\"}.";
    type Data = (Shelf, Habits);
    type Answer = Listing;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let (household, shelf) = self.load_stock(grocy).await?;
        let is_doubtful = self.status == Some(Status::Doubtful);
        let habits = read_if(is_doubtful, grocy.habits(&household.clock, None)).await?;
        Ok((household, (shelf, habits)))
    }

    fn answer(&self, household: &Household, (shelf, habits): Self::Data) -> Result<Listing> {
        self.list(household, &shelf, &habits)
    }
}

impl StockList {
    async fn load_stock(&self, grocy: Loader<'_>) -> Result<(Household, Shelf)> {
        let mut tables = vec![&catalog::PRODUCTS];
        tables.extend(self.group.as_ref().map(|_| &catalog::GROUPS));
        if self.search.is_none() {
            together!(shelf = grocy.whole_shelf(), household = grocy.household(&tables));
            return Ok((household, shelf));
        }
        let household = grocy.household(&tables).await?;
        let shelf = grocy.shelf(&self.searched(&household)).await?;
        Ok((household, shelf))
    }

    /// All whose stock a search can show.
    fn searched(&self, household: &Household) -> Vec<Id<Product>> {
        let search = self.search.as_deref().unwrap_or_default();
        let found = household.products.current().filter(|it| is_found(household, it, search));
        let mut found: Vec<_> = found.map(|it| it.id).collect();
        if found.is_empty() {
            found.extend(household.products.near(search).iter().map(|it| it.id));
        }
        let is_shown =
            |it: &&Product| [Some(it.id), it.parent].iter().flatten().any(|id| found.contains(id));
        household.products.iter().filter(is_shown).map(|it| it.id).collect()
    }

    fn list(&self, household: &Household, shelf: &Shelf, habits: &Habits) -> Result<Listing> {
        let notes = &household.notes;
        let page = notes.check(self.paging.start());
        let location = self
            .location
            .as_ref()
            .and_then(|it| notes.check(household.locations.find(it)))
            .map(|it| it.id);
        let group = self
            .group
            .as_ref()
            .and_then(|it| notes.check(household.groups.find(it)))
            .map(|it| it.id);
        notes.checked()?;
        let is_low = self.status == Some(Status::Low);
        let low = if is_low { status::low(household, shelf) } else { Vec::new() };
        let missing: BTreeMap<_, _> = low.iter().map(|low| (low.product.id, low.missing)).collect();
        let freshness = self.freshness().map(|wanted| (wanted, Horizon::of(household)));
        let counts = |product: &Product, entry: &Entry| {
            (location.is_none() || entry.location == location)
                && (self.status != Some(Status::Opened) || entry.is_open)
                && freshness
                    .is_none_or(|(wanted, horizon)| horizon.freshness(product, entry) == wanted)
        };
        let is_asked = |product: &Product| {
            (group.is_none() || product.group == group)
                && self.search.as_deref().is_none_or(|it| is_found(household, product, it))
        };
        if self.search.as_deref().is_some_and(|search| {
            !household.products.current().any(|it| is_found(household, it, search))
        }) {
            notes.offer(household.products.offered_names());
        }
        if self.status == Some(Status::Doubtful) {
            let doubts =
                habits.doubts(household, shelf, |it, entry| counts(it, entry) && is_asked(it));
            notes.warn(
                "These are estimates. Ask what is there, and book the answers with stock_count.",
            );
            return Ok(page.ok_or_else(|| notes.refusal())?.fill(doubts, |it| it.shown(household)));
        }
        let plain_search =
            self.search.as_deref().filter(|_| location.is_none() && self.status.is_none());
        let is_listed = |product: &&Product| {
            let has_some = shelf.entries(product.id).any(|entry| counts(product, entry));
            let belongs_there = location.is_none() || product.location == location;
            let qualifies = match is_low {
                true => missing.contains_key(&product.id) && (has_some || belongs_there),
                false => has_some || plain_search.is_some(),
            };
            qualifies && is_asked(product)
        };
        let mut listed: Vec<&Product> = household.products.current().filter(is_listed).collect();
        listed.sort_by_key(|product| names::fold(&product.name));
        // "tomatoes" must not read as "there is no tomato".
        if let Some(search) = plain_search.filter(|_| listed.is_empty() && group.is_none()) {
            listed.extend(
                household.products.near(search).into_iter().filter(|product| product.is_current),
            );
            if !listed.is_empty() {
                notes.warn("No name contains that; these are similar.");
            }
        }
        Ok(page.ok_or_else(|| notes.refusal())?.fill(listed, |product| {
            let members = products::stood_for(household, product);
            let pooled = shelf.pooled(product, &members, counts);
            let mut locations = pooled.by_location(household, product.id);
            let only = if locations.len() == 1 { locations.pop() } else { None };
            let due = pooled.entries(product.id).filter_map(|it| it.due).min();
            let has_later = due.is_some() && pooled.entries(product.id).any(|it| it.due != due);
            InStock {
                stock: Measured::new(household, product.id, pooled.sum(product.id, |_| true)),
                due: dates::shown_due(due),
                due_amount: has_later.then(|| pooled.sum(product.id, |it| it.due == due)),
                location: only.and_then(|it| it.name),
                locations,
                opened: pooled.sum(product.id, |entry| entry.is_open).unless_zero(),
                missing: missing.get(&product.id).copied(),
                sum_of_children: when_true(members.len() > 1),
            }
        }))
    }

    fn freshness(&self) -> Option<Freshness> {
        match self.status? {
            Status::Expired => Some(Freshness::Expired),
            Status::Overdue => Some(Freshness::Overdue),
            Status::DueSoon => Some(Freshness::DueSoon),
            Status::Low | Status::Opened | Status::Doubtful => None,
        }
    }
}

/// By its own name, or that of a parent that stands for it.
fn is_found(household: &Household, product: &Product, search: &str) -> bool {
    let parent = household.products.by_id(product.parent).filter(|parent| parent.holds_no_stock);
    [product].into_iter().chain(parent).any(|it| names::contains(&it.name, search))
}

#[cfg(test)]
#[path = "stock_list_test.rs"]
mod tests;
