//! Replies that mean a fault in how Grocy is deployed, whatever was asked of it.

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, LOCATION, WWW_AUTHENTICATE};

use super::{ApiBase, WriteFailure};
use crate::problem::{Advised, Cause, Code};

const BASIC_AUTH: Advised = (
    "A login in front of Grocy, such as basic auth, asks for a password, so the key was never tried.",
    "Let /api through it without one.",
);
const PROXY_LOGIN_PAGE: Advised = (
    "The refusal (401) is a page that Grocy's API does not send, so probably a login proxy's.",
    "Let /api through it. If there is none, the key is wrong.",
);
const PROXY_AUTH: Advised = (
    "Grocy uses reverse-proxy authentication, and did not accept the API key.",
    "Make a new one under Manage API keys, and have the proxy pass on the GROCY-API-KEY header. Under a \
     base path, Grocy 4.7.0 takes no key: upgrade it.",
);
const GROCY_LOGIN_PAGE: Advised = (
    "Grocy, under a base path, answered with its login page.",
    "Either the key is wrong, or this is Grocy 4.7.0, which takes no key under a base path: upgrade to \
     4.7.1.",
);
const UPGRADED: Advised = (
    "Grocy answered with its start page, as it does once after an upgrade.",
    "An administrator must open that page in a browser, which brings the database up to date.",
);
const EMPTY_500: Advised = (
    "Grocy failed with an empty reply (500).",
    "If that began with an upgrade to 4.7, the AUTH_CLASS in its config file is the old one: add Auth to \
     it, as in Grocy\\Middleware\\Auth\\DefaultAuthMiddleware. Otherwise its own log has the details.",
);
const HTTPS_PORT: Advised =
    ("That port speaks HTTPS, and was sent plain HTTP.", "Use https:// in the address.");
const TO_HTTPS: Advised =
    ("The server redirects plain HTTP to HTTPS.", "Use its https:// address.");

/// `body` is `None` if it could not be read.
pub(super) fn diagnose(
    base: &ApiBase,
    status: StatusCode,
    headers: &HeaderMap,
    body: Option<&str>,
) -> Option<WriteFailure> {
    let refused = |problem| Some(WriteFailure::unchanged(problem));
    let by_login_proxy = |message| Code::Unauthorized.advised(message).caused_by(Cause::LoginProxy);
    let uncertain = |code: Code, message| Some(WriteFailure::uncertain(code.advised(message)));
    match (status.as_u16(), body.map(str::trim)) {
        (401, _) if headers.contains_key(WWW_AUTHENTICATE) => refused(by_login_proxy(BASIC_AUTH)),
        (401, Some(body)) if !body.is_empty() && !body.contains("error_message") => {
            refused(by_login_proxy(PROXY_LOGIN_PAGE))
        }
        // Any stack trace may name the class, but only its own refusal has the colon and a space.
        (500, Some(body)) if body.contains("ReverseProxyAuthMiddleware: ") => {
            refused(Code::Unauthorized.advised(PROXY_AUTH))
        }
        (500, Some("")) => Some(WriteFailure::uncertain(
            Code::GrocyError.advised(EMPTY_500).caused_by(Cause::PhpDied),
        )),
        (400, Some(body))
            if !base.is_tls() && body.contains("plain HTTP") && body.starts_with('<') =>
        {
            refused(Code::InvalidResponse.advised(HTTPS_PORT))
        }
        (300..400, _) => uncertain(
            Code::RedirectRefused,
            explain_redirect(base, headers.get(LOCATION)?.to_str().ok()?)?,
        ),
        _ => None,
    }
}

/// `None` for a redirect that may be a login proxy's, which goes elsewhere or has a query.
fn explain_redirect(base: &ApiBase, location: &str) -> Option<Advised> {
    let (base, target) = (base.url(), base.url().join(location).ok()?);
    let instance = base.path().strip_suffix("/api")?;
    let folder = instance.trim_end_matches("/index.php");
    let page = target.path().strip_prefix(folder)?.trim_start_matches("/index.php");
    match page {
        _ if base.scheme() == "http" && target.scheme() == "https" && page.starts_with("/api/") => {
            Some(TO_HTTPS)
        }
        _ if target.query().is_some() || target.host() != base.host() => None,
        "/login" if !folder.is_empty() => Some(GROCY_LOGIN_PAGE),
        "/" | "" => Some(UPGRADED),
        _ => None,
    }
}

#[test]
fn a_redirect_is_explained_only_where_its_cause_is_plain() {
    for (base, location, meaning) in [
        ("https://nas/grocy", "https://nas/grocy/login", Some(GROCY_LOGIN_PAGE)),
        ("https://nas:9443/grocy", "/grocy/login", Some(GROCY_LOGIN_PAGE)),
        ("https://nas/grocy/index.php", "http://nas/grocy/index.php/login", Some(GROCY_LOGIN_PAGE)),
        ("https://nas", "https://nas/", Some(UPGRADED)),
        ("https://nas/grocy", "/grocy/", Some(UPGRADED)),
        ("http://127.0.0.1", "https://nas/api/system/info", Some(TO_HTTPS)),
        ("https://nas", "/login", None),
        ("https://nas/grocy", "/login", None),
        ("https://nas/grocy", "/grocy/login?next=api", None),
        ("https://nas", "https://auth.nas/", None),
    ] {
        assert_eq!(
            explain_redirect(&ApiBase::parse(base).unwrap(), location),
            meaning,
            "{location}"
        );
    }
}
