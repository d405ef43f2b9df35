//! Products, their families, and finding one by name, id, barcode or Grocycode.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::codes::{self, Grocycode, Gs1};
use super::kinds::{Group, Store};
use super::named::named;
use super::{Household, Location, Named, Table, Unit, coverage, names, quantity};
use crate::model::RecordKind;
use crate::problem::{Code, Problem, Result, invalid};
use crate::values::text::quoted;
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
    pub consume_unit: Option<Id<Unit>>,
    pub price_unit: Option<Id<Unit>>,
    /// What Grocy's buttons take, if that was set.
    pub quick_consume: Option<Exact>,
    pub quick_open: Option<Exact>,
    pub store: Option<Id<Store>>,
    pub created: Option<Date>,
    /// When a count last confirmed its stock without changing it.
    pub checked: Option<Date>,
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
    /// Grocy demands a usual place. Where none was given, a stand-in is stored both as that and as
    /// the place to use from, which says nothing otherwise. It counts until the product is stocked.
    pub fn may_be_unplaced(&self) -> bool {
        self.location.is_some() && self.consume_location == self.location
    }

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

#[derive(Clone, Default)]
pub struct Barcode {
    pub id: Id<Self>,
    pub product: Id<Product>,
    pub code: String,
    /// The pack size. Unlike Grocy's other amounts it counts `unit`, not stock units.
    pub amount: Option<Exact>,
    pub unit: Option<Id<Unit>>,
    pub store: Option<Id<Store>>,
    /// Of one pack.
    pub last_price: Option<Exact>,
    pub note: Option<String>,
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
    /// It was found by a receipt's label, but typed as people write names. So it has no pack size.
    pub is_by_word: bool,
    /// From the Grocycode on one entry's label.
    pub stock_id: Option<String>,
    /// From a GS1 string: the date on the pack, and what one pack weighs.
    pub due: Option<Date>,
    pub net_grams: Option<Exact>,
}

impl<'a> From<&'a Product> for Picked<'a> {
    fn from(product: &'a Product) -> Self {
        Self {
            product,
            barcode: None,
            is_by_word: false,
            stock_id: None,
            due: None,
            net_grams: None,
        }
    }
}

impl Picked<'_> {
    /// The pack size of the barcode that it was named by.
    pub fn pack(&self) -> Option<(Exact, Id<Unit>)> {
        self.barcode.filter(|_| !self.is_by_word)?.pack(self.product)
    }
}

pub fn find_active<'a>(household: &'a Household, reference: &str) -> Result<Picked<'a>> {
    let picked = find(household, reference)?;
    household.products.active(picked.product)?;
    Ok(picked)
}

pub fn find<'a>(household: &'a Household, reference: &str) -> Result<Picked<'a>> {
    look_up(household, reference)?.ok_or_else(|| no_match(household, reference))
}

/// For a reference that [`look_up`] did not find.
pub fn no_match(household: &Household, reference: &str) -> Problem {
    let is_code = !reference.contains(char::is_alphabetic);
    let barcodes: &[Barcode] = if is_code { &household.barcodes } else { &[] };
    let weighed = barcodes.iter().filter(|it| codes::may_be_weighed(reference, &it.code));
    let mut candidates = owners(household, weighed.map(|it| it.product));
    candidates.retain(|product| product.is_current);
    if candidates.is_empty() {
        return household.products.no_match(reference);
    }
    let problem = Code::NoMatch.because(format!(
        "No product has the barcode {}. It may be from a shop's scale, with a price or weight in it. \
         If a candidate is meant, repeat with its name and the amount.",
        quoted(reference)
    ));
    household.products.offering(problem, candidates)
}

/// With no loose step, for what deletes or merges.
pub fn find_strictly<'a>(household: &'a Household, reference: &str) -> Result<Picked<'a>> {
    as_given(household, reference)?.ok_or_else(|| household.products.no_strict_match(reference))
}

pub fn look_up<'a>(household: &'a Household, reference: &str) -> Result<Option<Picked<'a>>> {
    let found = search(household, reference)?;
    let loose = found.as_ref().filter(|(_, is_loose)| *is_loose);
    loose.inspect(|(it, _)| household.products.note(reference, it.product));
    Ok(found.map(|(picked, _)| picked))
}

/// What [`look_up`] would find, for a guess that must not appear in `matched`.
pub fn peek<'a>(household: &'a Household, reference: &str) -> Option<Picked<'a>> {
    Some(search(household, reference).ok()??.0)
}

