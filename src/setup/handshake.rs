//! Starts the server as Hermes would, and makes one read through it.

use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use super::hermes::Entry;
use crate::problem::Code;

const ANSWER_LIMIT: Duration = Duration::from_secs(60);
/// All that Hermes passes on, besides `XDG_*`. The bus address is not among them.
const PASSED_ON: [&str; 9] =
    ["PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TERM", "SHELL", "TMPDIR"];

pub struct Handshake {
    pub tools: usize,
    /// The error code of the read, if it failed.
    pub failure: Option<Code>,
}

pub async fn run(entry: &Entry) -> Option<Handshake> {
    tokio::time::timeout(ANSWER_LIMIT, converse(entry)).await.ok()?
}

async fn converse(entry: &Entry) -> Option<Handshake> {
    let environment = std::env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|name| PASSED_ON.contains(&name) || name.starts_with("XDG_"))
    });
    let mut command = Command::new(&entry.command);
    command
        .args(&entry.args)
        .env_clear()
        .envs(environment)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = command.kill_on_drop(true).spawn().ok()?;
    let (mut input, mut output) =
        (server.stdin.take()?, BufReader::new(server.stdout.take()?).lines());
    let mut exchange = async |id: Option<u8>, method: &str, params: Value| {
        let message = match id {
            Some(id) => json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
            None => json!({"jsonrpc": "2.0", "method": method}),
        };
        input.write_all(format!("{message}\n").as_bytes()).await.ok()?;
        while id.is_some() {
            let reply: Value = serde_json::from_str(&output.next_line().await.ok()??).ok()?;
            if reply.get("id") == message.get("id") {
                return reply.get("result").cloned();
            }
        }
        None
    };
    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "doctor", "version": "1"}});
    exchange(Some(1), "initialize", client).await?;
    exchange(None, "notifications/initialized", Value::Null).await;
    let tools = exchange(Some(2), "tools/list", json!({})).await?.get("tools")?.as_array()?.len();
    let read =
        exchange(Some(3), "tools/call", json!({"name": "household", "arguments": {}})).await?;
    Some(Handshake {
        tools,
        failure: read.pointer("/structuredContent/code").and_then(|it| Code::deserialize(it).ok()),
    })
}
