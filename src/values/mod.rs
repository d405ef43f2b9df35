//! Ids, numbers, dates and text: how people type them, and how Grocy stores them.

pub mod dates;
mod exact;
mod id;
pub mod markup;
pub mod number;
mod period;
mod runs;
pub mod text;

pub use exact::Exact;
pub use id::{Id, Ids};
pub use period::Period;
pub use runs::Runs;
