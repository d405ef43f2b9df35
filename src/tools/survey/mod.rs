//! Views across the whole household: its names, its day, its history, and documents to take away.

mod calendar;
mod calls;
pub mod export;
pub mod history;
pub mod household;
mod list_document;
mod name_page;
pub mod overview;
mod totals;
