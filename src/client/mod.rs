//! The only code that speaks HTTP: one destination, one key header, fixed limits, and no write sent twice.

mod base;
mod certificate;
mod deployment;
mod failure;
mod oversize;
mod pace;
mod pool;
mod request;
mod row;
mod table;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, HeaderValue};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::time::Instant;

pub use base::ApiBase;
pub use certificate::{Fingerprint, PresentedCertificate};
pub use failure::{WriteFailure, not_grocy};
pub use pool::{Connections, TrustSource, certificate_at};
pub use request::{Method, Request, Route};
pub use row::{Cell, Column, Row};
pub use table::Query;

use crate::problem::{Code, Problem, Result};
use pace::Pace;
use pool::REQUEST_LIMIT;
use request::Body;

const LARGEST_TEXT: usize = 2 << 20;
/// Grocy's editor stores a pasted photo in the description.
const LARGEST_ROW: usize = 16 << 20;
pub const LARGEST_FILE: usize = 8 << 20;
const PARALLEL_READS: usize = 8;
const MOST_READ_TRIES: usize = 6;
/// The wait for a merge ends this much early, to leave time for checking whether it happened.
const MERGE_CHECK_TIME: Duration = Duration::from_secs(10);

/// Where requests go, and what they may do there.
pub struct Destination<'a> {
    pub base: &'a ApiBase,
    pub key: &'a str,
    pub trust_source: TrustSource<'a>,
    pub read_only: bool,
}

pub struct Client {
    http: reqwest::Client,
    base: ApiBase,
    key: HeaderValue,
    read_only: bool,
    read_slots: Semaphore,
    pace: Pace,
    answer_by: Option<Instant>,
    is_reading_back: AtomicBool,
}

/// What a write's reply must hold to count as a clear answer. `None` is a 204.
pub trait Receipt: Sized {
    fn from_reply(json: Option<Value>) -> Option<Self>;
}

impl Receipt for () {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        json.is_none().then_some(())
    }
}

impl Client {
    pub fn new(connections: &Connections, destination: Destination<'_>) -> Result<Self> {
        let mut key = HeaderValue::from_str(destination.key).map_err(|_| {
            Code::ProfileInvalid
                .because("The API key holds characters that no Grocy key has.")
                .with_advice("Run setup again.")
        })?;
        key.set_sensitive(true);
        Ok(Self {
            http: connections.client_for(destination.base, destination.trust_source)?,
            base: destination.base.clone(),
            key,
            read_only: destination.read_only,
            read_slots: Semaphore::new(PARALLEL_READS),
            pace: Pace::default(),
            answer_by: None,
            is_reading_back: AtomicBool::new(false),
        })
    }

    pub fn answering_by(self, moment: Instant) -> Self {
        Self { answer_by: Some(moment), ..self }
    }

    /// Later reads stop at the call's deadline, since an unverified answer is better than none.
    pub fn begin_readback(&self) {
        self.is_reading_back.store(true, Ordering::Relaxed);
    }

    async fn before_deadline<T>(&self, read: impl Future<Output = Result<T>>) -> Result<T> {
        let Some(moment) = self.answer_by else { return read.await };
        let late = |_| Code::OutOfTime.because("No time was left to read from Grocy.");
        tokio::time::timeout_at(moment, read).await.map_err(late)?
    }

