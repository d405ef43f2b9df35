//! Files and exports, checked with parsers of their own.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cucumber::gherkin::Step;
use cucumber::then;

use super::Story;
use crate::grocy::{Exchange, OWNER_KEY};

#[then(regex = r"^the file comes as (an image|a resource) of type (\S+), byte for byte (.+)$")]
async fn file_comes(
    story: &mut Story,
    form: String,
    media_type: String,
    content: String,
) -> Result<()> {
    let block = &story.result["content"][1];
    let (data, found_type) = if form == "an image" {
        (&block["data"], &block["mimeType"])
    } else {
        (&block["resource"]["blob"], &block["resource"]["mimeType"])
    };
    ensure!(*found_type == media_type, "it is {found_type}: {}", story.answer);
    ensure!(*data == story.fill(&content).await?, "the bytes differ");
    Ok(())
}

#[then(regex = r#"^Grocy's ([a-z ]+) (?:hold (\S+) as|have no) "(.+)"$"#)]
async fn stored_file(
    story: &mut Story,
    group: String,
    content: String,
    name: String,
) -> Result<()> {
    // Grocy decodes a path twice.
    let path = format!(
        "/files/{}/{}",
        group.replace(' ', ""),
        BASE64_STANDARD.encode(story.fill(&name).await?).replace('/', "%252F")
    );
    let answer = story.stage().upstream.send(&Exchange::new("GET", &path, OWNER_KEY, None)).await?;
    ensure!(
        answer.status == if content.is_empty() { 404 } else { 200 },
        "Grocy answers {}",
        answer.status
    );
    ensure!(
        content.is_empty() || BASE64_STANDARD.encode(answer.body) == story.fill(&content).await?,
        "the bytes differ"
    );
    Ok(())
}

fn document(story: &Story) -> Result<&str> {
    story.answer["document"].as_str().with_context(|| story.answer.to_string())
}

#[then("the document parses as iCalendar, with these among its events:")]
async fn is_calendar(story: &mut Story, step: &Step) -> Result<()> {
    use icalendar::Component;
    let text = document(story)?;
    ensure!(
        text.split("\r\n").all(|line| line.len() <= 76 && !line.contains('\n')),
        "a line is not folded: {text}"
    );
    let calendar: icalendar::Calendar = text.parse().map_err(anyhow::Error::msg)?;
    let events: Vec<_> =
        calendar.components.iter().filter_map(|component| component.as_event()).collect();
    ensure!(
        events.iter().all(|event| event.get_uid().is_some()
            && event.get_timestamp().is_some()
            && event.get_start().is_some()),
        "{text}"
    );
    for row in story.table(step).await?.iter().skip(1) {
        let starts_so = |event: &icalendar::Event| {
            row[1].is_empty() || event.property_value("DTSTART") == Some(&row[1].replace('-', ""))
        };
        ensure!(
            events.iter().any(|event| event.get_summary() == Some(&row[0]) && starts_so(event)),
            "{row:?} is not in {text}"
        );
    }
    Ok(())
}

#[then("the document parses as this CSV:")]
async fn is_csv(story: &mut Story, step: &Step) -> Result<()> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).from_reader(document(story)?.as_bytes());
    let found: Vec<Vec<String>> = reader.deserialize().collect::<Result<_, _>>()?;
    ensure!(found == story.table(step).await?, "it is {found:?}");
    Ok(())
}

#[then("the document is:")]
fn is_text(story: &mut Story, step: &Step) -> Result<()> {
    ensure!(
        document(story)?.trim() == step.docstring.as_deref().unwrap_or_default().trim(),
        "it is:\n{}",
        document(story)?
    );
    Ok(())
}
