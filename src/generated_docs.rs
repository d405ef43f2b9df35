//! Keeps the pages that are generated from the code from going stale.

use std::path::Path;

/// With `UPDATE_DOCS` set, writes the page instead.
pub fn assert_current(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(stored == text, "docs/{name} is stale. Run `just docs`.");
}
