//! The request that makes Grocy carry out an operation.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::columns::*;
use super::rows::SUPPLY_PAUSED;
use super::{Draft, Loader, Op, Records, Row, Tracking, ValuesKey};
use crate::catalog::{self, Field, FileGroup, Write, routes};
use crate::client::{Request, Route};
use crate::model::Conversion;
use crate::model::chores::DutyKind;
use crate::model::stock::{Action, Booking, BookingKind, Entry, Reason, Take};
use crate::problem::{Code, Result};
use crate::values::{Exact, Ids, dates, text};

const CORRECTION: &str = "inventory-correction";

impl Op {
    /// `transaction` is the one that this step has booked.
    pub fn request(&self, ids: &Ids, transaction: Option<&str>) -> Result<Request> {
        let mut request = match self {
            Self::Create(draft) => {
                let owner = draft.records.custom.as_ref().map(|custom| custom.id);
                let mut fields = changes(draft).with(CUSTOM_ENTITY, owner);
                // A deleted row comes back whole, under its old id.
                if !draft.id::<()>().is_planned() {
                    let others = draft.row.0.iter().filter(|(name, _)| *name != USER_VALUES.0);
                    for (name, value) in others.filter(|(name, _)| !draft.changes(name)) {
                        fields.set_raw(name, sent(catalog::Kind::Text, value));
                    }
                }
                routes::CREATE_OBJECT.at(draft.records.entity.table).body(fields.0.into())
            }
            Self::Update(draft) => update(draft, ids),
            Self::MarkDone(mark, id) => update(&mark.draft(*id, true), ids),
            Self::Delete(entity, id) => routes::DELETE_OBJECT.at(entity.table).at(id),
            Self::SetUserValues(draft, key) => {
                let key = match key {
                    ValuesKey::Id => ids.resolve(draft.id::<()>()).to_string(),
                    ValuesKey::Code(code) => code.clone(),
                    ValuesKey::ThisTransaction => transaction.unwrap_or_default().to_owned(),
                };
                let values = draft
                    .user_values()
                    .iter()
                    .map(|(name, value)| (name, sent(catalog::Kind::Text, value)));
                routes::SET_USER_FIELDS.at(draft.records.owner()).at(key).clearing(values.collect())
            }
            Self::SetConversion(_)
            | Self::Reconcile(_)
            | Self::Spend(_)
            | Self::Begin(_)
            | Self::EditUsedUp { .. }
            | Self::Announce(_)
            | Self::Restate(..) => {
                return Err(Code::bug("An operation that is no request was sent."));
            }
            // Without list_id, Grocy would empty list 1.
            Self::ClearList { list, done_only, .. } => {
                routes::CLEAR_LIST.request().body(json!({"list_id": list, "done_only": done_only}))
            }
            Self::Merge { entity, keep, remove } => {
                let route = if **entity == catalog::CHORES {
                    routes::MERGE_CHORES
                } else {
                    routes::MERGE_PRODUCTS
                };
                route.at(keep).at(remove).merging_away(entity.rows().is(ID, remove))
            }
            Self::Stock(action) => stock(action, ids),
            Self::EditEntry(draft) => edit_entry(draft),
            Self::AddSurplus { entry, figure } => add(entry, *figure, Some(CORRECTION), ids),
            Self::UndoBooking(id) => routes::UNDO_BOOKING.at(id),
            Self::Track(tracking) => track(tracking, ids),
            Self::Untrack(duty, execution) => match duty.kind {
                DutyKind::Chore => routes::UNDO_CHORE.at(execution.id),
                DutyKind::Task => routes::UNDO_TASK.at(execution.id),
                DutyKind::Battery => routes::UNDO_CHARGE.at(execution.id),
            },
            Self::FollowUp(chore, edit) => {
                let mut draft = Draft::at(&catalog::CHORES, chore.id).with(RESCHEDULED, edit.date);
                if edit.clears_date {
                    draft.set_raw(RESCHEDULED.0, Value::Null);
                }
                if let Some(pauses) = edit.pauses_supply {
                    draft.set_raw(USES_PRODUCT.0, json!(if pauses { SUPPLY_PAUSED } else { 1 }));
                }
                update(&draft.with(HANDED_TO, edit.person).with(ASSIGNEE, edit.person), ids)
            }
            Self::AssignChore(chore) => {
                routes::ASSIGN_CHORE.request().body(json!({"chore_id": chore.id}))
            }
            Self::Upload { group, name, bytes } => {
                file(routes::UPLOAD_FILE, *group, name).file(bytes.clone())
            }
            Self::DeleteFile { group, name } => file(routes::DELETE_FILE, *group, name),
        };
        if request.json_mut().is_some_and(|body| !ids.fill_in(body)) {
            return Err(Code::bug("A write named a row that was not created yet."));
        }
        Ok(request)
    }

