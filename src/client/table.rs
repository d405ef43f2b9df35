//! Reads a table page by page, so that no household is too large for the reply limit.

use futures_util::future::join_all;
use std::fmt::Display;
use std::ops::ControlFlow;

use super::{Client, Column, LARGEST_ROW, LARGEST_TEXT, Request, Row, failure, oversize};
use crate::problem::{Cause, Problem, Result};
use crate::values::Id;

const FULL_PAGE: usize = 500;
/// For a table that is read whole. That many products are a megabyte, half of the reply limit.
const LONG_PAGE: usize = 1_100;
/// For a table whose full page was too much for Grocy.
const SMALL_PAGE: usize = 8;
/// After its first page, a large table is fetched as so many id ranges in parallel.
const PARALLEL_PAGES: i64 = 3;

/// Rows in id order. Filters take ids, dates, fixed words and patterns only: Grocy silently cuts
/// other text.
#[derive(Clone)]
pub struct Query {
    request: Request,
    newest_first: bool,
    page: usize,
    skip: usize,
    most: usize,
    is_parallel: bool,
    /// It asks for the rows with some value, so none of them can be passed over.
    is_targeted: bool,
}

/// The ids after the first bound, up to and including the second, in the order of the query.
type IdRange = (Option<i64>, Option<i64>);

impl Query {
    /// Keeps the request line well inside what web servers accept.
    pub const MOST_IDS: usize = 400;

    pub fn new(request: Request) -> Self {
        let (page, most) = (FULL_PAGE, usize::MAX);
        Self {
            request,
            newest_first: false,
            page,
            skip: 0,
            most,
            is_parallel: false,
            is_targeted: false,
        }
    }

    pub fn filter<V>(self, column: Column<V>, operator: &str, value: impl Display) -> Self {
        Self {
            request: self.request.query("query[]", format!("{}{operator}{value}", column.0)),
            ..self
        }
    }

    pub fn is<V>(self, column: Column<V>, value: impl Display) -> Self {
        Self { is_targeted: true, ..self.filter(column, "=", value) }
    }

    /// The queries for the rows whose `column` is one of `keys`: ids, or Grocy's hexadecimal codes.
    pub fn among(self, column: &'static str, keys: &[impl ToString]) -> Vec<Self> {
        let mut keys: Vec<String> = keys.iter().map(ToString::to_string).collect();
        keys.retain(|key| {
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        });
        keys.sort_by_key(Clone::clone);
        keys.dedup();
        let column = || Column::<String>::named(column);
        let query = |chunk: &[String]| match chunk {
            [key] => self.clone().is(column(), key),
            _ => {
                let pattern = format!("^({})$", chunk.join("|"));
                Self { is_targeted: true, ..self.clone().filter(column(), "§", pattern) }
            }
        };
        let longest = keys.iter().map(String::len).max().unwrap_or_default();
        keys.chunks(if longest > 6 { Self::MOST_IDS / 2 } else { Self::MOST_IDS })
            .map(query)
            .collect()
    }

    pub fn newest_first(self) -> Self {
        Self { newest_first: true, ..self }
    }

    pub fn skip(self, rows: usize) -> Self {
        Self { skip: rows, ..self }
    }

    pub fn page_size(self, rows: usize) -> Self {
        Self { page: rows.clamp(1, FULL_PAGE), ..self }
    }

    pub fn at_most(self, rows: usize) -> Self {
        let longest = if rows == usize::MAX { FULL_PAGE } else { LONG_PAGE };
        Self { most: rows, page: rows.clamp(1, longest), ..self }
    }

    /// For a scan that goes to the end: after the first page, several are read at once.
    pub fn in_parallel(self) -> Self {
        let is_parallel = self.most == usize::MAX;
        let page = if is_parallel && self.page == FULL_PAGE { LONG_PAGE } else { self.page };
        Self { is_parallel, page, ..self }
    }

    /// The row's id, if it comes after the one that was passed. Otherwise paging would never end.
    fn step(&self, passed: Option<i64>, row: &Row) -> Result<Option<i64>> {
        let id = number_of(row);
        let is_behind = passed.is_some() && (id == passed || (id > passed) == self.newest_first);
        if is_behind { Err(failure::not_grocy()) } else { Ok(id) }
    }

    /// Paging by id, not by offset, neither skips nor repeats when rows change meanwhile.
    fn page(&self, (passed, until): IdRange, size: usize) -> Request {
        let (order, beyond, within) =
            if self.newest_first { ("id:desc", "<", ">=") } else { ("id", ">", "<=") };
        let mut query = self.clone();
        for (operator, id) in [(beyond, passed), (within, until)] {
            query = id.into_iter().fold(query, |it, id| it.filter(id_column(), operator, id));
        }
        if passed.is_none() && self.skip > 0 {
            query.request = query.request.query("offset", self.skip);
        }
        query.request.query("order", order).query("limit", size)
    }
}

