//! Bounds on results: pages of a list, groups, and long texts.

use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::argument_rule::Rule;
use crate::problem::{Result, invalid};

const DEFAULT_ROWS: i64 = 100;
const MOST_ROWS: i64 = 500;
/// Hermes shrinks a longer result to a preview. The rest of 16,000 is left for the fields around it.
const PAGE_CHARACTERS: usize = 15_500;
const GROUP_CHARACTERS: usize = 1_900;
const TEXT_CHARACTERS: usize = 6_000;
/// Line breaks and quotes double in JSON.
const DOCUMENT_CHARACTERS: usize = 13_000;

#[derive(Default, Deserialize, JsonSchema)]
pub struct Paging {
    #[schemars(transform = Rule::ZeroIsAbsent)]
    limit: Option<i64>,
    offset: Option<i64>,
}

#[derive(Serialize)]
pub struct Listing {
    has_more: bool,
    next_offset: Option<usize>,
    items: Vec<Value>,
}

impl Listing {
    /// For rows that were cut before they were offered.
    pub fn with_more(self, was_cut: bool) -> Self {
        Self { has_more: self.has_more || was_cut, ..self }
    }
}

/// The answer to a batch that has nothing else to say.
#[derive(Serialize)]
pub struct Items<T> {
    pub items: Vec<T>,
}

/// Collects one page from rows that are offered in order.
pub struct Page {
    items: Vec<Value>,
    limit: usize,
    offset: usize,
    to_skip: usize,
    room: usize,
    /// Whether the room is in bytes rather than characters.
    is_brief: bool,
    has_more: bool,
}

impl Paging {
    pub fn start(&self) -> Result<Page> {
        let limit = self.limit.unwrap_or(DEFAULT_ROWS);
        match (usize::try_from(limit), usize::try_from(self.offset.unwrap_or(0))) {
            (Ok(rows), Ok(offset)) if (1..=MOST_ROWS).contains(&limit) => {
                Ok(Page::new(rows, offset, PAGE_CHARACTERS))
            }
            _ => Err(invalid(format!("limit must be 1 to {MOST_ROWS}, and offset 0 or more."))),
        }
    }

    /// With no limit given, the page holds what fits so many bytes.
    pub fn start_brief(&self, bytes: usize) -> Result<Page> {
        let page = self.start()?;
        Ok(if self.limit.is_some() { page } else { Page { room: bytes, is_brief: true, ..page } })
    }

    pub fn limit(&self) -> Option<usize> {
        self.limit?.try_into().ok()
    }
}

