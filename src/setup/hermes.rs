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

    pub fn for_other_hosts(&self) -> Value {
        json!({"mcpServers": {"grocy": self}})
    }
}

pub enum Registration {
    Connected { was_there: bool, tools: usize, is_hidden: bool },
    ByHand(&'static str),
}

impl Registration {
    pub fn summary(&self) -> String {
        match self {
            Self::Connected { was_there, tools, is_hidden } => format!(
                "Hermes {} the entry \"grocy\" and finds {tools} tools. A running Hermes picks it up within seconds, or on /reload-mcp.{}",
                if *was_there { "already has" } else { "now has" },
                if *is_hidden {
                    " Your platform_toolsets names other MCP servers, so add grocy there too or it stays hidden."
                } else {
                    ""
                },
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
            Some((_, stderr)) if stderr.contains("Failed to parse") => Setting::Unparsable,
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

    /// Once `platform_toolsets` names any MCP server, the others are hidden.
    async fn toolsets_hide_grocy(&self) -> bool {
        let (Setting::Entry(Value::Object(servers)), Setting::Entry(Value::Object(platforms))) =
            tokio::join!(self.setting("mcp_servers"), self.setting("platform_toolsets"))
        else {
            return false;
        };
        let names = |toolsets: &Value, server: &str| {
            toolsets.as_array().is_some_and(|toolsets| toolsets.contains(&json!(server)))
        };
        platforms.values().any(|toolsets| {
            !names(toolsets, "grocy") && servers.keys().any(|server| names(toolsets, server))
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
        |stored: &Setting| matches!(stored, Setting::Entry(stored) if *stored == json!(entry));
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
    let (stored, tools, is_hidden) =
        tokio::join!(hermes.entry(), hermes.tools_discovered(), hermes.toolsets_hide_grocy());
    match tools.filter(|_| is_ours(&stored)) {
        Some(tools) => Ok(Registration::Connected { was_there, tools, is_hidden }),
        None => Err(Code::Unreachable.because("The entry is written, but Hermes finds no tools in it.")
            .with_advice("Install Hermes with its MCP extra (hermes-agent[mcp]), then run `hermes-grocy-mcp doctor`.")),
    }
}
