//! The server's entry in Hermes's configuration. Hermes's own output is never passed on.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::launcher::{self, output};
use crate::credentials::ProfileSource;
use crate::problem::{Advised, Code, Result};

pub const PRIVACY: &str = "Hermes and its model provider keep whatever the tools return: stock, lists, recipes, names and files. They never see the key.";
/// `hermes mcp add` would drop the file's comments, so this runs in Hermes's own Python instead.
const ADD_ENTRY: &str = include_str!("add_hermes_entry.py");

/// How 0.19, and later versions, complain of their configuration.
const UNREADABLE: [&str; 2] = ["Failed to parse", "Your settings file ("];

#[derive(Serialize)]
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
}

pub fn own_path() -> Result<String> {
    let path = std::env::current_exe().ok().and_then(|it| it.into_os_string().into_string().ok());
    path.ok_or_else(|| {
        Code::Internal
            .because("This program's own path cannot be read as text.")
            .with_advice("Move it to a plainer one.")
    })
}

impl Entry {
    /// Holds the whole provider selection, so it works without the preference file.
    pub fn for_profile(source: &ProfileSource) -> Result<Self> {
        let selection = source.selection()?;
        let command = own_path()?;
        let mut args = [
            "serve",
            "--profile",
            &source.name.to_string(),
            "--provider",
            selection.provider.flag(),
        ]
        .map(String::from)
        .to_vec();
        args.extend(
            selection
                .identity
                .into_iter()
                .flat_map(|identity| ["--provider-identity".to_owned(), identity]),
        );
        Ok(Self { command, args })
    }

    /// A JSON string is a YAML string too, and keeps a profile called "no" from becoming false.
    pub fn yaml(&self) -> String {
        let args: String =
            self.args.iter().map(|argument| format!("      - {}\n", json!(argument))).collect();
        format!("mcp_servers:\n  grocy:\n    command: {}\n    args:\n{args}", json!(self.command))
    }

    /// Hermes and the person may add settings to it, such as `enabled` or `timeout`.
    pub fn is_started_by(&self, stored: &Value) -> bool {
        stored.get("command") == Some(&json!(self.command))
            && stored.get("args") == Some(&json!(self.args))
    }

    pub fn for_other_hosts(&self) -> Value {
        json!({"mcpServers": {"grocy": self}})
    }
}

pub enum Registration {
    Connected { was_there: bool, tools: usize, hidden_by: Option<Advised> },
    ByHand(&'static str),
}

impl Registration {
    pub fn summary(&self) -> String {
        match self {
            Self::Connected { was_there, tools, hidden_by } => format!(
                "Hermes {} the entry \"grocy\" and finds {tools} tools. If it is running, send it /reload-mcp.{}",
                if *was_there { "already has" } else { "now has" },
                hidden_by.map(|(cause, advice)| format!(" {cause} {advice}")).unwrap_or_default(),
            ),
            Self::ByHand(cause) => format!(
                "{cause} Add the entry below to the file that `hermes config path` names (under mcp_servers, if that is there), then run `hermes mcp test grocy`."
            ),
        }
    }
}

pub enum Setting {
    Nothing,
    Entry(Value),
    Unparsable,
    /// Hermes did not answer.
    Unknown,
}

pub struct Hermes(PathBuf);

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

impl Hermes {
    pub fn installed() -> Option<Self> {
        on_path("hermes").map(Self)
    }

    async fn setting(&self, key: &str) -> Setting {
        match output(&self.0, &["config", "get", key, "--json"]).await {
            Some((_, stderr)) if UNREADABLE.iter().any(|it| stderr.contains(it)) => {
                Setting::Unparsable
            }
            Some((stdout, _)) if let Ok(value) = serde_json::from_str(&stdout) => {
                Setting::Entry(value)
            }
            Some((stdout, stderr)) if stdout.contains("not set") || stderr.contains("not set") => {
                Setting::Nothing
            }
            _ => Setting::Unknown,
        }
    }

    pub async fn entry(&self) -> Setting {
        self.setting("mcp_servers.grocy").await
    }

    /// `mcp test` exits 0 even when it fails, so only its count tells. Listing tools writes nothing.
    async fn tools_discovered(&self) -> Option<usize> {
        let (stdout, _) = output(&self.0, &["mcp", "test", "grocy"]).await?;
        let after =
            console::strip_ansi_codes(stdout.split_once("Tools discovered:")?.1).into_owned();
        after.split_whitespace().next()?.parse().ok().filter(|tools| *tools > 0)
    }

