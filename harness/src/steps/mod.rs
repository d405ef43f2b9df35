//! The words of the feature files, grouped by concept, and the state of one story.

mod actions;
mod answers;
mod calls;
mod commands;
mod contents;
mod deployments;
mod disk;
mod documents;
mod faults;
mod grocy_state;
mod hermes;
mod hosts;
mod inventory;
#[cfg(test)]
mod json_share;
mod languages;
mod limits;
mod manual;
mod matching;
mod outsiders;
mod placeholders;
mod previews;
mod questions;
mod records;
mod settings;
mod undoing;
mod variations;
mod wallets;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use serde_json::{Value, json};

pub use inventory::Inventory;
pub use matching::matches;
pub use outsiders::empty_grocy;
pub use placeholders::samples;
pub use previews::is_preview_of;

use crate::proxy::Seen;
use crate::server::Server;
use crate::stage::Stage;

#[derive(Default, cucumber::World)]
pub struct Story {
    pub stage: Option<Arc<Stage>>,
    /// Whether each write is previewed first, and held against that.
    pub previews_each_write: bool,
    server: Option<Server>,
    /// The whole MCP result of the last call, and the JSON in it.
    result: Value,
    answer: Value,
    last_call: Option<words::requests::Request>,
    /// Every tool that was called.
    called: std::collections::HashSet<String>,
    /// How many requests the proxy had seen before the last call.
    call_start: usize,
    /// A call that was sent and not yet answered, with its tool and arguments.
    pending: Option<(u64, String, Value)>,
    /// What `{name}` stands for in a step.
    remembered: HashMap<String, String>,
    command: commands::Outcome,
    terminal: Option<crate::terminal::Terminal>,
    real_wallets: HashMap<String, crate::wallets::real::Running>,
    model: Option<crate::hermes::Model>,
    nginx: Option<crate::nginx::Nginx>,
    /// If Hermes is on another machine.
    sshd: Option<crate::sshd::Sshd>,
    /// For the product's next start.
    environment: Vec<(String, String)>,
}

impl std::fmt::Debug for Story {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.answer)
    }
}

impl Story {
    fn stage(&self) -> Arc<Stage> {
        Arc::clone(self.stage.as_ref().expect("set before the first step"))
    }

    fn product(&self, arguments: &[&str]) -> tokio::process::Command {
        let mut command = self.stage().product(arguments);
        command.envs(self.environment.iter().cloned());
        command
    }

    async fn server(&mut self) -> Result<&mut Server> {
        if self.server.is_none() {
            self.server = Some(
                Server::start(self.product(&["serve"]), crate::server::HERMES_PROTOCOL).await?,
            );
        }
        self.server.as_mut().context("a server")
    }

    fn start_call(&mut self) {
        self.call_start = self.stage().proxy.record().requests.len();
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Result<()> {
        let mut arguments = self.stage().with_names_seen(tool, arguments).await?;
        self.stage().complete_handle(&mut arguments).await?;
        match self.previews_each_write {
            true => self.call_after_preview(tool, arguments).await,
            false => self.call_once(tool, arguments).await,
        }
    }

    async fn call_once(&mut self, tool: &str, arguments: Value) -> Result<()> {
        self.start_call();
        self.called.insert(tool.to_owned());
        let result = self.server().await?.call(tool, &arguments).await?;
        self.last_call = Some(words::requests::Request { tool: tool.into(), arguments });
        self.take_result(result)
    }

    fn take_result(&mut self, result: Value) -> Result<()> {
        self.answer = self.stage().answer_in(&result)?;
        self.result = result;
        for (name, pointer) in
            [("undo", "/undo"), ("id", "/id"), ("transaction", "/items/0/transaction")]
        {
            if let Some(value) = self.answer.pointer(pointer) {
                self.remembered.insert(name.to_owned(), matching::text_of(value));
            }
        }
        Ok(())
    }

    fn requests_of_call(&self) -> Vec<Seen> {
        self.stage().proxy.requests_since(self.call_start)
    }

    pub async fn end(&mut self) -> Result<()> {
        self.stage().proxy.mend().await;
        self.sshd = None;
        if let Some(server) = self.server.take() {
            let stderr = server.finish().await?;
            ensure!(stderr.is_empty(), "the server wrote to stderr: {stderr}");
        }
        Ok(())
    }
}

/// The step's table as it is written; empty if it has none.
fn table_of(step: &Step) -> &words::cells::Table {
    step.table.as_ref().map_or(&[], |table| &table.rows)
}

/// Each row of the step's table as an object of its cells that are not empty, all as text.
async fn table_rows(story: &Story, step: &Step) -> Result<Vec<Value>> {
    let table = story.table(step).await?;
    let row = |cells: &Vec<String>| {
        let filled = table[0].iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        filled.map(|(heading, cell)| (heading, json!(cell))).collect()
    };
    Ok(table[1..].iter().map(row).collect())
}
