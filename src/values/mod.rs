//! Numbers, dates, names and text: how people type them, and how Grocy stores them.

pub mod dates;
pub mod names;
pub mod number;
pub mod text;
