//! A preview must be the real call's answer, less the ids that only a write can give.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::Value;

use super::variations::{request_in, requests_in};
use super::words::requests::Request;
use super::{Story, answers};

/// What says that a call was real.
const OF_A_WRITE: [&str; 5] = ["status", "changed", "verified", "undo", "transaction"];

impl Story {
    /// Makes the call as a preview and then for real. Any other call than a write is just made.
    pub(super) async fn call_after_preview(&mut self, tool: &str, arguments: Value) -> Result<()> {
        let tools = self.server().await?.tools().await?;
        let is_write =
            tools.iter().any(|it| it["name"] == tool && it["annotations"]["readOnlyHint"] == false);
        if !is_write || !arguments.is_object() || arguments.get("dry_run").is_some() {
            return self.call_once(tool, arguments).await;
        }
        let (mut as_preview, started) = (arguments.clone(), minute());
        as_preview["dry_run"] = true.into();
        self.call_once(tool, as_preview).await?;
        answers::wrote_nothing(self)?;
        let preview = self.answer.clone();
        self.call_once(tool, arguments).await?;
        ensure!(
            is_preview_of(&preview, &self.answer, minute() != started),
            "the preview was {preview}, but the call gave {}",
            self.answer
        );
        Ok(())
    }
}

fn minute() -> i64 {
    jiff::Timestamp::now().as_second() / 60
}

/// If the clock has moved on between the two, so may every time of day in them.
pub fn is_preview_of(preview: &Value, real: &Value, has_clock_moved: bool) -> bool {
    let is_like = |preview, real| is_preview_of(preview, real, has_clock_moved);
    match (preview, real) {
        (Value::Object(previewed), Value::Object(done)) => {
            let is_exempt = |name: &str| {
                OF_A_WRITE.contains(&name)
                    || (["id", "product_id"].contains(&name) && !previewed.contains_key(name))
            };
            previewed
                .keys()
                .chain(done.keys())
                .all(|name| is_exempt(name) || is_like(&preview[name], &real[name]))
        }
        (Value::Array(previewed), Value::Array(done)) => {
            previewed.len() == done.len()
                && previewed.iter().zip(done).all(|(one, other)| is_like(one, other))
        }
        (Value::String(previewed), Value::String(done)) if has_clock_moved => {
            let time = regex::Regex::new(r" \d\d:\d\d").expect("a pattern");
            time.replace_all(previewed, "") == time.replace_all(done, "")
        }
        _ => preview == real,
    }
}

#[then("each of these is done just as its preview said:")]
async fn each_as_previewed(story: &mut Story, step: &Step) -> Result<()> {
    for row in requests_in(story, step, &[]).await? {
        let Request { tool, arguments } = request_in(&row, &Value::Null)?;
        let mut arguments = story.stage().with_names_seen(&tool, arguments).await?;
        story.stage().complete_handle(&mut arguments).await?;
        let outcome = story.call_after_preview(&tool, arguments).await;
        outcome.and_then(|()| answers::is_done(story)).with_context(|| row.to_string())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::is_preview_of;

    #[test]
    fn only_new_ids_and_the_marks_of_a_write_may_differ() {
        let real = json!({"status": "done", "undo": "chore:1", "items": [{"id": 7, "when": "2026-01-05 09:00", "n": 2}]});
        for (item, has_clock_moved, is_same) in [
            (json!({"when": "2026-01-05 09:00", "n": 2}), false, true),
            (json!({"id": 8, "when": "2026-01-05 09:00", "n": 2}), false, false),
            (json!({"when": "2026-01-05 09:00"}), false, false),
            (json!({"when": "2026-01-05 09:00", "n": 2, "m": 1}), false, false),
            (json!({"when": "2026-01-05 08:59", "n": 2}), false, false),
            (json!({"when": "2026-01-05 08:59", "n": 2}), true, true),
            (json!({"when": "2026-01-04 08:59", "n": 2}), true, false),
        ] {
            let preview = json!({"status": "preview", "changed": false, "items": [item]});
            assert_eq!(is_preview_of(&preview, &real, has_clock_moved), is_same, "{preview}");
        }
    }
}
