//! Renames the ids that Grocy generates, which are its clock in 13 hex digits.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::{Captures, Regex};

static HEX: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9a-f]{13,}").expect("a pattern"));

/// Numbers the ids of `text` and `journals` that were made within those Unix `seconds`, oldest
/// first. Counting the journals' too keeps the numbers from depending on what the server read.
pub fn renamed(text: &str, journals: &str, seconds: RangeInclusive<i64>) -> String {
    // A barcode has 13 digits too, but does not begin with the time.
    let is_generated = |id: &&str| {
        id.len() == 13 && i64::from_str_radix(&id[..8], 16).is_ok_and(|at| seconds.contains(&at))
    };
    let found = HEX.find_iter(text).chain(HEX.find_iter(journals)).map(|found| found.as_str());
    let ids = Vec::from_iter(found.filter(is_generated).collect::<BTreeSet<_>>());
    let rename = |found: &Captures| match ids.binary_search(&&found[0]) {
        Ok(index) => format!("a{:012}", index + 1),
        Err(_) => found[0].to_owned(),
    };
    HEX.replace_all(text, rename).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_keep_their_order_and_barcodes_their_digits() {
        assert_eq!(
            super::renamed(
                "6b2e3b6566107|x6b2e3a54b47ef 2000000000060 /6b2e3b6566107/undo",
                "6b2e3a54b47ef 6b2e3a553a745",
                0x6b2e3a00..=0x6b2e3c00
            ),
            "a000000000003|xa000000000001 2000000000060 /a000000000003/undo"
        );
    }
}