/// Says too whether it took a loose step. "egg" is a name, even if a receipt once said EGG for a sweet.
fn search<'a>(household: &'a Household, reference: &str) -> Result<Option<(Picked<'a>, bool)>> {
    let given = as_given(household, reference)?;
    if given.as_ref().is_some_and(|it| it.barcode.is_none() || reference.contains(char::is_numeric))
    {
        return Ok(given.map(|it| (it, false)));
    }
    let named = household.products.loosely(reference)?;
    let is_other = |named: &&Product| given.as_ref().is_none_or(|it| it.product.id != named.id);
    Ok(named.filter(is_other).map(|it| (it.into(), true)).or(given.map(|it| (it, false))))
}

/// By an id, a code or the name itself: all that books in a call that may create it.
pub fn exactly<'a>(household: &'a Household, reference: &str) -> Result<Option<Picked<'a>>> {
    Ok(as_given(household, reference)?.filter(|it| !it.is_by_word))
}

/// Barcodes are compared here, because Grocy's own look-up decodes and folds them wrongly.
fn as_given<'a>(household: &'a Household, reference: &str) -> Result<Option<Picked<'a>>> {
    let products = &household.products;
    if let Some(product) = products.by_id_or_name(reference)? {
        let is_named_so = |it: &&Product| it.id != product.id && it.name == reference.trim();
        let namesake = |_| products.loaded().iter().find(is_named_so);
        if let Some(other) = names::explicit_id::<()>(reference).and_then(namesake) {
            household.notes.warn(format!(
                "\"{}\" was taken as the id of {}. The product of that name is {}; rename it.",
                other.name,
                product.name,
                other.id.reference()
            ));
        }
        return Ok(Some(product.into()));
    }
    if let Some(code) = Grocycode::read(reference).filter(|code| code.kind == RecordKind::Product) {
        let id = Id::stored(code.id);
        let product = products.by_id(id).ok_or_else(|| names::missing(code.kind, id))?;
        return Ok(Some(Picked { stock_id: code.stock_id, ..product.into() }));
    }

    let (mut barcodes, gs1) =
        (matching_barcodes(reference, &household.barcodes), Gs1::read(reference));
    // A string that is stored whole names a product, not the pack that it was first read from.
    let gs1 = gs1.filter(|_| barcodes.is_empty());
    if let Some(gs1) = &gs1 {
        barcodes = matching_barcodes(&gs1.gtin, &household.barcodes);
    }

    let ids = barcodes.iter().map(|barcode| barcode.product).chain(names::bare_id(reference));
    let owners = owners(household, ids);
    if let Some(orphan) = barcodes.first().filter(|_| owners.is_empty()) {
        return Err(Code::NotFound.because(format!("The barcode {} belongs to a product that no longer exists. Remove it with record_delete (product_barcodes).", quoted(&orphan.code))));
    }

    Ok(products.only(reference, owners)?.map(|product| Picked {
        is_by_word: reference.contains(char::is_lowercase) && !reference.contains(char::is_numeric),
        barcode: barcodes.into_iter().find(|barcode| barcode.product == product.id),
        due: gs1.as_ref().and_then(|it| it.due),
        net_grams: gs1.and_then(|it| it.net_grams),
        ..product.into()
    }))
}

/// Each once.
fn owners(household: &Household, ids: impl Iterator<Item = Id<Product>>) -> Vec<&Product> {
    let ids: BTreeSet<_> = ids.collect();
    ids.into_iter().filter_map(|id| household.products.by_id(id)).collect()
}

/// The stored barcode that a receipt's label is, in whichever form.
pub fn barcode_of_label<'a>(household: &'a Household, label: &str) -> Option<&'a Barcode> {
    let first = |code: &str| matching_barcodes(code, &household.barcodes).first().copied();
    first(label).or_else(|| first(&Gs1::read(label)?.gtin))
}

fn matching_barcodes<'a>(reference: &str, barcodes: &'a Table<Barcode>) -> Vec<&'a Barcode> {
    let (folded, gtin) = (names::fold(reference), codes::gtin(reference));
    // A code sent as a number has lost its leading zeros, and scanners pad UPC codes with one.
    let digits = Some(folded.trim_start_matches('0'))
        .filter(|digits| digits.len() >= 5 && digits.bytes().all(|byte| byte.is_ascii_digit()));
    let namesakes = barcodes.namesakes(reference);
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<&'a Barcode> {
        barcodes.iter().filter(|it| test(&it.code)).collect()
    };
    let steps: [&dyn Fn() -> Option<Vec<&'a Barcode>>; 4] = [
        &|| Some(namesakes.iter().copied().filter(|it| it.code == reference.trim()).collect()),
        &|| Some(namesakes.clone()),
        &|| digits.map(|digits| those(&|code| digits == code.trim().trim_start_matches('0'))),
        &|| gtin.as_ref().map(|_| those(&|code| codes::gtin(code) == gtin)),
    ];
    steps.into_iter().filter_map(|step| step()).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Inactive ones too.
