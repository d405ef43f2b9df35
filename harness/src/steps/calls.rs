//! Calling tools.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::{Value, json};

use super::Story;
use super::matching::text_of;

/// The JSON after "with", or else the step's text block.
pub async fn arguments(story: &Story, inline: &str, step: &Step) -> Result<Value> {
    story
        .json(
            Some(inline)
                .filter(|text| !text.is_empty())
                .or(step.docstring.as_deref())
                .unwrap_or("{}"),
        )
        .await
}

/// Each row of the step's table as an object of its cells that are not empty.
pub async fn table_rows(story: &Story, step: &Step) -> Result<Vec<Value>> {
    let (header, rows) = step
        .table
        .as_ref()
        .and_then(|table| table.rows.split_first())
        .context("the step needs a table")?;
    let mut objects = Vec::new();
    for row in rows {
        let mut object = json!({});
        for (name, cell) in header.iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
            object[name] = story.fill(cell).await?.into();
        }
        objects.push(object);
    }
    Ok(objects)
}

#[when(regex = r"^the agent calls (\w+)(?: with:? ?(.*))?$")]
async fn calls(story: &mut Story, step: &Step, tool: String, inline: String) -> Result<()> {
    story.call(&tool, arguments(story, &inline, step).await?).await
}

#[given(regex = r"^the agent has called (\w+) with:? ?(.*)$")]
async fn has_called(story: &mut Story, step: &Step, tool: String, inline: String) -> Result<()> {
    calls(story, step, tool, inline).await?;
    super::answers::is_done(story)
}

#[given(regex = r"^an? (\w+) record (\{.*)$")]
async fn has_record(story: &mut Story, entity: String, fields: String) -> Result<()> {
    creates(story, entity, fields).await?;
    super::answers::is_done(story)
}

#[when(regex = r"^I create an? (\w+) record (\{.*)$")]
async fn creates(story: &mut Story, entity: String, fields: String) -> Result<()> {
    story
        .call("record_create", json!({"entity": entity, "fields": story.json(&fields).await?}))
        .await
}

#[when(regex = r#"^I change the (\w+) record "([^"]*)" to (\{.*)$"#)]
async fn changes(story: &mut Story, entity: String, record: String, fields: String) -> Result<()> {
    story.call("record_update", json!({"entity": entity, "record": story.fill(&record).await?, "fields": story.json(&fields).await?})).await
}

#[when(regex = r#"^I delete the (\w+) record "([^"]*)"( with its dependents)?$"#)]
async fn deletes(
    story: &mut Story,
    entity: String,
    record: String,
    dependents: String,
) -> Result<()> {
    story.call("record_delete", json!({"entity": entity, "record": story.fill(&record).await?, "delete_dependents": !dependents.is_empty()})).await
}

#[when(regex = r#"^I look at the (\w+) record "([^"]*)"$"#)]
async fn looks(story: &mut Story, entity: String, record: String) -> Result<()> {
    story.call("record_list", json!({"entity": entity, "record": story.fill(&record).await?})).await
}

#[when(regex = r"^I undo (that|the \w+)$")]
async fn undoes(story: &mut Story, which: String) -> Result<()> {
    let handle = story
        .remembered
        .get(which.strip_prefix("the ").unwrap_or("undo"))
        .context("no undo handle was given")?;
    story.call("undo", json!({"handle": handle})).await
}

#[given(regex = r"^I remember (\S+) as the (\w+)$")]
#[when(regex = r"^I remember (\S+) as the (\w+)$")]
fn remembers(story: &mut Story, pointer: String, name: String) -> Result<()> {
    story.remembered.insert(
        name,
        text_of(
            story
                .answer
                .pointer(&pointer)
                .with_context(|| format!("no {pointer} in {}", story.answer))?,
        ),
    );
    Ok(())
}

#[when(regex = r"^the agent makes the calls in (\w+)$")]
async fn follows_advice(story: &mut Story, field: String) -> Result<()> {
    for advised in story.answer[&field]
        .as_array()
        .cloned()
        .with_context(|| format!("no calls in {}", story.answer))?
    {
        story
            .call(advised["tool"].as_str().context("a tool")?, advised["arguments"].clone())
            .await?;
        super::answers::is_done(story)?;
    }
    Ok(())
}

