//! Stands between the server and Grocy: admits only the API, records every request, injects faults.

mod faults;
mod listener;
mod lockstep;
mod tls;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
pub use faults::{Fault, Target};
pub use listener::bound;
use tokio::sync::watch;

use crate::grocy::recordings::Sender;
use crate::grocy::{Exchange, Upstream};

#[derive(Clone)]
pub struct Seen {
    pub exchange: Exchange,
    pub reached_grocy: bool,
    /// From its arrival until Grocy had answered.
    pub span: (Instant, Duration),
    /// Of the body of Grocy's reply.
    pub bytes: usize,
    /// Only under [`Fault::InLockstep`].
    pub round: Option<usize>,
}

#[derive(Default)]
pub struct Record {
    pub requests: Vec<Seen>,
    /// Requests outside the prefix, and requests that had no recording.
    pub violations: Vec<String>,
    pub most_at_once: usize,
    under_way: usize,
    fault: Option<(Target, Fault)>,
}

struct Shared {
    prefix: String,
    upstream: Arc<Upstream>,
    record: Mutex<Record>,
    /// Set to let held replies go.
    released: watch::Sender<bool>,
    lockstep: lockstep::Lockstep,
}

pub struct Proxy {
    /// The API base.
    pub base: String,
    /// The PEM of the private CA, if it speaks TLS.
    pub authority: Option<String>,
    shared: Arc<Shared>,
    listener: listener::Listener,
}

impl Proxy {
    pub async fn start(upstream: Arc<Upstream>, prefix: &str, is_tls: bool) -> Result<Self> {
        let shared = Arc::new(Shared {
            prefix: prefix.into(),
            upstream,
            record: Mutex::default(),
            released: watch::Sender::new(false),
            lockstep: Default::default(),
        });
        let router = axum::Router::new()
            .fallback(handle)
            .layer(DefaultBodyLimit::disable())
            .with_state(Arc::clone(&shared));
        let (authority, acceptor) = is_tls.then(tls::private_authority).transpose()?.unzip();
        let listener = listener::Listener::start(router, acceptor)?;
        let base = format!(
            "{}://127.0.0.1:{}{prefix}",
            if is_tls { "https" } else { "http" },
            listener.port
        );
        Ok(Self { base, authority, shared, listener })
    }

    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.listener.port)
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.shared.record.lock().unwrap()
    }

    pub fn requests_since(&self, start: usize) -> Vec<Seen> {
        self.record().requests[start..].to_vec()
    }

    pub fn inject(&self, target: Target, fault: Fault) {
        self.shared.released.send_replace(false);
        self.record().fault = Some((target, fault));
    }

    /// Serves that many more connections, of one request each, and refuses all after them.
    pub async fn refuse_after(&self, connections: usize) {
        self.listener.admit(Some(connections)).await;
    }

    /// Ends every fault, and lets held replies go.
    pub async fn mend(&self) {
        self.record().fault = None;
        self.shared.released.send_replace(true);
        self.listener.admit(None).await;
    }
}

async fn handle(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let target = uri.path_and_query().map_or("", |target| target.as_str());
    let is_plain = !percent_encoding::percent_decode_str(uri.path())
        .decode_utf8_lossy()
        .split('/')
        .any(|segment| segment == "..");
    let Some(path) =
        target.strip_prefix(&shared.prefix).filter(|path| path.starts_with('/') && is_plain)
    else {
        shared
            .record
            .lock()
            .unwrap()
            .violations
            .push(format!("{method} {target} is outside {}", shared.prefix));
        return StatusCode::FORBIDDEN.into_response();
    };
    let header =
        |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
    let exchange = Exchange {
        method: method.to_string(),
        path: path.into(),
        key: header("grocy-api-key").unwrap_or_default(),
        content_type: header("content-type"),
        body: body.into(),
    };
    // Its own task, so that a client that hangs up cannot stop a request half way to Grocy.
    tokio::spawn(forward(shared, exchange)).await.expect("the proxy does not panic")
}

async fn forward(shared: Arc<Shared>, exchange: Exchange) -> Response {
    let (index, fault, round) = {
        let record = &mut *shared.record.lock().unwrap();
        let fault = record
            .fault
            .as_mut()
            .and_then(|(target, fault)| target.hits(&exchange).then(|| fault.clone()));
        let round = (fault == Some(Fault::InLockstep)).then(|| shared.lockstep.arrive());
        record.requests.push(Seen {
            exchange: exchange.clone(),
            reached_grocy: false,
            span: (Instant::now(), Duration::ZERO),
            bytes: 0,
            round,
        });
        if let Some(response) = fault.as_ref().and_then(Fault::instead_of_grocy) {
            return response;
        }
        record.under_way += 1;
        record.most_at_once = record.most_at_once.max(record.under_way);
        (record.requests.len() - 1, fault, round)
    };
    if let Some(Fault::Overtaken(other)) = &fault
        && let Err(error) = shared.upstream.send(other).await.and_then(|answer| answer.json())
    {
        shared.record.lock().unwrap().violations.push(format!("{error:#}"));
    }
    let answer = shared.upstream.send_as(Sender::Server, &exchange).await;
    let answer = {
        let record = &mut *shared.record.lock().unwrap();
        record.under_way -= 1;
        let seen = &mut record.requests[index];
        (seen.reached_grocy, seen.span.1) = (true, seen.span.0.elapsed());
        seen.bytes = answer.as_ref().map_or(0, |answer| answer.body.len());
        match answer {
            Ok(answer) => answer,
            Err(error) => {
                record.violations.push(format!("{error:#}"));
                return StatusCode::BAD_GATEWAY.into_response();
            }
        }
    };
    if let Some(round) = round {
        shared.lockstep.wait_for_end_of(round).await;
    }
    if fault == Some(Fault::Held) {
        let _ = shared.released.subscribe().wait_for(|is_released| *is_released).await;
    }
    if let Some(Fault::Late(delay)) = fault {
        tokio::time::sleep(delay).await;
    }
    faults::respond(fault, answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every scenario ends by trusting this record, so it must be able to fail.
    #[test]
    fn a_request_outside_the_prefix_or_off_the_recording_is_a_violation() {
        crate::runtime().block_on(async {
            let proxy =
                Proxy::start(Arc::new(Upstream::Replay(Mutex::default())), "/grocy/api", false)
                    .await
                    .unwrap();
            let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
            for (path, status) in [
                ("/", 403),
                ("/api/stock", 403),
                ("/grocy/apiary", 403),
                ("/grocy/api/..%2Flogin", 403),
                ("/grocy/api/stock", 502),
            ] {
                assert_eq!(
                    http.get(format!("http://{}{path}", proxy.host()))
                        .send()
                        .await
                        .unwrap()
                        .status(),
                    status,
                    "{path}"
                );
            }
            assert_eq!(proxy.record().violations.len(), 5);
        });
    }
}
