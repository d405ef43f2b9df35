//! What the household asks for, in the words of the phrasebook.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::json;

use super::matching::text_of;
use super::words::requests::{self, Request};
use super::{Story, answers, table_of};

impl Story {
    /// The request in a sentence, with its placeholders filled.
    pub(super) async fn request(&self, sentence: &str, step: &Step) -> Result<Request> {
        self.filled(requests::read(sentence, table_of(step))?).await
    }

    async fn filled(&self, request: Request) -> Result<Request> {
        Ok(Request { arguments: self.json(&request.arguments.to_string()).await?, ..request })
    }

    async fn ask(&mut self, request: Request) -> Result<()> {
        let Request { tool, arguments } = self.filled(request).await?;
        self.call(&tool, arguments).await
    }
}

// The verbs are spelt out because other steps start with "I" too.
#[when(
    regex = r#"^I ((?:ask|book|buy|change|charge|clear|cook|copy|count|create|declare|delete|do|export|fetch|fill|finish|give|list|look|merge|move|open|plan|put|read|remove|revise|search|set|skip|take|throw|tick|upload|use|write) .+|undo ".+)$"#
)]
async fn asks(story: &mut Story, step: &Step, sentence: String) -> Result<()> {
    story.ask(requests::read_as_said(&sentence, table_of(step))?).await
}

#[given(
    regex = r"^I have ((?:booked|bought|cooked|created|declared|done|finished|given|listed|moved|counted|opened|planned|revised|set|ticked|uploaded|used|written) .+)$"
)]
async fn has_asked(story: &mut Story, step: &Step, sentence: String) -> Result<()> {
    asks(story, step, requests::in_the_present(&sentence)?).await?;
    answers::is_done(story)
}

#[given(regex = r"^(\w+) did (the chore .+)$")]
#[when(regex = r"^(\w+) does (the chore .+)$")]
async fn does_chore(story: &mut Story, person: String, chore: String) -> Result<()> {
    let mut request = requests::read(&format!("do {chore}"), &[])?;
    request.arguments["by"] = person.into();
    story.ask(request).await
}

#[given(regex = r"^I have undone (that|the \w+)$")]
#[when(regex = r"^I undo (that|the \w+)$")]
async fn undoes(story: &mut Story, which: String) -> Result<()> {
    let handle = story
        .remembered
        .get(which.strip_prefix("the ").unwrap_or("undo"))
        .context("no undo handle was given")?;
    story.call("undo", json!({"handle": handle})).await
}

#[given(
    regex = r"^I remember (that|the first item|the second item|the later uses|the rest|the second candidate) as the (\w+)$"
)]
#[when(
    regex = r"^I remember (that|the first item|the second item|the later uses|the rest|the second candidate) as the (\w+)$"
)]
fn remembers(story: &mut Story, what: String, name: String) -> Result<()> {
    let pointer = match what.as_str() {
        "that" => "/undo",
        "the first item" => "/items/0/undo",
        "the second item" => "/items/1/undo",
        "the later uses" => "/used_since",
        "the rest" => "/undo_the_rest",
        _ => "/candidates/1/ingredient_id",
    };
    let value = story.answer.pointer(pointer).with_context(|| story.answer.to_string())?;
    story.remembered.insert(name, text_of(value));
    Ok(())
}

#[when("I send that call again")]
async fn repeats(story: &mut Story) -> Result<()> {
    let Request { tool, arguments } = story.last_call.clone().context("nothing was asked")?;
    story.call(&tool, arguments).await
}

/// Repeats the last call for each further page.
#[then(regex = r"^the pages hold each of Grocy's (\d+) rows once, by (\w+)$")]
async fn pages(story: &mut Story, expected: usize, key: String) -> Result<()> {
    let Request { tool, mut arguments } = story.last_call.clone().context("nothing was asked")?;
    let mut keys = Vec::new();
    loop {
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
        story.call(&tool, arguments.clone()).await?;
    }
    let distinct = keys.iter().collect::<std::collections::HashSet<_>>().len();
    ensure!(
        keys.len() == expected && distinct == expected,
        "{} rows, {distinct} of them distinct, instead of {expected}",
        keys.len()
    );
    Ok(())
}
