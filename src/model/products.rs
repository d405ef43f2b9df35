//! Products, their families, and finding one by name, id, barcode or Grocycode.

use super::kinds::Group;
use super::table::named;
use super::{Location, Master, Named, Unit, names, quantity};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

#[derive(Clone, Default)]
pub struct Product {
    pub id: Id<Self>,
    pub name: String,
    pub is_current: bool,
    pub location: Option<Id<Location>>,
    pub consume_location: Option<Id<Location>>,
    pub stock_unit: Id<Unit>,
    pub purchase_unit: Id<Unit>,
    pub group: Option<Id<Group>>,
    pub parent: Option<Id<Self>>,
    pub min_stock: Exact,
    pub children_count_toward_minimum: bool,
    pub opened_counts_as_gone: bool,
    /// Its due date is an expiry date, not a best-before date.
    pub expires: bool,
    /// In all four of these, 0 is "not set" and -1 is "never".
    pub shelf_life_days: i64,
    pub opened_days: i64,
    pub freezer_days: i64,
    pub thawed_days: i64,
    pub should_not_be_frozen: bool,
    /// The container's weight, if Grocy takes amounts of it as scale readings.
    pub tare: Option<Exact>,
    pub holds_no_stock: bool,
    pub cannot_be_opened: bool,
    pub moves_on_open: bool,
    pub unchecked_in_recipes: bool,
    pub calories: Option<Exact>,
}

named!(Product);

impl Product {
    /// The container's weight, for a call that gave a scale reading.
    pub fn container_weight(&self) -> Result<Exact> {
        self.tare.ok_or_else(|| {
            invalid(format!(
                "gross is only for products with a tare weight, and {} has none. Give the net amount.",
                self.name
            ))
        })
    }
}

#[derive(Clone)]
pub struct Barcode {
    pub id: Id<Self>,
    pub product: Id<Product>,
    pub code: String,
    /// The pack size. Unlike Grocy's other amounts it counts `unit`, not stock units.
    pub amount: Option<Exact>,
    pub unit: Option<Id<Unit>>,
}

impl Named for Barcode {
    type Of = Self;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn name(&self) -> &str {
        &self.code
    }
}

impl Barcode {
    pub fn pack(&self, product: &Product) -> Option<(Exact, Id<Unit>)> {
        Some((self.amount?, self.unit.unwrap_or(product.stock_unit)))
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

impl Picked<'_> {
    /// The pack size of the barcode that it was named by.
    pub fn pack(&self) -> Option<(Exact, Id<Unit>)> {
        self.barcode?.pack(self.product)
    }
}

pub fn find_active<'a>(master: &'a Master, reference: &str) -> Result<Picked<'a>> {
    let picked = find(master, reference)?;
    master.products.active(picked.product)?;
    Ok(picked)
}

pub fn find<'a>(master: &'a Master, reference: &str) -> Result<Picked<'a>> {
    look_up(master, reference)?.ok_or_else(|| master.products.no_match(reference))
}

/// With no loose step, for what deletes or merges.
pub fn find_strictly<'a>(master: &'a Master, reference: &str) -> Result<Picked<'a>> {
    as_given(master, reference)?.ok_or_else(|| master.products.no_strict_match(reference))
}

pub fn look_up<'a>(master: &'a Master, reference: &str) -> Result<Option<Picked<'a>>> {
    if let Some(picked) = as_given(master, reference)? {
        return Ok(Some(picked));
    }
    let found = master.products.loosely(reference)?;
    Ok(found.inspect(|product| master.products.note(reference, product)).map(Picked::from))
}

/// As [`look_up`], but never by part of the name.
pub fn by_same_words<'a>(master: &'a Master, reference: &str) -> Result<Option<Picked<'a>>> {
    match as_given(master, reference)? {
        None => Ok(master.products.by_same_words(reference)?.map(Picked::from)),
        picked => Ok(picked),
    }
}

/// What [`look_up`] would find, for a guess that must not appear in `matched`.
pub fn peek<'a>(master: &'a Master, reference: &str) -> Option<Picked<'a>> {
    let loosely = || master.products.loosely(reference).ok()?.map(Picked::from);
    as_given(master, reference).ok()?.or_else(loosely)
}

