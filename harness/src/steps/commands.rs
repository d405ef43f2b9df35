//! The command line, in a pipe or at a terminal.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cucumber::gherkin::Step;
use cucumber::{then, when};
use serde_json::Value;

use super::{Story, matches, table_rows};
use crate::grocy::OWNER_KEY;
use crate::terminal::{Terminal, squeezed};

#[derive(Default)]
pub struct Outcome {
    code: Option<i32>,
    stdout: String,
    /// Both streams, or all that the terminal showed.
    shown: String,
}

/// Words, and then JSON as one last argument.
fn split(line: &str) -> Vec<&str> {
    let (words, json) = line.split_at(line.find('{').unwrap_or(line.len()));
    words.split_whitespace().chain(Some(json).filter(|json| !json.is_empty())).collect()
}

#[when(regex = r"^I run `(.*)`$")]
pub async fn runs(story: &mut Story, line: String) -> Result<()> {
    story.start_call();
    let output = tokio::time::timeout(
        crate::PATIENCE,
        story.product(&split(&story.fill(&line).await?)).output(),
    )
    .await??;
    let stdout = String::from_utf8(output.stdout)?;
    story.answer = serde_json::from_str(&stdout).unwrap_or_default();
    story.command = Outcome {
        code: output.status.code(),
        shown: stdout.clone() + &String::from_utf8(output.stderr)?,
        stdout,
    };
    story.stage().check_discretion(&story.command.shown)
}

#[when(regex = r"^I run `(.*)` at a terminal and answer:$")]
async fn runs_at_terminal(story: &mut Story, step: &Step, line: String) -> Result<()> {
    story.start_call();
    story.terminal = Some(Terminal::start(&story.product(&split(&line)))?);
    goes_on(story, step).await
}

#[when("I go on answering:")]
async fn goes_on(story: &mut Story, step: &Step) -> Result<()> {
    let rows = table_rows(story, step).await?;
    let terminal = story.terminal.as_mut().context("no command is running")?;
    for row in rows {
        terminal.wait_for(row["it shows"].as_str().unwrap_or_default()).await?;
        row["I type"].as_str().map(|keys| terminal.press(keys)).transpose()?;
    }
    Ok(())
}

#[then(regex = r#"^it exits with (\d+)(?:, showing "(.*)")?$"#)]
pub async fn exits(story: &mut Story, code: i32, text: String) -> Result<()> {
    if let Some(mut terminal) = story.terminal.take() {
        story.command = Outcome {
            code: Some(terminal.exit_code().await?),
            stdout: terminal.raw(),
            shown: terminal.text(),
        };
        ensure!(terminal.echoes()?, "the terminal was left without echo");
        let too_wide = story
            .command
            .shown
            .split(['\r', '\n'])
            .find(|line| line.chars().count() > 80 && !line.contains("command: "));
        ensure!(too_wide.is_none(), "wider than 80 columns: {too_wide:?}");
    }
    ensure!(
        story.command.code == Some(code),
        "it exited with {:?}:\n{}",
        story.command.code,
        story.command.shown
    );
    shows(story, text).await
}

#[then(regex = r#"^it showed "(.*)"$"#)]
async fn shows(story: &mut Story, text: String) -> Result<()> {
    ensure!(
        squeezed(&story.command.shown).contains(&squeezed(&story.fill(&text).await?)),
        "{}",
        story.command.shown
    );
    Ok(())
}

#[then("it printed nothing")]
fn is_silent(story: &mut Story) -> Result<()> {
    ensure!(story.command.shown.is_empty(), "{}", story.command.shown);
    Ok(())
}

#[then(regex = r#"^it never showed "(.*)"$"#)]
async fn never_shows(story: &mut Story, text: String) -> Result<()> {
    ensure!(
        !squeezed(&story.command.shown).contains(&squeezed(&story.fill(&text).await?)),
        "{}",
        story.command.shown
    );
    Ok(())
}

