//! Runs a tool's `plan` or `answer` on a household in memory.
//!
//! ```ignore
//! Home::seeded()
//!     .write::<StockConsume>(json!({"product": "Sugar", "amount": 250, "unit": "g"}))
//!     .writes(&["POST /stock/products/2/consume amount=0.25"])
//!     .has(json!({"items": [{"asked": "250 Gram", "in_stock": 1.75}]}));
//! ```
//!
//! A tool's test file implements [`InMemory`], which stands in for its `load`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use serde::de::DeserializeOwned;
use serde_json::Value;
pub use serde_json::json;

use super::definition::{Definition, ReadTool, WriteTool};
pub use super::home_test::Home;
use super::page::to_json;
pub use super::records::record_create::RecordCreate;
pub use super::records::record_delete::RecordDelete;
pub use super::records::record_merge::RecordMerge;
pub use super::records::record_update::RecordUpdate;
pub use super::shopping::shopping_add::ShoppingAdd;
pub use super::stock::stock_add::StockAdd;
pub use super::stock::stock_consume::StockConsume;
pub use super::stock::stock_list::StockList;
pub use super::stock::stock_move::StockMove;
use crate::grocy::Op;
use crate::mcp::Answer;
pub use crate::model::fixture::{TODAY, day, exact};
use crate::model::{Household, names};
use crate::plan::fixture::previewed;
use crate::plan::{Ledger, Plan};
use crate::problem::{Problem, Result};
use crate::values::Ids;

/// Gives a tool what its `load` would read besides the household.
pub trait InMemory<Data> {
    fn data(&self, home: &Home, household: &Household) -> Result<Data>;
}

impl Home {
    pub fn write<T>(&self, arguments: Value) -> Outcome
    where
        T: WriteTool + InMemory<<T as WriteTool>::Data> + 'static,
    {
        self.write_with::<T>(arguments, |tool, household| tool.data(self, household))
    }

    pub fn read<T>(&self, arguments: Value) -> Outcome
    where
        T: ReadTool + InMemory<<T as ReadTool>::Data> + 'static,
    {
        self.read_with::<T>(arguments, |tool, household| tool.data(self, household))
    }

    /// For a test that makes the tool's data itself.
    pub fn write_with<T: WriteTool + 'static>(
        &self,
        arguments: Value,
        data: impl FnOnce(&T, &mut Household) -> Result<T::Data>,
    ) -> Outcome {
        self.run(&Definition::writing::<T>(), arguments, |tool: T, household| {
            let data = data(&tool, household)?;
            let planned = tool.plan(household, data)?.map(to_json);
            household.notes.checked()?;
            Ok(previewed(household, planned))
        })
    }

    pub fn read_with<T: ReadTool + 'static>(
        &self,
        arguments: Value,
        data: impl FnOnce(&T, &mut Household) -> Result<T::Data>,
    ) -> Outcome {
        self.run(&Definition::reading::<T>(), arguments, |tool: T, household| {
            let data = data(&tool, household)?;
            let answer = to_json(tool.answer(household, data)?);
            household.notes.checked()?;
            Ok((Plan::default(), answer))
        })
    }

    /// Fits the arguments and renders the answer as the runner does.
    fn run<T: DeserializeOwned>(
        &self,
        tool: &Definition,
        given: Value,
        work: impl FnOnce(T, &mut Household) -> Result<(Plan, Value)>,
    ) -> Outcome {
        let call = format!("{} {given}", tool.name);
        // A call has seen the names, unless its test says otherwise.
        let names_seen =
            given["names_seen"].as_str().map_or(names::seen_mark(TODAY), str::to_owned);
        let (arguments, names_seen) = (tool.optional_arguments(), Some(names_seen));
        let mut household = Household { arguments, names_seen, ..self.household() };
        household.notes.mark_names_with(names::seen_mark(TODAY));
        let (fitted, notes) = (tool.fit(given), household.notes.clone());
        fitted.problems.into_iter().for_each(|problem| notes.refuse(problem));
        let done = fitted.arguments.and_then(|arguments| {
            let parsed = serde_json::from_value(arguments).unwrap();
            let ran = catch_unwind(AssertUnwindSafe(|| work(parsed, &mut household)));
            notes.check(ran.unwrap_or_else(|cause| match cause.downcast::<Problem>() {
                Ok(problem) => Err(*problem),
                Err(other) => resume_unwind(other),
            }))
        });
        let noted = notes.so_far();
        let (plan, answer) = match done {
            Some((plan, fields)) => {
                let ledger = Ledger::default();
                (plan, Answer::success(tool.effect, true, fields, &ledger, noted.warnings.clone()))
            }
            None => (Plan::default(), Answer::refused(tool.effect, noted.problems.clone())),
        };
        let answer = answer.with_names(&noted, &[]);
        let (writes, json) =
            (self.requests(&household, &plan), answer.with_matched(noted.matched).json);
        Outcome { call, json, writes, plan, household }
    }

    /// New rows get the numbers that follow the stored ones.
    fn requests(&self, household: &Household, plan: &Plan) -> Vec<Request> {
        let (mut ids, mut created) = (Ids::default(), Vec::new());
        let request = |(_, op): (_, &Op)| {
            if let Op::Create(draft) = op {
                let table = draft.records.entity.table;
                let earlier = created.iter().filter(|it| **it == table).count();
                ids.learn(draft.id(), self.next_id(table) + i64::try_from(earlier).unwrap());
                created.push(table);
            }
            // Which request sets a conversion depends on what Grocy holds by then.
            if let Op::SetConversion(it) = op {
                let unit = |id| household.units.name_of(id).unwrap();
                let product = household.products.name_of(it.product).unwrap_or_default();
                let size = format!("{}={} {}", unit(it.from), it.factor, unit(it.to));
                return ("SET conversion".to_owned(), vec![format!("of={product}"), size]);
            }
            let mut request = op.request(&ids, None).unwrap();
            let body =
                request.json_mut().and_then(|it| it.as_object().cloned()).unwrap_or_default();
            let field = |(name, value): (&String, &Value)| match value {
                Value::String(text) => format!("{name}={text}"),
                other => format!("{name}={other}"),
            };
            (request.describe(), body.iter().map(field).collect())
        };
        plan.ops().map(request).collect()
    }
}

