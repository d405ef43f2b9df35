//! Everything around the binary for one story: Grocy, the proxy, a desktop and a wallet.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::process::Command;

use crate::grocy::live::Live;
use crate::grocy::recordings::{self, Call, Recorder, Title};
use crate::grocy::{Exchange, GUEST_KEY, HOST, OWNER_KEY, SERVER_SECRET, Upstream};
use crate::proxy::Proxy;
use crate::server::{CALL_FIELD, HERMES_PROTOCOL, Server};
use crate::wallets::synthetic::{Synthetic, attributes};
use crate::wallets::{APPLICATION, Bus, Desktop, encode_profile};

pub const RUN_VARIABLE: &str = "GROCY_HARNESS_RUN";

/// A live run, as its wrapper passes it to the test processes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub live: Live,
    pub folder: PathBuf,
    pub prefix: String,
    pub is_recording: bool,
}

impl Run {
    pub fn inherited() -> Option<Self> {
        Some(
            serde_json::from_str(&std::env::var(RUN_VARIABLE).ok()?)
                .expect("set by the harness itself"),
        )
    }

    pub fn tapes(&self) -> PathBuf {
        self.folder.join("tapes")
    }

    /// The operations that the server called, a line each.
    pub fn operations(&self) -> PathBuf {
        self.folder.join("operations")
    }
}

/// As `household` gives it. A scenario holds the two together.
pub fn names_mark(day: jiff::civil::Date) -> String {
    let digest = <sha2::Sha256 as sha2::Digest>::digest(format!("names seen {day}"));
    digest.iter().take(3).fold("n".into(), |mark, byte| format!("{mark}{byte:02x}"))
}

pub struct Script<'a> {
    /// `None` for a story that is never recorded.
    pub story: Option<Title>,
    pub run: Option<Run>,
    pub binary: &'a Path,
    pub is_tls: bool,
    pub bus: Bus,
}

pub struct Stage {
    pub binary: PathBuf,
    pub upstream: Arc<Upstream>,
    pub proxy: Proxy,
    /// On the built-in bus only.
    pub wallet: Option<Synthetic>,
    pub desktop: Desktop,
    run: Option<Run>,
    /// Stories share one Grocy, so they take turns.
    _turn: Option<std::fs::File>,
}

impl Stage {
    /// With Grocy in its seeded state. The synthetic wallet holds the profile already.
    pub async fn set(script: Script<'_>) -> Result<Self> {
        let mut turn = None;
        let upstream = Arc::new(match (&script.run, script.story) {
            (Some(run), story) => {
                turn.insert(std::fs::File::create(run.folder.join("turn"))?).lock()?;
                run.live.reset().await?;
                match story.filter(|_| run.is_recording) {
                    Some(story) => {
                        Upstream::Recording(Recorder::start(run.live.clone(), story).await?)
                    }
                    None => Upstream::Live(run.live.clone()),
                }
            }
            (None, story) => {
                let story = story.context("this needs a live Grocy")?;
                Upstream::Replay(Mutex::new(recordings::load(&story.name)?))
            }
        });
        let prefix = script.run.as_ref().map_or("/api", |run| &run.prefix);
        let prefix = if script.is_tls && prefix == "/api" { "/grocy/api" } else { prefix };
        let proxy = Proxy::start(Arc::clone(&upstream), prefix, script.is_tls).await?;
        let desktop = Desktop::start(script.bus).await?;
        let wallet =
            if script.bus == Bus::BuiltIn { Some(Synthetic::start(&desktop).await?) } else { None };
        let stage = Self {
            binary: script.binary.into(),
            upstream,
            proxy,
            wallet,
            desktop,
            run: script.run,
            _turn: turn,
        };
        if let Some(authority) = &stage.proxy.authority {
            std::fs::write(stage.authority_file(), authority)?;
        }
        if stage.wallet.is_some() {
            stage.enrol("default", &json!({}))?;
        }
        Ok(stage)
    }

