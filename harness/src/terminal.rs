//! Runs a command in a pseudo-terminal of 80 columns, as a person would see it.

use std::io::{Read, Write};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Context, Result};
use regex::Regex;
use rexpect::process::{PtyProcess, WaitStatus};

static ESCAPES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("a pattern"));

pub struct Terminal {
    process: PtyProcess,
    keyboard: std::fs::File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: std::thread::JoinHandle<()>,
    /// How much of [`squeezed`] text has been waited for already.
    seen: usize,
}

/// Without spacing and frames, so that text is found however it was wrapped.
pub fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && *c != '│').collect()
}

impl Terminal {
    pub fn start(product: &tokio::process::Command) -> Result<Self> {
        let product = product.as_std();
        let mut command = std::process::Command::new("/bin/sh");
        // rexpect turns echo off, and then "the key is never shown" could not fail.
        command
            .args(["-c", "stty echo cols 80 rows 60 && exec \"$@\"", "sh"])
            .arg(product.get_program())
            .args(product.get_args());
        command
            .env_clear()
            .env("TERM", "xterm")
            .env("LANG", "C.UTF-8")
            .envs(product.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(product.get_current_dir().context("a working folder")?);
        let mut process = PtyProcess::new(command)?;
        process.set_kill_timeout(Some(200));
        let (keyboard, mut display, screen) = (
            process.get_file_handle()?,
            process.get_file_handle()?,
            Arc::<Mutex<Vec<u8>>>::default(),
        );
        let shown = Arc::clone(&screen);
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut chunk) {
                shown.lock().unwrap().extend_from_slice(&chunk[..length]);
            }
        });
        Ok(Self { process, keyboard, screen, reader, seen: 0 })
    }

    /// Everything that was ever drawn, escape sequences included.
    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).into_owned()
    }

    pub fn text(&self) -> String {
        ESCAPES.replace_all(&self.raw(), "").into_owned()
    }

    pub async fn wait_for(&mut self, text: &str) -> Result<()> {
        let wanted = squeezed(text);
        let look = async || {
            let has_ended = self.reader.is_finished();
            let found = squeezed(&self.text()).get(self.seen..).and_then(|rest| rest.find(&wanted));
            (found.is_some() || has_ended).then_some(found)
        };
        let found = crate::eventually(text, look).await.ok().flatten();
        self.seen += found
            .with_context(|| format!("\"{text}\" never showed in:\n{}", self.text()))?
            + wanted.len();
        Ok(())
    }

    /// Types a named key or `y` or `n`; any other text is pasted whole, with Enter after it.
    /// An editing key within it is written as ‹Ctrl-U›.
    pub fn press(&mut self, keys: &str) -> Result<()> {
        let key = |name: &str| match name {
            "Enter" => Some("\r"),
            "Down" => Some("\x1b[B"),
            "Esc" => Some("\x1b"),
            "Ctrl-C" => Some("\x03"),
            "y" => Some("y"),
            "n" => Some("n"),
            _ => None,
        };
        let pasted = || {
            let edits = [
                ("‹Ctrl-U›", "\x15"),
                ("‹Ctrl-K›", "\x0b"),
                ("‹Ctrl-W›", "\x17"),
                ("‹Home›", "\x1b[H"),
                ("‹Tab›", "\t"),
                ("‹Ctrl-Left›", "\x1b[1;5D"),
            ];
            edits
                .iter()
                .fold(format!("{}\r", keys.trim_matches('"')), |text, it| text.replace(it.0, it.1))
        };
        let bytes = keys.split(' ').map(key).collect::<Option<String>>().unwrap_or_else(pasted);
        Ok(self.keyboard.write_all(bytes.as_bytes())?)
    }

    pub fn echoes(&self) -> Result<bool> {
        Ok(rustix::termios::tcgetattr(&self.keyboard)?
            .local_modes
            .contains(rustix::termios::LocalModes::ECHO))
    }

    pub async fn exit_code(&mut self) -> Result<i32> {
        crate::eventually("the command to end", async || self.reader.is_finished().then_some(()))
            .await
            .with_context(|| self.text())?;
        match self.process.wait()? {
            WaitStatus::Exited(_, code) => Ok(code),
            other => anyhow::bail!("it ended as {other:?}"),
        }
    }
}
