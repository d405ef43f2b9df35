//! Views across the whole household: the day's overview, and documents to take away.

mod calendar;
pub mod export;
mod list_document;
pub mod overview;
