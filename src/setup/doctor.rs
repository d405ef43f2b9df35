//! A ladder of checks from the session bus up to Hermes. It changes nothing in Grocy.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::hermes::{self, Entry, Hermes, Stored};
use super::terminal::Terminal;
use super::wallet_step::{self, manager};
use super::{handshake, probe};
use crate::client::Voucher;
use crate::credentials::{
    Access, Consent, Profile, ProfileSource, Protection, State, Survey, SystemWallets, Wallets,
};
use crate::grocy::Reader;
use crate::grocy::system::{self, Version};
use crate::problem::{Cause, Code, Problem};

const LADDER: [&str; 13] = [
    "session_bus",
    "provider",
    "lock",
    "protection",
    "profile",
    "tls",
    "api_reached",
    "key_accepted",
    "grocy_version",
    "migration",
    "clock",
    "mcp_handshake",
    "hermes_entry",
];
const BUS_REMEDY: &str = "Hermes does not pass DBUS_SESSION_BUS_ADDRESS on, so the bus must be at $XDG_RUNTIME_DIR/bus. \
    Install dbus-user-session and log in again, or link that path to your bus's socket.";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Warn,
    Fail,
    /// A lower rung failed.
    Skip,
}

#[derive(Clone, Serialize)]
pub struct Rung {
    pub check: &'static str,
    pub status: Verdict,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
}

pub fn is_healthy(rungs: &[Rung]) -> bool {
    rungs.iter().all(|rung| rung.status != Verdict::Fail)
}

pub async fn run(source: &ProfileSource, may_ask: bool) -> Vec<Rung> {
    let mut ladder = Ladder::default();
    if let Some(profile) = ladder.wallet(source, may_ask).await
        && ladder.grocy(&profile).await.is_some()
    {
        ladder.handshake(source).await;
    }
    ladder.hermes(source).await;
    let skipped = |check| Rung {
        check,
        status: Verdict::Skip,
        detail: String::new(),
        remedy: None,
        code: None,
    };
    LADDER
        .map(|check| {
            ladder
                .0
                .iter()
                .find(|rung| rung.check == check)
                .cloned()
                .unwrap_or_else(|| skipped(check))
        })
        .to_vec()
}

#[derive(Default)]
struct Ladder(Vec<Rung>);

impl Ladder {
    fn pass(&mut self, check: &'static str, detail: impl Into<String>) {
        self.0.push(Rung {
            check,
            status: Verdict::Pass,
            detail: detail.into(),
            remedy: None,
            code: None,
        });
    }

    fn flag(
        &mut self,
        check: &'static str,
        status: Verdict,
        detail: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.0.push(Rung {
            check,
            status,
            detail: detail.into(),
            remedy: Some(remedy.into()),
            code: None,
        });
    }

    /// A problem's first sentence is its cause, and the rest its remedy.
    fn fail<T>(&mut self, check: &'static str, problem: Problem) -> Option<T> {
        let (cause, remedy) = problem
            .message
            .split_once(". ")
            .unwrap_or((problem.message.trim_end_matches('.'), "Look at Grocy's own log."));
        self.0.push(Rung {
            check,
            status: Verdict::Fail,
            detail: format!("{cause}."),
            remedy: Some(remedy.to_owned()),
            code: Some(problem.code),
        });
        None
    }

    fn need<T>(&mut self, check: &'static str, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_or_else(|problem| self.fail(check, problem), Some)
    }

