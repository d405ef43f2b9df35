//! Makes the release binary over half a megabyte smaller, where that is sure to work.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// Older loaders cannot read packed relocations.
const OLDEST_GLIBC: (u32, u32) = (2, 36);
const FOLD_IDENTICAL_CODE: &str = "-Wl,--icf=all,-O2";

fn glibc() -> Option<(u32, u32)> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let version = String::from_utf8(output.stdout).ok()?;
    let mut numbers = version.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// GNU ld knows no such flag.
fn links_with(flag: &str) -> Option<bool> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    std::fs::write(folder.join("probe.rs"), "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc
        .arg(folder.join("probe.rs"))
        .arg("--out-dir")
        .arg(&folder)
        .arg(format!("-Clink-arg={flag}"));
    Some(rustc.output().ok()?.status.success())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    // Another target, linker or flags may mean another libc than this machine's.
    let is_plain = setting("TARGET") == setting("HOST")
        && setting("RUSTC_LINKER").is_empty()
        && setting("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if !is_plain || setting("PROFILE") != "release" {
        return;
    }
    if glibc() >= Some(OLDEST_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    if links_with(FOLD_IDENTICAL_CODE) == Some(true) {
        println!("cargo::rustc-link-arg-bins={FOLD_IDENTICAL_CODE}");
    }
}
