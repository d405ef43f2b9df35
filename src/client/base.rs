//! The one API base that every request stays inside.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use reqwest::Url;

use crate::problem::{Cause, Result, invalid};

/// A checked URL that ends in `/api`.
#[derive(Clone, PartialEq)]
pub struct ApiBase(Url);

impl ApiBase {
    /// Takes an instance URL or an API URL. The text is checked as typed, because a URL parser
    /// tidies away the very things that are refused.
    pub fn parse(typed: &str) -> Result<Self> {
        let refuse = |reason: &str| Err(invalid(format!("The address {reason}")));
        let Some((scheme, rest)) = typed.split_once("://") else {
            return refuse("must start with https://.");
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let path = path.trim_end_matches('/');
        if typed.contains(|c: char| c.is_whitespace() || c.is_control() || c == '\\') {
            return refuse("holds a space, a backslash or a control character.");
        }
        if typed.contains(['?', '#']) {
            return refuse("may not have a ? or # part.");
        }
        if authority.contains('@') {
            return refuse("may not hold a user name or password.");
        }
        if authority.is_empty() || authority.contains('%') {
            return refuse("needs a plain host name.");
        }
        if !path.is_empty() && !path.split('/').all(is_plain_segment) {
            return refuse("has an empty, dotted or ambiguously encoded part in its path.");
        }
        match scheme.to_ascii_lowercase().as_str() {
            "https" => {}
            "http" if is_literal_loopback(authority) => {}
            "http" => {
                let problem = invalid("The address uses plain HTTP, which would send the key unencrypted.")
            .with_advice("Put a TLS proxy in front of Grocy, or open an SSH tunnel and use http://127.0.0.1:PORT.");
                return Err(problem.caused_by(Cause::PlainHttpAddress));
            }
            _ => return refuse("must start with https://."),
        }
        let api = match path.rsplit('/').next() {
            Some("api") => path.to_owned(),
            _ if path.is_empty() => "api".to_owned(),
            _ => format!("{path}/api"),
        };
        Url::parse(&format!("{scheme}://{authority}/{api}"))
            .map(Self)
            .or_else(|_| refuse("has no valid host and port."))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(super) fn url(&self) -> &Url {
        &self.0
    }

    pub fn is_tls(&self) -> bool {
        self.0.scheme() == "https"
    }
}

impl std::fmt::Debug for ApiBase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("ApiBase(redacted)")
    }
}

fn is_plain_segment(segment: &str) -> bool {
    percent_decode_str(segment).decode_utf8().is_ok_and(|decoded| {
        // A % that is left is malformed or doubly encoded; some servers cut a segment at a ;.
        !decoded.chars().all(|c| c == '.')
            && !decoded.contains(|c: char| c.is_control() || "/\\%?#;".contains(c))
    })
}

/// `IpAddr` refuses the shorthands (`127.1`, `0x7f000001`) that a URL parser would expand.
fn is_literal_loopback(authority: &str) -> bool {
    let host = match authority.strip_prefix('[') {
        Some(rest) => rest.split(']').next(),
        None => authority.split(':').next(),
    };
    host.and_then(|host| host.parse::<IpAddr>().ok()).is_some_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::ApiBase;

    #[test]
    fn the_destination_policy_holds_for_these_addresses() {
        for (typed, base) in [
            ("https://grocy.example", Some("https://grocy.example/api")),
            ("HTTPS://Grocy.example:8443/grocy/api/", Some("https://grocy.example:8443/grocy/api")),
            ("https://grocy.example/index.php", Some("https://grocy.example/index.php/api")),
            ("http://127.0.0.1:9283", Some("http://127.0.0.1:9283/api")),
            ("http://[::1]:9283/api", Some("http://[::1]:9283/api")),
            ("http://localhost", None),
            ("http://192.168.1.2", None),
            ("http://127.1", None),
            ("http://127.0.0.1.example", None),
            ("http://127.0.0.1:80@grocy.example", None),
            ("https://me:secret@grocy.example", None),
            ("https://grocy.example/?a", None),
            ("https://grocy.example/a/%2e%2e/api", None),
            ("https://grocy.example/a%252Fb", None),
            ("https:///grocy.example", None),
            ("ftp://grocy.example", None),
        ] {
            assert_eq!(ApiBase::parse(typed).ok().as_ref().map(ApiBase::as_str), base, "{typed}");
        }
    }
}
