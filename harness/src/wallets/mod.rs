//! A desktop of its own for each scenario: a scratch home, a private bus and wallets on it.

mod desktop;
pub mod real;
mod session_key;
pub mod synthetic;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use desktop::{Bus, Desktop};

pub const APPLICATION: &str = "hermes-grocy-mcp";
const SECRETS: &str = "org.freedesktop.secrets";

/// Format 1, written independently of the server's own encoder.
pub fn encode_profile(profile: &serde_json::Value) -> Vec<u8> {
    format!("v1:{}", BASE64_STANDARD.encode(profile.to_string())).into_bytes()
}

pub fn decode_profile(secret: &[u8]) -> Option<serde_json::Value> {
    serde_json::from_slice(&BASE64_STANDARD.decode(secret.strip_prefix(b"v1:")?).ok()?).ok()
}
