//! Grocy itself: a container that the harness started, or the recordings of one.

pub mod container;
pub mod generator;
pub mod live;
pub mod reaper;
pub mod recordings;
mod seed;
mod upstream;

pub use upstream::{Answer, Exchange, Upstream};

/// The key of the household's administrator. Both keys exist only in the throwaway Grocy.
pub const OWNER_KEY: &str = "harnessOwnerKey00000000000000000000000000000000001";
/// The key of a user with no permissions.
pub const GUEST_KEY: &str = "harnessGuestKey00000000000000000000000000000000002";
/// A server setting that no tool may reveal.
pub const SERVER_SECRET: &str = "synthetic-directory-password";
/// The host name that Grocy is addressed by, so that recordings hold no real one.
pub const HOST: &str = "grocy.invalid";
