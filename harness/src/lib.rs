//! A real Grocy, a recording proxy and private wallets around the real hermes-grocy-mcp binary.

mod commands;
mod costs;
mod grocy;
mod hermes;
mod manual;
mod nginx;
mod proxy;
mod scenarios;
mod server;
mod sshd;
mod stage;
mod steps;
mod terminal;
mod trials;
mod walk;
mod wallets;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use commands::run_command;
pub use scenarios::run_scenarios;

/// Only a broken run waits this long; no test measures time.
const PATIENCE: Duration = Duration::from_secs(120);

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the harness is inside the repository")
}

fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        // Daemons are there, though not on every user's PATH.
        .chain(["/usr/sbin".into()])
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

fn runtime() -> tokio::runtime::Runtime {
    // testcontainers enables a provider of its own, so the choice has to be made by name.
    #[allow(deprecated, reason = "the same provider as the server's")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Worker threads keep the proxy and the bus going while a step blocks.
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build()
        .expect("a runtime")
}

/// Waits for a condition rather than for a fixed time.
async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> anyhow::Result<T> {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe().await {
            return Ok(found);
        }
        anyhow::ensure!(tokio::time::Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
