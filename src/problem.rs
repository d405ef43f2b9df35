//! The one error type: a code for programs, and a message that says what to do next.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    AmbiguousName,
    NoMatch,
    UnitNeeded,
    DateNeeded,
    DetailsNeeded,
    NamesNotSeen,
    CheckNeeded,
    InvalidArgument,
    NotFound,
    NoConversion,
    InsufficientStock,
    InUse,
    Conflict,
    UnsafeUndo,
    ReadOnly,
    Busy,
    OutOfTime,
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
        use Code::*;
        matches!(
            self,
            AmbiguousName
                | NoMatch
                | UnitNeeded
                | DateNeeded
                | DetailsNeeded
                | NamesNotSeen
                | CheckNeeded
        )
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

    /// For what no call can cause.
    pub fn bug(what: &str) -> Problem {
        Self::Internal.because(format!("{what} Please report this."))
    }

    pub fn because(self, finding: impl Into<String>) -> Problem {
        let (message, details) = (Message::new(finding), Box::default());
        Problem {
            code: self,
            item: None,
            message,
            details,
            offers_products: false,
            names: None,
            cause: None,
        }
    }

    pub fn advised(self, (finding, advice): Advised) -> Problem {
        self.because(finding).with_advice(advice)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Tells apart problems that share a [`Code`], so that no code has to read a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The address uses plain HTTP to a host that is not a literal loopback address.
    PlainHttpAddress,
    /// The port did not answer in TLS.
    NoTlsOnPort,
    /// No trusted authority signed the server's certificate.
    UnknownAuthority,
    /// A login in front of Grocy refused the request, so another key would not help.
    LoginProxy,
    /// Grocy itself refused the API key.
    KeyRefused,
    /// PHP died before Grocy could answer, as when a reply does not fit its memory.
    PhpDied,
    /// The wallet is open but locks the profile's item, so unlocking the wallet would not help.
    WalletItemLocked,
}

/// A finding and its advice, where both are fixed texts.
pub type Advised = (&'static str, &'static str);

/// What went wrong, and what to do about it. The two are joined only when they are shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub finding: String,
    /// Each piece is one or more whole sentences.
    pub advice: Vec<String>,
}

impl Message {
    pub fn new(finding: impl Into<String>) -> Self {
        Self { finding: finding.into(), advice: Vec::new() }
    }

    pub fn parts(&self) -> Vec<&str> {
        [&self.finding].into_iter().chain(&self.advice).map(String::as_str).collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.parts().join(" "))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The active records of a kind, by id and name.
#[derive(Debug, PartialEq, Eq)]
pub struct OfferedNames {
    pub kind: &'static str,
    pub are_products: bool,
    pub names: Vec<(i64, String)>,
}

/// Messages never hold the key, the address or Grocy's own error text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub code: Code,
    /// The line of a batch, counted from 1.
    pub item: Option<usize>,
    pub message: Message,
    #[serde(flatten)]
    pub details: Box<Map<String, Value>>,
    /// Whether its candidates are products.
    #[serde(skip)]
    pub offers_products: bool,
    /// The result lists them once, however many problems have them.
    #[serde(skip)]
    pub names: Option<Arc<OfferedNames>>,
    #[serde(skip)]
    pub cause: Option<Cause>,
}

impl Problem {
    pub fn caused_by(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub fn is_caused_by(&self, cause: Cause) -> bool {
        self.cause == Some(cause)
    }

    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.details.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Adds advice after any that it has. An empty text adds nothing.
    pub fn with_advice(mut self, advice: impl Into<String>) -> Self {
        self.message.advice.extend(Some(advice.into()).filter(|it| !it.is_empty()));
        self
    }

    /// Adds advice, if this is the problem that it helps with.
    pub fn advising(self, code: Code, advice: &str) -> Self {
        if self.code == code { self.with_advice(advice) } else { self }
    }

    /// Keeps the code and the details, and drops the finding and its advice.
    pub fn reworded(self, finding: impl Into<String>) -> Self {
        Self { message: Message::new(finding), ..self }
    }

    /// Replaces the candidates by what `describe` makes of their ids.
    pub fn with_candidates<T: Serialize>(self, describe: impl FnMut(i64) -> Option<T>) -> Self {
        match self.candidate_ids() {
            ids if ids.is_empty() => self,
            ids => {
                self.with("candidates", ids.into_iter().filter_map(describe).collect::<Vec<T>>())
            }
        }
    }

    pub fn candidate_ids(&self) -> Vec<i64> {
        let candidates = self.details.get("candidates").and_then(Value::as_array);
        candidates.into_iter().flatten().filter_map(|it| it.get("id")?.as_i64()).collect()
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
