//! A record as it will be: the stored row, if there is one, with changes laid over it.

use serde_json::{Map, Value};

use super::columns::{ID, USER_VALUES};
use super::{Cell, Column, Editable, Op, Records, Row, ValuesKey};
use crate::catalog::{Entity, Field};
use crate::values::{Exact, Id, Ids};

#[derive(Clone)]
pub struct Draft {
    pub records: Records,
    pub before: Option<Row>,
    /// Setting a column here directly foresees what Grocy will put there, and sends nothing.
    pub row: Row,
    /// It puts back an earlier state, so nothing is derived from its changes.
    pub is_reversal: bool,
    changed: Vec<&'static Field>,
    /// A null clears one.
    user_values: Map<String, Value>,
}

impl Draft {
    pub fn new(records: Records) -> Self {
        Self { before: None, ..Self::edit(records, Row::default().with(ID, Id::planned())) }
    }

    pub fn edit(records: Records, row: Row) -> Self {
        Self {
            records,
            before: Some(row.clone()),
            row,
            is_reversal: false,
            changed: Vec::new(),
            user_values: Map::new(),
        }
    }

    pub fn of<T: Editable>(stored: &T) -> Self {
        Self::edit(Records::plain(T::ENTITY), stored.row())
    }

    /// For a row of which only the id is known.
    pub fn at<T>(entity: &'static Entity, id: Id<T>) -> Self {
        Self::edit(Records::plain(entity), Row::default().with(ID, id.cast::<()>()))
    }

    /// A deleted row, to be made again under its id.
    pub fn again(records: Records, row: Row) -> Self {
        let mut draft =
            Self { before: None, is_reversal: true, ..Self::edit(records, row.clone()) };
        for (name, value) in row.0.iter().filter(|(_, value)| !value.is_null()) {
            draft.set_raw(name, value.clone());
        }
        let values = row.value(USER_VALUES);
        for name in values.0.keys().filter(|name| !values.raw(name).is_null()) {
            draft.set_user_value(name, values.text(name));
        }
        draft
    }

    pub fn id<T>(&self) -> Id<T> {
        self.row.id()
    }

    pub fn typed<T: From<Row>>(&self) -> T {
        self.row.clone().into()
    }

    /// The record as it is stored.
    pub fn stored<T: From<Row>>(&self) -> T {
        self.before.clone().unwrap_or_default().into()
    }

    pub fn is_new(&self) -> bool {
        self.before.is_none()
    }

    pub fn is_of(&self, entity: &Entity) -> bool {
        self.records.entity == entity
    }

    pub fn changed(&self) -> &[&'static Field] {
        &self.changed
    }

    pub fn user_values(&self) -> &Map<String, Value> {
        &self.user_values
    }

    pub fn is_untouched(&self) -> bool {
        self.changed.is_empty() && self.user_values.is_empty()
    }

    pub fn changes(&self, name: &str) -> bool {
        self.changed.iter().any(|field| field.name == name)
    }

