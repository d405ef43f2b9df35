//! Pictures, manuals and user files. Grocy cannot list them: a file is known by the record that names it.

pub mod file_delete;
pub mod file_read;
pub mod file_upload;
mod link;
