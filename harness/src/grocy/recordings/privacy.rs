//! What the recordings must not hold.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::grocy::{GUEST_KEY, OWNER_KEY};

const PRIVATE: [&str; 6] =
    [OWNER_KEY, GUEST_KEY, "127.0.0.1", "stack_trace", ".php", "\"openapi\""];

pub fn check(text: &str) -> Result<()> {
    for private in PRIVATE {
        ensure!(!text.contains(private), "the recording would hold {private}. Tag the story @live");
    }
    Ok(())
}

/// For text that is only read by people, such as the arguments of a call that must be refused.
pub fn redacted(text: &str) -> String {
    PRIVATE.iter().fold(text.to_owned(), |text, private| text.replace(private, "(private)"))
}

/// Drops what describes the machine rather than the household.
pub fn scrubbed(path: &str, body: &[u8]) -> Vec<u8> {
    let Ok(Value::Object(mut fields)) = serde_json::from_slice(body) else { return body.to_vec() };
    let before = fields.len();
    fields.retain(|name, _| match path {
        "/system/info" => name != "os" && name != "client",
        "/system/config" => {
            ["CURRENCY", "ENERGY_UNIT", "LDAP_BIND_PW"].contains(&name.as_str())
                || name.ends_with("_FIRST_DAY_OF_WEEK")
                || name.starts_with("FEATURE_FLAG_")
        }
        _ => name != "error_details",
    });
    if fields.len() == before {
        body.to_vec()
    } else {
        Value::from(fields).to_string().into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_a_trace_and_the_kernel_stay_out() {
        assert!(check(&format!("a {OWNER_KEY}")).is_err());
        assert!(check(&redacted(&format!("a {OWNER_KEY}"))).is_ok());
        assert_eq!(scrubbed("/system/info", br#"{"os":"Linux","a":1}"#), br#"{"a":1}"#);
        assert_eq!(scrubbed("/stock", br#"{"error_details":{}}"#), b"{}");
    }
}