impl Page {
    fn new(limit: usize, offset: usize, room: usize) -> Self {
        Self {
            items: Vec::new(),
            limit,
            offset,
            to_skip: offset,
            room,
            is_brief: false,
            has_more: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// How many rows show whether there is more.
    pub fn rows_wanted(&self) -> usize {
        self.limit + 1
    }

    /// The same, with those that are still to be skipped.
    pub fn rows_to_pass(&self) -> usize {
        self.to_skip.saturating_add(self.rows_wanted())
    }

    /// For a source that skips the offset by itself.
    pub fn take_offset(&mut self) -> usize {
        std::mem::take(&mut self.to_skip)
    }

    /// `render` runs only for rows that may be on the page.
    pub fn offer<Shown: Serialize>(&mut self, render: impl FnOnce() -> Shown) -> ControlFlow<()> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return ControlFlow::Continue(());
        }
        self.has_more = self.items.len() >= self.limit || !self.take(to_json(render()));
        if self.has_more { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Whether it fitted.
    fn take(&mut self, item: Value) -> bool {
        let item = pruned(item);
        let json = item.to_string();
        let size = 1 + if self.is_brief { json.len() } else { json.chars().count() };
        let fits = size <= self.room || self.items.is_empty();
        if fits {
            self.room = self.room.saturating_sub(size);
            self.items.push(item);
        }
        fits
    }

    fn into_group(self, items: impl IntoIterator<Item = impl Serialize>) -> Option<Listing> {
        let listing = self.fill(items, |item| item);
        // No tool takes an offset into a group.
        (!listing.items.is_empty()).then_some(Listing { next_offset: None, ..listing })
    }

    pub fn fill<T, Shown: Serialize>(
        mut self,
        rows: impl IntoIterator<Item = T>,
        render: impl Fn(T) -> Shown,
    ) -> Listing {
        let _ = rows.into_iter().try_for_each(|row| self.offer(|| render(row)));
        self.finish()
    }

    pub fn finish(self) -> Listing {
        let next_offset = self.has_more.then_some(self.offset + self.items.len());
        Listing { has_more: self.has_more, next_offset, items: self.items }
    }
}

/// One of several groups in a result; nothing if it is empty.
pub fn group(items: impl IntoIterator<Item = impl Serialize>) -> Option<Listing> {
    group_within(GROUP_CHARACTERS, items)
}

pub fn group_within(
    characters: usize,
    items: impl IntoIterator<Item = impl Serialize>,
) -> Option<Listing> {
    Page::new(usize::MAX, 0, characters).into_group(items)
}

pub fn brief_group(
    bytes: usize,
    items: impl IntoIterator<Item = impl Serialize>,
) -> Option<Listing> {
    Page { is_brief: true, ..Page::new(usize::MAX, 0, bytes) }.into_group(items)
}

pub fn to_json(shown: impl Serialize) -> Value {
    serde_json::to_value(shown).unwrap_or_default()
}

/// A write can touch more rows than a result can list, such as when it clears a long list.
pub fn with_bounded_items(mut fields: Value) -> Value {
    let Some(Value::Array(items)) = fields.get_mut("items") else { return fields };
    let (count, mut page) = (items.len(), Page::new(usize::MAX, 0, PAGE_CHARACTERS));
    let _ = items.drain(..).try_for_each(|item| page.offer(|| item));
    let not_shown = count - page.items.len();
    joined(
        fields,
        json!({"items": page.items, "has_more": when_true(not_shown > 0), "items_not_shown": (not_shown > 0).then_some(not_shown)}),
    )
}

/// The part of a long text from `text_offset` on, and the offset that continues it.
pub fn text_part(text: &str, text_offset: Option<i64>) -> Result<(String, Option<usize>)> {
    part(text, text_offset, TEXT_CHARACTERS)
}

/// The same for a text that is the whole result.
pub fn document_part(text: &str, text_offset: Option<i64>) -> Result<(String, Option<usize>)> {
    part(text, text_offset, DOCUMENT_CHARACTERS)
}

fn part(
    text: &str,
    text_offset: Option<i64>,
    characters: usize,
) -> Result<(String, Option<usize>)> {
    let start = usize::try_from(text_offset.unwrap_or(0))
        .map_err(|_| invalid("text_offset must be 0 or more."))?;
    let mut rest = text.chars().skip(start);
    let part: String = rest.by_ref().take(characters).collect();
    Ok((part, rest.next().map(|_| start + characters)))
}

/// Drops empty fields, but not a list's `items`: an empty list is an answer.
pub fn pruned(value: Value) -> Value {
    let is_empty = |value: &Value| match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    };
    match value {
        Value::Array(elements) => elements.into_iter().map(pruned).collect(),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(name, value)| (name, pruned(value)));
            fields
                .filter(|(name, value)| !is_empty(value) || (name == "items" && value.is_array()))
                .collect()
        }
        other => other,
    }
}

/// `first` with the fields of `second` after its own.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (first.as_object_mut(), second) {
        fields.extend(more);
    }
    first
}

/// For flags that are only worth their bytes when set.
pub fn when_true(flag: bool) -> Option<bool> {
    flag.then_some(true)
}

#[test]
fn a_brief_page_counts_bytes_whatever_the_script() {
    for (name, rows) in [("Milk", 14), ("Молоко", 6), ("牛乳牛乳", 6)] {
        let page = Paging::default().start_brief(100).unwrap().fill([name; 50], |it| it);
        assert_eq!((page.items.len(), page.next_offset), (rows, Some(rows)), "{name}");
    }
}
