use super::track_record::{Summary, TrackRecord};
use crate::grocy::{Loader, PricePaid, Row};
use crate::model::Barcode;
use crate::model::prices::Price;
use crate::model::stock::{Entry, Stocked};
use crate::rules::fields::{self, Shown};
use crate::tools::page::text_part;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ProductGet {
    product: String,
    /// Where to go on in a long text that was cut.
    text_offset: Option<i64>,
}

pub struct Data {
    product: Product,
    /// With its description and user values.
    row: Row,
    shelf: Shelf,
    barcodes: Vec<Barcode>,
    prices: Vec<PricePaid>,
    past: TrackRecord,
}

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    stock: Measured,
    sum_of_children: Option<bool>,
    active: Option<bool>,
    purchase_unit: Option<String>,
    location: Option<String>,
    group: Option<String>,
    store: Option<String>,
    parent: Option<Brief>,
    min_stock: Option<Exact>,
    due_type: &'static str,
    shelf_life_days: Option<Days>,
    days_after_opening: Option<Days>,
    days_in_freezer: Option<Days>,
    days_after_thawing: Option<Days>,
    tare_weight: Option<Exact>,
    calories: Option<Exact>,
    picture: Option<String>,
    #[serde(flatten)]
    summary: Summary,
    locations: Vec<Stocked>,
    entries: Option<Listing>,
    children: Option<Listing>,
    barcodes: Option<Listing>,
    conversions: Option<Listing>,
    prices: Option<Listing>,
    user_fields: Shown,
    description: String,
    text_offset: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Days {
    Never,
    #[serde(untagged)]
    Count(i64),
}

#[derive(Serialize)]
struct ShownEntry {
    entry: Id<Entry>,
    /// With `unit`, for an entry of a child.
    product: Option<String>,
    amount: Exact,
    unit: Option<String>,
    due: Option<String>,
    location: Option<String>,
    opened: Option<bool>,
    purchased: Option<Date>,
    unit_price: Option<Exact>,
    store: Option<String>,
    note: Option<String>,
}

#[derive(Serialize)]
struct ShownPrice<'a> {
    #[serde(flatten)]
    paid: &'a PricePaid,
    #[serde(flatten)]
    price: Option<Price>,
}

#[derive(Serialize)]
struct ShownBarcode<'a> {
    barcode: &'a str,
    pack: Option<String>,
}

#[derive(Serialize)]
struct Convertible {
    #[serde(flatten)]
    unit: Brief,
    stock_units: Exact,
    maybe_placeholder: Option<bool>,
}

