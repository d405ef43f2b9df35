//! Tables with a request in each row.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::Value;

use super::words::cells;
use super::words::requests::{self, Request, VALUE};
use super::{Story, answers, table_of, table_rows};

/// A row holds a `request` in words, or a `tool` and its `arguments`. `others` may stand beside them.
pub async fn requests_in(story: &Story, step: &Step, others: &[&str]) -> Result<Vec<Value>> {
    for heading in table_of(step).first().into_iter().flatten().map(String::as_str) {
        ensure!(
            ["request", "tool", "arguments"].contains(&heading) || others.contains(&heading),
            "this step has no use for the column {heading}"
        );
    }
    table_rows(story, step).await
}

/// The row's request, with `form` in the place of `VALUE`.
pub fn request_in(row: &Value, form: &Value) -> Result<Request> {
    let (tool, template) = match row["request"].as_str() {
        Some(sentence) => {
            let Request { tool, arguments } = requests::read(sentence, &[])?;
            (tool, arguments.to_string().replace(&format!("\"{VALUE}\""), VALUE))
        }
        None => (
            row["tool"].as_str().context("a request or a tool")?.to_owned(),
            row["arguments"].as_str().context("arguments")?.to_owned(),
        ),
    };
    ensure!(form.is_null() || template.contains(VALUE), "{row} has no place for the value");
    let arguments = serde_json::from_str(&template.replace(VALUE, &form.to_string()));
    Ok(Request { tool, arguments: arguments.with_context(|| row.to_string())? })
}

async fn try_row(story: &mut Story, row: &Value, form: &Value) -> Result<()> {
    let Request { tool, arguments } = request_in(row, form)?;
    story.call(&tool, arguments).await
}

/// A row with a code must be refused with it, and with words of the cause. Any other must succeed.
#[then(regex = r"^each of these (calls answers as shown|is refused|works):$")]
async fn each_call(story: &mut Story, step: &Step, outcome: String) -> Result<()> {
    let others: &[&str] = if outcome == "works" { &[] } else { &["code", "saying"] };
    for row in requests_in(story, step, others).await? {
        let cell = |name: &str| row[name].as_str().unwrap_or_default().to_owned();
        try_row(story, &row, &Value::Null).await?;
        if outcome == "is refused" || !(cell("code") + &cell("saying")).is_empty() {
            answers::is_refused(story, cell("code"), cell("saying")).await
        } else {
            answers::succeeds(story)
        }
        .with_context(|| row.to_string())?;
    }
    Ok(())
}

/// Every form goes into the place of `VALUE` in every call. Writes are previews, so nothing differs but the form.
#[then(regex = r"^(.+) can also be given as (.+) in:$")]
async fn same_in_every_form(
    story: &mut Story,
    step: &Step,
    clean: String,
    forms: String,
) -> Result<()> {
    let ids = regex::Regex::new(r#""(id|undo)":("[^"]*"|\d+)"#)?;
    let (clean, forms) = (story.json(&clean).await?, story.fill(&forms).await?);
    let forms: Vec<Value> = match forms.starts_with('[') {
        true => serde_json::from_str(&forms)?,
        false => cells::split(&forms, &[", ", " or "])
            .into_iter()
            .map(cells::read)
            .collect::<Result<_>>()?,
    };
    ensure!(!forms.is_empty(), "no other form is given");
    for row in requests_in(story, step, &[]).await? {
        let mut expected = None;
        for form in [&clean].into_iter().chain(&forms) {
            try_row(story, &row, form).await?;
            answers::succeeds(story).with_context(|| format!("{row} with {form}"))?;
            // A real write makes a new record each time, or overwrites what the last one wrote.
            story.answer.as_object_mut().map(|answer| answer.shift_remove("before"));
            let answer = ids.replace_all(&story.answer.to_string(), "").into_owned();
            let answer =
                if story.answer["status"] == "done" { answer } else { story.answer.to_string() };
            let expected = expected.get_or_insert_with(|| answer.clone());
            ensure!(
                answer == *expected,
                "{row} with {form} gave {answer}, but with {clean} it gave {expected}"
            );
        }
    }
    Ok(())
}

#[then(regex = r#"^(.+) is refused(?: with (\w+))?, saying "(.+)", in:$"#)]
async fn refused_everywhere(
    story: &mut Story,
    step: &Step,
    form: String,
    code: String,
    cause: String,
) -> Result<()> {
    let code = if code.is_empty() { "INVALID_ARGUMENT".into() } else { code };
    for row in requests_in(story, step, &[]).await? {
        try_row(story, &row, &cells::read(&form)?).await?;
        answers::is_refused(story, code.clone(), cause.clone())
            .await
            .with_context(|| row.to_string())?;
    }
    Ok(())
}
