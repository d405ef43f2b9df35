//! Replies that mean a fault in how Grocy is deployed, whatever was asked of it.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, LOCATION, RETRY_AFTER, WWW_AUTHENTICATE};

use super::{ApiBase, WriteFailure};
use crate::problem::{Advised, Cause, Code, Problem};

/// A limiter that asks for more is reported, not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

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
    "Grocy answered with its start page. It does so after an upgrade, and whenever it is reached by two \
     base URLs in turn, as Home Assistant's add-on before August 2026 is while its page is open.",
    "After an upgrade an administrator must open that page in a browser, which brings the database up \
     to date. Otherwise update the add-on, or close its page.",
);
const NEW_AUTH_CLASS: &str = "If that began with an upgrade to 4.7, the AUTH_CLASS in its config file is the \
    old one: add Auth to it, as in Grocy\\Middleware\\Auth\\DefaultAuthMiddleware. Otherwise its own log \
    has the details.";
const EMPTY_500: Advised = ("Grocy failed with an empty reply (500).", NEW_AUTH_CLASS);
const LIMITED: Advised = (
    "A rate limiter in front of Grocy refused the request (429).",
    "Try again in a minute, or raise its limit for /api.",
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
        (429, _) => refused(Code::Busy.advised(LIMITED)),
        (500, Some(body)) if let Some(problem) = invalid_setting(body.as_bytes()) => {
            refused(problem)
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

/// Grocy says this in place of any answer, with status 200 or 500. Only the setting's name is passed on.
pub(super) fn invalid_setting(body: &[u8]) -> Option<Problem> {
    let detail = String::from_utf8_lossy(body.strip_prefix(b"Invalid setting in config.php")?);
    let is_setting = |word: &&str| (8..40).contains(&word.len());
    let setting = detail.split(|it: char| !it.is_ascii_uppercase() && it != '_').find(is_setting);
    let problem = |what| {
        Code::GrocyError
            .because(format!("Grocy does not run, since {what} in its config file is invalid."))
    };
    Some(match setting {
        _ if detail.to_lowercase().contains("auth") => {
            problem("AUTH_CLASS").with_advice(NEW_AUTH_CLASS)
        }
        _ => problem(setting.unwrap_or("a setting")).with_advice("Any of its pages says more."),
    })
}

/// nginx's limiter answers 503 by default, and names no wait.
pub(super) const LIMITER_STATUSES: [u16; 2] = [429, 503];

/// `None` if trying this read again would not help. Grocy's redirect to its start page comes only once.
pub(super) fn wait_before_next_read(
    base: &ApiBase,
    response: &reqwest::Response,
    tries: usize,
) -> Option<Duration> {
    let header = |name| response.headers().get(name)?.to_str().ok();
    let asked = header(RETRY_AFTER).and_then(|it| {
        let until = || {
            jiff::fmt::rfc2822::parse(it)
                .ok()
                .map(|it| it.timestamp().duration_since(jiff::Timestamp::now()))
        };
        it.parse()
            .ok()
            .map(Duration::from_secs)
            .or_else(|| Some(until()?.try_into().unwrap_or_default()))
    });
    let wait = match response.status().as_u16() {
        status if LIMITER_STATUSES.contains(&status) => asked.or(Some(Duration::from_secs(1))),
        300..400 if tries == 1 && explain_redirect(base, header(LOCATION)?) == Some(UPGRADED) => {
            Some(Duration::ZERO)
        }
        _ => None,
    };
    wait.filter(|wait| *wait <= LONGEST_WAIT)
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
