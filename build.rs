//! Packs the release binary's relocations, which saves half a megabyte, where that is sure to work.

use std::env;
use std::process::Command;

/// Older loaders cannot read packed relocations.
const OLDEST_GLIBC: (u32, u32) = (2, 36);

fn glibc() -> Option<(u32, u32)> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let version = String::from_utf8(output.stdout).ok()?;
    let mut numbers = version.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    // Another target, linker or flags may mean another libc than this machine's.
    let is_plain = setting("TARGET") == setting("HOST")
        && setting("RUSTC_LINKER").is_empty()
        && setting("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if is_plain && setting("PROFILE") == "release" && glibc() >= Some(OLDEST_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}