    async fn wallet(&mut self, source: &ProfileSource, may_ask: bool) -> Option<Profile> {
        self.need("session_bus", SystemWallets.discover().await)?;
        match is_bus_where_hosts_look() {
            true => self.pass("session_bus", "Reached."),
            false => self.flag(
                "session_bus",
                Verdict::Warn,
                "Reached, but not where the server looks when Hermes starts it.",
                BUS_REMEDY,
            ),
        }
        let selection = source.selection().map_err(|problem| match problem.code {
            Code::ProfileMissing => problem.code.because(format!(
                "No wallet has been chosen yet. Run {}.",
                source.name.command("setup")
            )),
            _ => problem,
        });
        let selection = self.need("provider", selection)?;
        let mut survey = self.need("provider", SystemWallets.survey(&selection).await)?;
        self.pass(
            "provider",
            format!("{selection} is running. {}", selection.identity_caveat().unwrap_or_default())
                .trim(),
        );
        if survey.state == State::Locked
            && may_ask
            && let Ok(terminal) = Terminal::open()
            && wallet_step::offer_unlock(&terminal, &selection).await.unwrap_or(false)
        {
            survey = self.need("lock", SystemWallets.survey(&selection).await)?;
        }
        let obstacle = match survey.state {
            State::Unlocked => None,
            State::Locked => Some(Code::WalletLocked.because("The wallet is locked. Unlock it on the desktop, or run doctor at a terminal and accept its offer.")),
            _ => Some(Code::WalletUnavailable.because(format!("The wallet has no default keyring. {}", manager(selection.provider).create))),
        };
        self.need("lock", obstacle.map_or(Ok(()), Err))?;
        let profile = SystemWallets.load(&selection, &source.name, &mut Default::default()).await;
        if profile.as_ref().is_err_and(|it| it.is_caused_by(Cause::WalletItemLocked)) {
            return self.need("lock", profile);
        }
        self.pass("lock", "Unlocked.");
        self.protection(&survey, profile.as_ref().ok().and_then(Consent::stored_in));
        let profile = self.need("profile", profile)?;
        self.pass(
            "profile",
            format!(
                "\"{}\", {}.",
                source.name,
                if profile.access == Access::Full { "read and change" } else { "read only" }
            ),
        );
        Some(profile)
    }

    fn protection(&mut self, survey: &Survey, consent: Option<Consent>) {
        let (detail, remedy) = (
            format!("The wallet is {}. {}", survey.protection, survey.evidence),
            manager(survey.selection.provider).set_password,
        );
        match (survey.protection, consent) {
            (Protection::Protected, _) => self.pass("protection", survey.evidence),
            (Protection::Unverified, Some(Consent::Acknowledged)) => {
                self.pass("protection", format!("{detail} You confirmed its password in setup."))
            }
            (_, Some(Consent::Override)) => self.flag(
                "protection",
                Verdict::Warn,
                format!("{detail} You accepted that in setup."),
                remedy,
            ),
            (Protection::Unverified, _) => self.flag("protection", Verdict::Warn, detail, remedy),
            (Protection::Unprotected, _) => self.flag("protection", Verdict::Fail, detail, remedy),
        }
    }

    async fn grocy(&mut self, profile: &Profile) -> Option<()> {
        let client = self.need("tls", probe::reader(profile))?;
        let grocy = Reader::new(&client);
        let version = system::version(grocy).await;
        let secured = match profile.destination().voucher {
            _ if !profile.api_base.is_tls() => "Not used: plain HTTP on this machine's loopback.",
            Voucher::Certificate(_) => "It is the certificate that you chose.",
            Voucher::Authority(_) => "Verified with your private CA.",
            Voucher::System => "Verified with the system's authorities.",
        };
        match version.as_ref().map_err(|problem| problem.code) {
            Err(Code::TlsError) => return self.need("tls", version).map(drop),
            // With no connection there was no certificate to check.
            Err(Code::Unreachable | Code::Timeout) => {}
            _ => self.pass("tls", secured),
        }
        let rung = match version.as_ref().map_err(|problem| problem.code) {
            _ if version.as_ref().is_err_and(|it| it.is_caused_by(Cause::LoginProxy)) => {
                "api_reached"
            }
            Err(Code::Unauthorized | Code::Forbidden) => "key_accepted",
            Ok(_) | Err(Code::MigrationRequired) => "migration",
            Err(_) => "api_reached",
        };
        if rung != "api_reached" {
            self.pass("api_reached", "Grocy's API answers.");
        }
        let version = self.need(rung, version)?;
        self.pass("key_accepted", "Accepted.");
        self.version(&version);
        self.need("migration", version.check_migrated())?;
        self.pass(
            "migration",
            if version.is_known() {
                "The database is up to date."
            } else {
                "No sign of one, though this version cannot be checked."
            },
        );
        self.clock(grocy).await
    }

