//! Rows as results: names beside ids, units beside amounts, HTML as text.

use serde_json::{Map, Value, json};

use super::AnyField;
use super::parse::link_with_title;
use crate::catalog::{self, Field, Kind};
use crate::grocy::columns::{
    AMOUNT, ANY_AMOUNT, ID, NAME, NOTE, OWNER, PRICE, PRODUCT, UNIT, USER_VALUES,
};
use crate::grocy::{CUSTOM_PREFIX, Draft, Records, Row, directory, files};
use crate::model::prices::PriceUnit;
use crate::model::{Household, UserField, quantity};
use crate::rules::{amounts, lookup};
use crate::values::{Exact, Id, dates, text};

const SUMMARY_TEXT: usize = 200;

/// A record's fields by name.
pub type Shown = Map<String, Value>;

/// For a list: the chosen fields, or else whatever differs from its default. Long texts are cut.
pub fn summary(
    household: &Household,
    records: &Records,
    row: &Row,
    chosen: &[AnyField<'_>],
) -> Shown {
    let is_default = |field: &AnyField<'_>| matches!(field, AnyField::Own(own) if own.default.is_some() && row.text(own.name).as_deref() == own.default);
    let fields: Vec<AnyField<'_>> = match chosen {
        [] => super::all(records).filter(|field| !is_default(field)).collect(),
        _ => records
            .entity
            .field(NAME.0)
            .map(AnyField::Own)
            .into_iter()
            .chain(chosen.iter().copied())
            .collect(),
    };
    shown(household, records, row, &fields, |long| text::clipped(long, SUMMARY_TEXT))
}

/// A summary that has a name, whatever the record goes by.
pub fn named_summary(household: &Household, records: &Records, row: &Row) -> Shown {
    let brief = lookup::brief(household, records, row);
    let mut fields =
        Shown::from_iter([(ID.0.into(), brief.id.into()), (NAME.0.into(), brief.name.into())]);
    fields.extend(summary(household, records, row, &[]));
    fields
}

/// What an edit overwrites. A result has no empty fields, so those are listed in `empty`.
pub fn before(household: &Household, draft: &Draft) -> Shown {
    let Some(row) = &draft.before else { return Shown::new() };
    let is_changed = |field: &AnyField<'_>| match field {
        AnyField::Own(own) => draft.changes(own.name),
        AnyField::User(user) => draft.user_values().contains_key(&user.name),
    };
    let changed: Vec<_> = super::all(&draft.records).filter(is_changed).collect();
    let mut old =
        shown(household, &draft.records, row, &changed, |long| text::clipped(long, SUMMARY_TEXT));
    old.shift_remove(ID.0);
    let empty = old.iter().filter(|(_, value)| value.is_null()).map(|(name, _)| name.clone());
    old.insert("empty".into(), empty.collect());
    old
}

