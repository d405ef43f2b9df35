//! What a wallet's file shows about its protection. Nothing is decrypted and no password is tried.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::Provider;
use crate::private_files;

/// The magic and version 0. Another program uses the same magic with version 1.
const GNOME_ENCRYPTED: &[u8] = b"GnomeKeyring\n\r\0\n\0\0\0\0";
const GNOME_PLAIN: &[u8] = b"[keyring]";
const GNOME_COLLECTIONS: &str = "/org/freedesktop/secrets/collection/";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Protection {
    Protected,
    Unprotected,
    Unverified,
}

impl fmt::Display for Protection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// `data_home` is the running provider's own, and `None` if that is in doubt.
pub(super) fn assess(
    provider: Provider,
    collection: &str,
    data_home: Option<&Path>,
) -> (Protection, &'static str) {
    match provider {
        Provider::Kwallet => {
            (Protection::Unverified, "A KWallet file looks the same with and without a password.")
        }
        Provider::Generic => {
            (Protection::Unverified, "This program's storage cannot be inspected.")
        }
        Provider::Gnome => match data_home.and_then(|folder| gnome_header(folder, collection)) {
            Some(header) if header == GNOME_ENCRYPTED => {
                (Protection::Protected, "The keyring file is encrypted with a password.")
            }
            Some(header) if header.starts_with(GNOME_PLAIN) => {
                (Protection::Unprotected, "The keyring has no password, so its file is plain text.")
            }
            _ => (Protection::Unverified, "The keyring's file could not be identified."),
        },
    }
}

fn gnome_header(data_home: &Path, collection: &str) -> Option<Vec<u8>> {
    let id = gnome_id(collection.strip_prefix(GNOME_COLLECTIONS)?)?;
    let file = private_files::open_owned(&data_home.join(format!("keyrings/{id}.keyring"))).ok()?;
    let mut header = Vec::new();
    file.take(GNOME_ENCRYPTED.len() as u64).read_to_end(&mut header).ok()?;
    Some(header)
}

/// In a collection's path, each byte of the id that is no letter or digit is `_` and two hex digits.
fn gnome_id(escaped: &str) -> Option<String> {
    let id = percent_encoding::percent_decode_str(&escaped.replace('_', "%"))
        .decode_utf8()
        .ok()?
        .into_owned();
    // The session collection lives in memory, whatever file bears its name.
    (!id.is_empty() && id != "session" && !id.contains(['/', '\0', '%'])).then_some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_running_collections_own_header_proves_protection() {
        let home = tempfile::tempdir().unwrap();
        let keyrings = home.path().join("keyrings");
        std::fs::create_dir(&keyrings).unwrap();
        std::fs::write(keyrings.join("My ring.keyring"), [GNOME_ENCRYPTED, b"rest"].concat())
            .unwrap();
        std::fs::write(keyrings.join("plain.keyring"), "[keyring]\ndisplay-name=Login").unwrap();
        std::fs::write(keyrings.join("other.keyring"), b"GnomeKeyring\n\r\0\n\x01\0\0\0").unwrap();
        std::fs::write(home.path().join("outside.keyring"), GNOME_ENCRYPTED).unwrap();
        #[cfg(target_os = "linux")]
        std::os::unix::fs::symlink("My ring.keyring", keyrings.join("link.keyring")).unwrap();

        let label = |provider, id: &str| {
            assess(provider, &format!("{GNOME_COLLECTIONS}{id}"), Some(home.path())).0
        };
        assert_eq!(label(Provider::Gnome, "My_20ring"), Protection::Protected);
        assert_eq!(label(Provider::Gnome, "plain"), Protection::Unprotected);
        for doubtful in ["other", "link", "absent", "_2e_2e_2foutside"] {
            assert_eq!(label(Provider::Gnome, doubtful), Protection::Unverified, "{doubtful}");
        }
        assert_eq!(label(Provider::Generic, "My_20ring"), Protection::Unverified);
    }
}
