//! An MCP client for the real binary. It writes raw lines, so that it can also send what no
//! well-behaved client would.

use std::collections::HashMap;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::grocy::recordings::Call;

/// The field that the harness adds to a tool's result, to say which [`Call`] it answers.
pub const CALL_FIELD: &str = "harness/call";
pub const HERMES_PROTOCOL: &str = "2025-11-25";
/// This one has no handshake; each request says who is asking.
pub const STATELESS_PROTOCOL: &str = "2026-07-28";

pub struct Server {
    process: Child,
    input: Option<ChildStdin>,
    output: mpsc::UnboundedReceiver<String>,
    stderr: JoinHandle<String>,
    is_stateless: bool,
    sent: u64,
    calls: HashMap<u64, Call>,
    early_replies: HashMap<u64, Value>,
    reads_from: watch::Sender<Instant>,
    pub notifications: Vec<String>,
    /// Whether each call carries its own id as a progress token.
    pub asks_for_progress: bool,
    pub progress: Vec<Value>,
}

impl Server {
    pub async fn start(mut command: Command, protocol: &str) -> Result<Self> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("starting the server")?;
        let (mut stdout, mut stderr) = (
            BufReader::new(process.stdout.take().context("stdout")?).lines(),
            process.stderr.take().context("stderr")?,
        );
        let (lines, output) = mpsc::unbounded_channel();
        let (reads_from, pause) = watch::channel(Instant::now());
        tokio::spawn(async move {
            while stdout
                .next_line()
                .await
                .ok()
                .flatten()
                .is_some_and(|line| lines.send(line).is_ok())
            {
                let until = *pause.borrow();
                if until > Instant::now() {
                    tokio::time::sleep_until(until).await;
                }
            }
        });
        let stderr = tokio::spawn(async move {
            let mut text = String::new();
            stderr.read_to_string(&mut text).await.map(|_| text).unwrap_or_default()
        });
        let (input, is_stateless) = (process.stdin.take(), protocol == STATELESS_PROTOCOL);
        let mut server = Self {
            process,
            input,
            output,
            stderr,
            is_stateless,
            sent: 0,
            calls: HashMap::new(),
            early_replies: HashMap::new(),
            reads_from,
            notifications: Vec::new(),
            asks_for_progress: false,
            progress: Vec::new(),
        };
        if is_stateless {
            let found = server.request("server/discover", json!({})).await?;
            ensure!(
                found["supportedVersions"]
                    .as_array()
                    .is_some_and(|versions| versions.contains(&json!(protocol))),
                "{found}"
            );
        } else {
            let agreed = server.request("initialize", json!({"protocolVersion": protocol, "capabilities": {}, "clientInfo": {"name": "harness", "version": "1"}})).await?;
            ensure!(agreed["protocolVersion"] == protocol, "{agreed}");
            server.notify("notifications/initialized", json!({})).await?;
        }
        Ok(server)
    }

    /// `VmRSS` now, or `VmHWM` at its peak.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id()?))?;
        let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
        Ok(line.split_whitespace().nth(1).context("no figure")?.parse::<f64>()? * 1024.0 / 1e6)
    }

    pub fn id(&self) -> Result<u32> {
        self.process.id().context("the server has ended")
    }

    /// Leaves all but the next line of its output in the pipe for that long.
    pub fn pause_reading(&self, pause: Duration) {
        self.reads_from.send_replace(Instant::now() + pause);
    }

    pub async fn write_line(&mut self, line: &str) -> Result<()> {
        Ok(self
            .input
            .as_mut()
            .context("its input is closed")?
            .write_all(format!("{line}\n").as_bytes())
            .await?)
    }

    pub async fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.write_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string())
            .await
    }

    /// The id goes last, as Hermes sends it. `params` is JSON text.
    pub async fn send_text(&mut self, method: &str, params: &str) -> Result<u64> {
        self.sent += 1;
        if method == "tools/call" {
            self.calls.insert(self.sent, Call::sent_now(params));
        }
        self.write_line(&format!(
            r#"{{"method":"{method}","params":{params},"jsonrpc":"2.0","id":{}}}"#,
            self.sent
        ))
        .await?;
        Ok(self.sent)
    }

    pub async fn send(&mut self, method: &str, mut params: Value) -> Result<u64> {
        if self.is_stateless {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS_PROTOCOL,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": {"name": "harness", "version": "1"},
            });
        }
        if self.asks_for_progress {
            params["_meta"]["progressToken"] = json!(self.sent + 1);
        }
        self.send_text(method, &params.to_string()).await
    }

    pub async fn send_call(&mut self, tool: &str, arguments: &Value) -> Result<u64> {
        self.send("tools/call", json!({"name": tool, "arguments": arguments})).await
    }

    /// Reads one more line of its output, which must be protocol.
    pub async fn listen(&mut self) -> Result<()> {
        let line = tokio::time::timeout(crate::PATIENCE, self.output.recv())
            .await
            .context("the server is silent")?
            .context("the server ended without answering")?;
        let message: Value =
            serde_json::from_str(&line).with_context(|| format!("stdout held {line}"))?;
        ensure!(message["jsonrpc"] == "2.0", "stdout held {line}");
        match message["id"].as_u64() {
            Some(id) => drop(self.early_replies.insert(id, message)),
            None if message["method"] == "notifications/progress" => {
                self.progress.push(message["params"].clone())
            }
            None => {
                self.notifications.push(message["method"].as_str().unwrap_or("an error").to_owned())
            }
        }
        Ok(())
    }

    pub async fn reply(&mut self, id: u64) -> Result<Value> {
        loop {
            if let Some(mut reply) = self.early_replies.remove(&id) {
                ensure!(reply.get("error").is_none(), "a protocol error: {reply}");
                if let Some(call) = self.calls.remove(&id) {
                    reply["result"][CALL_FIELD] = json!(call);
                }
                return Ok(reply["result"].take());
            }
            self.listen().await?;
        }
    }

    /// Replies that have come, other than those that were waited for.
    pub fn other_replies(&self) -> usize {
        self.early_replies.len()
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.send(method, params).await?;
        self.reply(id).await
    }

    pub async fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let id = self.send_call(tool, arguments).await?;
        self.reply(id).await
    }

    pub async fn tools(&mut self) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.request("tools/list", json!({})).await?["tools"].take())?)
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn signal(&self, signal: Signal) -> Result<()> {
        Ok(kill_process(Pid::from_raw(self.id()?.try_into()?).context("a process id")?, signal)?)
    }

    pub async fn exit(&mut self) -> Result<ExitStatus> {
        Ok(tokio::time::timeout(crate::PATIENCE, self.process.wait())
            .await
            .context("the server does not exit")??)
    }

    /// Ends its input, and returns what it wrote to stderr.
    pub async fn finish(mut self) -> Result<String> {
        self.close_input();
        self.exit().await?;
        Ok(self.stderr.await?)
    }
}
