//! Rows as results: names beside ids, units beside amounts, HTML as text.

use serde_json::Map;

use super::directory::PEOPLE;
use super::store::{Column, Store};
use crate::catalog::{Field, Kind};
use crate::tools::page::text_part;
use crate::tools::prelude::*;

const SUMMARY_TEXT: usize = 200;

impl Store<'_> {
    pub(super) fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.entity.fields.iter().map(Column::Own).chain(self.user_fields.iter().map(Column::User))
    }

    /// For a list: the chosen columns, or else whatever differs from its default. Long texts are cut.
    pub fn summary(&self, row: &Row, chosen: &[Column<'_>]) -> Value {
        let is_default = |column: &Column<'_>| matches!(column, Column::Own(field) if field.default.is_some() && row.text(field.name).as_deref() == field.default);
        let columns: Vec<Column<'_>> = match chosen {
            [] => self.columns().filter(|column| !is_default(column)).collect(),
            chosen => self
                .entity
                .field("name")
                .map(Column::Own)
                .into_iter()
                .chain(chosen.iter().copied())
                .collect(),
        };
        self.fields(row, &columns, |text| text::clipped(text, SUMMARY_TEXT)).into()
    }

    /// Every field. Long texts continue at `text_offset`.
    pub fn in_full(
        &self,
        row: &Row,
        chosen: &[Column<'_>],
        text_offset: Option<i64>,
    ) -> Result<Value> {
        text_part("", text_offset)?;
        let columns: Vec<Column<'_>> =
            if chosen.is_empty() { self.columns().collect() } else { chosen.to_vec() };
        let mut continues = None;
        let mut fields = self.fields(row, &columns, |text| match text_part(text, None) {
            Ok((_, Some(_))) => {
                let (part, next) = text_part(text, text_offset).unwrap_or_default();
                continues = continues.or(next);
                part
            }
            _ => text.to_owned(),
        });
        fields.insert("text_offset".into(), continues.into());
        Ok(fields.into())
    }

    fn fields(
        &self,
        row: &Row,
        columns: &[Column<'_>],
        mut cut: impl FnMut(&str) -> String,
    ) -> Map<String, Value> {
        let mut fields = Map::from_iter([("id".to_owned(), row.id().into())]);
        for column in columns {
            let value = match self.value(row, *column) {
                Value::String(text) => cut(&text).into(),
                value => value,
            };
            let has_amount = matches!(column, Column::Own(Field { kind: Kind::Amount(_), .. }))
                && value.is_number()
                && value != 0;
            fields.insert(column.name().to_owned(), value);
            if has_amount && self.entity.name != "products" {
                fields.insert("amount_unit".into(), self.amount_unit(row).into());
            }
        }
        fields
    }

    /// The unit that the stored amount counts, which need not be the one in `qu_id`.
    fn amount_unit(&self, row: &Row) -> Option<String> {
        let (products, units) = self.measures?;
        let product = products
            .by_id(row.integer("product_id"))
            .filter(|_| !row.flag("only_check_single_unit_in_stock"));
        units.name_of(product.map(|product| product.stock_unit).or(row.integer("qu_id")))
    }

    /// A value that does not fit its type is shown as Grocy has it.
    pub(super) fn value(&self, row: &Row, column: Column<'_>) -> Value {
        let field = match column {
            Column::Own(field) => field,
            Column::User(field) => return field.shown(&row.nested("userfields")),
        };
        let name = field.name;
        let reference =
            |target: &str, id: Id| json!({"id": id, "name": self.directory.name(target, Some(id))});
        let typed = match field.kind {
            _ if row.get(name).is_null() => return Value::Null,
            Kind::Flag => Some(row.flag(name).into()),
            Kind::Integer(..) | Kind::Number | Kind::Positive | Kind::Size(_) | Kind::Amount(_) => {
                row.number(name).map(figure)
            }
            Kind::Html => row.text(name).map(|html| text::from_html(&html).into()),
            Kind::Due => dates::shown_due(row.date(name)).map(Value::from),
            Kind::Moment => row.moment(name).map(|moment| dates::shown_moment(moment).into()),
            Kind::Reference(..) if row.text(name).as_deref() == field.default => {
                return Value::Null;
            }
            Kind::Reference(target, _) => row.integer(name).map(|id| reference(target, id)),
            Kind::Person => row.integer(name).map(|id| reference(PEOPLE, id)),
            Kind::People => row.text(name).map(|ids| {
                ids.split(',')
                    .filter_map(|id| id.trim().parse().ok())
                    .map(|id| reference(PEOPLE, id))
                    .collect()
            }),
            _ if name == "entity" => row.text(name).map(|owner| tool_name_of(&owner).into()),
            _ => row.text(name).map(Value::from),
        };
        typed.unwrap_or_else(|| row.get(name).clone())
    }
}

fn tool_name_of(owner: &str) -> &str {
    let renamed = crate::catalog::ENTITIES
        .iter()
        .find(|entity| entity.table == owner)
        .map(|entity| entity.name);
    renamed.or(owner.strip_prefix("userentity-")).unwrap_or(owner)
}