/// Barcodes are compared here, because Grocy's own look-up decodes and folds them wrongly.
fn as_given<'a>(master: &'a Master, reference: &str) -> Result<Option<Picked<'a>>> {
    let products = &master.products;
    if let Some(product) = products.by_id_or_name(reference)? {
        let is_named_so = |it: &&Product| it.id != product.id && it.name == reference.trim();
        if let Some(other) =
            names::explicit_id::<()>(reference).and_then(|_| products.iter().find(is_named_so))
        {
            master.notes.warn(format!(
                "\"{}\" was taken as the id of {}. The product of that name is {}; rename it.",
                other.name,
                product.name,
                other.id.reference()
            ));
        }
        return Ok(Some(product.into()));
    }
    if let Some((id, stock_id)) = grocycode(reference) {
        let product = products.by_id(id).ok_or_else(|| names::missing("product", id))?;
        return Ok(Some(Picked { product, barcode: None, stock_id }));
    }
    let barcodes = matching_barcodes(reference, &master.barcodes);
    let mut ids: Vec<Id<Product>> =
        barcodes.iter().map(|barcode| barcode.product).chain(names::bare_id(reference)).collect();
    ids.sort_unstable();
    ids.dedup();
    let found = ids.into_iter().filter_map(|id| products.by_id(id)).collect();
    Ok(products.only(reference, found)?.map(|product| Picked {
        product,
        barcode: barcodes.into_iter().find(|barcode| barcode.product == product.id),
        stock_id: None,
    }))
}

fn grocycode(reference: &str) -> Option<(Id<Product>, Option<String>)> {
    let code = reference.trim().to_lowercase();
    let mut parts = code.strip_prefix("grcy:p:")?.split(':');
    Some((Id::stored(parts.next()?.parse().ok()?), parts.next().map(str::to_owned)))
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

/// Inactive ones too.
pub fn children(master: &Master, parent: Id<Product>) -> impl Iterator<Item = &Product> {
    master.products.iter().filter(move |child| child.parent == Some(parent))
}

/// Whose stock a call about this product may concern.
pub fn with_children(master: &Master, parent: Id<Product>) -> Vec<Id<Product>> {
    [parent].into_iter().chain(children(master, parent).map(|child| child.id)).collect()
}

/// Products that stand in for one, each with how many of its stock units make one of that one's.
pub type Family<'a> = Vec<(&'a Product, Exact)>;

/// The product, then the active children that convert from its stock unit. Grocy would count any
/// other child 1:1, whatever its unit.
pub fn family<'a>(master: &'a Master, product: &'a Product) -> Family<'a> {
    let mut family = vec![(product, Exact::ONE)];
    for child in children(master, product.id).filter(|child| child.is_current) {
        match quantity::ratio(master, child, product.stock_unit, child.stock_unit) {
            Ok(ratio) => family.push((child, ratio)),
            Err(_) => master.notes.warn(format!(
                "{} does not count as {}: their units have no conversion.",
                child.name, product.name
            )),
        }
    }
    family
}

/// What Grocy counts one stock unit of a member as, in its parent's: 1 if it knows no conversion.
pub fn grocys_factor(master: &Master, member: &Product, parent: &Product) -> f64 {
    if member.stock_unit == parent.stock_unit {
        return 1.0;
    }
    let factor =
        master.conversions.as_grocy_sees_it(member.id, member.stock_unit, parent.stock_unit);
    factor.map_or(1.0, Exact::float)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_product_is_found_by_any_of_its_codes() {
        let master = household();
        for (reference, expected, has_barcode) in [
            (" EGGS", Some(EGGS), false),
            ("0040000000017", Some(EGGS), true),
            ("40000000017", Some(EGGS), true),
            ("grcy:p:3", Some(FLOUR), false),
            ("2", Some(SUGAR), false),
            ("4000000001", None, false),
        ] {
            let found = look_up(&master, reference).unwrap();
            assert_eq!(found.as_ref().map(|it| it.product.id), expected, "{reference}");
            assert_eq!(found.is_some_and(|it| it.barcode.is_some()), has_barcode, "{reference}");
        }
        assert_eq!(find(&master, "GRCY:p:1:ab12").unwrap().stock_id.as_deref(), Some("ab12"));
    }

    #[test]
    fn a_family_leaves_out_a_child_that_does_not_convert() {
        let mut master = household();
        let members = |master: &Master| {
            family(master, &product(master, CHOCOLATE))
                .iter()
                .map(|(it, ratio)| (it.id, ratio.to_string()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            members(&master),
            [(CHOCOLATE, "1".into()), (DARK, "1".into()), (CHIPS, "100".into())]
        );
        master.conversions = crate::model::Conversions::default().into();
        assert_eq!(members(&master).len(), 2);
        assert!(warnings(&master).contains("Chocolate chips does not count as Chocolate"));
    }
}
