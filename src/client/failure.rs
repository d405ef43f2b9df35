//! Turns what went wrong on the wire into advice, and says whether a write may have happened.

use std::error::Error;

use reqwest::StatusCode;
use reqwest::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use rustls::CertificateError;

use super::{Method, Route};
use crate::problem::{Cause, Code, Problem};

pub struct WriteFailure {
    pub problem: Problem,
    pub may_have_applied: bool,
}

impl WriteFailure {
    pub(super) fn unchanged(problem: Problem) -> Self {
        Self { problem, may_have_applied: false }
    }

    pub(super) fn uncertain(problem: Problem) -> Self {
        Self { problem, may_have_applied: true }
    }

    pub(super) fn of_a_merge(mut self) -> Self {
        let cause = match self.problem.code {
            Code::Timeout => "Grocy did not finish the merge in time.".into(),
            _ => self.problem.message.to_string(),
        };
        self.problem = self.problem.reworded(cause).with_advice(
            "Grocy merges all or nothing, and may still be at it. If the record to remove is gone in a \
             few minutes, make any edits that items names after the merge. If it is still there, nothing was \
             merged: put back any conversion that was deleted before, with undo."
        );
        self
    }
}

/// Parts of Grocy's messages that it gives before it changes anything.
const KNOWN_REFUSALS: &[(&str, Code, &str)] = &[
    (
        "cannot be > current",
        Code::InsufficientStock,
        "Grocy has less in stock than it had a moment ago. Read it again.",
    ),
    (
        "does not exist or is inactive",
        Code::NotFound,
        "The product is gone or inactive. Look it up again.",
    ),
    (
        "ocation does not exist",
        Code::NotFound,
        "The location is gone or inactive. Look it up again.",
    ),
    ("Object not found", Code::NotFound, "The record no longer exists. Look it up again."),
    (
        "User does not exist",
        Code::NotFound,
        "Grocy has no such person. See household for the people.",
    ),
    (
        "already undone",
        Code::Conflict,
        "Grocy says that this was already undone. Check with history.",
    ),
    (
        "subsequent dependent bookings",
        Code::UnsafeUndo,
        "Later bookings depend on this one. Undo those first.",
    ),
    (
        "UNIQUE constraint failed",
        Code::Conflict,
        "Grocy already has such a record. Change that one instead.",
    ),
    (
        "conversion already exists",
        Code::Conflict,
        "That conversion exists already. Change it with record_update.",
    ),
    (
        "related conversion",
        Code::NoConversion,
        "Grocy has no conversion for that unit. Add one first.",
    ),
    (
        "nesting level",
        Code::InvalidArgument,
        "Grocy allows one level of parent and child products.",
    ),
    ("Recursive nested recipe", Code::InvalidArgument, "A recipe cannot include itself."),
];

pub fn not_grocy() -> Problem {
    Code::InvalidResponse.because("The reply is not Grocy's API.").with_advice(
        "Check the address and its path, that a login proxy lets /api through, and that Grocy \
         opens in a browser.",
    )
}

/// A web page where a download was asked for. Grocy marks every download as one.
pub(super) fn is_page(response: &reqwest::Response) -> bool {
    let headers = response.headers();
    let is_html =
        headers.get(CONTENT_TYPE).is_none_or(|kind| kind.as_bytes().starts_with(b"text/html"));
    is_html && !headers.contains_key(CONTENT_DISPOSITION)
}

