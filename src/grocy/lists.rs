//! Reading shopping lists. Ticked items pile up for years, so they are read only where they count.

use jiff::civil::Date;

use super::columns::{BOOKED_AT, DONE, ID, LIST, NOTE, PRODUCT, RECIPE, UNDONE};
use super::patterns::Extent;
use super::{Loader, Row, Tables, arrivals, not_done, together};
use crate::catalog::{self, SHOPPING_ITEMS};
use crate::client::Query;
use crate::model::kinds::List;
use crate::model::prices::LastBought;
use crate::model::shopping::{Aisles, Item, Lists, cart, purpose};
use crate::model::stock::{Booking, Shelf};
use crate::model::{Household, Label, Product, Settings, Table, names, products};
use crate::problem::{Code, Result};
use crate::values::Id;

/// Grocy can put what runs low on a list by itself. This is what it takes to follow that.
pub struct AutoListing {
    pub lists: Table<Label<List>>,
    /// Ticked ones too, of the products that have a minimum.
    pub items: Vec<Item>,
}

/// A reference to an item, and the done mark that it is to get.
pub type Sought<'a> = (&'a str, Option<bool>);

fn ticked() -> Query {
    SHOPPING_ITEMS.rows().is(DONE, 1)
}

impl Loader<'_> {
    /// Of all lists.
    pub async fn open_items(self) -> Result<Vec<Item>> {
        self.all(not_done(&SHOPPING_ITEMS)).await
    }

    /// Those of that list, or else of all.
    pub async fn ticked_items(self, list: Option<Id<List>>) -> Result<Vec<Row>> {
        self.all(list.into_iter().fold(ticked(), |all, it| all.is(LIST, it))).await
    }

    /// The newest ticked items that may say which recipe they were for.
    pub async fn ticked_for_recipes(self) -> Result<Vec<Item>> {
        self.all(ticked().filter(NOTE, "~", purpose::KEY_WORD).newest_first().at_most(100)).await
    }

    pub async fn latest_ticked(self, products: &[Id<Product>]) -> Result<Vec<Item>> {
        self.among(ticked().newest_first().at_most(products.len() + 5), PRODUCT, products).await
    }

    /// The ticked items that were listed from that day on, for these products or for any.
    pub async fn ticked_since(
        self,
        day: Date,
        products: Option<&[Id<Product>]>,
    ) -> Result<Vec<Item>> {
        let rows = ticked().filter(BOOKED_AT, ">=", day);
        match products {
            Some(products) => self.among(rows, PRODUCT, products).await,
            None => self.all(rows.filter(PRODUCT, ">", 0)).await,
        }
    }

    /// Those of these ticked items that are neither booked nor cooked yet.
    pub async fn cart(self, household: &mut Household, mut ticked: Vec<Item>) -> Result<Vec<Item>> {
        if ticked.is_empty() {
            return Ok(ticked);
        }
        let (since, mut arrived) = (cart::listed_since(household), LastBought::default());
        let ids = ticked.iter().filter_map(|it| it.product);
        let ids = Vec::from_iter(ids.flat_map(|it| products::with_children(household, it)));
        together!(
            _arrivals =
                self.not_undone((arrivals(), Some(since)), Some(&ids), |it| arrived.add(&it)),
            cooked = self.cooked_since(since),
        );
        ticked.retain(|it| cart::holds(household, it, &arrived));
        cooked.retain(|_| !ticked.is_empty());
        self.add_recipe_lines(household, cooked.iter().filter_map(|it| it.recipe).collect())
            .await?;
        cart::uneaten(household, ticked, &cooked)
    }

    /// What cooking has taken from that day on.
    pub async fn cooked_since(self, day: Date) -> Result<Vec<Booking>> {
        let rows = catalog::routes::stock_journal().filter(RECIPE, ">", 0).is(UNDONE, 0);
        self.all(rows.filter(BOOKED_AT, ">=", day)).await
    }

    /// What it takes to name these items, and to tell whether a text means a loaded product.
    pub async fn add_listed_products(self, to: &mut Household, items: &[Item]) -> Result<()> {
        let candidates = to.products.loaded().to_vec();
        self.add_products(to, Vec::from_iter(items.iter().filter_map(|item| item.product))).await?;
        if items.iter().any(|item| item.needs_all_products(&to.products, &candidates)) {
            self.add_tables(to, &[&catalog::PRODUCTS]).await?;
        }
        Ok(())
    }

    /// The household with its lists, and the rows of their open items.
    pub async fn household_and_items(self) -> Result<(Household, Vec<Row>)> {
        together!(
            rows = self.all(not_done(&SHOPPING_ITEMS)),
            household = self.household(&[&catalog::LISTS])
        );
        Ok((household, rows))
    }

    /// The household with these tables and its stores, and the stores' aisles.
    pub async fn household_and_aisles(
        self,
        tables: Tables<'_>,
    ) -> Result<(Household, Vec<Aisles>)> {
        together!(
            rows = self.all::<Row>(catalog::STORES.rows()),
            household = self.household(tables)
        );
        let stores = rows.iter().cloned().map(Label::from);
        household.stores = Table::new(catalog::STORES.kind, stores).noting(&self.call.notes);
        Ok((household, rows.into_iter().map(Aisles::from).collect()))
    }

    /// Adds as many ticked items to the open `rows` as it takes to find those `sought`.
    pub async fn lists_naming(
        self,
        household: &mut Household,
        list: Option<&str>,
        sought: &[Sought<'_>],
        rows: &mut Vec<Row>,
    ) -> Result<Lists> {
        let mut lists = self.lists_of(household, list, rows).await?;
        let uncertain = |household: &Household, lists: &Lists, with_ticked| -> Vec<&str> {
            let is_open = |it: &&Sought<'_>| !lists.is_certain(household, it.0, it.1, with_ticked);
            sought.iter().filter(is_open).map(|(reference, _)| *reference).collect()
        };
        let references = uncertain(household, &lists, false);
        if references.is_empty() {
            return Ok(lists);
        }
        let in_part = sought.iter().any(|it| lists.needs_all_products(household, it.0, it.1));
        let products = Vec::from_iter(in_part.then_some(&catalog::PRODUCTS));
        together!(
            named = self.ticked_named(&references),
            _products = self.add_tables(household, &products)
        );
        if let Some(named) = named {
            rows.extend(named);
            lists = self.lists_of(household, list, rows).await?;
            if uncertain(household, &lists, true).is_empty() {
                return Ok(lists);
            }
        }
        together!(
            all = self.ticked_items(lists.is_named.then_some(lists.chosen)),
            _products = self.add_tables(household, &[&catalog::PRODUCTS, &catalog::BARCODES]),
        );
        rows.extend(all);
        self.lists_of(household, list, rows).await
    }

    /// These rows as the items of the list named, or else of all. Loads their products.
    pub async fn lists_of(
        self,
        to: &mut Household,
        list: Option<&str>,
        rows: &[Row],
    ) -> Result<Lists> {
        let lists = Lists::new(to, list, rows.iter().cloned().map(Item::from).collect())?;
        self.add_products(to, Vec::from_iter(lists.items.iter().filter_map(|it| it.product)))
            .await?;
        Ok(lists)
    }

    /// The ticked items that have one of these ids or names. `None` if Grocy cannot filter by them.
    async fn ticked_named(self, references: &[&str]) -> Result<Option<Vec<Row>>> {
        together!(
            products = self.named::<Product>(&catalog::PRODUCTS, references),
            by_text = self.done_rows(&SHOPPING_ITEMS, (NOTE.0, Extent::FirstLine), references),
        );
        let Some(products) = products else { return Ok(None) };
        let is_named = |it: &&Product| {
            references.iter().any(|name| names::fold(name) == names::fold(&it.name))
        };
        let ids: Vec<_> = products.iter().filter(is_named).map(|product| product.id).collect();
        Ok(Some([self.among(ticked(), PRODUCT, &ids).await?, by_text].concat()))
    }

    /// Grocy books a use first, and then fails if its list for low stock is gone.
    pub async fn require_low_stock_list(self, settings: &Settings) -> Result<()> {
        let Some(list) = settings.self_filling_list else { return Ok(()) };
        let gone = || {
            Code::Conflict
                .because("Grocy is set to put low stock on a shopping list that no longer exists, so it fails after every use, opening or edit of a product.")
                .with_advice("Signed in as the key's user, choose another list in Grocy's shopping list settings, or switch the automatic adding off there.")
        };
        self.first::<Row>(catalog::LISTS.rows().is(ID, list)).await?.map(drop).ok_or_else(gone)
    }

    /// `None` if Grocy will list nothing on this shelf, whatever is taken from it.
    pub async fn auto_listing(
        self,
        household: &Household,
        shelf: &Shelf,
    ) -> Result<Option<AutoListing>> {
        let mut watched = shelf.products();
        watched
            .retain(|id| household.products.by_id(*id).is_some_and(|it| !it.min_stock.is_zero()));
        if household.settings.self_filling_list.is_none() || watched.is_empty() {
            return Ok(None);
        }
        together!(
            lists = self.table(&catalog::LISTS),
            items = self.among(SHOPPING_ITEMS.rows(), PRODUCT, &watched),
        );
        Ok(Some(AutoListing { lists, items }))
    }
}
