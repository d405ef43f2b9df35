//! Everything that takes a write back. Each write returns a handle, and the `undo` tool reverses
//! what that handle names.
//!
//! Undo cuts across the program's layers, so each submodule belongs to one of them and obeys its
//! rules. `architecture_test.rs` checks that.
//!
//! | Submodule | Layer | What it does |
//! | --- | --- | --- |
//! | [`mark`] | model | Reads and writes the notes that this program leaves in the stock journal. They are stored formats. |
//! | [`reversal`] | model | Works out what the stock would be without some bookings, and the corrections that lead there. |
//! | [`handle`] | grocy | Reads and writes handles, such as `stock:41-43;meal:7`. |
//! | [`memory`] | grocy | Keeps the last calls' changes to rows, for which Grocy has no journal, and the undos that a fault has stopped. |
//! | [`journal`] | grocy | Reads the stock journal, and the marks in it. |
//! | [`inverse`] | plan | Makes the handle of each write while the executor runs it, and fills the memory. |
//! | [`preconditions`] | plan | Finds the units and factors that a remembered amount depends on. |
//! | [`reconcile`] | plan | Sends corrections through the executor until the stock meets its goal. |
//! | [`restore`] | rules | Checks that remembered rows can be put back, and gives the writes that do so. |
//! | [`call`] | tools | Loads what a handle names, and joins the three kinds of undo into one plan. |
//!
//! # The three kinds of undo
//!
//! **Stock bookings.** The handle lists journal rows. `call::stock` reads the stock and its journal
//! through [`journal`], and [`reversal`] computes a goal for each product. Grocy's own undo is used
//! only where it would touch the right goods. [`reconcile`] corrects what still differs, and leaves
//! a [`mark`] so that reports and later undos skip the reversed rows and their corrections.
//!
//! **Chores, tasks and charges.** The handle lists what Grocy logged. `call::tracked` asks Grocy to
//! undo that, and then restores the date and the assignee, which Grocy does not.
//!
//! **Creations, edits, deletions and uploads.** [`inverse`] puts each in [`memory`] with what it
//! overwrote and its [`preconditions`], and the handle holds only a number. `call::rows` recalls them,
//! and [`restore`] reverses them unless the rows have changed since. These handles work only while
//! the same server runs.
//!
//! A booking can also mark a meal done or tick off a shopping item. `call::done_marks` clears that.

pub mod call;
pub mod handle;
pub mod inverse;
pub mod journal;
pub mod mark;
pub mod memory;
mod preconditions;
mod reconcile;
pub mod restore;
pub mod reversal;