pub(super) fn of_status(route: Route, status: StatusCode, grocy_message: &str) -> WriteFailure {
    // Some routes report a missing permission as 400.
    if let Some(permission) = grocy_message.strip_prefix("Permission missing: ") {
        let is_name = permission.len() < 40
            && permission.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let permission = if is_name { permission } else { "for this" };
        return WriteFailure::unchanged(
            Code::Forbidden
                .because(format!("The key's Grocy user lacks the permission {permission}."))
                .with_advice("An administrator can grant it under Manage users."),
        );
    }
    if status.is_client_error()
        && let Some((_, code, advice)) =
            KNOWN_REFUSALS.iter().find(|(part, ..)| grocy_message.contains(part))
    {
        return WriteFailure {
            problem: code.because(*advice),
            may_have_applied: route.commits_in_steps,
        };
    }
    let number = status.as_u16();
    let problem = match number {
        300..=399 => Code::RedirectRefused.because("The server answered with a redirect, which is never followed.")
            .with_advice("A login proxy must let /api through; under a base path the key may be wrong; after an upgrade an \
             administrator must open Grocy in a browser."),
        401 => Code::Unauthorized.because("Grocy refused the API key.")
            .with_advice("Make a new one under Manage API keys and run setup again.")
            .caused_by(Cause::KeyRefused),
        403 => Code::Forbidden.because("The server refused access.")
            .with_advice("A proxy in front of Grocy must let /api through."),
        404 if route.method == Method::Get && route.template.starts_with("/files/") => {
            Code::NotFound.because("Grocy has no such file.")
                .with_advice("Names are exact; a record shows the names of its files.")
        }
        200..=299 | 404 | 405 => not_grocy(),
        413 => Code::GrocyError.because("The web server in front of Grocy refuses a request of this size.")
            .with_advice("Raise its upload limit."),
        502 | 503 => Code::Unreachable.because(format!("A gateway answered {number}: Grocy behind it may be down.")),
        504 => Code::Timeout.because("A gateway gave up waiting for Grocy (504)."),
        _ if grocy_message.contains("no such table") => Code::MigrationRequired
            .because("Grocy's database is not up to date.")
            .with_advice("An administrator must open Grocy's start page in a browser."),
        _ if grocy_message.contains("database is locked") => Code::GrocyError.because("Grocy's database was locked by another writer."),
        _ if grocy_message.contains("Shopping list does not exist") => Code::GrocyError
            .because("A shopping list that Grocy needed is gone, such as its list for low stock.")
            .with_advice("`hermes-grocy-mcp doctor` checks that setting."),
        _ => Code::GrocyError.because(format!("Grocy answered with an error ({number})."))
            .with_advice("Its own log has the details."),
    };
    WriteFailure { problem, may_have_applied: !matches!(number, 401 | 403 | 413) }
}

pub(super) fn of_transport(error: &reqwest::Error) -> Problem {
    if let Some(tls) = tls_cause(error) {
        return of_tls(tls);
    }
    match (error.is_connect(), error.is_timeout()) {
        (true, _) => Code::Unreachable
            .because("Grocy cannot be reached.")
            .with_advice("Check that it is running and that this machine is on its network."),
        (false, true) => Code::Timeout.because("Grocy did not answer within 30 seconds."),
        (false, false) => Code::Unreachable
            .because("The connection to Grocy broke before its reply was complete."),
    }
}

fn tls_cause<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a rustls::Error> {
    if let Some(tls) = error.downcast_ref::<rustls::Error>() {
        return Some(tls);
    }
    // An I/O error's `source` skips the error that it wraps.
    match error.downcast_ref::<std::io::Error>() {
        Some(io) => tls_cause(io.get_ref()?),
        None => tls_cause(error.source()?),
    }
}

fn of_tls(error: &rustls::Error) -> Problem {
    use CertificateError::*;
    let mut cause = None;
    let message = match error {
        rustls::Error::InvalidCertificate(ApplicationVerificationFailure) => (
            "The server's certificate is not the one chosen in setup, so nothing was sent.",
            "If you replaced it, run `hermes-grocy-mcp setup`, compare the new fingerprint and accept it. If \
             not, something else is answering in its place.",
        ),
        rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => (
            "The server's certificate is for another name.",
            "Use the name on it, reissue it, or choose that one certificate in setup.",
        ),
        rustls::Error::InvalidCertificate(
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
        ) => {
            ("The server's certificate is out of date.", "Renew it, or check this machine's clock.")
        }
        rustls::Error::InvalidCertificate(Other(_)) => (
            "The server's certificate is not fit for a server, as when it is itself a CA.",
            "If it is self-signed, choose that one certificate in setup.",
        ),
        rustls::Error::InvalidCertificate(_) => {
            cause = Some(Cause::UnknownAuthority);
            (
                "The server's certificate is not signed by a trusted authority.",
                "Give setup your private CA's PEM file, or let it trust that one certificate.",
            )
        }
        rustls::Error::InvalidMessage(_) => {
            cause = Some(Cause::NoTlsOnPort);
            (
                "No secure connection could be made.",
                "The server may offer only plain HTTP on that port; put a TLS proxy in front of it.",
            )
        }
        _ => (
            "The server speaks TLS, but the handshake failed.",
            "It needs TLS 1.2 or later, a certificate for this name with an RSA, P-256, P-384 or Ed25519 key, \
             and no demand for a client certificate.",
        ),
    };
    Problem { cause, ..Code::TlsError.advised(message) }
}
