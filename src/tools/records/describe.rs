use super::store::{entity_named, field_owner};
use super::user_values::UserField;
use crate::catalog::{ENTITIES, Field, Kind, Write};
use crate::tools::household::Label;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordFields {
    entity: Option<String>,
}

impl Tool for RecordFields {
    const NAME: &'static str = "record_fields";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "An entity's fields, types, defaults and rules. Without entity, lists the entities, custom ones too.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let Some(typed) = &self.entity else {
            let customs: Vec<Label> = call.grocy.all(table("userentities")).await?;
            let own: Value = ENTITIES.iter().map(|entity| entity.name).collect();
            return Ok(
                json!({"entities": own, "custom_entities": customs.iter().map(Named::name).collect::<Value>()}),
            );
        };
        let (entity, custom) = entity_named(call, typed).await?;
        let user_fields = UserField::of(call, &field_owner(entity, custom.as_ref()))
            .await?
            .into_iter()
            .map(|field| {
                json!({
                    "name": field.name,
                    "type": field.kind,
                    "user_field": true,
                    "caption": (field.caption != field.name).then_some(&field.caption),
                    "options": field.options,
                    "required": when_true(field.is_required),
                    "default": field.default,
                })
            });
        let name = custom.as_ref().map_or(entity.name, Named::name);
        Ok(
            json!({"entity": name, "fields": entity.fields.iter().map(described).chain(user_fields).collect::<Value>()}),
        )
    }
}

fn described(field: &Field) -> Value {
    let kind = match field.kind {
        Kind::Name => "unique text".into(),
        Kind::Line | Kind::Text | Kind::Html => "text".into(),
        Kind::Word => "letters, digits and _".into(),
        Kind::Flag => "boolean".into(),
        Kind::Integer(least, most) if most < 100 => format!("integer {least} to {most}"),
        Kind::Integer(..) => "integer".into(),
        Kind::Number => "number".into(),
        Kind::Positive | Kind::Size(_) => "number above 0".into(),
        Kind::Amount(_) => "stock units, or with a unit: \"2 kg\"".into(),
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
