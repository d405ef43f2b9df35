//! The real Hermes, offline: a scratch configuration and a scripted model on loopback.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::wallets::Desktop;

pub fn config_file(desktop: &Desktop) -> PathBuf {
    desktop.home().join(".hermes/config.yaml")
}

/// Puts the contributor's `hermes` on the desktop's PATH. It still gets the scratch home.
pub fn install(desktop: &Desktop) -> Result<()> {
    Ok(std::os::unix::fs::symlink(
        crate::on_path("hermes").context("hermes is not on the PATH")?,
        desktop.programs().join("hermes"),
    )?)
}

/// The interpreter of Hermes's environment, which has the official MCP SDK.
pub fn python() -> Result<PathBuf> {
    Ok(crate::on_path("hermes")
        .context("hermes is not on the PATH")?
        .canonicalize()?
        .with_file_name("python"))
}

/// The same Hermes behind a launcher of the later kind: a shell script that forwards to a bare
/// Python, which only `hermes_bootstrap` tells where the packages are.
pub fn install_forwarder(desktop: &Desktop) -> Result<()> {
    let (own, root) = (python()?, desktop.scratch("hermes-root"));
    let environment = own.ancestors().nth(2).context("Hermes's environment")?;
    let bootstrap = format!(
        "import glob, site\nsite.addsitedir(glob.glob({})[0])\n",
        json!(environment.join("lib/python*/site-packages"))
    );
    desktop.write(&root.join("hermes_bootstrap.py"), bootstrap)?;
    let code = format!(
        "import runpy, sys; sys.path.insert(0, {}); import hermes_bootstrap; \
         runpy.run_module(\"hermes_cli.main\", run_name=\"__main__\", alter_sys=True)",
        json!(root)
    );
    let bare = own.canonicalize()?;
    let script = format!(
        "#!/bin/sh\n[ \"$1\" != --print-runtime-command ] || exec printf '%s\\n' '{}'\nexec '{}' -I -c '{code}' \"$@\"\n",
        json!([bare, "-I", "-c", code]),
        bare.display()
    );
    install_script(desktop, &script)
}

/// A launcher that tells nobody where Hermes's Python is.
pub fn install_opaque(desktop: &Desktop) -> Result<()> {
    let real = desktop.scratch("real-launcher");
    std::os::unix::fs::symlink(
        crate::on_path("hermes").context("hermes is not on the PATH")?,
        &real,
    )?;
    install_script(desktop, &format!("#!/bin/sh\nexec '{}' \"$@\"\n", real.display()))
}

fn install_script(desktop: &Desktop, script: &str) -> Result<()> {
    let path = desktop.programs().join("hermes");
    std::fs::write(&path, script)?;
    Ok(std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?)
}

/// One message, answered. Not `hermes -z`, which starts its turn without waiting for the servers' tools.
pub fn turn(desktop: &Desktop, toolsets: &str, message: &str) -> tokio::process::Command {
    let mut hermes = desktop.command("hermes");
    hermes.args(["chat", "-Q", "-t", toolsets, &format!("--query={message}")]);
    hermes
}

/// Where an OpenAI-compatible model answers.
pub struct Endpoint {
    pub url: String,
    pub name: String,
    pub key: String,
    /// In tokens.
    pub context: u32,
}

impl Endpoint {
    /// Everything else that would call out is switched off.
    pub fn config(&self) -> String {
        let [url, name, key] = [&self.url, &self.name, &self.key].map(|it| json!(it));
        format!(
            "model: {{provider: custom, default: {name}, base_url: {url}, api_key: {key}, context_length: {}}}\n\
             model_catalog: {{enabled: false}}\n\
             security: {{tirith_enabled: false, allow_lazy_installs: false}}\n\
             mcp_discovery_timeout: 20\n",
            self.context
        )
    }
}

/// Hermes's own tools that a script may call, each with its toolset.
pub const OWN_TOOLS: [(&str, &str); 2] = [("terminal", "terminal"), ("skill_view", "skills")];

#[derive(Default)]
struct Conversation {
    /// Tool names and arguments, one call a turn. With no name, the model answers the person.
    script: Vec<(String, Value)>,
    /// The fullest request that Hermes has sent.
    received: Value,
    /// The last reply waits while a write's marker is in this folder.
    waits_for_markers_in: Option<PathBuf>,
}