    pub fn authority_file(&self) -> PathBuf {
        self.desktop.home().join("home-ca.pem")
    }

    /// The usual profile, with `changes` laid over it.
    pub fn profile(&self, changes: &Value) -> Vec<u8> {
        let ca_path = self.proxy.authority.as_ref().map(|_| self.authority_file());
        let mut profile = json!({"api_base": self.proxy.base, "api_key": OWNER_KEY, "access": "full", "default_list": 1, "ca_path": ca_path});
        for (name, value) in changes.as_object().into_iter().flatten() {
            profile[name] = value.clone();
        }
        encode_profile(&profile)
    }

    pub fn synthetic(&self) -> Result<&Synthetic> {
        self.wallet.as_ref().context("this story has real wallets")
    }

    pub fn enrol(&self, profile: &str, changes: &Value) -> Result<()> {
        self.synthetic()?.store().put(attributes(APPLICATION, profile), self.profile(changes));
        self.desktop.prefer(profile, &Synthetic::selection()?)
    }

    pub fn product(&self, arguments: &[&str]) -> Command {
        let mut command = self.desktop.command(&self.binary);
        command.args(arguments);
        command
    }

    pub async fn serve(&self) -> Result<Server> {
        Server::start(self.product(&["serve"]), HERMES_PROTOCOL).await
    }