    /// Tells this Grocy from another, and does not give its address away.
    pub fn instance_mark(&self) -> String {
        Sha256::digest(self.base.as_str())
            .iter()
            .take(3)
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    pub async fn json(&self, request: Request) -> Result<Value> {
        let body = self.read(request, LARGEST_TEXT).await?.whole()?;
        serde_json::from_slice(&body).map_err(|_| failure::not_grocy())
    }

    /// One object, which must have the column `proof`: other servers answer with JSON too.
    pub async fn row(&self, request: Request, proof: &str) -> Result<Row> {
        Row::of(self.json(request).await?)
            .filter(|row| row.has(proof))
            .ok_or_else(failure::not_grocy)
    }

    /// One row of a table.
    pub async fn record(&self, request: Request) -> Result<Row> {
        let row = Row::of(self.read(request, LARGEST_ROW).await?.one_row()?);
        row.filter(Row::has_id).ok_or_else(failure::not_grocy)
    }

    pub async fn rows(&self, request: Request) -> Result<Vec<Row>> {
        Row::list(self.json(request).await?).ok_or_else(failure::not_grocy)
    }

    pub async fn file(&self, request: Request) -> Result<Vec<u8>> {
        self.read(request, LARGEST_FILE).await?.whole()
    }

    async fn read(&self, request: Request, limit: usize) -> Result<Reply> {
        match self.is_reading_back.load(Ordering::Relaxed) {
            true => self.before_deadline(self.fetch(request, limit)).await,
            false => self.fetch(request, limit).await,
        }
    }

    async fn fetch(&self, request: Request, limit: usize) -> Result<Reply> {
        if request.route.method != Method::Get {
            return Err(Code::Internal.because("A write was sent as a read. Please report this."));
        }
        let _slot = self.read_slots.acquire().await;
        let (route, mut tries) = (request.route, 0);
        let response = loop {
            self.pace.turn().await;
            let sent = self.prepare(request.clone())?.send().await;
            let response = sent.map_err(|error| failure::of_transport(&error))?;
            tries += 1;
            if deployment::LIMITER_STATUSES.contains(&response.status().as_u16()) {
                self.pace.slow_down().await;
            }
            match deployment::wait_before_next_read(&self.base, &response, tries) {
                Some(wait) if tries < MOST_READ_TRIES => tokio::time::sleep(wait).await,
                _ => break response,
            }
        };
        match response.status() {
            StatusCode::OK if limit == LARGEST_FILE && failure::is_page(&response) => {
                Err(failure::not_grocy())
            }
            StatusCode::OK => {
                let (is_page, reply) =
                    (failure::is_page(&response), body_of(response, limit).await?);
                deployment::invalid_setting(&reply.bytes).filter(|_| is_page).map_or(Ok(reply), Err)
            }
            _ => Err(self.failure_in(route, response).await.problem),
        }
    }

    /// Sends a write exactly once.
    pub async fn write<T: Receipt>(
        &self,
        mut request: Request,
    ) -> std::result::Result<T, WriteFailure> {
        let Some(removed) = request.merged_away.take() else {
            return self.send(request, REQUEST_LIMIT).await;
        };
        let left = self.answer_by.map(|moment| moment - Instant::now()).unwrap_or_default();
        match self.send(request, left.saturating_sub(MERGE_CHECK_TIME).max(REQUEST_LIMIT)).await {
            Err(failure) if failure.may_have_applied => {
                let is_gone = matches!(self.before_deadline(self.first(*removed)).await, Ok(None));
                T::from_reply(None).filter(|_| is_gone).ok_or_else(|| failure.of_a_merge())
            }
            outcome => outcome,
        }
    }

    async fn send<T: Receipt>(
        &self,
        request: Request,
        timeout: Duration,
    ) -> std::result::Result<T, WriteFailure> {
        if self.read_only {
            return Err(WriteFailure::unchanged(read_only()));
        }
        self.pace.turn().await;
        let route = request.route;
        let prepared = self.prepare(request).map_err(WriteFailure::unchanged)?;
        let response = prepared.timeout(timeout).send().await.map_err(|error| WriteFailure {
            may_have_applied: !error.is_connect(),
            problem: failure::of_transport(&error),
        })?;
        let json = match response.status() {
            StatusCode::NO_CONTENT => None,
            StatusCode::OK => {
                let body = body_of(response, LARGEST_TEXT)
                    .await
                    .and_then(Reply::whole)
                    .map_err(WriteFailure::uncertain)?;
                Some(
                    serde_json::from_slice(&body)
                        .map_err(|_| WriteFailure::uncertain(failure::not_grocy()))?,
                )
            }
            _ => return Err(self.failure_in(route, response).await),
        };
        T::from_reply(json).ok_or_else(|| WriteFailure::uncertain(failure::not_grocy()))
    }

    /// What the reply says is matched against known texts, and never passed on.
    async fn failure_in(&self, route: Route, response: reqwest::Response) -> WriteFailure {
        let (status, headers) = (response.status(), response.headers().clone());
        let body = body_of(response, LARGEST_TEXT).await.and_then(Reply::whole).ok();
        let body = body.as_deref().map(String::from_utf8_lossy);
        let row = body.as_ref().and_then(|body| serde_json::from_str(body).ok()).and_then(Row::of);
        let grocy_message = row.and_then(|row| row.text("error_message")).unwrap_or_default();
        deployment::diagnose(&self.base, status, &headers, body.as_deref())
            .unwrap_or_else(|| failure::of_status(route, status, &grocy_message))
    }

    fn prepare(&self, request: Request) -> Result<reqwest::RequestBuilder> {
        let method = match request.route.method {
            Method::Get => reqwest::Method::GET,
            Method::Post => reqwest::Method::POST,
            Method::Put => reqwest::Method::PUT,
            Method::Delete => reqwest::Method::DELETE,
        };
        let builder = self
            .http
            .request(method, request.url(&self.base)?)
            .header("GROCY-API-KEY", self.key.clone())
            .header(ACCEPT_ENCODING, "identity");
        Ok(match request.body {
            Body::None => builder,
            // Grocy refuses a charset after the type.
            Body::Json(json) => {
                builder.header(CONTENT_TYPE, "application/json").body(json.to_string())
            }
            // Later Grocy versions store an empty file for any type that they can parse.
            Body::File(bytes) => {
                builder.header(CONTENT_TYPE, "application/octet-stream").body(bytes)
            }
        })
    }
}

pub fn read_only() -> Problem {
    Code::ReadOnly
        .because("This profile is read-only.")
        .with_advice("The person can allow changes by running setup again.")
}

/// A body, or as much of it as the limit allows.
struct Reply {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Reply {
    fn whole(self) -> Result<Vec<u8>> {
        if self.is_cut { Err(oversize::too_large(self.bytes.len())) } else { Ok(self.bytes) }
    }

