//! The one error type: a code for programs, and a message that says what to do next.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    AmbiguousName,
    NoMatch,
    UnitNeeded,
    InvalidArgument,
    NotFound,
    NoConversion,
    InsufficientStock,
    InUse,
    Conflict,
    UnsafeUndo,
    ReadOnly,
    Busy,
    UnknownWriteOutcome,
    Unauthorized,
    Forbidden,
    RedirectRefused,
    MigrationRequired,
    TlsError,
    Unreachable,
    Timeout,
    ResponseTooLarge,
    InvalidResponse,
    GrocyError,
    WalletUnavailable,
    WalletLocked,
    ProfileMissing,
    ProfileInvalid,
    UnsupportedCredentialBackend,
    Internal,
}

impl Code {
    /// A question for the caller rather than a failure.
    pub fn needs_input(self) -> bool {
        matches!(self, Self::AmbiguousName | Self::NoMatch | Self::UnitNeeded)
    }

    /// The call itself is at fault, rather than the wallet, the network or Grocy.
    pub fn is_refusal(self) -> bool {
        use Code::*;
        self.needs_input()
            || matches!(
                self,
                InvalidArgument
                    | NotFound
                    | NoConversion
                    | InsufficientStock
                    | InUse
                    | Conflict
                    | UnsafeUndo
            )
    }

    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem { code: self, item: None, message: message.into(), details: Box::default() }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Messages never hold the key, the address or Grocy's own error text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub code: Code,
    /// The line of a batch, counted from 1.
    pub item: Option<usize>,
    pub message: String,
    #[serde(flatten)]
    pub details: Box<Map<String, Value>>,
}

impl Problem {
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.message, self.code)
    }
}

pub fn invalid(message: impl Into<String>) -> Problem {
    Code::InvalidArgument.because(message)
}
