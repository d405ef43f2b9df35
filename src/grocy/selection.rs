//! Loads single products and recipes, by id, barcode or exact name.
//!
//! With thousands of products the whole table is megabytes, and most calls are about one thing.
//! A name that is not exact must be compared with every other, so it loads the whole table.

use super::columns::{BARCODE, ID, NAME, PARENT, PRODUCT, RECIPE};
use super::patterns::Extent;
use super::{Loader, Query, Records, Row, Tables, UNITS_AND_LOCATIONS, together};
use crate::catalog::{self, Entity};
use crate::model::codes::{self, Grocycode};
use crate::model::kitchen::{Inclusion, Meal, Recipe};
use crate::model::stock::Shelf;
use crate::model::{Conversion, Household, Named, Product, Table, names, products};
use crate::problem::Result;
use crate::values::Id;

/// What a call's arguments name, as it was typed.
#[derive(Default)]
pub struct Names<'a> {
    pub products: Vec<&'a str>,
    /// Texts from a receipt, which Grocy may or may not know as barcodes.
    pub labels: Vec<&'a str>,
    pub recipes: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of_products(products: impl IntoIterator<Item = &'a str>) -> Self {
        Self { products: products.into_iter().collect(), ..Self::default() }
    }

    pub fn of_recipes(recipes: impl IntoIterator<Item = &'a str>) -> Self {
        Self { recipes: recipes.into_iter().collect(), ..Self::default() }
    }

    /// Those that may be stored as barcodes. Tills and scanners write no lower case.
    fn codes(&self) -> Vec<&'a str> {
        let is_code = |it: &&&str| !it.contains(char::is_lowercase) && !it.trim().starts_with('#');
        self.products.iter().filter(is_code).chain(&self.labels).copied().collect()
    }
}