pub fn shown(
    household: &Household,
    records: &Records,
    row: &Row,
    fields: &[AnyField<'_>],
    mut cut: impl FnMut(&str) -> String,
) -> Shown {
    let mut shown = Shown::from_iter([(ID.0.into(), row.id::<()>().into())]);
    for field in fields {
        let value = match value(household, row, *field) {
            Value::String(text) => cut(&text).into(),
            value => value,
        };
        let has_amount = matches!(field, AnyField::Own(Field { kind: Kind::Amount(_), .. }))
            && value.is_number()
            && value != 0;
        shown.insert(field.name().to_owned(), value);
        if has_amount && *records.entity != catalog::PRODUCTS {
            shown.insert("amount_unit".into(), amount_unit(household, row).into());
        }
    }
    show_as_taken(household, records, row, &mut shown);
    shown
}

/// A price and a listed pack are shown in the unit that a bare number would count, so that a figure
/// can be sent back.
fn show_as_taken(household: &Household, records: &Records, row: &Row, shown: &mut Shown) {
    let has = |name: &str| shown.get(name).is_some_and(Value::is_number);
    let has_price = *records.entity == catalog::ENTRIES && has(PRICE.0);
    let has_amount = *records.entity == catalog::SHOPPING_ITEMS && has(AMOUNT.0);
    let product = row.get(PRODUCT).filter(|_| has_price || has_amount);
    let Some(product) = household.products.by_id(product) else { return };
    if has_price {
        let unit = PriceUnit::of_noted(household, product, row.get(NOTE).as_deref());
        shown.insert(PRICE.0.into(), json!(row.value(PRICE) * unit.size));
        shown.insert("price_unit".into(), unit.name.into());
    } else if let Some(pack) = amounts::listed_pack(household, records.entity, row) {
        let (packs, _) = quantity::expressed(household, product, row.value(AMOUNT), pack);
        shown.insert(AMOUNT.0.into(), json!(packs));
        shown.insert("amount_unit".into(), household.units.name_of(pack).into());
    }
}

/// The unit that the stored amount counts, which need not be the one in `qu_id`.
fn amount_unit(household: &Household, row: &Row) -> Option<String> {
    let product = household.products.by_id(row.get(PRODUCT)).filter(|_| !row.value(ANY_AMOUNT));
    household.units.name_of(product.map(|product| product.stock_unit).or(row.get(UNIT)))
}

/// A value that does not fit its type is shown as Grocy has it.
pub fn value(household: &Household, row: &Row, field: AnyField<'_>) -> Value {
    let Field { name, kind, default, .. } = match field {
        AnyField::Own(field) => field,
        AnyField::User(field) => return user_value(field, &row.value(USER_VALUES)),
    };
    let person = |id: Id| json!({"id": id, "name": household.people.name_of(id.cast())});
    let typed = match *kind {
        _ if row.raw(name).is_null() => return Value::Null,
        Kind::Flag => row.cell::<bool>(name).map(Value::from),
        Kind::Integer(..) | Kind::Number | Kind::Money | Kind::Price | Kind::Positive | Kind::Size(_) | Kind::Amount(_) => figure(row, name),
        Kind::Html => row.text(name).map(|html| text::from_html(&html).into()),
        Kind::Due => dates::shown_due(row.cell(name)).map(Value::from),
        Kind::Moment => row.cell(name).map(|moment| dates::shown_moment(moment).into()),
        Kind::Reference(..) if default.is_some() && row.text(name).as_deref() == *default => return Value::Null,
        Kind::Reference(target, _) => row
            .cell(name)
            .map(|id: Id| json!({"id": id, "name": directory(household, target).and_then(|it| it.name(id))})),
        Kind::Person => row.cell(name).map(person),
        Kind::People => row.text(name).map(|ids| {
            ids.split(',').filter_map(|id| id.trim().parse().ok()).map(Id::stored).map(person).collect()
        }),
        _ if *name == OWNER.0 => row.text(name).map(|owner| tool_name_of(&owner).into()),
        _ => row.text(name).map(Value::from),
    };
    typed.unwrap_or_else(|| row.raw(name).clone())
}

fn figure(row: &Row, name: &str) -> Option<Value> {
    row.cell::<Exact>(name).map(|number| json!(number))
}

fn tool_name_of(owner: &str) -> &str {
    let renamed =
        catalog::ENTITIES.iter().find(|entity| entity.table == owner).map(|entity| entity.name);
    renamed.or(owner.strip_prefix(CUSTOM_PREFIX)).unwrap_or(owner)
}

pub fn has_user_values(row: &Row) -> bool {
    !row.value(USER_VALUES).0.values().all(Value::is_null)
}

/// The user fields of a row that was read with them.
pub fn user_values(household: &Household, records: Records, row: &Row) -> Shown {
    let values = row.value(USER_VALUES);
    if !has_user_values(row) {
        return Shown::new();
    }
    let shown = |field: UserField| match user_value(&field, &values) {
        Value::String(long) => (field.name, text::clipped(&long, 500).into()),
        value => (field.name, value),
    };
    records.with_user_fields(household).user_fields.into_iter().map(shown).collect()
}

/// Grocy keeps every value as a string.
fn user_value(field: &UserField, values: &Row) -> Value {
    let Some(stored) = values.text(&field.name) else { return Value::Null };
    let typed = match field.kind.as_str() {
        "checkbox" => values.cell::<bool>(&field.name).map(Value::from),
        "number-integral" | "number-decimal" | "number-currency" => figure(values, &field.name),
        "preset-checklist" => Some(stored.split(',').collect()),
        "link-with-title" => {
            link_with_title(&stored).map(|(title, link)| json!({"title": title, "link": link}))
        }
        "file" | "image" => files::name_in_field(&stored).map(Value::from),
        _ => None,
    };
    typed.unwrap_or_else(|| stored.into())
}