    pub fn changes_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.changes(name))
    }

    pub fn lacks(&self, name: &str) -> bool {
        self.row.raw(name).is_null()
    }

    pub fn loses(&self, name: &str) -> bool {
        self.lacks(name) && self.before.as_ref().is_some_and(|row| !row.raw(name).is_null())
    }

    pub fn set_raw(&mut self, name: &str, value: Value) {
        self.row.set_raw(name, value);
        self.changed.extend(self.records.entity.field(name).filter(|_| !self.changes(name)));
    }

    /// `None` leaves the column as it is.
    pub fn set<V: Cell>(&mut self, column: Column<V>, value: impl Into<Option<V>>) {
        if let Some(value) = value.into() {
            self.set_raw(column.0, value.write());
        }
    }

    pub fn with<V: Cell>(mut self, column: Column<V>, value: impl Into<Option<V>>) -> Self {
        self.set(column, value);
        self
    }

    pub fn set_if_lacking<V: Cell>(&mut self, column: Column<V>, value: impl Into<Option<V>>) {
        if self.lacks(column.0) {
            self.set(column, value);
        }
    }

    /// What Grocy puts into the column of a new row if that is left empty.
    pub fn foresee<V: Cell>(&mut self, column: Column<V>, value: impl Into<Option<V>>) {
        if self.is_new() && self.lacks(column.0) {
            self.row.set(column, value);
        }
    }

    pub fn set_user_value(&mut self, name: &str, value: Option<String>) {
        let mut values = self.row.value(USER_VALUES);
        values.set_raw(name, value.clone().into());
        self.row.set(USER_VALUES, values);
        self.user_values.insert(name.to_owned(), value.into());
    }

    pub fn forget_user_value(&mut self, name: &str) {
        self.user_values.remove(name);
    }

    /// Forgets the changes that leave a column as it was.
    pub fn drop_idle_changes(&mut self) {
        let Some(before) = &self.before else { return };
        self.changed.retain(|field| !is_same_in(field, before, &self.row));
    }

    /// Takes back the changes to these fields.
    pub fn forget(&mut self, is_it: impl Fn(&Field) -> bool) {
        for field in self.changed.extract_if(.., |field| is_it(field)) {
            let stored = self.before.as_ref().map(|row| row.raw(field.name).clone());
            self.row.set_raw(field.name, stored.unwrap_or_default());
        }
    }

    /// With Grocy's numbers for the rows that were planned.
    pub fn resolved(&self, ids: &Ids) -> Self {
        let mut draft = self.clone();
        draft.row.0.values_mut().for_each(|value| _ = ids.fill_in(value));
        draft
    }

    pub fn knows_what_it_overwrites(&self) -> bool {
        self.changed.iter().all(|field| self.before.as_ref().is_some_and(|row| row.has(field.name)))
    }

    /// Only the changes to its columns. Its `before` holds just what those overwrote, which is
    /// taken from `stored` if that is given.
    pub fn own_changes(mut self, stored: Option<&Row>) -> Self {
        let mut before = stored.or(self.before.as_ref()).cloned().unwrap_or_default();
        before.0.retain(|name, _| self.changes(name));
        self.user_values.clear();
        Self { before: Some(before), ..self }
    }

    /// The same for its user values.
    pub fn user_changes(&self) -> Self {
        let values = self.before.as_ref().and_then(|row| row.get(USER_VALUES));
        let before = Some(Row::default().with(USER_VALUES, values));
        Self { changed: Vec::new(), before, ..self.clone() }
    }

    /// The edit of `stored` that puts back what is in `before`.
    pub fn reversed_on(&self, stored: Row) -> Self {
        let (mut back, before) = (Self::edit(self.records.clone(), stored), self.stored::<Row>());
        for (name, value) in
            before.0.iter().filter(|(name, _)| self.records.entity.field(name).is_some())
        {
            back.set_raw(name, value.clone());
        }
        let values = before.value(USER_VALUES);
        self.user_values.keys().for_each(|name| back.set_user_value(name, values.text(name)));
        back.drop_idle_changes();
        Self { is_reversal: true, ..back }
    }

    /// Whether `stored` holds every change.
    pub fn shows_in(&self, stored: &Row, ids: &Ids) -> bool {
        let meant = self.resolved(ids).row;
        let (meant_values, stored_values) =
            (self.row.value(USER_VALUES), stored.value(USER_VALUES));
        self.changed.iter().all(|field| is_same_in(field, &meant, stored))
            && self.user_values.keys().all(|name| is_same(name, &meant_values, &stored_values))
    }

    /// The writes of its own columns and its user values. No rule is applied.
    pub fn ops(&self) -> Vec<Op> {
        let own = match self.is_new() {
            true => Some(Op::Create(self.clone())),
            false => (!self.changed.is_empty()).then(|| Op::Update(self.clone())),
        };
        own.into_iter().chain(self.user_values_op(ValuesKey::Id, |_| true)).collect()
    }

    pub fn user_values_op(&self, key: ValuesKey, only: impl Fn(&Value) -> bool) -> Option<Op> {
        let mut draft = self.clone();
        draft.user_values.retain(|_, value| only(value));
        (!draft.user_values.is_empty()).then_some(Op::SetUserValues(draft, key))
    }
}

fn is_same_in(&Field { name, kind, .. }: &Field, one: &Row, other: &Row) -> bool {
    if kind.is_text() { one.text(name) == other.text(name) } else { is_same(name, one, other) }
}

fn is_same(name: &str, one: &Row, other: &Row) -> bool {
    let numbers = one.cell::<Exact>(name).zip(other.cell(name));
    one.text(name) == other.text(name) || numbers.is_some_and(|(one, other)| one.reads_as(other))
}
