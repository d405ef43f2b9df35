//! What a report's arguments narrow it to.

use jiff::{Span, ToSpan};

use super::Question;
use crate::model::kinds::Store;
use crate::model::stock::{Booking, GroupBy};
use crate::tools::page::Page;
use crate::tools::prelude::*;
use crate::values::Period;

/// With the figures before them, these rows keep an answer under 2,000 bytes.
pub const ROWS: usize = 1_400;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum About {
    Value,
    Spending,
    Waste,
    Prices,
    RunOut,
    Tidy,
    Chores,
    Meals,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Product,
    Group,
    Store,
    Month,
    Location,
    Person,
    Chore,
}

impl Split {
    fn of_goods(self) -> std::result::Result<GroupBy, &'static str> {
        match self {
            Self::Product => Ok(GroupBy::Product),
            Self::Group => Ok(GroupBy::Group),
            Self::Store => Ok(GroupBy::Store),
            Self::Month => Ok(GroupBy::Month),
            Self::Location => Ok(GroupBy::Location),
            Self::Person => Err("person"),
            Self::Chore => Err("chore"),
        }
    }

    pub fn word(self) -> &'static str {
        self.of_goods().map_or_else(|word| word, GroupBy::word)
    }
}

/// The goods that a question is about.
#[derive(Clone)]
pub struct Scope {
    pub named: Option<Product>,
    /// `None` for all.
    pub products: Option<Vec<Id<Product>>>,
    pub store: Option<Id<Store>>,
    /// For a title, such as ", Dairy, Market".
    pub words: String,
}

impl Question {
    pub fn group_by(&self) -> Option<GroupBy> {
        self.split?.of_goods().ok()
    }

    /// An argument that had no effect would pass off the answer to another question.
    pub fn check(&self) -> Result<()> {
        use Split as By;
        let (takes, groupings): (&[&str], &[Split]) = match self.about {
            About::Value => (
                &["name", "group", "store", "group_by"],
                &[By::Group, By::Location, By::Product, By::Store],
            ),
            About::Spending => (
                &["name", "group", "store", "from", "to", "group_by"],
                &[By::Month, By::Store, By::Group, By::Product, By::Location],
            ),
            About::Waste => (
                &["name", "group", "from", "to", "group_by"],
                &[By::Product, By::Group, By::Month, By::Location],
            ),
            About::Prices if self.name.is_some() => {
                (&["name", "store", "from", "to", "group_by"], &[By::Store, By::Month])
            }
            About::Prices => {
                (&["name", "group", "store", "from", "to", "group_by"], &[By::Product])
            }
            About::RunOut => (&["name", "group", "to", "group_by"], &[By::Product]),
            About::Tidy => (&["name", "group"], &[]),
            About::Chores => {
                (&["name", "from", "to", "group_by"], &[By::Person, By::Chore, By::Month])
            }
            About::Meals => (&["name", "from", "to"], &[]),
        };
        let texts = [
            ("name", &self.name),
            ("group", &self.group),
            ("store", &self.store),
            ("from", &self.from),
            ("to", &self.to),
        ];
        let given = texts.into_iter().filter(|(_, it)| it.is_some()).map(|(name, _)| name);
        let mut given = given.chain(self.split.map(|_| "group_by"));
        if let Some(name) = given.find(|name| !takes.contains(name)) {
            let takes = takes.join(", ");
            return Err(invalid(format!("This report takes no {name}; it takes {takes}.")));
        }
        if self.split.is_some_and(|it| !groupings.contains(&it)) {
            let groupings = groupings.iter().map(|it| it.word()).collect::<Vec<_>>().join(", ");
            return Err(invalid(format!(
                "For this report, group_by is one of {groupings}, or left out."
            )));
        }
        self.paging.start().map(drop)
    }

    /// The household with all products, and what it takes to name their groups and stores.
    pub async fn household(&self, grocy: Loader<'_>) -> Result<Household> {
        let mut tables = vec![&catalog::PRODUCTS, &catalog::GROUPS, &catalog::STORES];
        tables.extend(self.name.as_ref().map(|_| &catalog::BARCODES));
        grocy.household(&tables).await
    }

    pub fn page(&self, bytes: usize) -> Result<Page> {
        self.paging.start_brief(bytes)
    }

    /// `usual` is how far back it goes if `from` is left out.
    pub fn period(&self, household: &Household, usual: Span) -> Result<Period> {
        let is_by_month = self.group_by() == Some(GroupBy::Month);
        household.clock.days_back(
            self.from.as_deref(),
            self.to.as_deref(),
            |last| match is_by_month {
                true => twelve_months_to(last),
                false => last.saturating_sub(usual).saturating_add(1.day()),
            },
        )
    }

    /// What `period` is compared with.
    pub fn period_before(&self, period: Period) -> Period {
        match self.from.as_deref().is_some_and(dates::names_a_year) {
            true => period.years_before(),
            false => period.before(),
        }
    }

    /// A parent includes its children.
    pub fn scope(&self, household: &Household) -> Result<Scope> {
        let notes = &household.notes;
        let find = |name| {
            let advice = "name is a product; a product group goes in group, and a store in store.";
            notes.check(
                products::find(household, name).map_err(|it| it.advising(Code::NoMatch, advice)),
            )
        };
        let named = self.name.as_deref().and_then(find).map(|it| it.product);
        let group = self.group.as_deref().and_then(|it| notes.check(household.groups.find(it)));
        let store = self.store.as_deref().and_then(|it| notes.check(household.stores.find(it)));
        notes.checked()?;
        let is_within = |it: &&Product| {
            named.is_none_or(|named| it.id == named.id || it.parent == Some(named.id))
                && group.is_none_or(|group| it.group == Some(group.id))
        };
        let products = household.products.iter().filter(is_within).map(|it| it.id);
        let names = [named.map(Named::name), group.map(Named::name), store.map(Named::name)];
        Ok(Scope {
            products: (named.is_some() || group.is_some()).then(|| products.collect()),
            named: named.cloned(),
            store: store.map(|store| store.id),
            words: names.into_iter().flatten().map(|name| format!(", {name}")).collect(),
        })
    }
}

pub fn twelve_months_to(last: Date) -> Date {
    last.first_of_month().saturating_sub(11.months())
}

impl Scope {
    pub fn has(&self, product: Id<Product>) -> bool {
        self.products.as_ref().is_none_or(|products| products.binary_search(&product).is_ok())
    }

    pub fn covers(&self, row: &Booking) -> bool {
        self.has(row.product) && (self.store.is_none() || row.store == self.store)
    }
}

/// For an answer that is in money.
pub fn currency(household: &Household) -> String {
    if household.features.ignores_prices {
        household
            .notes
            .warn("Price tracking is switched off in this Grocy, so its pages book no prices.");
    }
    household.features.currency.clone().unwrap_or_default()
}