#[then(regex = r"^it used (no )?colour$")]
fn colour(story: &mut Story, negation: String) -> Result<()> {
    ensure!(
        regex::Regex::new(r"\x1b\[[0-9;]*m")?.is_match(&story.command.stdout)
            == negation.is_empty(),
        "{:?}",
        story.command.stdout
    );
    Ok(())
}

#[then("the key is in no output, no process's arguments and no file")]
fn key_is_nowhere(story: &mut Story) -> Result<()> {
    // Any ten characters of it count, and so does its base64 at each alignment.
    let mut traces: Vec<String> = (0..OWNER_KEY.len() - 10)
        .map(|start| OWNER_KEY[start..start + 10].to_owned())
        .filter(|part| part.contains(char::is_alphabetic))
        .collect();
    traces.extend((0..3).map(|shift| BASE64_STANDARD.encode(&OWNER_KEY[shift..shift + 24])));
    let arguments =
        std::fs::read_dir("/proc")?.flatten().map(|process| process.path().join("cmdline"));
    let (home, binary) = (story.stage().desktop.home(), story.stage().binary.display().to_string());
    let shown = story.terminal.as_ref().map_or_else(|| story.command.shown.clone(), Terminal::text);
    let is_ours = |path: &std::path::PathBuf| {
        std::fs::read_link(path.with_file_name("cwd")).is_ok_and(|folder| folder.starts_with(&home))
            || std::fs::read_to_string(path).is_ok_and(|line| line.starts_with(&binary))
    };
    for path in story.stage().desktop.files().into_iter().chain(arguments.filter(is_ours)) {
        let content =
            String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        ensure!(
            !traces.iter().any(|trace| content.contains(trace)),
            "{} holds the key",
            path.display()
        );
    }
    ensure!(!traces.iter().any(|trace| shown.contains(trace)), "the key was shown:\n{shown}");
    Ok(())
}

#[then(regex = r"^the preference file (?:is gone|has (\{.*))$")]
async fn preference(story: &mut Story, expected: String) -> Result<()> {
    let stored: Option<Value> = std::fs::read(story.stage().desktop.preference("default"))
        .ok()
        .map(|bytes| serde_json::from_slice(&bytes))
        .transpose()?;
    let expected = if expected.is_empty() { None } else { Some(story.json(&expected).await?) };
    ensure!(stored == expected, "it is {stored:?}");
    Ok(())
}

#[then(regex = r#"^doctor's (\w+) check (passes|warns|fails)(?:, advising "(.+)")?$"#)]
async fn doctor_finds(
    story: &mut Story,
    check: String,
    verdict: String,
    advice: String,
) -> Result<()> {
    runs(story, "doctor --json".into()).await?;
    let checks = story.answer["checks"].as_array().with_context(|| story.command.shown.clone())?;
    let status = if verdict == "passes" { "pass" } else { verdict.trim_end_matches('s') };
    let remedy = if advice.is_empty() { Value::Null } else { format!("…{advice}").into() };
    ensure!(
        checks.iter().any(|found| matches(
            &serde_json::json!({"check": check, "status": status, "remedy": remedy}),
            found
        )),
        "{}",
        story.answer
    );
    let failed: Vec<&Value> = checks.iter().filter(|found| found["status"] == "fail").collect();
    ensure!(failed.len() == usize::from(status == "fail"), "other checks failed: {failed:?}");
    ensure!(
        story.command.code == Some(i32::from(status == "fail")),
        "it exited with {:?}",
        story.command.code
    );
    ensure!(
        story.requests_of_call().iter().all(|seen| !seen.exchange.is_write()),
        "doctor wrote to Grocy"
    );
    Ok(())
}

#[then(regex = r"^each of (.+) has help that fits 80 columns$")]
async fn has_help(story: &mut Story, commands: String) -> Result<()> {
    for command in commands.split(", ") {
        runs(story, format!("{command} --help")).await?;
        exits(story, 0, format!("Usage: hermes-grocy-mcp {command}")).await?;
        ensure!(
            story.command.stdout.lines().all(|line| line.chars().count() <= 80),
            "{}",
            story.command.stdout
        );
    }
    Ok(())
}
