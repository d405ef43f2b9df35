//! Reads a table page by page, so that no household is too large for the reply limit.

use std::fmt::Display;
use std::ops::ControlFlow;

use super::{Client, Column, Request, Row, failure};
use crate::problem::{Code, Result};
use crate::values::Id;

const FULL_PAGE: usize = 500;

/// Rows in id order. Filters take ids, dates and fixed words only: Grocy silently cuts other text.
#[derive(Clone)]
pub struct Query {
    request: Request,
    newest_first: bool,
    page: usize,
    skip: usize,
}

impl Query {
    /// Keeps the request line well inside what web servers accept.
    pub const MOST_IDS: usize = 200;

    pub fn new(request: Request) -> Self {
        Self { request, newest_first: false, page: FULL_PAGE, skip: 0 }
    }

    pub fn filter<V>(self, column: Column<V>, operator: &str, value: impl Display) -> Self {
        Self {
            request: self.request.query("query[]", format!("{}{operator}{value}", column.0)),
            ..self
        }
    }

    pub fn is<V>(self, column: Column<V>, value: impl Display) -> Self {
        self.filter(column, "=", value)
    }

    /// The queries for the rows whose `column` is one of `keys`: ids, or Grocy's hexadecimal codes.
    pub fn among(self, column: &'static str, keys: &[impl ToString]) -> Vec<Self> {
        let mut keys: Vec<String> = keys.iter().map(ToString::to_string).collect();
        keys.retain(|key| {
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        });
        keys.sort();
        keys.dedup();
        let column = || Column::<String>::named(column);
        let query = |chunk: &[String]| match chunk {
            [key] => self.clone().is(column(), key),
            _ => self.clone().filter(column(), "§", format!("^({})$", chunk.join("|"))),
        };
        keys.chunks(Self::MOST_IDS).map(query).collect()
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

    fn page_after(&self, last: Option<Id>, size: usize) -> Request {
        let (order, beyond) = if self.newest_first { ("id:desc", "<") } else { ("id", ">") };
        // Paging by id, not by offset, neither skips nor repeats when rows change meanwhile.
        let request = match last {
            Some(id) => self.clone().filter(Column::<Id>::named("id"), beyond, id).request,
            None if self.skip > 0 => self.request.clone().query("offset", self.skip),
            None => self.request.clone(),
        };
        request.query("order", order).query("limit", size)
    }
}

impl Client {
    /// Visits rows until the table ends or `visit` breaks off.
    pub async fn scan(
        &self,
        query: Query,
        visit: &mut (dyn FnMut(Row) -> ControlFlow<()> + Send),
    ) -> Result<()> {
        let (mut last, mut size) = (None, query.page);
        loop {
            let rows = match self.rows(query.page_after(last, size)).await {
                // Descriptions can hold pasted pictures, so a few rows can fill a reply.
                Err(problem) if problem.code == Code::ResponseTooLarge && size > 1 => {
                    size = size.div_ceil(8);
                    continue;
                }
                rows => rows?,
            };
            let is_last_page = rows.len() < size;
            for row in rows {
                let id = row.id();
                if last.is_some_and(|last| if query.newest_first { id >= last } else { id <= last })
                {
                    return Err(failure::not_grocy());
                }
                last = Some(id);
                if visit(row).is_break() {
                    return Ok(());
                }
            }
            if is_last_page {
                return Ok(());
            }
            size = (size * 2).min(FULL_PAGE);
        }
    }

    pub async fn first(&self, query: Query) -> Result<Option<Row>> {
        Ok(self.rows(query.page_after(None, 1)).await?.pop())
    }
}