    /// Grocy's own state, past the proxy.
    pub async fn ask(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value> {
        self.upstream
            .send(&Exchange::new(method, path, OWNER_KEY, body))
            .await?
            .json()
            .with_context(|| format!("{method} {path}"))
    }

    pub async fn rows(&self, table: &str) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(
            self.ask("GET", &format!("/objects/{table}?order=id"), None).await?,
        )?)
    }

    /// Adds the check to a handle that a story spells out, since that differs in every run.
    pub async fn complete_handle(&self, arguments: &mut Value) -> Result<()> {
        static ROWS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b(stock|chore):(\d{1,3})(?:-(\d{1,3}))?(?:;|$)").expect("a pattern")
        });
        let handle = arguments["handle"].as_str().filter(|it| !it.contains("check:"));
        let Some(handle) = handle.filter(|it| ROWS.is_match(it)) else { return Ok(()) };
        let mut check = 0_u64;
        for (table, of, first, last) in Vec::from_iter(ROWS.captures_iter(handle).map(|found| {
            let (table, of) = match &found[1] {
                "stock" => ("stock_log", "transaction_id"),
                _ => ("chores_log", "chore_id"),
            };
            (
                table,
                of,
                found[2].to_owned(),
                found.get(3).map_or(&found[2], |it| it.as_str()).to_owned(),
            )
        })) {
            let path = format!("/objects/{table}?query[]=id%3E%3D{first}&query[]=id%3C%3D{last}");
            for row in self.ask("GET", &path, None).await?.as_array().into_iter().flatten() {
                let parts = ["id", "row_created_timestamp", of].map(|it| row[it].to_string());
                let digest = Sha256::digest(parts.join(" ").replace('"', ""));
                check += u64::from(u32::from_be_bytes(digest[..4].try_into()?));
            }
        }
        arguments["handle"] = format!("{handle};check:{:06}", check % 1_000_000).into();
        Ok(())
    }

    pub async fn today(&self) -> Result<jiff::civil::Date> {
        Ok(self.ask("GET", "/system/time", None).await?["time_local"]
            .as_str()
            .context("Grocy's clock")?
            .parse()?)
    }

    /// Stories start with an agent that has seen the names. So a call that may create gets the day's mark,
    /// unless it brings its own. The manual writes "…" for it.
    pub async fn with_names_seen(&self, tool: &str, mut arguments: Value) -> Result<Value> {
        let text = arguments.to_string();
        let may_create =
            ["\"create_missing\"", "\"new\"", "\"leftovers\""].iter().any(|it| text.contains(it))
                || tool == "product_create"
                || (tool == "record_create" && text.contains("product"));
        if arguments.is_object() && arguments.get("names_seen").map_or(may_create, |it| it == "…")
        {
            arguments["names_seen"] = names_mark(self.today().await?).into();
        }
        Ok(arguments)
    }

    /// Fails if text that the server gave out holds something that it must keep to itself.
    pub fn check_discretion(&self, text: &str) -> Result<()> {
        let host = self.proxy.host();
        for private in [
            OWNER_KEY,
            GUEST_KEY,
            SERVER_SECRET,
            HOST,
            &host,
            "SQLSTATE",
            "SELECT ",
            "stack_trace",
            ".php",
            "panicked",
            "/outside/",
        ] {
            ensure!(!text.contains(private), "the server gave away \"{private}\": {text}");
        }
        Ok(())
    }

    /// A tool's answer, after the checks that hold for every one.
    pub fn answer_in(&self, result: &Value) -> Result<Value> {
        let text = result["content"][0]["text"]
            .as_str()
            .with_context(|| format!("no text in {result}"))?;
        self.check_discretion(text)?;
        let answer: Value = serde_json::from_str(text)?;
        ensure!(
            answer == result["structuredContent"],
            "the text and the structured content differ: {result}"
        );
        ensure!(
            (result["isError"] == true) == (answer["status"] == "error"),
            "isError and the status disagree: {result}"
        );
        ensure!(answer["code"] != "INTERNAL", "the server hit a bug: {answer}");
        self.snapshot(result, text)?;
        Ok(answer)
    }

    fn snapshot(&self, result: &Value, answer: &str) -> Result<()> {
        let mut call =
            Option::<Call>::deserialize(&result[CALL_FIELD])?.unwrap_or_else(Call::unseen);
        call.label = self.portable(&call.label);
        self.upstream.snapshot(&call, &serde_json::from_str(&self.portable(answer))?)
    }

    /// With names in place of what belongs to this machine or this run.
    fn portable(&self, text: &str) -> String {
        let shown = |path: &Path| path.display().to_string();
        let local = [
            (shown(&self.binary), "{binary}"),
            (shown(&std::env::current_exe().unwrap_or(self.binary.clone())), "{wallet program}"),
            (shown(&self.desktop.home()), "{home}"),
            (self.proxy.host(), "{host}"),
            ("127.0.0.1".to_owned(), "{loopback}"),
        ];
        let text =
            local.iter().fold(text.to_owned(), |text, (real, name)| text.replace(real, name));
        static OF_THIS_RUN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b(change|new|once|at|check):\d{6}[\d,-]*").expect("a pattern")
        });
        // A calendar's UIDs hold a hash of the address.
        static OF_THIS_HOST: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"-[0-9a-f]{6}@").expect("a pattern"));
        let text = OF_THIS_RUN.replace_all(&text, "$1:{number}");
        OF_THIS_HOST.replace_all(&text, "-{host}@").into_owned()
    }

    /// How every story ends.
    pub async fn strike(&self) -> Result<()> {
        let violations = self.proxy.record().violations.join("\n");
        ensure!(violations.is_empty(), "{violations}");
        if let Upstream::Replay(player) = &*self.upstream {
            player.lock().unwrap().finish()?;
        }
        let Some(run) = &self.run else { return Ok(()) };
        if let Upstream::Recording(recorder) = &*self.upstream {
            recorder.hand_in(&run.tapes()).await?;
        }
        let record = self.proxy.record();
        let operations: String = record
            .requests
            .iter()
            .filter(|seen| seen.reached_grocy)
            .map(|seen| seen.exchange.operation() + "\n")
            .collect();
        Ok(std::io::Write::write_all(
            &mut std::fs::File::options().create(true).append(true).open(run.operations())?,
            operations.as_bytes(),
        )?)
    }
}
