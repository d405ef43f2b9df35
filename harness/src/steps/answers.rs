//! How a call ended, and what the proxy saw it do.

use anyhow::{Result, ensure};
use cucumber::then;

use super::Story;

#[then("it is done")]
pub fn is_done(story: &mut Story) -> Result<()> {
    ensure!(
        story.answer["status"] == "done" && story.answer["verified"] == true,
        "{}",
        story.answer
    );
    Ok(())
}

pub fn succeeds(story: &mut Story) -> Result<()> {
    ensure!(
        story.answer.get("code").is_none() && story.answer["verified"] != false,
        "{}",
        story.answer
    );
    Ok(())
}

#[then(regex = r#"^it is refused with (\w+)(?:, saying "(.*)")?$"#)]
pub async fn is_refused(story: &mut Story, code: String, cause: String) -> Result<()> {
    let (answer, cause) = (&story.answer, story.fill(&cause).await?);
    let status = if [
        "NO_MATCH",
        "AMBIGUOUS_NAME",
        "UNIT_NEEDED",
        "DATE_NEEDED",
        "DETAILS_NEEDED",
        "NAMES_NOT_SEEN",
        "CHECK_NEEDED",
    ]
    .contains(&code.as_str())
    {
        "needs_input"
    } else {
        "error"
    };
    ensure!(answer["status"] == status && answer["code"] == code, "{answer}");
    ensure!(answer["changed"].is_null() || answer["changed"] == false, "{answer}");
    ensure!(answer["message"].as_str().is_some_and(|message| message.contains(&cause)), "{answer}");
    wrote_nothing(story)
}

#[then("nothing was written")]
pub fn wrote_nothing(story: &mut Story) -> Result<()> {
    wrote(story, 0)
}

#[then(regex = r"^it sent (\d+) writes?$")]
fn wrote(story: &mut Story, count: usize) -> Result<()> {
    let writes: Vec<String> = story
        .requests_of_call()
        .iter()
        .filter(|seen| seen.exchange.is_write())
        .map(|seen| seen.exchange.operation())
        .collect();
    ensure!(writes.len() == count, "the writes were {writes:?}");
    Ok(())
}

#[then("Grocy was sent nothing but GET")]
fn only_reads(story: &mut Story) -> Result<()> {
    story.call_start = 0;
    ensure!(!story.requests_of_call().is_empty(), "Grocy was sent nothing at all");
    wrote_nothing(story)
}

#[then("Grocy was sent nothing")]
fn no_requests(story: &mut Story) -> Result<()> {
    ensure!(
        story.requests_of_call().is_empty(),
        "Grocy was sent {:?}",
        story.requests_of_call()[0].exchange.operation()
    );
    Ok(())
}

#[then(regex = r"^no request matched (.+)$")]
fn never_requested(story: &mut Story, pattern: String) -> Result<()> {
    let pattern = regex::Regex::new(&pattern)?;
    for seen in story.stage().proxy.requests_since(0) {
        ensure!(!pattern.is_match(&seen.exchange.operation()), "{}", seen.exchange.operation());
    }
    Ok(())
}

#[then(regex = r#"^it warns "(.+)"$"#)]
async fn warns(story: &mut Story, part: String) -> Result<()> {
    let part = story.fill(&part).await?;
    ensure!(
        story.answer["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|warning| warning.as_str().is_some_and(|text| text.contains(&part))),
        "{}",
        story.answer
    );
    Ok(())
}

#[then(regex = r#"^the answer does not mention "(.+)"$"#)]
async fn omits(story: &mut Story, part: String) -> Result<()> {
    ensure!(!story.answer.to_string().contains(&story.fill(&part).await?), "{}", story.answer);
    Ok(())
}