pub fn children(household: &Household, parent: Id<Product>) -> impl Iterator<Item = &Product> {
    coverage::require(household.families.has_id(parent), "child product");
    household.products.loaded().iter().filter(move |child| child.parent == Some(parent))
}

/// Whose stock a call about this product may concern.
pub fn with_children(household: &Household, parent: Id<Product>) -> Vec<Id<Product>> {
    [parent].into_iter().chain(children(household, parent).map(|child| child.id)).collect()
}

/// Products that stand in for one, each with how many of its stock units make one of that one's.
pub type Family<'a> = Vec<(&'a Product, Exact)>;

/// The product, then the active children that convert from its stock unit. Grocy would count any
/// other child 1:1, whatever its unit.
pub fn family<'a>(household: &'a Household, product: &'a Product) -> Family<'a> {
    let mut family = vec![(product, Exact::ONE)];
    for child in children(household, product.id).filter(|child| child.is_current) {
        match quantity::ratio(household, child, product.stock_unit, child.stock_unit) {
            Ok(ratio) => family.push((child, ratio)),
            Err(_) => household.notes.warn(format!(
                "{} does not count as {}: their units have no conversion.",
                child.name, product.name
            )),
        }
    }
    family
}

/// Whose stock is this product's: its family's if it can hold none of its own.
pub fn stood_for<'a>(household: &'a Household, product: &'a Product) -> Family<'a> {
    if product.holds_no_stock { family(household, product) } else { vec![(product, Exact::ONE)] }
}

/// What Grocy counts one stock unit of a member as, in its parent's: 1 if it knows no conversion.
pub fn grocys_factor(household: &Household, member: &Product, parent: &Product) -> f64 {
    if member.stock_unit == parent.stock_unit {
        return 1.0;
    }
    let factor =
        household.conversions.as_grocy_sees_it(member.id, member.stock_unit, parent.stock_unit);
    factor.map_or(1.0, Exact::float)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_product_is_found_by_any_of_its_codes() {
        let household = household();
        for (reference, expected, has_barcode) in [
            (" EGGS", Some(EGGS), false),
            ("0040000000017", Some(EGGS), true),
            ("40000000017", Some(EGGS), true),
            ("grcy:p:3", Some(FLOUR), false),
            ("2", Some(SUGAR), false),
            ("4000000001", None, false),
        ] {
            let found = look_up(&household, reference).unwrap();
            assert_eq!(found.as_ref().map(|it| it.product.id), expected, "{reference}");
            assert_eq!(found.is_some_and(|it| it.barcode.is_some()), has_barcode, "{reference}");
        }
        assert_eq!(find(&household, "GRCY:p:1:ab12").unwrap().stock_id.as_deref(), Some("ab12"));
    }

    #[test]
    fn a_name_wins_over_a_label_and_a_gs1_string_says_more() {
        let mut household = household();
        for (id, code) in [(3, "OLIVE OILS"), (4, "9506000134352"), (5, "042100005264")] {
            let (id, code) = (Id::stored(id), code.into());
            household.barcodes.put(Barcode { id, code, product: EGGS, ..Barcode::default() });
        }
        assert_eq!(find(&household, "oil, olive").unwrap().product.name, "Olive oil");
        assert_eq!(find(&household, "olive oils").unwrap().product.name, "Olive oil");
        assert_eq!(find(&household, "04252614").unwrap().product.id, EGGS);
        let picked = find(&household, "(01)09506000134352(15)260309(3103)000620").unwrap();
        assert_eq!(
            (picked.product.id, picked.due, picked.net_grams),
            (EGGS, Some(day(3)), Some(exact("620")))
        );
    }

    #[test]
    fn a_family_leaves_out_a_child_that_does_not_convert() {
        let mut household = household();
        let members = |household: &Household| {
            family(household, &product(household, CHOCOLATE))
                .iter()
                .map(|(it, ratio)| (it.id, ratio.to_string()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            members(&household),
            [(CHOCOLATE, "1".into()), (DARK, "1".into()), (CHIPS, "100".into())]
        );
        household.conversions = crate::model::Conversions::new(Vec::new());
        assert_eq!(members(&household).len(), 2);
        assert!(warnings(&household).contains("Chocolate chips does not count as Chocolate"));
    }
}
