//! Says where an answer departs from its recording.

use serde_json::Value;

const MOST_SHOWN: usize = 20;

/// A line for each place, by its JSON pointer.
pub fn differences(recorded: &Value, given: &Value) -> String {
    let mut lines = Vec::new();
    compare("", Some(recorded), Some(given), &mut lines);
    if lines.len() > MOST_SHOWN {
        let more = lines.split_off(MOST_SHOWN).len();
        lines.push(format!("  and {more} more\n"));
    }
    lines.concat()
}

fn compare(at: &str, recorded: Option<&Value>, given: Option<&Value>, lines: &mut Vec<String>) {
    match (recorded, given) {
        _ if recorded == given => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
                compare(&format!("{at}/{name}"), old.get(name), new.get(name), lines);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            for index in 0..old.len().max(new.len()) {
                compare(&format!("{at}/{index}"), old.get(index), new.get(index), lines);
            }
        }
        _ => {
            let shown = |value: Option<&Value>| value.map_or("absent".into(), Value::to_string);
            lines.push(format!("  {at}: was {}, is {}\n", shown(recorded), shown(given)));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn only_the_places_that_differ_are_named() {
        assert_eq!(
            super::differences(
                &json!({"same": 1, "items": [{"n": 1}, 2]}),
                &json!({"items": [{"n": "1"}], "same": 1, "new": true})
            ),
            "  /items/0/n: was 1, is \"1\"\n  /items/1: was 2, is absent\n  /new: was absent, is true\n"
        );
    }
}
