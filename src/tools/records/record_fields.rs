use serde_json::{Value, json};

use crate::catalog::{ENTITIES, Field, Kind, Write};
use crate::model::UserField;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordFields {
    entity: Option<String>,
}

impl ReadTool for RecordFields {
    const NAME: &'static str = "record_fields";
    const DESCRIPTION: &'static str = "An entity's fields and rules; {} lists the entities.";
    type Data = ();
    type Answer = Value;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, ())> {
        Ok((grocy.household(&[&catalog::CUSTOM_ENTITIES, &catalog::USER_FIELDS]).await?, ()))
    }

    fn answer(&self, household: &Household, (): ()) -> Result<Value> {
        let Some(typed) = &self.entity else {
            let own: Value = ENTITIES.iter().map(|entity| entity.name).collect();
            let custom: Value = household.custom_entities.iter().map(Named::name).collect();
            return Ok(json!({"entities": own, "custom_entities": custom}));
        };
        let records = rules::lookup::records_named(household, typed)?;
        let fields = records
            .entity
            .fields
            .iter()
            .map(described)
            .chain(records.user_fields.iter().map(of_user));
        Ok(json!({"entity": records.name(), "fields": fields.collect::<Value>()}))
    }
}

fn of_user(field: &UserField) -> Value {
    json!({
        "name": field.name,
        "type": field.kind,
        "user_field": true,
        "caption": (field.caption != field.name).then_some(&field.caption),
        "options": field.options,
        "required": when_true(field.is_required),
        "default": field.default,
    })
}

fn described(field: &Field) -> Value {
    let kind = match field.kind {
        Kind::Name => "unique text".into(),
        Kind::Line | Kind::Text | Kind::Html => "text".into(),
        Kind::Word => "letters, digits and _".into(),
        Kind::Flag => "boolean".into(),
        Kind::Integer(least, most) if most < 100 => format!("integer {least} to {most}"),
        Kind::Integer(..) => "integer".into(),
        Kind::Price => "per price_unit, or with a unit: \"2.29 per pack\"".into(),
        Kind::Number | Kind::Money => "number".into(),
        Kind::Positive | Kind::Size(_) => "number above 0".into(),
        Kind::Amount(_) => "a count, or with a unit: \"2 kg\"".into(),
        Kind::Date => "date".into(),
        Kind::Due => "date or never".into(),
        Kind::Moment => "date and time".into(),
        Kind::TimeOfDay => "HH:MM".into(),
        Kind::Choice(choices) => choices.join(" | "),
        Kind::Weekdays => "weekdays, comma-separated".into(),
        Kind::Reference(target, _) => format!("name or #id in {target}"),
        Kind::Person => "person".into(),
        Kind::People => "people, comma-separated".into(),
        Kind::File(group) => format!("name of a file in {group}"),
    };
    let default = field.default.and_then(|default| match field.kind {
        Kind::Flag => Some((default == "1").into()),
        Kind::Reference(..) => None,
        _ => Some(default.parse::<i64>().map_or_else(|_| default.into(), Value::from)),
    });
    json!({
        "name": field.name,
        "type": kind,
        "required": when_true(field.is_required),
        "default": default,
        "read_only": when_true(field.write == Write::Never),
        "create_only": when_true(field.write == Write::OnCreate),
        "note": field.note,
    })
}

#[cfg(test)]
#[path = "record_fields_test.rs"]
mod tests;
