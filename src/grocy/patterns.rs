//! Regular expressions that make Grocy send the rows of some names, and few others.
//!
//! They only narrow a read: names are still compared here. Grocy cuts a filter at `]`, `{`, `}` and
//! most characters beyond ASCII, so they have no classes and spell those as escapes.

use crate::model::names;

/// Before percent-encoding, which makes it about 2.4 times as long.
const LONGEST_PATTERN: usize = 1_700;
const LONGEST_NAME: usize = 120;

#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    FirstLine,
}

/// `None` if a pattern could miss a row of one of these names. Each comes with its number of names.
pub fn covering<'a>(
    names: impl IntoIterator<Item = &'a str>,
    extent: Extent,
) -> Option<Vec<(String, usize)>> {
    let mut batches: Vec<Vec<String>> = Vec::new();
    for name in names {
        let branch = name_branch(name)?;
        let has_room = |batch: &&mut Vec<String>| {
            batch.iter().map(String::len).sum::<usize>() + branch.len() <= LONGEST_PATTERN
        };
        match batches.last_mut().filter(has_room) {
            Some(batch) => batch.push(branch),
            None => batches.push(vec![branch]),
        }
    }
    // In this dialect `m` lets a dot match a line break.
    let flags = if matches!(extent, Extent::Whole) { "im" } else { "i-m" };
    let plain: Vec<String> = ('a'..='z').chain('0'..='9').map(String::from).collect();
    // Defines the group `x`, any other character than these, and `o`, a run of them.
    let start = format!(r"(?{flags})\A(?=(?<o>(?<x>(?!{}).)*+))", plain.join("|"));
    let pattern =
        |batch: Vec<String>| (format!(r"{start}(?:{})(?:\n|\z)", batch.join("|")), batch.len());
    Some(batches.into_iter().map(pattern).collect())
}

/// Folding keeps a name's ASCII letters and digits in their order, and turns other characters into
/// more of them or none. So a name that folds to this one has only some of its letters, in order.
fn name_branch(name: &str) -> Option<String> {
    let folded = names::fold(name);
    let letters = folded.chars().filter(char::is_ascii_alphanumeric);
    let branch = match names::is_latin(name) {
        true => letters.fold(r"\g<o>".into(), |start, letter| format!(r"{start}{letter}?+\g<o>")),
        // That would let through every name in its script, so it is matched as it is.
        false => name.chars().map(escaped).collect(),
    };
    (name.chars().count() <= LONGEST_NAME).then_some(branch)
}

fn escaped(character: char) -> String {
    match u32::from(character) {
        _ if character.is_ascii_alphanumeric() => character.into(),
        code @ 1..=0xffff => format!(r"\u{code:04x}"),
        _ => ".".into(),
    }
}
