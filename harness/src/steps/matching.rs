//! Comparing what came back with the part of it that a scenario cares about.

use serde_json::Value;

/// An expected object needs only its own fields to match, and null stands for an absent one.
/// Arrays match element by element. An expected string that starts with `…` matches any string
/// that holds the rest.
pub fn matches(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().all(|(name, value)| matches(value, &actual[name]))
        }
        (Value::Array(wanted), Value::Array(found)) => {
            wanted.len() == found.len()
                && wanted.iter().zip(found).all(|(wanted, found)| matches(wanted, found))
        }
        (Value::Number(wanted), Value::Number(found)) => wanted.as_f64() == found.as_f64(),
        (Value::String(wanted), Value::String(found)) => {
            wanted.strip_prefix('…').map_or(wanted == found, |part| found.contains(part))
        }
        _ => expected == actual,
    }
}

/// As a table cell shows it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::matches;

    #[test]
    fn a_match_can_fail() {
        let actual = json!({"a": 1.0, "b": [{"c": "some text"}, 2]});
        assert!(matches(&json!({"a": 1, "b": [{"c": "…me t"}, 2], "d": null}), &actual));
        for wrong in [
            json!({"a": 2}),
            json!({"a": "1"}),
            json!({"a": null}),
            json!({"b": [2]}),
            json!({"b": [{"c": "some"}, 2]}),
            json!({"d": {}}),
        ] {
            assert!(!matches(&wrong, &actual), "{wrong}");
        }
    }
}