    /// The write that gives Grocy this conversion, if it lacks it. Grocy may just have inserted a
    /// 1:1 placeholder, which has to be changed rather than added to.
    pub async fn setting(
        grocy: Loader<'_>,
        wanted: &Conversion,
        ids: &Ids,
    ) -> Result<Option<Self>> {
        let product = ids.resolve(wanted.product.unwrap_or_default());
        let (from, to) = (ids.resolve(wanted.from), ids.resolve(wanted.to));
        let records = Records::plain(&catalog::CONVERSIONS);
        let query = records.query().is(PRODUCT, product).is(FROM_UNIT, from).is(TO_UNIT, to);
        Ok(match grocy.first::<Row>(query).await? {
            Some(stored) if stored.value(FACTOR) == wanted.factor.booked() => None,
            Some(stored) => {
                Some(Self::Update(Draft::edit(records, stored).with(FACTOR, wanted.factor)))
            }
            None => {
                let draft = Draft::new(records).with(PRODUCT, product).with(FROM_UNIT, from);
                Some(Self::Create(draft.with(TO_UNIT, to).with(FACTOR, wanted.factor)))
            }
        })
    }
}

pub(super) fn file(route: Route, group: FileGroup, name: &str) -> Request {
    route.at(group).at(BASE64_STANDARD.encode(name))
}

/// The request value that makes Grocy store `stored`.
fn sent(kind: catalog::Kind, stored: &Value) -> Value {
    match (kind, stored) {
        (catalog::Kind::Html, Value::String(html)) => text::escape_html(html).into(),
        (_, Value::String(plain)) => text::escape(plain).into(),
        // As a JSON number it would be cut to 14 digits.
        (_, Value::Number(number)) if number.is_f64() => number.to_string().into(),
        _ => stored.clone(),
    }
}

fn columns<'a>(draft: &Draft, fields: impl Iterator<Item = &'a Field>) -> Row {
    Row(fields
        .map(|field| (field.name.to_owned(), sent(field.kind, draft.row.raw(field.name))))
        .collect())
}

fn changes(draft: &Draft) -> Row {
    columns(draft, draft.changed().iter().copied())
}

fn update(draft: &Draft, ids: &Ids) -> Request {
    let target =
        routes::UPDATE_OBJECT.at(draft.records.entity.table).at(ids.resolve(draft.id::<()>()));
    target.clearing(changes(draft).0.into())
}

/// Grocy replaces the whole entry, so every field is sent again.
fn edit_entry(draft: &Draft) -> Request {
    let mut fields =
        columns(draft, catalog::ENTRIES.fields.iter().filter(|it| it.write == Write::Always));
    fields.set_raw(OPEN.0, draft.row.value(OPEN).into());
    routes::EDIT_ENTRY.at(draft.id::<Entry>()).body(fields.0.into())
}

fn add(entry: &Entry, figure: Exact, kind: Option<&str>, ids: &Ids) -> Request {
    routes::ADD_STOCK.at(ids.resolve(entry.product)).body(json!({
        "amount": figure.sent(),
        "transaction_type": kind,
        "best_before_date": entry.due,
        "price": entry.price.map(Exact::sent),
        "location_id": entry.location,
        "note": entry.note.as_deref().map(text::escape),
        "purchased_date": entry.purchased,
        "shopping_location_id": entry.store,
    }))
}