/// The method and the path, and each field of the body as `name=value`.
type Request = (String, Vec<String>);

/// What a call came to. Each method asserts something, and returns the outcome for the next one.
pub struct Outcome {
    call: String,
    /// The answer of a read, the preview of a write, or the refusal.
    pub json: Value,
    pub writes: Vec<Request>,
    plan: Plan,
    household: Household,
}

impl Outcome {
    #[track_caller]
    fn require(&self, holds: bool, expected: impl std::fmt::Display) -> &Self {
        let Self { call, json, writes, .. } = self;
        assert!(holds, "{call}\nexpected: {expected}\nanswer: {json}\nwrites: {writes:?}");
        self
    }

    /// The answer has these fields. `null` means absent, a list must have just that many elements,
    /// and `"…text"` is any text that contains it.
    #[track_caller]
    pub fn has(&self, expected: Value) -> &Self {
        self.require(self.json["code"] == expected["code"] && fits(&self.json, &expected), expected)
    }

    /// The call's `items` have just these names, in this order.
    #[track_caller]
    pub fn lists(&self, names: &[&str]) -> &Self {
        self.has(json!({"items": Vec::from_iter(names.iter().map(|name| json!({"name": name})))}))
    }

    /// The plan makes just these writes, such as `PUT /objects/tasks/1 name=Mow; done=0`. Each body
    /// has at least the fields that are named.
    #[track_caller]
    pub fn writes(&self, expected: &[&str]) -> &Self {
        let is_it = |((target, fields), expected): (&Request, &&str)| {
            let mut parts = expected.splitn(3, ' ');
            *target == parts.by_ref().take(2).collect::<Vec<_>>().join(" ")
                && parts.flat_map(|it| it.split("; ")).all(|it| fields.iter().any(|own| own == it))
        };
        let holds = self.json["status"] == "preview"
            && self.writes.len() == expected.len()
            && self.writes.iter().zip(expected).all(is_it);
        self.require(holds, format!("{expected:?}"))
    }

    /// The plan leaves this much of the product in stock, in its stock unit.
    #[track_caller]
    pub fn leaves(&self, product: &str, amount: &str) -> &Self {
        let total = self.plan.shelf.total(self.household.products.find(product).unwrap().id);
        let holds = self.json["status"] == "preview" && total == exact(amount);
        self.require(holds, format!("{amount} {product}, not {total}"))
    }

    #[track_caller]
    pub fn warns(&self, text: &str) -> &Self {
        let mut warnings = self.json["warnings"].as_array().into_iter().flatten();
        self.require(warnings.any(|it| it.as_str().unwrap().contains(text)), text)
    }

    #[track_caller]
    pub fn is_refused(&self, code: &str, saying: &str) -> &Self {
        self.has(json!({"code": code, "message": format!("…{saying}")}))
    }

    /// Neither is refused, and both have the same answer and the same writes.
    #[track_caller]
    pub fn is_like(&self, other: &Self) -> &Self {
        let is_same = (&self.json, &self.writes) == (&other.json, &other.writes);
        self.require(is_same && self.json["code"].is_null(), &other.json)
    }

    /// The refusal offers just these names, in this order.
    #[track_caller]
    pub fn offers(&self, names: &[&str]) -> &Self {
        let expected = Value::from_iter(names.iter().map(|name| json!({"name": name})));
        self.require(fits(&self.json["candidates"], &expected), expected)
    }
}

fn fits(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, value)| fits(&actual[name], value))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| fits(a, b))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        (Value::String(actual), Value::String(expected)) => {
            expected.strip_prefix('…').map_or(actual == expected, |part| actual.contains(part))
        }
        _ => actual == expected,
    }
}

#[test]
fn an_expected_answer_fits_only_what_it_describes() {
    let actual = json!({"amount": 2.0, "note": "free range", "items": [{"id": 1}, {"id": 2}]});
    for (expected, is_fit) in [
        (json!({"amount": 2, "note": "…range", "due": null, "items": [{}, {"id": 2}]}), true),
        (json!({"amount": 3}), false),
        (json!({"amount": null}), false),
        (json!({"note": "range"}), false),
        (json!({"items": [{"id": 1}]}), false),
        (json!({"due": {}}), false),
    ] {
        assert_eq!(fits(&actual, &expected), is_fit, "{expected}");
    }
}
