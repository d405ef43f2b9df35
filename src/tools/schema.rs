//! Input schemas in the plain subset that every host and model handles.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::argument_rule::{RULES, Rule};
use super::inheritance::ITEMS;

/// The schema with its rules, which [`published`] takes out.
pub fn derive<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let mut schema = flatten(generator.into_root_schema_for::<T>().as_value());
    offer_one_line(&mut schema);
    schema
}

/// Keeps one type, plain enums, closed objects, and each property's description and rules.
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
        let described = |(name, property): (&String, &Value)| {
            let mut flat = flatten(property);
            if let Some(text) = property.get("description").and_then(Value::as_str) {
                describe(&mut flat, &text.replace('\n', " "));
            }
            (name.clone(), flat)
        };
        schema.insert("properties".into(), properties(derived).map(described).collect());
        schema.extend(derived.get("required").map(|names| ("required".into(), names.clone())));
        schema.insert("additionalProperties".into(), false.into());
    }
    schema.extend(derived.get(RULES).map(|rules| (RULES.into(), rules.clone())));
    schema.into()
}

/// Gives the top level of a tool with `items` the fields of a line. They are described only there.
/// Where the tool has an argument of that name itself, that one stays the tool's.
fn offer_one_line(schema: &mut Value) -> Option<()> {
    let needs_a_line = is_required(schema, ITEMS);
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| name != ITEMS);
    }
    let own = schema.get_mut("properties")?.as_object_mut()?;
    let mut items = own.shift_remove(ITEMS)?;
    let line = items.get_mut("items")?.as_object_mut()?;
    let required = line.shift_remove("required").unwrap_or_default();
    let mut top = Map::new();
    for (name, field) in line.get_mut("properties")?.as_object_mut()? {
        if required.as_array().is_some_and(|names| names.contains(&json!(name))) {
            Rule::RequiredOfLine.add_to(field);
            describe(field, "Required.");
        }
        if !own.contains_key(name) {
            let mut copy = field.clone();
            Rule::OfLine.add_to(&mut copy);
            top.insert(name.clone(), copy);
            remove_descriptions(field);
        }
    }
    if needs_a_line {
        Rule::RequiredOfLine.add_to(&mut items);
    }
    describe(
        &mut items,
        "Several lines, with fields as at the top level. A line takes what it leaves out from there.",
    );
    top.insert(ITEMS.into(), items);
    top.append(own);
    *own = top;
    Some(())
}

/// Adds a sentence to the description.
fn describe(schema: &mut Value, sentence: &str) {
    let before = schema.get("description").and_then(Value::as_str).unwrap_or_default();
    let text = format!("{before} {sentence}").trim().into();
    schema.as_object_mut().map(|schema| schema.insert("description".into(), text));
}

fn remove_descriptions(schema: &mut Value) {
    visit(schema, &|schema| drop(schema.shift_remove("description")));
}

/// The schema as hosts see it.
pub fn published(mut schema: Value) -> Value {
    visit(&mut schema, &|schema| {
        schema.retain(|key, value| key != RULES && *value != json!([]));
    });
    schema
}

/// Changes a schema and every schema inside it.
fn visit(schema: &mut Value, change: &impl Fn(&mut Map<String, Value>)) {
    let Value::Object(schema) = schema else { return };
    change(schema);
    schema.get_mut("items").into_iter().for_each(|element| visit(element, change));
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(|property| visit(property, change));
    }
}

pub fn add(schema: &mut Value, name: &str, kind: &str, description: &str) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(name.into(), json!({"type": kind, "description": description}));
    }
}

pub fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

pub fn property<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
    schema.get("properties")?.get(name)
}

pub fn kind(schema: &Value) -> &str {
    schema.get("type").and_then(Value::as_str).unwrap_or_default()
}

pub fn is_required(schema: &Value, name: &str) -> bool {
    schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&json!(name)))
}

/// At any depth.
pub fn has_property(schema: &Value, name: &str) -> bool {
    let schema = schema.get("items").unwrap_or(schema);
    properties(schema).any(|(own, inner)| own == name || has_property(inner, name))
}
