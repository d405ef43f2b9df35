use std::collections::BTreeMap;

use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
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

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Expired,
    Overdue,
    DueSoon,
    Low,
    Opened,
}

#[derive(Serialize)]
struct InStock {
    #[serde(flatten)]
    stock: Measured,
    due: Option<String>,
    opened: Option<Exact>,
    missing: Option<Exact>,
    /// The amount is that of its children, so it is not to be added to theirs.
    sum_of_children: Option<bool>,
}

impl ReadTool for StockList {
    const NAME: &'static str = "stock_list";
    const DESCRIPTION: &'static str = "What is in stock: amount, unit, next due date. \
        \"Do we have eggs?\" is {search:\"eggs\"}; it also finds what has run out. \
        With location or status, amounts count only that part.";
    type Answer = Listing;

    async fn read(&self, home: &mut Home<'_>) -> Result<Listing> {
        let grocy = home.grocy;
        together!(_read = home.read(|it| [&it.products, &it.units]), shelf = grocy.whole_shelf());
        home.work_out(|master| self.list(master, &shelf)).await
    }
}

impl StockList {
    fn list(&self, master: &Master, shelf: &Shelf) -> Result<Listing> {
        let notes = &master.notes;
        let page = notes.check(self.paging.start());
        let location = self
            .location
            .as_ref()
            .and_then(|it| notes.check(master.locations.find(it)))
            .map(|it| it.id);
        let group =
            self.group.as_ref().and_then(|it| notes.check(master.groups.find(it))).map(|it| it.id);
        notes.checked()?;
        let is_low = self.status == Some(Status::Low);
        let low = if is_low { status::low(master, shelf) } else { Vec::new() };
        let missing: BTreeMap<_, _> = low.iter().map(|low| (low.product.id, low.missing)).collect();
        let freshness = self.freshness().map(|wanted| (wanted, Horizon::of(master)));
        let counts = |product: &Product, entry: &Entry| {
            (location.is_none() || entry.location == location)
                && (self.status != Some(Status::Opened) || entry.is_open)
                && freshness
                    .is_none_or(|(wanted, horizon)| horizon.freshness(product, entry) == wanted)
        };
        let plain_search =
            self.search.as_deref().filter(|_| location.is_none() && self.status.is_none());
        let is_listed = |product: &&Product| {
            let has_some = shelf.entries(product.id).any(|entry| counts(product, entry));
            let belongs_there = location.is_none() || product.location == location;
            let qualifies = match is_low {
                true => missing.contains_key(&product.id) && (has_some || belongs_there),
                false => has_some || plain_search.is_some(),
            };
            qualifies
                && (group.is_none() || product.group == group)
                && self.search.as_deref().is_none_or(|it| is_found(master, product, it))
        };
        let mut listed: Vec<&Product> = master.products.current().filter(is_listed).collect();
        listed.sort_by_cached_key(|product| names::fold(&product.name));
        // "tomatoes" must not read as "there is no tomato".
        if let Some(search) = plain_search.filter(|_| listed.is_empty() && group.is_none()) {
            listed.extend(
                master.products.near(search).into_iter().filter(|product| product.is_current),
            );
            if !listed.is_empty() {
                notes.warn("No name contains that; these are similar.");
            }
        }
        Ok(page.ok_or_else(|| notes.refusal())?.fill(listed, |product| {
            let (mut amount, mut opened, mut dues) = (Exact::ZERO, Exact::ZERO, Vec::new());
            let members = products::stood_for(master, product);
            for (member, ratio) in &members {
                for entry in shelf.entries(member.id).filter(|entry| counts(member, entry)) {
                    amount += entry.amount / *ratio;
                    opened += if entry.is_open { entry.amount / *ratio } else { Exact::ZERO };
                    dues.extend(entry.due);
                }
            }
            InStock {
                stock: Measured::new(master, product.id, amount),
                due: dates::shown_due(dues.into_iter().min()),
                opened: opened.unless_zero(),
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
            Status::Low | Status::Opened => None,
        }
    }
}

/// By its own name, or that of a parent that stands for it.
fn is_found(master: &Master, product: &Product, search: &str) -> bool {
    let parent = master.products.by_id(product.parent).filter(|parent| parent.holds_no_stock);
    [product].into_iter().chain(parent).any(|it| names::contains(&it.name, search))
}
