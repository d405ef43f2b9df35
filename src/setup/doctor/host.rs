//! Checks that the server works as Hermes starts it, and that Hermes has its entry.

use std::path::Path;

use super::{BUS_REMEDY, Checklist, Verdict};
use crate::credentials::ProfileSource;
use crate::problem::Code;
use crate::setup::hermes::{self, Entry, Hermes, Setting};
use crate::setup::{handshake, skill};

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
        let (stored, hidden_by, config) =
            tokio::join!(hermes.entry(), hermes.hidden_by(), hermes.config_path());
        match stored {
            Setting::Entry(stored) if !entry.is_started_by(&stored) => {
                return self.fail("hermes_entry", Code::Conflict.advised(hermes::DIFFERENT));
            }
            Setting::Entry(_) if let Some((cause, advice)) = hidden_by => {
                self.report("hermes_entry", Verdict::Warn, cause, advice);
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
        self.skill(source, &skill::path_beside(&config?));
        Some(())
    }

    fn skill(&mut self, source: &ProfileSource, path: &Path) {
        let finding = match std::fs::read_to_string(path) {
            Ok(text) if skill::is_of_this_release(&text) => {
                return self.pass("hermes_skill", "It is this release's.");
            }
            Ok(_) => "Hermes's skill \"grocy\" is not this release's.",
            Err(_) => return self.pass("hermes_skill", "None is installed. Setup offers it."),
        };
        let remedy = format!(
            "Save the output of {} as {}.",
            source.name.command("print-skill"),
            path.display()
        );
        self.report("hermes_skill", Verdict::Warn, finding, remedy);
    }
}
