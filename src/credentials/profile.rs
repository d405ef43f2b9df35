//! The stored profile. Format 1 is one line: `v1:` and the base64 of a JSON object.
//!
//! Raw JSON is not an option: newlines and backslashes corrupt a plain-text GNOME keyring.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::client::{ApiBase, Destination, Fingerprint, TrustSource};
use crate::problem::{Code, Problem, Result, invalid};

/// Safe in a file name and on a command line.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfileName(String);

impl FromStr for ProfileName {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let is_safe = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.len() <= 64
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if !is_safe {
            return Err("use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit".into());
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for ProfileName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl ProfileName {
    /// The command line that runs `subcommand` on this profile.
    pub fn command(&self, subcommand: &str) -> String {
        format!("`{} {subcommand}{}`", crate::PROGRAM, self.flag())
    }

    /// With a space before it, and empty for the default one.
    pub fn flag(&self) -> String {
        if self.0 == "default" { String::new() } else { format!(" --profile {self}") }
    }

    pub fn missing(&self) -> Problem {
        Code::ProfileMissing
            .because(format!("Profile \"{self}\" is not set up."))
            .with_advice(format!("Run {} in a terminal.", self.command("setup")))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ApiKey(Zeroizing<String>);

impl ApiKey {
    pub fn new(typed: &str) -> Result<Self> {
        let key = typed.trim();
        if key.is_empty() || key.len() > 512 || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(invalid(
                "That is not an API key: a key is one word, usually 50 letters and digits.",
            ));
        }
        Ok(Self(Zeroizing::new(key.to_owned())))
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ApiKey(redacted)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Full,
    ReadOnly,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(with = "checked_base")]
    pub api_base: ApiBase,
    pub api_key: ApiKey,
    pub access: Access,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate_sha256: Option<Fingerprint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_list: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protection: Option<String>,
}

impl Profile {
    pub fn new(api_base: ApiBase, api_key: ApiKey) -> Self {
        Self {
            api_base,
            api_key,
            access: Access::ReadOnly,
            ca_path: None,
            certificate_sha256: None,
            default_list: None,
            protection: None,
        }
    }

    pub fn destination(&self) -> Destination<'_> {
        Destination {
            base: &self.api_base,
            key: &self.api_key.0,
            trust_source: match (&self.certificate_sha256, &self.ca_path) {
                (Some(chosen), _) => TrustSource::Certificate(chosen),
                (None, Some(path)) => TrustSource::Authority(path),
                (None, None) => TrustSource::System,
            },
            read_only: self.access == Access::ReadOnly,
        }
    }

    pub(super) fn encode(&self) -> Result<Zeroizing<String>> {
        // Room for the whole text up front: a buffer that grows leaves copies behind.
        let mut json = Zeroizing::new(Vec::with_capacity(8192));
        serde_json::to_writer(&mut *json, self)
            .map_err(|_| invalid("The CA file's path must be valid UTF-8."))?;
        let mut line = Zeroizing::new(String::with_capacity(json.len() * 2 + 8));
        line.push_str("v1:");
        BASE64_STANDARD.encode_string(&*json, &mut line);
        Ok(line)
    }

    pub(super) fn decode(secret: &[u8]) -> Result<Self> {
        let damaged = || {
            Code::ProfileInvalid
                .because("The stored profile is damaged.")
                .with_advice("Run `hermes-grocy-mcp setup` to replace it.")
        };
        let (version, payload) = str::from_utf8(secret)
            .ok()
            .and_then(|line| line.trim().split_once(':'))
            .ok_or_else(damaged)?;
        match version.strip_prefix('v').and_then(|number| number.parse::<u32>().ok()) {
            Some(1) => {}
            Some(newer @ 2..) => {
                return Err(Code::ProfileInvalid
                    .because(format!("The profile has format {newer}, from a newer release."))
                    .with_advice("Upgrade hermes-grocy-mcp."));
            }
            _ => return Err(damaged()),
        }
        let json = Zeroizing::new(BASE64_STANDARD.decode(payload).map_err(|_| damaged())?);
        let profile: Self = serde_json::from_slice(&json).map_err(|_| damaged())?;
        ApiKey::new(&profile.api_key.0).map_err(|_| damaged())?;
        Ok(profile)
    }
}

mod checked_base {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::client::ApiBase;

    pub fn serialize<S: Serializer>(base: &ApiBase, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(base.as_str())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ApiBase, D::Error> {
        ApiBase::parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(json: &str) -> Vec<u8> {
        format!("v1:{}", BASE64_STANDARD.encode(json)).into_bytes()
    }

    /// A released sample: it must open whole in every later version.
    #[test]
    fn the_format_1_sample_opens_whole() {
        let sample = include_str!("samples/profile-v1.txt");
        let profile = Profile::decode(sample.as_bytes()).unwrap();
        assert_eq!(profile.api_base.as_str(), "https://grocy.example/grocy/api");
        assert_eq!(profile.destination().key, "sample-key");
        assert_eq!(profile.access, Access::ReadOnly);
        assert_eq!(profile.ca_path, Some("/etc/ssl/home-ca.pem".into()));
        assert_eq!(profile.default_list, Some(2));
        assert_eq!(profile.protection.as_deref(), Some("acknowledged"));
        assert_eq!(profile.encode().unwrap().as_str(), sample.trim());
    }

    #[test]
    fn the_format_1_sample_with_a_certificate_opens_whole() {
        let sample = include_str!("samples/profile-v1-certificate.txt");
        let profile = Profile::decode(sample.as_bytes()).unwrap();
        let TrustSource::Certificate(chosen) = profile.destination().trust_source else { panic!() };
        assert!(chosen.shown().starts_with("01:23:45:67:89:AB:CD:EF:01"));
        assert_eq!(profile.encode().unwrap().as_str(), sample.trim());
    }

    #[test]
    fn three_keys_suffice_and_unknown_ones_are_ignored() {
        let json =
            r#"{"api_base":"https://a.example/api","api_key":"hush","access":"full","later":[1]}"#;
        let profile = Profile::decode(&line(json)).unwrap();
        assert_eq!(profile.access, Access::Full);
        let debug = format!("{profile:?}");
        assert!(!debug.contains("hush") && !debug.contains("a.example"), "{debug}");
    }

    #[test]
    fn a_profile_that_cannot_be_trusted_is_refused() {
        for (secret, advice) in [
            (b"v2:e30=".to_vec(), "newer release"),
            (b"".to_vec(), "damaged"),
            (
                line(
                    r#"{"api_base":"https://a/api","api_key":"k","access":"full","certificate_sha256":""}"#,
                ),
                "damaged",
            ),
            (line(r#"{"api_base":"https://a.example/api","api_key":"k"}"#), "damaged"),
            (
                line(r#"{"api_base":"https://a.example/api","api_key":"","access":"full"}"#),
                "damaged",
            ),
            (
                line(r#"{"api_base":"http://a.example/api","api_key":"k","access":"full"}"#),
                "damaged",
            ),
        ] {
            let problem = Profile::decode(&secret).unwrap_err();
            assert_eq!(problem.code, Code::ProfileInvalid);
            assert!(problem.message.to_string().contains(advice), "{problem}");
        }
    }
}
