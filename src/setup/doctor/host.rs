//! Checks that the server works as Hermes starts it, and that Hermes has its entry.

use serde_json::json;

use super::{BUS_REMEDY, Checklist, Verdict};
use crate::credentials::ProfileSource;
use crate::problem::Code;
use crate::setup::handshake;
use crate::setup::hermes::{self, Entry, Hermes, Setting};

impl Checklist {
    pub(super) async fn handshake(&mut self, source: &ProfileSource) -> Option<()> {
        let entry = self.require("mcp_handshake", Entry::for_profile(source))?;
        match handshake::run(&entry).await {
            Some(handshake::Handshake { tools, failure: None }) => self.pass(
                "mcp_handshake",
                format!("{tools} tools, and a read works in Hermes's environment."),
            ),
            Some(handshake::Handshake { failure: Some(code), .. }) => {
                let remedy = if matches!(code, Code::WalletLocked | Code::WalletUnavailable) {
                    BUS_REMEDY
                } else {
                    "Hermes passes on neither SSL_CERT_FILE nor proxy settings. Give a private CA in setup instead."
                };
                self.report(
                    "mcp_handshake",
                    Verdict::Fail,
                    format!("In Hermes's reduced environment a read fails with {code}."),
                    remedy,
                );
            }
            None => self.report(
                "mcp_handshake",
                Verdict::Fail,
                "The server did not answer when started.",
                "Install the program again.",
            ),
        }
        Some(())
    }

    pub(super) async fn hermes(&mut self, source: &ProfileSource) -> Option<()> {
        let (entry, connect) = (
            Entry::for_profile(source).ok()?,
            format!("Run {}.", source.name.command("connect-hermes")),
        );
        let Some(hermes) = Hermes::installed() else {
            self.report(
                "hermes_entry",
                Verdict::Warn,
                "Hermes is not on the PATH.",
                format!(
                    "For another host, use {}.",
                    source.name.command("print-config --format json")
                ),
            );
            return None;
        };
        match hermes.entry().await {
            Setting::Entry(stored)
                if stored.get("command") != Some(&json!(entry.command))
                    || stored.get("args") != Some(&json!(entry.args)) =>
            {
                return self.fail("hermes_entry", Code::Conflict.advised(hermes::DIFFERENT));
            }
            Setting::Entry(stored) if stored.get("enabled") == Some(&json!(false)) => {
                self.report(
                    "hermes_entry",
                    Verdict::Warn,
                    "The entry is switched off.",
                    "Remove `enabled: false` from it.",
                );
            }
            Setting::Entry(_) => {
                self.pass("hermes_entry", "Hermes starts this program with this profile.")
            }
            Setting::Unparsable => {
                return self.fail("hermes_entry", Code::Conflict.advised(hermes::UNPARSABLE));
            }
            Setting::Nothing => self.report(
                "hermes_entry",
                Verdict::Warn,
                "Hermes has no entry \"grocy\".",
                connect,
            ),
            Setting::Unknown => self.report(
                "hermes_entry",
                Verdict::Warn,
                "Hermes did not show its configuration.",
                "Check that `hermes config path` works.",
            ),
        }
        Some(())
    }
}
