//! Pictures, manuals and user files. Grocy cannot list them: a file is known by the record that names it.

pub mod delete;
mod link;
pub mod read;
pub mod upload;