impl Loader<'_> {
    /// The household with these products, and the stock of them and of their children.
    pub async fn household_and_stock(
        self,
        names: &Names<'_>,
        tables: Tables<'_>,
    ) -> Result<(Household, Shelf)> {
        let (mut household, named) = self.household_naming(names, tables).await?;
        let shelf = self.add_stock(&mut household, &named).await?;
        Ok((household, shelf))
    }

    /// The household with the rows that have these names, and the ids of the products meant. Pass
    /// those to [`Loader::add_products`], [`Loader::add_families`] or [`Loader::add_stock`].
    pub async fn household_naming(
        self,
        names: &Names<'_>,
        tables: Tables<'_>,
    ) -> Result<(Household, Vec<Id<Product>>)> {
        let codes = names.codes();
        together!(
            products = self.named(&catalog::PRODUCTS, &names.products),
            barcodes = self.named(&catalog::BARCODES, &codes),
            recipes = self.named(&catalog::RECIPES, &names.recipes),
            household = self.household(tables),
        );
        take_named(&mut household.products, &names.products, products);
        take_named(&mut household.barcodes, &codes, barcodes);
        take_named(&mut household.recipes, &names.recipes, recipes);

        let mut whole = Vec::new();
        // A word that is stored as a label may still be short for another product's name.
        let is_code = |it: &str| it.contains(char::is_numeric) || names.labels.contains(&it);
        let is_scanned =
            |it: &str| codes.contains(&it) && is_code(it) && is_exact(&household.barcodes, it);
        if !names.products.iter().all(|it| is_exact(&household.products, it) || is_scanned(it)) {
            whole.extend([&catalog::PRODUCTS, &catalog::BARCODES]);
        }
        let is_settled = |it: &str| {
            names::is_latin(it)
                && !codes::has_other_forms(&names::fold(it))
                && household.barcodes.coverage.has_name(it)
        };
        if !names.labels.iter().all(|it| is_settled(it) || is_exact(&household.barcodes, it)) {
            whole.push(&catalog::BARCODES);
        }
        if !names.recipes.iter().all(|it| is_exact(&household.recipes, it)) {
            whole.push(&catalog::RECIPES);
        }
        self.add_tables(&mut household, &whole).await?;
        let named = products_meant(&household, names);
        Ok((household, named))
    }

    /// The rows that may have one of these names or ids. `None` if Grocy cannot filter by them.
    pub async fn named<T: From<Row>>(
        self,
        entity: &'static Entity,
        references: &[&str],
    ) -> Result<Option<Vec<T>>> {
        let is_barcode = *entity == catalog::BARCODES;
        let column = if is_barcode { BARCODE.0 } else { NAME.0 };
        let ids: Vec<Id> =
            references.iter().filter_map(|it| id_in(it)).filter(|_| !is_barcode).collect();
        let query = Records::plain(entity).query();
        together!(
            by_name = self.named_in(query.clone(), (column, Extent::Whole), references),
            by_id = self.among::<Row, _>(query, ID, &ids),
        );
        Ok(by_name.map(|rows| rows.into_iter().chain(by_id).map(T::from).collect()))
    }

    /// These products with their conversions, which is enough to show an amount or a price.
    pub async fn add_products(
        self,
        to: &mut Household,
        ids: impl IntoIterator<Item = Id<Product>>,
    ) -> Result<()> {
        self.add_products_and_recipes(to, ids.into_iter().collect(), Vec::new()).await
    }

    /// What it takes to name these meals.
    pub async fn add_dishes(self, to: &mut Household, meals: &[Meal]) -> Result<()> {
        let products = meals.iter().filter_map(|meal| meal.product).collect();
        let recipes = meals.iter().filter_map(|meal| meal.recipe).collect();
        self.add_products_and_recipes(to, products, recipes).await
    }

    /// The recipes come without their lines.
    pub async fn add_products_and_recipes(
        self,
        to: &mut Household,
        products: Vec<Id<Product>>,
        recipes: Vec<Id<Recipe>>,
    ) -> Result<()> {
        let products = to.conversions.coverage.lacking(products);
        if products.len() > Query::MOST_IDS {
            self.add_tables(to, &[&catalog::PRODUCTS]).await?;
        }
        let products = to.conversions.coverage.lacking(products);
        let tables = if products.is_empty() { &[] } else { UNITS_AND_LOCATIONS };
        together!(
            _units = self.fill(&mut to.units, &catalog::UNITS, tables),
            _locations = self.fill(&mut to.locations, &catalog::LOCATIONS, tables),
            _products = self.add_by_id(&mut to.products, &catalog::PRODUCTS, &products),
            _recipes = self.add_by_id(&mut to.recipes, &catalog::RECIPES, &recipes),
            conversions = self.conversions_of(&products),
        );
        to.conversions.extend(&products, conversions);
        Ok(())
    }

    /// These products, their parents and the children of both, all with their conversions.
    pub async fn add_families(self, to: &mut Household, ids: &[Id<Product>]) -> Result<()> {
        self.families(to, ids, false).await.map(drop)
    }

    /// As [`Loader::add_families`], and returns the stock of these products and of their children.
    pub async fn add_stock(self, to: &mut Household, ids: &[Id<Product>]) -> Result<Shelf> {
        let shelf = self.families(to, ids, true).await?;
        Ok(shelf.only(&with_children(to, ids)))
    }

    /// Each round trip brings the relatives of those before it. Most products have none.
    async fn families(
        self,
        to: &mut Household,
        ids: &[Id<Product>],
        with_stock: bool,
    ) -> Result<Shelf> {
        let mut shelf = Shelf::default();
        loop {
            let family = relatives(to, ids);
            let unknown = to.families.lacking(family.iter().copied());
            let (mut unread, read) = (with_children(to, ids), shelf.products());
            unread.retain(|id| with_stock && read.binary_search(id).is_err());
            if unknown.is_empty() && unread.is_empty() {
                return Ok(shelf);
            }
            together!(
                _rows = self.add_products(to, unknown.clone()),
                children = self.among(catalog::PRODUCTS.rows(), PARENT, &unknown),
                stock = self.shelf(&unread),
            );
            to.products.extend(children);
            to.families.add_ids(&unknown);
            shelf.adopt(stock);
        }
    }

    /// These recipes and all that they include, with their lines.
    pub async fn add_recipe_lines(
        self,
        to: &mut Household,
        mut ids: Vec<Id<Recipe>>,
    ) -> Result<()> {
        loop {
            ids = to.recipe_lines.coverage.lacking(ids);
            if ids.is_empty() {
                return Ok(());
            }
            together!(
                _recipes = self.add_by_id(&mut to.recipes, &catalog::RECIPES, &ids),
                ingredients = self.among(catalog::INGREDIENTS.rows(), RECIPE, &ids),
                inclusions = self.among::<Inclusion, _>(catalog::INCLUSIONS.rows(), RECIPE, &ids),
            );
            to.recipe_lines.coverage.add_ids(&ids);
            ids = inclusions.iter().map(|it| it.includes).collect();
            to.recipe_lines.extend(ingredients, inclusions);
        }
    }

    /// The recipes that have just these names, if there are any.
    pub async fn add_recipes_named(self, to: &mut Household, names: &[&str]) -> Result<()> {
        match self.named(&catalog::RECIPES, names).await? {
            Some(recipes) => to.recipes.extend(recipes),
            None => self.add_tables(to, &[&catalog::RECIPES]).await?,
        }
        Ok(())
    }

    async fn add_by_id<T: Named + From<Row> + Send>(
        self,
        table: &mut Table<T>,
        entity: &'static Entity,
        ids: &[Id<T::Of>],
    ) -> Result<()> {
        let mut ids = table.coverage.lacking(ids.iter().copied());
        ids.retain(|id| table.loaded().binary_search_by_key(id, Named::id).is_err());
        if !ids.is_empty() {
            table.extend(self.among(Records::plain(entity).query(), ID, &ids).await?);
            table.coverage.add_ids(&ids);
        }
        Ok(())
    }

    async fn conversions_of(self, products: &[Id<Product>]) -> Result<Vec<Conversion>> {
        if products.is_empty() {
            return Ok(Vec::new());
        }
        // The empty choice matches the global ones, which have no product.
        let choices: String = products.iter().map(|id| format!("{id}|")).collect();
        self.all(catalog::CONVERSIONS.rows().filter(PRODUCT, "§", format!("^({choices})$"))).await
    }
}

