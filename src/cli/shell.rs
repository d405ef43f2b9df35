//! `call` and `tools`: the tools from a shell, through the same code as `serve`.

use std::io::Read;
use std::process::ExitCode;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{print, report};
use crate::mcp::{self, CallState, Runner};
use crate::problem::{Result, invalid};
use crate::tools::page::joined;

const LONGEST_INPUT: u64 = 16 << 20;

pub async fn call(runner: Runner, tool: &str, json: Option<String>) -> Result<ExitCode> {
    let mut text = json.unwrap_or_else(|| "{}".into());
    if text == "-" {
        text.clear();
        std::io::stdin()
            .take(LONGEST_INPUT)
            .read_to_string(&mut text)
            .map_err(|error| invalid(format!("Cannot read stdin: {error}.")))?;
    }
    let arguments: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            invalid(format!(
                "The arguments are not JSON: {error}. Quote them like '{{\"search\": \"milk\"}}'."
            ))
        })?;
    Ok(run(runner, tool, arguments).await)
}

pub fn exit_code(status: Option<&str>) -> ExitCode {
    match status {
        Some("error") => 1.into(),
        Some("needs_input") => 3.into(),
        _ => ExitCode::SUCCESS,
    }
}

/// Prints its result.
pub async fn run(runner: Runner, tool: &str, arguments: Value) -> ExitCode {
    let outcome = runner.run(tool, arguments, CallState::new(|| false)).await;
    let code = exit_code(outcome.answer.status());
    let content = outcome
        .answer
        .attachment
        .map(|file| json!({"content_base64": BASE64_STANDARD.encode(file.bytes)}));
    if print(joined(outcome.answer.json, content.into()).to_string()) {
        outcome.held.release();
    }
    code
}

pub async fn tools(runner: Runner, as_json: bool) {
    let access = runner.profile().await.ok().map(|profile| profile.access);
    if as_json {
        print(report::pretty(&json!(mcp::definitions(runner.tools, access))));
        return;
    }
    let line = |tool: &crate::tools::Definition| {
        format!(
            "{:<16} {}",
            tool.name,
            tool.description().split_inclusive(". ").next().unwrap_or_default().trim()
        )
    };
    print(mcp::tools_for(runner.tools, access).map(line).collect::<Vec<_>>().join("\n"));
}
