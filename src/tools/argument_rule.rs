//! What an argument's type does not say about it. A rule is declared on the field, as
//! `#[schemars(transform = Rule::ZeroIsAbsent)]`, and is not in the schema that hosts see.

use schemars::Schema;
use schemars::transform::Transform;
use serde::Serialize;
use serde_json::{Value, json};

pub const RULES: &str = "rules";

#[derive(Clone, Copy, Serialize)]
pub enum Rule<'a> {
    /// Nobody means 0 here, so it is a host's filler.
    ZeroIsAbsent,
    /// 0 is absent beside other filler, or beside an argument that this one gives way to.
    ZeroMayBeFiller,
    /// Free text, where "None" and "N/A" are words like any other.
    Verbatim,
    /// Text that may be given as a list, such as weekdays, or as an object, such as a link.
    AnyShape,
    /// Text with a length limit of its own.
    Unlimited,
    /// A list of names and values that may be given as a plain object.
    Pairs,

    /// A line that gives the named argument does not take this one from the top level.
    GivesWayTo(&'a str),
    /// At the top level it is meant for the named argument's value there, and so for no line with another.
    GoesWith(&'a str),
    /// It says what or how much. Beside `items` it is refused if no line takes it.
    NeverDropped,
    /// It would be wrong on several lines, so beside `items` it is refused.
    NeverShared,
    /// A line gets the top level's value beside its own, in a field named `shared_…`.
    SharedApart,

    /// Derived from `Flag`. For a plain `bool`, false is the same as absent.
    FalseIsMeant,
    /// Derived from a line's required field. A schema cannot demand it, since the top level may give it.
    RequiredOfLine,
    /// Derived for the top level's copy of a line's field.
    OfLine,
}

impl Rule<'_> {
    pub fn holds_for(self, schema: &Value) -> bool {
        schema.get(RULES).and_then(Value::as_array).is_some_and(|all| all.contains(&json!(self)))
    }

    pub fn add_to(self, schema: &mut Value) {
        let rules = schema.as_object_mut().map(|it| it.entry(RULES).or_insert(json!([])));
        if let Some(Value::Array(rules)) = rules {
            rules.push(json!(self));
        }
    }
}

impl Transform for Rule<'_> {
    fn transform(&mut self, schema: &mut Schema) {
        let mut value = schema.as_value().clone();
        self.add_to(&mut value);
        *schema = value.try_into().unwrap_or_default();
    }
}
