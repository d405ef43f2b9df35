//! Products, and finding one by name, id, barcode or Grocycode.

use super::table::named;
use crate::tools::prelude::*;

#[derive(Clone)]
pub struct Product {
    pub id: Id,
    pub name: String,
    pub is_current: bool,
    pub location: Option<Id>,
    pub consume_location: Option<Id>,
    pub stock_unit: Id,
    pub purchase_unit: Id,
    pub group: Option<Id>,
    pub parent: Option<Id>,
    pub min_stock: Decimal,
    pub children_count_toward_minimum: bool,
    pub opened_counts_as_gone: bool,
    /// Its due date is an expiry date, not a best-before date.
    pub expires: bool,
    /// 0 is "not set" and -1 is "never", here and in the freezer.
    pub shelf_life_days: i64,
    pub freezer_days: i64,
    pub should_not_be_frozen: bool,
    /// The container's weight, if Grocy takes amounts of it as scale readings.
    pub tare: Option<Decimal>,
    pub holds_no_stock: bool,
    pub cannot_be_opened: bool,
    pub moves_on_open: bool,
    pub unchecked_in_recipes: bool,
    pub calories: Option<Decimal>,
}

named!(Product);

impl From<Row> for Product {
    fn from(row: Row) -> Self {
        let stock_unit = row.integer("qu_id_stock").unwrap_or_default();
        Self {
            id: row.id(),
            name: row.text("name").unwrap_or_default(),
            is_current: row.is_active(),
            location: row.integer("location_id"),
            consume_location: row.integer("default_consume_location_id"),
            stock_unit,
            purchase_unit: row.integer("qu_id_purchase").unwrap_or(stock_unit),
            group: row.integer("product_group_id"),
            parent: row.integer("parent_product_id").filter(|parent| *parent != row.id()),
            min_stock: row.amount("min_stock_amount"),
            children_count_toward_minimum: row.flag("cumulate_min_stock_amount_of_sub_products"),
            opened_counts_as_gone: row.flag("treat_opened_as_out_of_stock"),
            expires: row.integer("due_type") == Some(2),
            shelf_life_days: row.integer("default_best_before_days").unwrap_or_default(),
            freezer_days: row
                .integer("default_best_before_days_after_freezing")
                .unwrap_or_default(),
            should_not_be_frozen: row.flag("should_not_be_frozen"),
            tare: row.flag("enable_tare_weight_handling").then(|| row.amount("tare_weight")),
            holds_no_stock: row.flag("no_own_stock"),
            cannot_be_opened: row.flag("disable_open"),
            moves_on_open: row.flag("move_on_open"),
            unchecked_in_recipes: row.flag("not_check_stock_fulfillment_for_recipes"),
            calories: row.number("calories"),
        }
    }
}

pub struct Barcode {
    pub product: Id,
    pub code: String,
    /// The pack size. Unlike Grocy's other amounts it counts `unit`, not stock units.
    pub amount: Option<Decimal>,
    pub unit: Option<Id>,
}

impl From<Row> for Barcode {
    fn from(row: Row) -> Self {
        Self {
            product: row.integer("product_id").unwrap_or_default(),
            code: row.text("barcode").unwrap_or_default(),
            amount: row.number("amount").filter(|amount| *amount > Decimal::ZERO),
            unit: row.integer("qu_id"),
        }
    }
}

/// A product, and what else the reference to it said.
#[derive(Clone)]
pub struct Picked<'a> {
    pub product: &'a Product,
    pub barcode: Option<&'a Barcode>,
    /// From the Grocycode on one entry's label.
    pub stock_id: Option<String>,
}

impl<'a> From<&'a Product> for Picked<'a> {
    fn from(product: &'a Product) -> Self {
        Self { product, barcode: None, stock_id: None }
    }
}

impl Call {
    pub async fn active_product(&self, reference: &str) -> Result<Picked<'_>> {
        let picked = self.product(reference).await?;
        self.products().await?.active(picked.product)?;
        Ok(picked)
    }

    /// Barcodes are compared here, because Grocy's own look-up decodes and folds them wrongly.
    pub async fn product(&self, reference: &str) -> Result<Picked<'_>> {
        let products = self.products().await?;
        if let Some(product) = names::by_id_or_name("product", reference, products)? {
            return Ok(product.into());
        }
        if let Some((id, stock_id)) = grocycode(reference) {
            let product = products.by_id(id).ok_or_else(|| names::missing("product", id))?;
            return Ok(Picked { product, barcode: None, stock_id });
        }
        let barcodes = matching_barcodes(reference, self.barcodes().await?);
        let mut ids: Vec<Id> = barcodes
            .iter()
            .map(|barcode| barcode.product)
            .chain(names::bare_id(reference))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        let found = ids.into_iter().filter_map(|id| products.by_id(id)).collect();
        let product = names::only("product", reference, found)?
            .ok_or_else(|| names::no_match("product", reference, products))?;
        Ok(Picked {
            product,
            barcode: barcodes.into_iter().find(|barcode| barcode.product == product.id),
            stock_id: None,
        })
    }
}

fn grocycode(reference: &str) -> Option<(Id, Option<String>)> {
    let code = reference.trim().to_lowercase();
    let mut parts = code.strip_prefix("grcy:p:")?.split(':');
    Some((parts.next()?.parse().ok()?, parts.next().map(str::to_owned)))
}

fn matching_barcodes<'a>(reference: &str, barcodes: &'a [Barcode]) -> Vec<&'a Barcode> {
    let (exact, folded) = (reference.trim(), names::fold(reference));
    // A code sent as a number has lost its leading zeros, and scanners pad UPC codes with one.
    let digits = Some(folded.trim_start_matches('0'))
        .filter(|digits| digits.len() >= 5 && digits.bytes().all(|byte| byte.is_ascii_digit()));
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|code| code == exact, &|code| names::fold(code) == folded, &|code| {
            digits == Some(code.trim().trim_start_matches('0'))
        }];
    let matches = tests
        .into_iter()
        .map(|test| barcodes.iter().filter(|barcode| test(&barcode.code)).collect::<Vec<_>>());
    matches.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}