    fn version(&mut self, version: &Version) {
        let release = version.release.replace(char::is_control, " ");
        match version.check_supported() {
            _ if version.is_known() => self.pass("grocy_version", release),
            Err(problem) => drop(self.fail::<()>("grocy_version", problem)),
            _ => self.flag(
                "grocy_version",
                Verdict::Warn,
                format!("Grocy {release} is untested."),
                "4.5.0 and 4.6.0 are tested. Check your first bookings in Grocy.",
            ),
        }
    }

    async fn clock(&mut self, grocy: Reader<'_>) -> Option<()> {
        let time = self.need("clock", system::time(grocy).await)?;
        let ours = jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now());
        let minutes_off = time.utc.duration_since(ours).as_mins().abs();
        let detail = format!(
            "{} in {}.",
            time.clock.now.strftime("%Y-%m-%d %H:%M"),
            time.zone_name.replace(char::is_control, " ")
        );
        match time.warning {
            Some(warning) => drop(self.fail::<()>("clock", Code::GrocyError.because(warning))),
            None if minutes_off > 5 => self.flag(
                "clock",
                Verdict::Warn,
                format!("{detail} That is {minutes_off} minutes from this machine."),
                "Dates follow Grocy's clock. Set the one that is wrong.",
            ),
            None => self.pass("clock", detail),
        }
        Some(())
    }

    async fn handshake(&mut self, source: &ProfileSource) -> Option<()> {
        let entry = self.need("mcp_handshake", Entry::for_profile(source))?;
        match handshake::shake(&entry).await {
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
                self.flag(
                    "mcp_handshake",
                    Verdict::Fail,
                    format!("In Hermes's reduced environment a read fails with {code}."),
                    remedy,
                );
            }
            None => self.flag(
                "mcp_handshake",
                Verdict::Fail,
                "The server did not answer when started.",
                "Install the program again.",
            ),
        }
        Some(())
    }

    async fn hermes(&mut self, source: &ProfileSource) -> Option<()> {
        let (entry, connect) = (
            Entry::for_profile(source).ok()?,
            format!("Run {}.", source.name.command("connect-hermes")),
        );
        let Some(hermes) = Hermes::installed() else {
            self.flag(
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
            Stored::Entry(stored)
                if stored.get("command") != Some(&json!(entry.command))
                    || stored.get("args") != Some(&json!(entry.args)) =>
            {
                return self.fail("hermes_entry", Code::Conflict.because(hermes::DIFFERENT));
            }
            Stored::Entry(stored) if stored.get("enabled") == Some(&json!(false)) => {
                self.flag(
                    "hermes_entry",
                    Verdict::Warn,
                    "The entry is switched off.",
                    "Remove `enabled: false` from it.",
                );
            }
            Stored::Entry(_) => {
                self.pass("hermes_entry", "Hermes starts this program with this profile.")
            }
            Stored::Unparsable => {
                return self.fail("hermes_entry", Code::Conflict.because(hermes::UNPARSABLE));
            }
            Stored::Nothing => {
                self.flag("hermes_entry", Verdict::Warn, "Hermes has no entry \"grocy\".", connect)
            }
            Stored::Unknown => self.flag(
                "hermes_entry",
                Verdict::Warn,
                "Hermes did not show its configuration.",
                "Check that `hermes config path` works.",
            ),
        }
        Some(())
    }
}

fn is_bus_where_hosts_look() -> bool {
    let Ok(address) = std::env::var("DBUS_SESSION_BUS_ADDRESS") else { return true };
    let socket = address
        .strip_prefix("unix:path=")
        .and_then(|rest| rest.split([',', ';']).next())
        .map(PathBuf::from);
    let expected =
        std::env::var_os("XDG_RUNTIME_DIR").map(|folder| PathBuf::from(folder).join("bus"));
    socket
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|socket| expected.and_then(|path| path.canonicalize().ok()) == Some(socket))
}
