//! Makes the calls that the manual shows, for real and in the order in which they stand.

use anyhow::{Result, ensure};
use cucumber::then;

use super::{Story, answers};
use crate::manual::{Call, Example, examples_in_definition, examples_in_file};

/// What a shown command needs. `ssh` goes straight to the gate, as the forced command of a key does.
const SHELL_PRELUDE: &str = r#"PATH="${PROGRAM%/*}:$PATH"
ssh() { SSH_ORIGINAL_COMMAND="$2" "$PROGRAM" ssh-gate; }"#;

#[then(regex = r"^each call in (\S+\.md) works$")]
async fn page_works(story: &mut Story, path: String) -> Result<()> {
    all_work(story, examples_in_file(&path)?).await
}

#[then("each call in the tools' descriptions works")]
async fn descriptions_work(story: &mut Story) -> Result<()> {
    let mut examples = Vec::new();
    for tool in story.server().await?.tools().await?.iter() {
        examples.extend(examples_in_definition(tool)?);
    }
    all_work(story, examples).await
}

/// Goes on after a failure, so that one run names every example that needs mending.
async fn all_work(story: &mut Story, examples: Vec<Example>) -> Result<()> {
    ensure!(!examples.is_empty(), "no call was found");
    let mut failures = Vec::new();
    for Example { place, call } in examples {
        if let Err(error) = works(story, call).await {
            failures.push(format!("{place}: {error:#}"));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

async fn works(story: &mut Story, call: Call) -> Result<()> {
    match call {
        Call::Tool { name, mut arguments, refusal } => {
            // No page can show the check of this run's bookings.
            if let Some((rows, _)) =
                arguments["handle"].as_str().and_then(|it| it.split_once(";check:"))
            {
                arguments["handle"] = rows.to_owned().into();
            }
            story.call(&name, arguments).await?;
            if let Some(code) = refusal {
                return answers::is_refused(story, code, String::new()).await;
            }
        }
        Call::Command(line) => run_in_shell(story, &line).await?,
    }
    ensure!(
        story.answer["status"] != "done" || story.answer["changed"] != false,
        "it changed nothing: {}",
        story.answer
    );
    answers::succeeds(story)
}

/// In the scratch home, which also stands in for the folders that the skill names.
async fn run_in_shell(story: &mut Story, line: &str) -> Result<()> {
    let line = line
        .replace("{program}", "hermes-grocy-mcp")
        .replace("{profile}", "")
        .replace(" /path/to/", " ./")
        .replace(" /tmp/", " ./saved-");
    let stage = story.stage();
    let mut shell = stage.desktop.command("sh");
    shell.env("PROGRAM", &stage.binary).args(["-c", &format!("{SHELL_PRELUDE}\n{line}")]);
    story.start_call();
    let output = tokio::time::timeout(crate::PATIENCE, shell.output()).await??;
    let shown = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    stage.check_discretion(&shown)?;
    ensure!(output.status.success(), "`{line}` ended with {}: {shown}", output.status);
    story.answer = serde_json::from_slice(&output.stdout).unwrap_or_default();
    Ok(())
}
