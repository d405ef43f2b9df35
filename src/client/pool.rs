//! Keeps one HTTP client between calls, since building one loads the root certificates.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::Certificate;

use super::ApiBase;
use super::certificate::{Fingerprint, PinnedVerifier, PresentedCertificate};
use crate::problem::{Code, Problem, Result};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
pub(super) const REQUEST_LIMIT: Duration = Duration::from_secs(30);
/// Below Apache's 5 s: a write on a connection that the server is closing would be uncertain.
const IDLE_LIMIT: Duration = Duration::from_secs(4);
const LARGEST_BUNDLE: u64 = 2 << 20;

/// What an HTTPS server's certificate is checked against.
#[derive(Clone, Copy)]
pub enum TrustSource<'a> {
    System,
    Authority(&'a Path),
    Certificate(&'a Fingerprint),
}

#[derive(PartialEq)]
enum Trust {
    /// Plain HTTP on loopback.
    Nothing,
    System,
    Bundle(Vec<u8>),
    Certificate(Fingerprint),
}

/// Holds no key: that is added to each request.
#[derive(Default)]
pub struct Connections(Mutex<Option<(Trust, reqwest::Client)>>);

impl Connections {
    pub(super) fn client_for(
        &self,
        base: &ApiBase,
        trust_source: TrustSource<'_>,
    ) -> Result<reqwest::Client> {
        let trust = match trust_source {
            _ if !base.is_tls() => Trust::Nothing,
            TrustSource::Authority(path) => {
                Trust::Bundle(read_bundle(path).ok_or_else(bad_bundle)?)
            }
            TrustSource::Certificate(chosen) => Trust::Certificate(chosen.clone()),
            TrustSource::System => Trust::System,
        };
        let mut kept = self.0.lock();
        if let Some((_, client)) = kept.as_ref().filter(|(known, _)| *known == trust) {
            return Ok(client.clone());
        }
        let client = build(&trust)?;
        *kept = Some((trust, client.clone()));
        Ok(client)
    }
}

fn read_bundle(path: &Path) -> Option<Vec<u8>> {
    let mut pem = Vec::new();
    // Opening a pipe would block.
    path.is_file()
        .then(|| std::fs::File::open(path).ok())??
        .take(LARGEST_BUNDLE)
        .read_to_end(&mut pem)
        .ok()?;
    Some(pem)
}

fn bad_bundle() -> Problem {
    Code::TlsError
        .because("The CA file cannot be read, or holds no PEM certificate.")
        .with_advice("Restore it, or give setup another.")
}

/// Breaks off the handshake at the certificate, so no request is ever sent.
pub async fn certificate_at(base: &ApiBase) -> Option<PresentedCertificate> {
    let (builder, (config, verifier)) =
        (builder(), PinnedVerifier::config(None).filter(|_| base.is_tls())?);
    let _ = builder.tls_backend_preconfigured(config).build().ok()?.get(base.as_str()).send().await;
    verifier.presented.get().cloned()
}

fn builder() -> reqwest::ClientBuilder {
    // Fails only if a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it builds much faster than aws-lc"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(crate::PROGRAM)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .no_proxy()
        .no_gzip()
        .no_brotli()
        .no_zstd()
        .no_deflate()
        .connect_timeout(CONNECT_LIMIT)
        .timeout(REQUEST_LIMIT)
        .pool_idle_timeout(IDLE_LIMIT)
}

fn build(trust: &Trust) -> Result<reqwest::Client> {
    let (builder, no_client) =
        (builder(), || Code::Internal.because("The HTTP client could not start."));
    match trust {
        Trust::Nothing => builder.tls_certs_only([]).build().map_err(|_| no_client()),
        Trust::Certificate(chosen) => {
            let (config, _) = PinnedVerifier::config(Some(chosen.clone())).ok_or_else(no_client)?;
            builder.tls_backend_preconfigured(config).build().map_err(|_| no_client())
        }
        Trust::System => builder.build().map_err(|_| {
            Code::TlsError
                .because("This machine has no root certificates.")
                .with_advice("Install ca-certificates, or give setup a CA file.")
        }),
        Trust::Bundle(pem) => {
            let roots = Certificate::from_pem_bundle(pem).ok().filter(|roots| !roots.is_empty());
            builder.tls_certs_only(roots.ok_or_else(bad_bundle)?).build().map_err(|_| bad_bundle())
        }
    }
}
