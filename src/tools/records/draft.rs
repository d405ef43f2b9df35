//! A record as it will be: the stored row with the requested changes laid over it.

use serde_json::Map;

use super::parse;
use super::store::{Column, Store};
use crate::catalog::{Field, Kind, Write};
use crate::tools::household::{Product, Purpose};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Assignment {
    name: String,
    value: Option<String>,
}

pub struct Draft<'a> {
    pub store: &'a Store<'a>,
    pub before: Option<Row>,
    pub row: Row,
    changed: Vec<&'static Field>,
    /// As it was typed: a barcode says more than the product's id.
    product_reference: Option<String>,
    /// A null clears one.
    pub user_values: Map<String, Value>,
}

impl<'a> Draft<'a> {
    pub fn new(store: &'a Store<'a>, before: Option<Row>) -> Self {
        Self {
            store,
            row: before.clone().unwrap_or_default(),
            before,
            changed: Vec::new(),
            product_reference: None,
            user_values: Map::new(),
        }
    }

    pub fn is_new(&self) -> bool {
        self.before.is_none()
    }

    pub fn changes(&self, column: &str) -> bool {
        self.changed.iter().any(|field| field.name == column)
    }

    pub fn changes_any(&self, columns: &[&str]) -> bool {
        columns.iter().any(|column| self.changes(column))
    }