fn id_in<T>(reference: &str) -> Option<Id<T>> {
    names::any_id(reference).or_else(|| Some(Id::stored(Grocycode::read(reference)?.id)))
}

fn take_named<T: Named>(table: &mut Table<T>, references: &[&str], rows: Option<Vec<T>>) {
    if let Some(rows) = rows.filter(|_| !table.coverage.is_whole()) {
        table.extend(rows);
        table.coverage.add_names(references);
        table.coverage.add_ids::<()>(&Vec::from_iter(references.iter().filter_map(|it| id_in(it))));
    }
}

/// Whether no row that was left in Grocy could be a better match than a loaded one.
fn is_exact<T: Named>(table: &Table<T>, reference: &str) -> bool {
    if !table.coverage.has_name(reference) {
        return false;
    }
    let namesakes = table.namesakes(reference);
    names::explicit_id::<()>(reference).is_some()
        || match *namesakes.as_slice() {
            [_] if names::is_latin(reference) => true,
            _ => namesakes.iter().any(|it| it.is_current() && it.name() == reference),
        }
}

/// Every product that one of the names can turn out to mean.
fn products_meant(household: &Household, names: &Names<'_>) -> Vec<Id<Product>> {
    let barcodes = |code: &str| household.barcodes.namesakes(code).into_iter().map(|it| it.product);
    let meant = |reference: &&str| -> Vec<Id<Product>> {
        if household.products.coverage.is_whole() && household.barcodes.coverage.is_whole() {
            return Vec::from_iter(products::peek(household, reference).map(|it| it.product.id));
        }
        match household.products.by_id_or_name(reference) {
            Ok(None) => barcodes(reference).collect(),
            found => Vec::from_iter(found.ok().flatten().map(|product| product.id)),
        }
    };
    names
        .products
        .iter()
        .flat_map(meant)
        .chain(
            names
                .labels
                .iter()
                .filter_map(|it| Some(products::barcode_of_label(household, it)?.product)),
        )
        .collect()
}

/// Of the children, those that are loaded so far.
fn with_children(household: &Household, ids: &[Id<Product>]) -> Vec<Id<Product>> {
    let is_child = |it: &&Product| it.parent.is_some_and(|parent| ids.contains(&parent));
    let children = household.products.loaded().iter().filter(is_child).map(|it| it.id);
    ids.iter().copied().chain(children).collect()
}

/// These, and their parents, children and siblings as far as those are known so far.
fn relatives(household: &Household, ids: &[Id<Product>]) -> Vec<Id<Product>> {
    let own =
        household.products.loaded().iter().filter(|it| it.parent.is_some() && ids.contains(&it.id));
    with_children(
        household,
        &Vec::from_iter(own.filter_map(|it| it.parent).chain(ids.iter().copied())),
    )
}
