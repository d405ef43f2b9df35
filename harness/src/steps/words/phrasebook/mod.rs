//! Every request that a story can make, and its words for the answer, by topic.
//!
//! | In a phrase | Means |
//! | --- | --- |
//! | `[a]`, `(a\|b)` | Optional words, and a choice |
//! | `{name}`, `"{name}"` | The value of that argument, perhaps only in quotes |
//! | `{.name}` | The same, in the one line of a batch. A step's table gives several lines. |
//! | `{name=value}` | No words; the argument has that value |
//! | `{name:reader}` | A value in the household's words; see `requests.rs` |
//! | `AMOUNT` | "2 " or "2 packs of " |

mod handling;
mod kitchen;
mod questions;
mod reading;
mod records;
mod stock;

/// Any story may use the words of any topic.
pub struct Topic {
    /// A tool and its phrases. The first phrase that fits is taken.
    pub phrases: &'static [(&'static str, &'static [&'static str])],
    /// What may follow any phrase, each after a comma.
    pub clauses: &'static [&'static str],
    /// A tool, and the argument that holds its lines.
    batches: &'static [(&'static str, &'static str)],
    /// Headings that are the answer's own names, with spaces for underscores.
    pub plain_headings: &'static str,
    /// Other headings, each with its path in the answer.
    pub headings: &'static [(&'static str, &'static str)],
    pub lists: &'static [(&'static str, &'static str)],
}

const TOPICS: [Topic; 6] = [
    stock::TOPIC,
    handling::TOPIC,
    reading::TOPIC,
    kitchen::TOPIC,
    records::TOPIC,
    questions::TOPIC,
];

pub fn all<T: Copy + 'static>(part: fn(&Topic) -> &'static [T]) -> impl Iterator<Item = T> {
    TOPICS.iter().flat_map(part).copied()
}

pub fn batch_of(tool: &str) -> Option<&'static str> {
    all(|topic| topic.batches).find(|(known, _)| *known == tool).map(|(_, batch)| batch)
}

pub fn is_plain_heading(heading: &str) -> bool {
    TOPICS.iter().flat_map(|topic| topic.plain_headings.split(", ")).any(|known| known == heading)
}

/// The verbs whose participle is not the verb with "d" or "ed".
pub const PARTICIPLES: &[(&str, &str)] = &[
    ("bought", "buy"),
    ("done", "do"),
    ("given", "give"),
    ("planned", "plan"),
    ("set", "set"),
    ("written", "write"),
];