pub struct Model {
    port: u16,
    conversation: Arc<Mutex<Conversation>>,
}

impl Model {
    pub async fn start(script: Vec<(String, Value)>) -> Result<Self> {
        let conversation = Arc::new(Mutex::new(Conversation { script, ..Conversation::default() }));
        let router = axum::Router::new()
            .route("/v1/chat/completions", axum::routing::post(complete))
            .with_state(Arc::clone(&conversation));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let port = listener.local_addr()?.port();
        tokio::spawn(async move { axum::serve(listener, router).await });
        Ok(Self { port, conversation })
    }

    pub fn endpoint(&self) -> Endpoint {
        let url = format!("http://127.0.0.1:{}/v1", self.port);
        Endpoint { url, name: "mock".into(), key: "dummy".into(), context: 128_000 }
    }

    /// A real model takes seconds over its reply. This one would let Hermes exit before it has answered the server's ping.
    pub fn wait_for_markers_in(&self, folder: PathBuf) {
        self.conversation.lock().unwrap().waits_for_markers_in = Some(folder);
    }

    pub fn toolsets(&self) -> String {
        let script = &self.conversation.lock().unwrap().script;
        let used = OWN_TOOLS.iter().filter(|(tool, _)| script.iter().any(|it| it.0 == *tool));
        used.fold("grocy".to_owned(), |all, (_, toolset)| format!("{all},{toolset}"))
    }

    pub fn offered_tools(&self) -> Vec<Value> {
        self.conversation.lock().unwrap().received["tools"].as_array().cloned().unwrap_or_default()
    }

    /// What the model was told each call returned, without the escaping that Hermes adds.
    pub fn tool_messages(&self) -> Vec<String> {
        tool_messages(&self.conversation.lock().unwrap().received)
            .map(|message| message["content"].as_str().unwrap_or_default().replace('\\', ""))
            .collect()
    }
}

fn tool_messages(request: &Value) -> impl Iterator<Item = &Value> {
    request["messages"].as_array().into_iter().flatten().filter(|message| message["role"] == "tool")
}

async fn until_no_marker(folder: PathBuf) {
    let is_marker =
        |file: std::fs::DirEntry| file.path().extension().is_some_and(|it| it == "writing");
    while std::fs::read_dir(&folder).is_ok_and(|files| files.flatten().any(is_marker)) {
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
}

async fn complete(
    State(conversation): State<Arc<Mutex<Conversation>>>,
    axum::Json(request): axum::Json<Value>,
) -> Response {
    let folder = conversation.lock().unwrap().waits_for_markers_in.clone();
    if let Some(folder) = folder {
        // If one stays, the story's next step fails.
        let _ = tokio::time::timeout(crate::PATIENCE / 2, until_no_marker(folder)).await;
    }
    let mut conversation = conversation.lock().unwrap();
    // Hermes also asks for a title, with no tools.
    let has_tools = request["tools"].is_array();
    let messages = request["messages"].as_array().into_iter().flatten();
    let turn = messages.filter(|message| message["role"] == "assistant").count();
    let next = conversation.script.get(turn).filter(|(tool, _)| has_tools && !tool.is_empty());
    let (delta, reason) = match next {
        Some((tool, arguments)) => {
            let prefix = if OWN_TOOLS.iter().any(|it| it.0 == tool) { "" } else { "mcp__grocy__" };
            let function =
                json!({"name": format!("{prefix}{tool}"), "arguments": arguments.to_string()});
            (
                json!({"role": "assistant", "tool_calls": [{"index": 0, "id": format!("call_{turn}"), "type": "function", "function": function}]}),
                "tool_calls",
            )
        }
        None => (json!({"role": "assistant", "content": "Done."}), "stop"),
    };
    if has_tools {
        conversation.received = request;
    }
    let chunk = |delta: Value, reason: Option<&str>| json!({"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]});
    (
        [("content-type", "text/event-stream")],
        format!(
            "data: {}\n\ndata: {}\n\ndata: [DONE]\n\n",
            chunk(delta, None),
            chunk(json!({}), Some(reason))
        ),
    )
        .into_response()
}
