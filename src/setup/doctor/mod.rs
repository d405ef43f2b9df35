//! Checks everything from the session bus to Hermes, in order. It changes nothing in Grocy.

mod grocy;
mod host;
mod wallet;

use serde::Serialize;

use crate::credentials::ProfileSource;
use crate::problem::{Code, Message, Problem};

const CHECK_ORDER: [&str; 15] = [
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
    "low_stock_list",
    "mcp_handshake",
    "hermes_entry",
    "hermes_skill",
];
const BUS_REMEDY: &str = "Hermes does not pass DBUS_SESSION_BUS_ADDRESS on, so the bus must be at $XDG_RUNTIME_DIR/bus. \
    Install dbus-user-session and log in again, or link that path to your bus's socket.";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Warn,
    Fail,
    /// An earlier check, which this one depends on, failed.
    Skip,
}

#[derive(Clone, Serialize)]
pub struct Check {
    #[serde(rename = "check")]
    pub name: &'static str,
    pub status: Verdict,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
}

pub fn is_healthy(checks: &[Check]) -> bool {
    checks.iter().all(|check| check.status != Verdict::Fail)
}

pub async fn run(source: &ProfileSource, may_ask: bool) -> Vec<Check> {
    let mut checklist = Checklist::default();
    if let Some(profile) = checklist.wallet(source, may_ask).await
        && checklist.grocy(&profile).await.is_some()
    {
        checklist.handshake(source).await;
    }
    checklist.hermes(source).await;
    let skipped = |name| Check {
        name,
        status: Verdict::Skip,
        detail: String::new(),
        remedy: None,
        code: None,
    };
    CHECK_ORDER
        .map(|name| {
            checklist
                .0
                .iter()
                .find(|check| check.name == name)
                .cloned()
                .unwrap_or_else(|| skipped(name))
        })
        .to_vec()
}

#[derive(Default)]
struct Checklist(Vec<Check>);

impl Checklist {
    fn pass(&mut self, name: &'static str, detail: impl Into<String>) {
        self.0.push(Check {
            name,
            status: Verdict::Pass,
            detail: detail.into(),
            remedy: None,
            code: None,
        });
    }

    fn report(
        &mut self,
        name: &'static str,
        status: Verdict,
        detail: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.0.push(Check {
            name,
            status,
            detail: detail.into(),
            remedy: Some(remedy.into()),
            code: None,
        });
    }

    fn fail<T>(&mut self, name: &'static str, problem: Problem) -> Option<T> {
        let Message { finding, advice } = problem.message;
        let remedy = if advice.is_empty() {
            "Mend that, and run doctor again.".into()
        } else {
            advice.join(" ")
        };
        self.0.push(Check {
            name,
            status: Verdict::Fail,
            detail: finding,
            remedy: Some(remedy),
            code: Some(problem.code),
        });
        None
    }

    /// Records a failure, and returns `None` so that `?` skips the checks that depend on this one.
    fn require<T>(&mut self, name: &'static str, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_or_else(|problem| self.fail(name, problem), Some)
    }
}
