//! What a report must be besides right: short, in step with Grocy's own figures, and usable.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cucumber::{then, when};
use regex::Regex;
use serde_json::Value;

use super::{Story, answers};

#[then(regex = r"^the answer is under (\d+) bytes$")]
fn is_short(story: &mut Story, most: usize) -> Result<()> {
    let bytes = story.result["content"][0]["text"].as_str().context("an answer")?.len();
    ensure!(bytes < most, "it has {bytes}: {}", story.answer);
    answers::succeeds(story)
}

fn agrees(story: &Story, fields: &[&str], grocys: f64) -> Result<()> {
    let ours: f64 = fields.iter().filter_map(|field| story.answer[field].as_f64()).sum();
    ensure!(grocys > 0.0 && (ours - grocys).abs() < 0.005, "Grocy has {grocys}: {}", story.answer);
    Ok(())
}

#[then("that total is the value on Grocy's stock overview")]
async fn agrees_with_overview(story: &mut Story) -> Result<()> {
    let stock = story.stage().ask("GET", "/stock", None).await?;
    let values = stock.as_array().into_iter().flatten().filter_map(|row| row["value"].as_f64());
    agrees(story, &["total"], values.sum())
}

#[then(regex = r"^that total( and what counts found)? is in Grocy's spendings report$")]
async fn agrees_with_spendings(story: &mut Story, with_counts: String) -> Result<()> {
    let [from, to] = ["from", "to"].map(|end| story.answer[end].as_str().unwrap_or_default());
    let path = format!("/stockreports/spendings?group-by=store&start_date={from}&end_date={to}");
    let stage = story.stage();
    let page = stage.upstream.live().context("tag this scenario @live")?.page(&path).await?;
    let figure = Regex::new(r#"data-chart-value="([\d.]+)""#)?;
    let totals = figure.captures_iter(&page).filter_map(|found| found[1].parse::<f64>().ok());
    let fields =
        if with_counts.is_empty() { &["total"][..] } else { &["total", "found_by_counts"] };
    agrees(story, fields, totals.sum())
}

#[then(regex = r#"^a chart comes with it, titled "(.+)"$"#)]
fn has_chart(story: &mut Story, title: String) -> Result<()> {
    let block = &story.result["content"][1];
    ensure!(story.answer["chart"] == title && block["mimeType"] == "image/png", "{}", story.answer);
    let bytes = BASE64_STANDARD.decode(block["data"].as_str().context("an image")?)?;
    ensure!(bytes.starts_with(b"\x89PNG") && bytes.ends_with(b"IEND\xaeB`\x82"), "no whole PNG");
    Ok(())
}

#[then("the model was told where Hermes has saved the chart")]
fn hermes_has_chart(story: &mut Story) -> Result<()> {
    let told = story.model.as_ref().context("no model runs")?.tool_messages().concat();
    let path = Regex::new(r"/[\w./-]+\.png")?.find(&told).with_context(|| told.clone())?;
    ensure!(std::fs::read(path.as_str())?.starts_with(b"\x89PNG"), "it is no PNG");
    Ok(())
}

#[when(regex = r"^I follow its advice on each (\w+)$")]
async fn follows_advice(story: &mut Story, kind: String) -> Result<()> {
    let findings = story.answer["items"].as_array().into_iter().flatten();
    let calls: Vec<Value> =
        findings.filter(|it| it["kind"] == kind).map(|it| it["call"].clone()).collect();
    ensure!(!calls.is_empty(), "it has none: {}", story.answer);
    for call in calls {
        story.call(call["tool"].as_str().context("a tool")?, call["arguments"].clone()).await?;
        answers::is_done(story)?;
    }
    Ok(())
}