    /// The setting that keeps the tools from the model, if there is one.
    pub async fn hidden_by(&self) -> Option<Advised> {
        let (servers, platforms) =
            tokio::join!(self.setting("mcp_servers"), self.setting("platform_toolsets"));
        let Setting::Entry(Value::Object(servers)) = servers else { return None };
        if servers.get("grocy")?.get("enabled") == Some(&json!(false)) {
            return Some(SWITCHED_OFF);
        }
        let Setting::Entry(Value::Object(platforms)) = platforms else { return None };
        platforms.values().filter_map(Value::as_array).find_map(|toolsets| {
            let names = |name: &str| toolsets.contains(&json!(name));
            let names_others = !names("grocy") && servers.keys().any(|server| names(server));
            names("no_mcp").then_some(NO_MCP).or(names_others.then_some(OTHERS_NAMED))
        })
    }

    pub async fn config_path(&self) -> Option<PathBuf> {
        let (stdout, _) = output(&self.0, &["config", "path"]).await?;
        Some(PathBuf::from(stdout.lines().last()?.trim())).filter(|path| path.is_absolute())
    }

    /// The error says why the person has to add the entry by hand.
    async fn add(&self, entry: &Entry) -> std::result::Result<(), &'static str> {
        let path = self
            .config_path()
            .await
            .ok_or("This Hermes did not say where its configuration is.")?;
        let arguments = [path.to_string_lossy().into_owned(), json!(entry).to_string()];
        Err(match launcher::run_inside(&self.0, ADD_ENTRY, &arguments).await.as_deref() {
            Some("added") => return Ok(()),
            Some("unsafe") => {
                "Hermes cannot add the entry without changing other parts of its configuration."
            }
            Some("unwritable") => {
                "Hermes's configuration file cannot be written. Check its owner, and whether its folder is read-only."
            }
            Some("no_writer") => {
                "This Hermes lacks the writer that keeps a configuration's comments. The configuration itself is fine."
            }
            _ => {
                "Hermes's own Python could not be started from the `hermes` command. The configuration itself is fine."
            }
        })
    }
}

pub const UNPARSABLE: Advised = (
    "Hermes's configuration does not parse, so it was left alone.",
    "Mend the file that `hermes config path` names.",
);
const SWITCHED_OFF: Advised =
    ("The entry is switched off, so its tools are hidden.", "Remove `enabled: false` from it.");
const NO_MCP: Advised =
    ("The tools are hidden wherever platform_toolsets has no_mcp.", "Take that out.");
const OTHERS_NAMED: Advised = (
    "The tools are hidden wherever platform_toolsets names only other MCP servers.",
    "Add grocy there too.",
);
pub const DIFFERENT: Advised = (
    "Hermes has a different entry named \"grocy\", which was left alone.",
    "Compare it with `hermes-grocy-mcp print-config`, or remove it with `hermes mcp remove grocy` and \
     connect again.",
);

pub async fn register(entry: &Entry) -> Result<Registration> {
    let Some(hermes) = Hermes::installed() else {
        return Ok(Registration::ByHand("Hermes is not on the PATH."));
    };
    let is_ours =
        |stored: &Setting| matches!(stored, Setting::Entry(stored) if entry.is_started_by(stored));
    let was_there = match hermes.entry().await {
        stored if is_ours(&stored) => true,
        Setting::Entry(_) => return Err(Code::Conflict.advised(DIFFERENT)),
        Setting::Unparsable => return Err(Code::Conflict.advised(UNPARSABLE)),
        Setting::Unknown => {
            return Ok(Registration::ByHand("This Hermes did not show its configuration."));
        }
        Setting::Nothing => match hermes.add(entry).await {
            Ok(()) => false,
            Err(cause) => return Ok(Registration::ByHand(cause)),
        },
    };
    let (stored, tools, hidden_by) =
        tokio::join!(hermes.entry(), hermes.tools_discovered(), hermes.hidden_by());
    match tools {
        _ if !is_ours(&stored) => Ok(Registration::ByHand("Hermes did not keep the entry.")),
        Some(tools) => Ok(Registration::Connected { was_there, tools, hidden_by }),
        None => Err(Code::Unreachable
            .because("The entry is written, but Hermes finds no tools in it.")
            .with_advice("`hermes mcp test grocy` gives the cause.")),
    }
}