fn track(Tracking { duty, when, by, is_skipped, .. }: &Tracking, ids: &Ids) -> Request {
    let (id, when) = (ids.resolve(duty.id), dates::stamp(*when));
    match duty.kind {
        DutyKind::Chore => {
            let fields =
                json!({"tracked_time": when, "done_by": by, "skipped": is_skipped.then_some(true)});
            routes::DO_CHORE.at(id).body(fields)
        }
        DutyKind::Task => routes::COMPLETE_TASK.at(id).body(json!({"done_time": when})),
        DutyKind::Battery => routes::CHARGE_BATTERY.at(id).body(json!({"tracked_time": when})),
    }
}

fn stock(action: &Action, ids: &Ids) -> Request {
    // The amount is a string, which Grocy does not round.
    let taking = |route: Route, take: &Take, more: Value| {
        let mut fields = json!({"amount": take.float.to_string(), "stock_entry_id": take.stock_id});
        if let (Value::Object(fields), Value::Object(more)) = (&mut fields, more) {
            fields.extend(more);
        }
        route.at(ids.resolve(take.product)).body(fields)
    };
    match action {
        Action::Add { kind: BookingKind::Count, entry, figure } => routes::COUNT_STOCK.at(ids.resolve(entry.product)).body(
            json!({"new_amount": figure.sent(), "best_before_date": entry.due, "location_id": entry.location}),
        ),
        Action::Add { kind, entry, figure } => add(entry, *figure, (*kind == BookingKind::Produced).then_some("self-production"), ids),
        Action::Consume(take, reason) => taking(routes::CONSUME_STOCK, take, consumption(take, *reason)),
        Action::Open(take) => taking(routes::OPEN_STOCK, take, Value::Null),
        Action::Move { take, from, to, .. } => {
            taking(routes::TRANSFER_STOCK, take, json!({"location_id_from": from, "location_id_to": to}))
        }
        Action::Edit(edit) => replace_entry(&edit.after),
        // It is the first row that Grocy reaches, since the chore has used all before it.
        Action::Sweep(crumb) => routes::CONSUME_STOCK
            .at(crumb.product)
            .body(json!({"amount": crumb.float.to_string(), "stock_entry_id": crumb.stock_id})),
    }
}

fn replace_entry(entry: &Entry) -> Request {
    routes::EDIT_ENTRY.at(entry.id).body(json!({
        "amount": entry.float.to_string(),
        "best_before_date": entry.due,
        "purchased_date": entry.purchased,
        "price": entry.price.map(Exact::sent),
        "open": entry.is_open,
        "location_id": entry.location,
        "shopping_location_id": entry.store,
        "note": entry.note.as_deref().map(text::escape),
    }))
}

fn consumption(take: &Take, reason: Reason) -> Value {
    let counted = matches!(reason, Reason::Counted | Reason::CountedThere).then_some(CORRECTION);
    let reading =
        take.weighed.and_then(|(total, tare)| reading_from_above(take.float, total, tare));
    json!({
        "amount": reading.unwrap_or(take.float).to_string(),
        "location_id": take.location,
        "spoiled": matches!(reason, Reason::Spoiled).then_some(true),
        // Grocy tests for one spelling of this key and reads the other.
        "transaction_type": counted,
        "transactiontype": counted,
        "recipe_id": match reason {
            Reason::Cooked(recipe) => Some(recipe),
            Reason::CountedThere => Some(Booking::OF_ONE_PLACE),
            _ => None,
        },
        "exact_amount": (take.weighed.is_some() && reading.is_none()).then_some(true),
    })
}

/// For an amount that would bring a tare product's reading below the tare, which Grocy refuses.
/// It takes the distance from the current reading in either direction.
fn reading_from_above(amount: f64, total: f64, tare: f64) -> Option<f64> {
    (amount > total).then_some(total + tare + amount)
}