/// Each row is a tool, its arguments and, optionally, the code that it must be refused with and words of the cause.
#[then("each of these calls answers as shown:")]
async fn each_call(story: &mut Story, step: &Step) -> Result<()> {
    for row in table_rows(story, step).await? {
        let cell = |name: &str| row[name].as_str().unwrap_or_default();
        story
            .call(
                cell("tool"),
                serde_json::from_str(cell("arguments")).with_context(|| row.to_string())?,
            )
            .await?;
        match cell("code") {
            "" => super::answers::succeeds(story),
            code => super::answers::is_refused(story, code.into(), cell("saying").into()).await,
        }
        .with_context(|| format!("{} {}", cell("tool"), cell("arguments")))?;
    }
    Ok(())
}

/// Every form goes into the place of `VALUE` in every call. Writes are previews, so nothing differs but the form.
#[then(regex = r"^(.+) can also be given as (\[.+\]) in:$")]
async fn same_in_every_form(
    story: &mut Story,
    step: &Step,
    clean: String,
    forms: String,
) -> Result<()> {
    let ids = regex::Regex::new(r#""(id|undo)":("[^"]*"|\d+)"#)?;
    let (clean, forms) = (story.json(&clean).await?, story.json(&forms).await?);
    for row in table_rows(story, step).await? {
        let (tool, template) = (
            row["tool"].as_str().context("a tool")?,
            row["arguments"].as_str().context("arguments")?,
        );
        let mut expected = None;
        for form in [&clean].into_iter().chain(forms.as_array().context("a list")?) {
            story
                .call(tool, serde_json::from_str(&template.replace("VALUE", &form.to_string()))?)
                .await?;
            super::answers::succeeds(story).with_context(|| format!("{tool} with {form}"))?;
            // A real write makes a new record each time, so only its ids may differ.
            let answer = ids.replace_all(&story.answer.to_string(), "").into_owned();
            let answer =
                if story.answer["status"] == "done" { answer } else { story.answer.to_string() };
            let expected = expected.get_or_insert_with(|| answer.clone());
            ensure!(
                answer == *expected,
                "{tool} with {form} gave {answer}, but with {clean} it gave {expected}"
            );
        }
    }
    Ok(())
}

#[then(regex = r#"^(.+) is refused, saying "(.+)", in:$"#)]
async fn refused_everywhere(
    story: &mut Story,
    step: &Step,
    form: String,
    cause: String,
) -> Result<()> {
    for row in table_rows(story, step).await? {
        let tool = row["tool"].as_str().context("a tool")?;
        story
            .call(
                tool,
                serde_json::from_str(
                    &row["arguments"].as_str().context("arguments")?.replace("VALUE", &form),
                )?,
            )
            .await?;
        super::answers::is_refused(story, "INVALID_ARGUMENT".into(), cause.clone())
            .await
            .with_context(|| tool.to_owned())?;
    }
    Ok(())
}

#[then(
    regex = r"^paging through (\w+) with (\{.*\}) gives each of Grocy's (\d+|\w+) rows once, by (\w+)$"
)]
async fn pages(
    story: &mut Story,
    tool: String,
    arguments: String,
    expected: String,
    key: String,
) -> Result<()> {
    let expected: usize = story.remembered.get(&expected).unwrap_or(&expected).parse()?;
    let (mut arguments, mut keys) = (story.json(&arguments).await?, Vec::new());
    loop {
        story.call(&tool, arguments.clone()).await?;
        ensure!(
            story.answer.to_string().chars().count() <= 16_000,
            "a page is over 16,000 characters"
        );
        keys.extend(
            story.answer["items"]
                .as_array()
                .with_context(|| story.answer.to_string())?
                .iter()
                .map(|item| item[&key].to_string()),
        );
        if story.answer["has_more"] == false {
            break;
        }
        arguments["offset"] = story.answer["next_offset"].clone();
    }
    let distinct = keys.iter().collect::<std::collections::HashSet<_>>().len();
    ensure!(
        keys.len() == expected && distinct == expected,
        "{} rows, {distinct} of them distinct, instead of {expected}",
        keys.len()
    );
    Ok(())
}