    pub fn changes_columns(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn lacks(&self, column: &str) -> bool {
        self.row.get(column).is_null()
    }

    pub fn loses(&self, column: &str) -> bool {
        self.lacks(column) && self.before.as_ref().is_some_and(|row| !row.get(column).is_null())
    }

    pub fn set(&mut self, column: &str, value: impl Into<Value>) {
        self.row.set(column, value);
        self.changed.extend(self.store.entity.field(column).filter(|_| !self.changes(column)));
    }

    pub fn set_if_lacking(&mut self, column: &str, value: impl Into<Value>) {
        if self.lacks(column) {
            self.set(column, value);
        }
    }

    /// Notes every problem; the caller stops at [`Call::checked`].
    pub async fn assign(&mut self, assignments: &Batch<Assignment>) {
        let (store, call) = (self.store, self.store.call);
        let (mut seen, mut amounts) = (Vec::new(), Vec::new());
        for (_, Assignment { name, value }) in assignments.lines() {
            let Some(column) =
                call.check(store.column(name).and_then(|column| self.writable(column)))
            else {
                continue;
            };
            if seen.contains(&column.name().to_owned()) {
                call.refuse(invalid(format!("{} is given twice. Give it once.", column.name())));
            }
            seen.push(column.name().to_owned());
            if column.name() == "product_id" {
                self.product_reference = value.clone();
            }
            match (column, value) {
                // An empty value is an absent one; only clear_fields removes what is stored.
                (_, None) => {}
                (
                    Column::Own(field @ Field { kind: Kind::Amount(_) | Kind::Size(_), .. }),
                    Some(typed),
                ) => amounts.push((field, typed)),
                (Column::Own(field), Some(typed)) => call
                    .check(store.parse(field, typed).await)
                    .into_iter()
                    .for_each(|value| self.set(field.name, value)),
                (Column::User(field), Some(typed)) => {
                    self.user_values.extend(
                        call.check(field.parse(call, typed).await)
                            .map(|value| (field.name.clone(), value.into())),
                    );
                }
            }
        }
        // An amount's meaning depends on the product and unit beside it.
        if call.checked().is_ok() {
            for (field, typed) in amounts {
                call.check(self.set_amount(field, typed).await);
            }
        }
    }

    pub fn clear(&mut self, typed: &str) -> Result<()> {
        let store = self.store;
        match self.writable(store.column(typed)?)? {
            column
                if self.changes(column.name()) || self.user_values.contains_key(column.name()) =>
            {
                return Err(invalid(format!(
                    "{} is both set and cleared. Choose one.",
                    column.name()
                )));
            }
            Column::Own(Field { is_required: true, name, .. }) => {
                return Err(invalid(format!("{name} is required, so it cannot be cleared.")));
            }
            Column::Own(field) => self.set(field.name, field.default),
            Column::User(field) if field.is_required => {
                return Err(invalid(format!(
                    "{} is required, so it cannot be cleared.",
                    field.name
                )));
            }
            Column::User(field) => drop(self.user_values.insert(field.name.clone(), Value::Null)),
        }
        Ok(())
    }

    fn writable<'c>(&self, column: Column<'c>) -> Result<Column<'c>> {
        let Column::Own(field) = column else { return Ok(column) };
        let cause = match field.write {
            Write::Never => "is read-only",
            Write::OnCreate if !self.is_new() => "cannot be changed once the record exists",
            _ => return Ok(column),
        };
        Err(invalid(format!(
            "{} {cause}{}.",
            field.name,
            if field.note.is_empty() { String::new() } else { format!(" ({})", field.note) }
        )))
    }

    /// The product whose stock unit this record's amounts count.
    pub fn product(&self) -> Option<Product> {
        if self.store.entity.name == "products" {
            return self.row.integer("qu_id_stock").map(|_| Product::from(self.row.clone()));
        }
        self.store.measures?.0.by_id(self.row.integer("product_id")).cloned()
    }

    /// Takes "2 kg", or "2" beside a unit field in the same call, or "2" alone for stock units.
    pub async fn set_amount(&mut self, field: &'static Field, typed: &str) -> Result<()> {
        let call = self.store.call;
        let (digits, typed_unit) = split_unit(typed);
        if let Kind::Size(column) = field.kind {
            if let Some(unit) = typed_unit {
                self.set(column, call.units().await?.find_unit(&unit)?.id);
            }
            self.set(field.name, self.store.parse(field, digits).await?);
            return Ok(());
        }
        let unit_field = if let Kind::Amount(unit_field) = field.kind { unit_field } else { None };
        let amount = Number::from(digits).not_negative(field.name)?;
        let beside = unit_field
            .filter(|column| self.changes(column))
            .and_then(|column| self.row.integer(column))
            .map(|id| format!("#{id}"));
        let unit = typed_unit.or(beside);
        let Some(product) =
            self.product().filter(|_| !self.row.flag("only_check_single_unit_in_stock"))
        else {
            match (unit_field, unit) {
                (Some(column), Some(unit)) => {
                    self.set(column, call.units().await?.find_unit(&unit)?.id)
                }
                (None, Some(_)) => {
                    return Err(invalid(format!(
                        "{} has a unit, but there is no product to convert it for.",
                        field.name
                    )));
                }
                _ => {}
            }
            self.set(field.name, number::sent(amount));
            return Ok(());
        };
        let purpose = if self.store.entity.name == "shopping_items" {
            Purpose::Buying
        } else {
            Purpose::Other
        };
        let picked = match &self.product_reference {
            Some(reference) => call.product(reference).await?,
            None => (&product).into(),
        };
        let quantity = call.measure(&picked, amount, unit.as_deref(), purpose).await?;
        if let Some(column) = unit_field
            .filter(|column| unit.is_some() || self.lacks(column) || self.changes("product_id"))
        {
            self.set(column, call.display_unit(&product, &quantity).await?);
        }
        self.set(field.name, number::sent(quantity.in_stock_units()));
        Ok(())
    }

    pub fn request_body(&self) -> Value {
        self.changed
            .iter()
            .map(|field| (field.name, parse::sent(field.kind, self.row.get(field.name))))
            .collect()
    }

    /// `key` is the record's id, or what stands in for it on a stock entry.
    pub async fn write_user_values(
        &self,
        key: impl std::fmt::Display,
        only: impl Fn(&Value) -> bool,
    ) -> Result<()> {
        let values: Map<String, Value> = self
            .user_values
            .iter()
            .filter(|(_, value)| only(value))
            .map(|(name, value)| (name.clone(), parse::sent(Kind::Text, value)))
            .collect();
        if values.is_empty() {
            return Ok(());
        }
        self.store
            .call
            .write(routes::SET_USER_FIELDS.at(self.store.owner()).at(key).clearing(values.into()))
            .await
    }

    /// Writes an edit of an existing record's own columns and user fields.
    pub async fn write_changes(&self) -> Result<()> {
        if self.changes_columns() {
            let request = routes::UPDATE_OBJECT
                .at(self.store.entity.table)
                .at(self.row.id())
                .clearing(self.request_body());
            self.store.call.write::<()>(request).await?;
        }
        self.write_user_values(self.row.id(), |_| true).await
    }

    /// Reads the record back, verifies every change against it, and returns it for the result.
    pub async fn confirm(&self, id: Id) -> Value {
        let (store, call) = (self.store, self.store.call);
        let Some(stored) = call.read_back(store.get(id).await) else { return json!({"id": id}) };
        let is_same = |name: &str, meant: &Row, stored: &Row| {
            meant.text(name) == stored.text(name)
                || meant
                    .number(name)
                    .zip(stored.number(name))
                    .is_some_and(|(a, b)| number::same(a, b))
        };
        let (meant_values, stored_values) =
            (Row(self.user_values.clone()), stored.nested("userfields"));
        call.verify(
            self.changed.iter().all(|field| is_same(field.name, &self.row, &stored))
                && self.user_values.keys().all(|name| is_same(name, &meant_values, &stored_values)),
        );
        let changed: Vec<Column<'_>> =
            self.changed.iter().map(|field| Column::Own(field)).collect();
        let summary = joined(store.brief(&stored), store.summary(&stored, &[]));
        // A field that was set to its default would otherwise not show.
        if self.is_new() { summary } else { joined(summary, store.summary(&stored, &changed)) }
    }
}

fn split_unit(typed: &str) -> (&str, Option<String>) {
    let split = typed
        .find(char::is_alphabetic)
        .filter(|at| *at > 0 && number::parse("", typed).is_err())
        .map(|at| typed.split_at(at));
    split.map_or((typed, None), |(digits, unit)| (digits, Some(unit.to_owned())))
}