    fn one_row(self) -> Result<Value> {
        if self.is_cut {
            return Err(oversize::too_large_row(oversize::head_of(&self.bytes).as_ref()));
        }
        serde_json::from_slice(&self.bytes).map_err(|_| failure::not_grocy())
    }
}

async fn body_of(mut response: reqwest::Response, limit: usize) -> Result<Reply> {
    if response.headers().get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
        return Err(Code::InvalidResponse
            .because("The reply was compressed against our request.")
            .with_advice("Turn forced compression off for /api in the proxy."));
    }
    let announced = response.content_length().unwrap_or_default().min(limit as u64);
    let mut bytes = Vec::with_capacity(announced as usize);
    while let Some(chunk) = response.chunk().await.map_err(|error| failure::of_transport(&error))? {
        let room = limit - bytes.len();
        bytes.extend_from_slice(chunk.get(..room).unwrap_or(&chunk));
        if chunk.len() > room {
            return Ok(Reply { bytes, is_cut: true });
        }
    }
    Ok(Reply { bytes, is_cut: false })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::routes;

    #[tokio::test]
    async fn a_read_only_client_refuses_a_write_before_connecting() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let base = ApiBase::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        let destination = Destination {
            base: &base,
            key: "k",
            trust_source: TrustSource::System,
            read_only: true,
        };
        let client = Client::new(&Default::default(), destination).unwrap();
        let failure = client.write::<()>(routes::UNDO_TASK.at(1)).await.unwrap_err();
        assert!(
            failure.problem.code == Code::ReadOnly
                && !failure.may_have_applied
                && listener.accept().is_err()
        );
    }
}
