//! Answers the server's questions as a model would, and holds it to guessing nothing.

use anyhow::Result;
use serde_json::Value;

use super::request::Request;
use super::walker::{Made, Walker};
use super::{list, rules, text};

const QUESTIONS: [&str; 3] = ["NAMES_NOT_SEEN", "DETAILS_NEEDED", "CHECK_NEEDED"];
const DAYS: i64 = 9;

pub fn is_question(answer: &Value) -> bool {
    QUESTIONS.contains(&text(&answer["code"])) || doubts_the_pack(answer)
}

/// The walk's `each` on a use is an estimate, so it means the usual pack.
fn doubts_the_pack(answer: &Value) -> bool {
    text(&answer["message"]).contains("Leave each out for the usual one")
}

/// The call again, with what each question asks for.
fn answered(mut arguments: Value, answer: &Value) -> Value {
    for problem in list(&answer["problems"]).iter().chain([answer]) {
        let line =
            problem["item"].as_u64().map_or(String::new(), |it| format!("/items/{}", it - 1));
        match text(&problem["code"]) {
            "UNIT_NEEDED" if doubts_the_pack(answer) => {
                arguments.pointer_mut(&line).and_then(|it| it.as_object_mut()?.remove("each"));
            }
            "NAMES_NOT_SEEN" => arguments["names_seen"] = answer["names_seen"].clone(),
            "CHECK_NEEDED" => arguments["confirmed"] = true.into(),
            "DETAILS_NEEDED" => {
                let Some(line) = arguments.pointer_mut(&line) else { continue };
                for field in list(&problem["fields"]).iter().map(text) {
                    line[field] = if field == "location" { "Pantry".into() } else { DAYS.into() };
                }
            }
            _ => {}
        }
    }
    arguments
}

impl Walker {
    /// Returns the arguments that were sent last. A repeated receipt shows only once all else is settled.
    pub(super) async fn write_and_answer(
        &mut self,
        tool: &str,
        mut arguments: Value,
    ) -> Result<(Value, Made)> {
        let mut made = self.write(tool, &arguments, "").await?;
        for _ in 0..3 {
            if !is_question(&made.answer) {
                break;
            }
            arguments = answered(arguments, &made.answer);
            made = self.write(tool, &arguments, "").await?;
        }
        self.check(rules::ANSWER_SETTLES, !is_question(&made.answer), || made.answer.to_string());
        Ok((arguments, made))
    }

    pub(super) fn check_nothing_is_guessed(&mut self, request: &Request, made: &Made) {
        for line in &request.lines {
            let is_new = |books: &super::books::Books| {
                books.table("products").iter().all(|(_, row)| row["name"] != line["product"])
            };
            // Only the first line about it has to say anything.
            let is_first =
                request.lines.iter().find(|it| it["product"] == line["product"]) == Some(line);
            if is_new(&made.before) && !is_new(&self.books) && is_first {
                let has = |name: &str| line.get(name).is_some();
                let is_stocked =
                    ["stock_add", "stock_count"].contains(&request.tool) && line["amount"] != 0;
                let holds = has("names_seen")
                    && (!is_stocked || (has("location") && (has("shelf_life_days") || has("due"))));
                self.check(rules::NOTHING_IS_GUESSED, holds, || format!("{line} made a product"));
            }
        }
    }
}
