//! Calls written as JSON, for the stories whose subject is the protocol.

use anyhow::Result;
use cucumber::gherkin::Step;
use cucumber::{given, when};
use serde_json::Value;

use super::Story;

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

#[given(regex = r"^the agent calls (\w+)(?: with:? ?(.*))?$")]
#[when(regex = r"^the agent calls (\w+)(?: with:? ?(.*))?$")]
async fn calls(story: &mut Story, step: &Step, tool: String, inline: String) -> Result<()> {
    story.call(&tool, arguments(story, &inline, step).await?).await
}
