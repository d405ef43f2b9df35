//! What a home network, a gateway or a login proxy can do to a request.

use std::io::Write;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::listener::HangUp;
use crate::grocy::{Answer, Exchange};

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    // These answer in Grocy's place.
    LoginPage,
    Empty,
    Redirect,
    RateLimit,
    /// What Grocy 4.7.0 says of an old `AUTH_CLASS`, as far as users have reported it.
    InvalidSetting,
    RedirectTo(String),
    /// Another client gets this request in just before.
    Overtaken(Exchange),
    // These strike after Grocy has handled the request.
    Dropped,
    CutShort,
    Gateway(u16),
    LateError,
    /// Delayed until the proxy is mended.
    Held,
    Late(Duration),
    /// Delayed until the client has nothing more to send.
    InLockstep,
    Compressed,
    Endless,
    Oversized,
    Nested,
    /// Lays these fields over Grocy's answer.
    Altered(Value),
}

/// The words that feature files and reports use.
const NAMES: [(&str, Fault); 15] = [
    ("a login page", Fault::LoginPage),
    ("an empty 200", Fault::Empty),
    ("a redirect", Fault::Redirect),
    ("a 429", Fault::RateLimit),
    ("a complaint about AUTH_CLASS", Fault::InvalidSetting),
    ("a dropped reply", Fault::Dropped),
    ("a reply cut short", Fault::CutShort),
    ("a 502", Fault::Gateway(502)),
    ("a 504", Fault::Gateway(504)),
    ("a 400 after commit", Fault::LateError),
    ("a held reply", Fault::Held),
    ("a compressed reply", Fault::Compressed),
    ("an endless reply", Fault::Endless),
    ("an oversized reply", Fault::Oversized),
    ("a deeply nested reply", Fault::Nested),
];

impl std::str::FromStr for Fault {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, fault)| fault);
        let late = || {
            let seconds = name.strip_prefix("a reply ")?.strip_suffix(" seconds late")?;
            Some(Self::Late(Duration::from_secs_f64(seconds.parse().ok()?)))
        };
        named
            .or_else(late)
            .or_else(|| name.strip_prefix("a redirect to ").map(|it| Self::RedirectTo(it.into())))
            .or_else(|| serde_json::from_str(name).ok().map(Self::Altered))
            .ok_or_else(|| format!("no fault is called {name}"))
    }
}

impl Fault {
    pub(super) fn instead_of_grocy(&self) -> Option<Response> {
        Some(match self {
            Self::LoginPage => {
                axum::response::Html("<!DOCTYPE html><title>Sign in</title><form></form>")
                    .into_response()
            }
            Self::RateLimit => {
                (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response()
            }
            Self::InvalidSetting => axum::response::Html(
                "Invalid setting in config.php: Configured AUTH_CLASS does not exist",
            )
            .into_response(),
            Self::Empty => StatusCode::OK.into_response(),
            // Following it would show as a request outside the prefix.
            Self::Redirect => (StatusCode::FOUND, [("location", "/outside/login")]).into_response(),
            Self::RedirectTo(path) => {
                (StatusCode::FOUND, [("location", path.clone())]).into_response()
            }
            _ => return None,
        })
    }
}

pub enum Target {
    /// Every request whose method and path hold this text.
    Each(String),
    /// This request, after letting it through that many times.
    Once(String, usize),
    Spent,
}

impl Target {
    pub(super) fn hits(&mut self, exchange: &Exchange) -> bool {
        let is_named = |text: &str| format!("{} {}", exchange.method, exchange.path).contains(text);
        match self {
            Self::Each(text) => is_named(text),
            Self::Once(text, 0) if is_named(text) => {
                *self = Self::Spent;
                true
            }
            Self::Once(text, to_pass) if is_named(text) => {
                *to_pass -= 1;
                false
            }
            _ => false,
        }
    }
}

pub(super) fn respond(fault: Option<Fault>, answer: Answer) -> Response {
    let mut response = Response::builder().status(answer.status);
    for (name, value) in &answer.headers {
        response = response.header(name, value.as_bytes());
    }
    let body = match fault {
        Some(Fault::Dropped) => return (axum::Extension(HangUp), ()).into_response(),
        Some(Fault::Gateway(status)) => {
            return (StatusCode::from_u16(status).expect("a status"), "upstream error")
                .into_response();
        }
        Some(Fault::LateError) => {
            let error = json!({"error_message": "SQLSTATE[HY000]: SELECT * FROM stock", "error_details": {"stack_trace": "#0 /app/www/app.php"}});
            return (StatusCode::BAD_REQUEST, axum::Json(error)).into_response();
        }
        Some(Fault::CutShort) => {
            response = response.status(200).header("content-length", answer.body.len() + 2);
            let half = Bytes::copy_from_slice(&answer.body[..answer.body.len() / 2]);
            let broken = async {
                // Lets the first half out before the connection is torn down.
                tokio::task::yield_now().await;
                Err(std::io::Error::other("cut short"))
            };
            Body::from_stream(stream::iter([Ok(half)]).chain(stream::once(broken)))
        }
        Some(Fault::Compressed) => {
            response = response.header("content-encoding", "gzip");
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder
                .write_all(&answer.body)
                .and_then(|()| encoder.finish())
                .expect("memory takes any write")
                .into()
        }
        Some(Fault::Endless) => Body::from_stream(stream::repeat_with(|| {
            Ok::<_, std::io::Error>(Bytes::from_static(&[b' '; 1 << 16]))
        })),
        Some(Fault::Oversized) => [vec![b' '; 9 << 20], answer.body].concat().into(),
        Some(Fault::Nested) => ("[".repeat(100_000) + &"]".repeat(100_000)).into(),
        Some(Fault::Altered(Value::Object(fields))) => {
            let mut altered: serde_json::Map<String, Value> =
                serde_json::from_slice(&answer.body).unwrap_or_default();
            altered.extend(fields);
            Value::from(altered).to_string().into()
        }
        _ => answer.body.into(),
    };
    response.body(body).expect("Grocy's own headers are valid")
}
