//! Input schemas in the plain subset that every host and model handles.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub fn derive<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    flatten(generator.into_root_schema_for::<T>().as_value())
}

/// Keeps one type, plain enums and closed objects. Words belong in the tool's description.
fn flatten(derived: &Value) -> Value {
    let not_null = |value: &&Value| !value.is_null() && **value != "null";
    let kind = match derived.get("type") {
        Some(Value::Array(kinds)) => kinds.iter().find(not_null),
        kind => kind,
    };
    let mut schema = Map::new();
    schema.insert("type".into(), kind.cloned().unwrap_or_default());
    if let Some(Value::Array(choices)) = derived.get("enum") {
        schema.insert("enum".into(), choices.iter().filter(not_null).cloned().collect());
    }
    if let Some(items) = derived.get("items") {
        schema.insert("items".into(), flatten(items));
    }
    if kind.is_some_and(|kind| kind == "object") {
        let properties = derived.get("properties").and_then(Value::as_object).into_iter().flatten();
        schema.insert(
            "properties".into(),
            properties.map(|(name, property)| (name, flatten(property))).collect(),
        );
        if let Some(required) = derived.get("required") {
            schema.insert("required".into(), required.clone());
        }
        schema.insert("additionalProperties".into(), false.into());
    }
    schema.into()
}

pub fn add_flag(schema: &mut Value, name: &str) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(name.into(), json!({"type": "boolean"}));
    }
}

/// At any depth.
pub fn has_property(schema: &Value, name: &str) -> bool {
    let schema = schema.get("items").unwrap_or(schema);
    let mut properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    properties.any(|(own, inner)| own == name || has_property(inner, name))
}