fn id_column() -> Column<Id> {
    Column::named("id")
}

/// A large table is fetched as several id ranges in parallel. Grocy does not say how many rows it
/// has, so the last range has no end. `stride` is negative for the newest first.
fn id_ranges(passed: Option<i64>, stride: Option<i64>) -> Vec<IdRange> {
    let Some((passed, stride)) = passed.zip(stride) else { return vec![(passed, None)] };
    let (bound, last) =
        (|n: i64| passed.saturating_add(stride.saturating_mul(n)), PARALLEL_PAGES - 1);
    (0..=last).map(|n| (Some(bound(n)), (n < last).then(|| bound(n + 1)))).collect()
}

impl Client {
    /// Visits rows until the table ends or `visit` breaks off. `may_pass_over` is asked about a row
    /// that is too large, with its first columns.
    pub async fn scan(
        &self,
        query: Query,
        visit: &mut (dyn FnMut(Row) -> ControlFlow<()> + Send),
        may_pass_over: &mut (dyn FnMut(&Row, &Problem) -> bool + Send),
    ) -> Result<()> {
        let (mut passed, mut stride, mut size, mut left) = (None, None, query.page, query.most);
        loop {
            let ranges = id_ranges(passed, stride.take());
            let limit = if size.min(left) == 1 { LARGEST_ROW } else { LARGEST_TEXT };
            // Replies wait as bytes, which take a fifth of the memory of their rows.
            let read = |it: &IdRange| self.read(query.page(*it, size.min(left)), limit);
            let replies = join_all(ranges.iter().map(read)).await;
            for ((_, until), reply) in ranges.into_iter().zip(replies) {
                let reply = match reply {
                    // PHP builds a whole page in memory, pasted photos included.
                    Err(problem) if problem.is_caused_by(Cause::PhpDied) && size > SMALL_PAGE => {
                        size = SMALL_PAGE;
                        break;
                    }
                    reply => reply?,
                };
                let rows = match reply.is_cut {
                    true => oversize::whole_rows(&reply.bytes)
                        .ok_or_else(|| oversize::too_large(limit))?,
                    false => {
                        let rows = serde_json::from_slice(&reply.bytes).ok().and_then(Row::list);
                        rows.ok_or_else(failure::not_grocy)?
                    }
                };
                let (count, first) = (rows.len(), rows.first().and_then(number_of));
                for row in rows {
                    (passed, left) = (query.step(passed, &row)?, left - 1);
                    if visit(row).is_break() || left == 0 {
                        return Ok(());
                    }
                }
                if reply.is_cut {
                    if count == 0 && limit == LARGEST_ROW {
                        let head = oversize::head_of(&reply.bytes);
                        let problem = oversize::too_large_row(head.as_ref());
                        let head =
                            head.filter(|it| !query.is_targeted && may_pass_over(it, &problem));
                        passed = query.step(passed, &head.ok_or(problem)?)?;
                    }
                    size = count.max(1);
                    break;
                }
                if count >= size {
                    // A little short of a page, since a range that overflows wastes those after it.
                    let span = passed.zip(first).map(|(last, first)| last.saturating_sub(first));
                    stride = span.filter(|_| query.is_parallel && size >= FULL_PAGE);
                    stride = stride.map(|span| span / 10 * 9);
                    let fitting = (count * LARGEST_TEXT / reply.bytes.len().max(1)).max(1);
                    size = (size * 2).min(FULL_PAGE.max(query.page)).min(fitting);
                    break;
                }
                passed = until;
                if until.is_none() {
                    return Ok(());
                }
            }
        }
    }

    pub async fn first(&self, query: Query) -> Result<Option<Row>> {
        let rows = self.read(query.page((None, None), 1), LARGEST_ROW).await?.one_row()?;
        Ok(Row::list(rows).ok_or_else(failure::not_grocy)?.pop())
    }

    /// One page in the order of another column than the id, such as "due_date:desc".
    pub async fn page_by(&self, query: Query, order: &str) -> Result<Vec<Row>> {
        let request = query.request.query("order", order).query("limit", query.page);
        self.rows(if query.skip > 0 { request.query("offset", query.skip) } else { request }).await
    }
}

fn number_of(row: &Row) -> Option<i64> {
    row.id::<()>().number()
}

#[test]
fn id_ranges_leave_no_gap_and_the_last_is_open() {
    assert_eq!(id_ranges(Some(7), None), [(Some(7), None)]);
    for stride in [450, -450] {
        let found = id_ranges(Some(5_000), Some(stride));
        assert_eq!((found[0], found[2].1), ((Some(5_000), Some(5_000 + stride)), None));
        assert!(found.windows(2).all(|pair| pair[0].1 == pair[1].0));
    }
}
