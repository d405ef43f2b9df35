//! Which wallet program holds the profile, and what can be seen of it from outside.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Protection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    /// GNOME Keyring
    Gnome,
    /// KDE's KWallet
    Kwallet,
    /// Any other Secret Service, such as KeePassXC
    Generic,
}

impl Provider {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Gnome => "gnome",
            Self::Kwallet => "kwallet",
            Self::Generic => "generic",
        }
    }

    /// What the desktop suggests. It only ever picks the recommendation.
    pub fn recommended() -> Self {
        let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
        if desktop.contains("kde") || desktop.contains("lxqt") {
            Self::Kwallet
        } else {
            Self::Gnome
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gnome => "GNOME Keyring",
            Self::Kwallet => "KWallet",
            Self::Generic => "Secret Service",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub provider: Provider,
    /// For `generic`: its executable's path, or `process:NAME` where that cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
}

impl Selection {
    pub const BY_PROCESS_NAME: &str = "process:";

    /// Any program can take a process name, so people are told when that is all there is.
    pub fn identity_caveat(&self) -> Option<&'static str> {
        self.identity.as_ref().filter(|identity| identity.starts_with(Self::BY_PROCESS_NAME)).map(|_| {
            "Its executable cannot be read, so it is recognised by its process name, which is weaker evidence."
        })
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.identity {
            Some(identity) => write!(formatter, "{} ({identity})", self.provider),
            None => self.provider.fmt(formatter),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Unlocked,
    Locked,
    NoDefaultCollection,
    NotAnswering,
    NotRunning,
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unlocked => "unlocked",
            Self::Locked => "locked",
            Self::NoDefaultCollection => "no default keyring",
            Self::NotAnswering => "not answering",
            Self::NotRunning => "not running",
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Survey {
    #[serde(flatten)]
    pub selection: Selection,
    pub state: State,
    pub protection: Protection,
    /// Why it has that protection label.
    pub evidence: &'static str,
}