impl ReadTool for ProductGet {
    const NAME: &'static str = "product_get";
    const DESCRIPTION: &'static str = "One product in detail, by name or barcode. \
        Places, settings, entries, conversions, prices.";
    type Data = Data;
    type Answer = Details;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let (names, tables) = (Names::of_products([self.product.as_str()]), [&catalog::STORES]);
        let (mut household, named) = grocy.household_naming(&names, &tables).await?;
        together!(
            shelf = grocy.add_stock(&mut household, &named),
            barcodes = grocy.among(catalog::BARCODES.rows(), columns::PRODUCT, &named),
            row = grocy.among::<Row, _>(catalog::PRODUCTS.rows(), columns::ID, &named),
        );
        let product = products::find(&household, &self.product)?.product.clone();
        let (row, family) = (row.into_iter().next().unwrap_or_default(), shelf.products());
        let mut tables = Vec::from_iter(product.group.map(|_| &catalog::GROUPS));
        tables.extend(fields::has_user_values(&row).then_some(&catalog::USER_FIELDS));
        together!(
            past = TrackRecord::read(grocy, &family),
            prices = prices(grocy, &product),
            _tables = grocy.add_tables(&mut household, &tables),
        );
        Ok((household, Data { product, row, shelf, barcodes, prices, past }))
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Details> {
        let Data { product, row, shelf, barcodes, prices, past } = &data;
        let (id, units) = (product.id, &household.units);
        if quantity::path(household, product, product.purchase_unit, product.stock_unit).is_none() {
            household.notes.warn(
                quantity::no_conversion(
                    household,
                    product,
                    product.purchase_unit,
                    product.stock_unit,
                )
                .message
                .to_string(),
            );
        }
        let stock = |id| Measured::new(household, id, shelf.total(id));
        let members = products::stood_for(household, product);
        let pooled = shelf.pooled(product, &members, |_, _| true);
        let mut entries: Vec<_> = members.iter().flat_map(|(it, _)| shelf.entries(it.id)).collect();
        entries.sort_by_key(|entry| entry.use_order(product));
        let entries = entries.into_iter().map(|entry| shown_entry(household, product, entry));
        let barcodes = barcodes.iter().map(|barcode| ShownBarcode {
            barcode: &barcode.code,
            pack: barcode.pack(product).map(|(size, unit)| units.spell(size, unit)),
        });
        let convertible =
            units.iter().filter(|unit| unit.id != product.stock_unit).filter_map(|unit| {
                let path = quantity::path(household, product, unit.id, product.stock_unit)?;
                Some(Convertible {
                    unit: unit.brief(),
                    stock_units: path.ratio,
                    maybe_placeholder: when_true(path.doubtful.is_some()),
                })
            });
        let days = |days: i64| {
            (days != 0).then_some(if days < 0 { Days::Never } else { Days::Count(days) })
        };
        let (description, text_offset) =
            text_part(&text::from_html(&row.value(columns::DESCRIPTION)), self.text_offset)?;
        Ok(Details {
            stock: Measured::new(household, id, pooled.total(id)),
            sum_of_children: when_true(members.len() > 1),
            active: (!product.is_current).then_some(false),
            purchase_unit: units.name_of(product.purchase_unit),
            location: household.locations.name_of(product.location),
            group: household.groups.name_of(product.group),
            store: household.stores.name_of(row.get(columns::STORE)),
            parent: household.products.by_id(product.parent).map(Named::brief),
            min_stock: product.min_stock.unless_zero(),
            due_type: if product.expires { "expiry" } else { "best_before" },
            shelf_life_days: days(product.shelf_life_days),
            days_after_opening: days(product.opened_days),
            days_in_freezer: days(product.freezer_days),
            days_after_thawing: days(product.thawed_days),
            tare_weight: product.tare,
            calories: product.calories,
            picture: row.get(columns::PICTURE),
            summary: past.summary(household, product, shelf),
            locations: pooled.by_location(household, id),
            entries: group_within(4_000, entries),
            children: group(products::children(household, id).map(|child| stock(child.id))),
            barcodes: group(barcodes),
            conversions: group(convertible),
            prices: group_within(
                900,
                prices.iter().map(|paid| ShownPrice {
                    paid,
                    price: Price::beside(household, product, paid.unit_price),
                }),
            ),
            user_fields: fields::user_values(household, Records::plain(&catalog::PRODUCTS), row),
            description,
            text_offset,
        })
    }
}

fn shown_entry(household: &Household, product: &Product, entry: &Entry) -> ShownEntry {
    let child = household.products.by_id(entry.product).filter(|owner| owner.id != product.id);
    ShownEntry {
        entry: entry.id,
        product: child.map(|child| child.name.clone()),
        unit: household.units.name_of(child.map(|child| child.stock_unit)),
        amount: entry.amount,
        due: dates::shown_due(entry.due),
        location: household.locations.name_of(entry.location),
        opened: when_true(entry.is_open),
        purchased: entry.purchased,
        unit_price: entry.price,
        store: household.stores.name_of(entry.store),
        note: entry.note.as_ref().map(|note| text::clipped(note, 200)),
    }
}

async fn prices(grocy: Loader<'_>, product: &Product) -> Result<Vec<PricePaid>> {
    if !product.is_current {
        return Ok(Vec::new());
    }
    match grocy.prices(product.id).await {
        Err(problem) if problem.code == Code::ResponseTooLarge => {
            grocy
                .call
                .notes
                .warn("Its price history is too long to read at once; history pages through it.");
            Ok(Vec::new())
        }
        prices => prices,
    }
}

#[cfg(test)]
#[path = "product_get_test.rs"]
mod tests;
