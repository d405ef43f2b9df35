//! A shell for trying the product by hand.

use std::process::Stdio;

use anyhow::{Result, ensure};

use super::{given_or_built, live_stage};
use crate::grocy::OWNER_KEY;
use crate::grocy::container::Container;
use crate::trials::Trial;
use crate::wallets::Bus;

#[derive(clap::Args)]
pub struct Options {
    /// Put Grocy behind TLS with a private CA
    #[arg(long)]
    tls: bool,
    /// Start from this trial's household, not from the seed: a folder in harness/trials, or a path
    #[arg(long, value_name = "NAME")]
    household: Option<String>,
    /// Try this executable instead of building one
    #[arg(long)]
    binary: Option<std::path::PathBuf>,
    /// Run this in place of a shell, and fail if it does
    #[arg(last = true)]
    command: Vec<String>,
}

pub async fn run(options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), false).await?;
    let container = match options.household {
        Some(name) => Trial::named(&name)?.start_grocy().await?,
        None => Container::start().await?,
    };
    let stage = live_stage(&container, &binary, options.tls, Bus::BuiltIn).await?;
    std::os::unix::fs::symlink(&binary, stage.desktop.programs().join("hermes-grocy-mcp"))?;
    if crate::on_path("hermes").is_some() {
        crate::hermes::install(&stage.desktop)?;
    }
    let authority = if options.tls {
        format!("\n  CA file  {}", stage.authority_file().display())
    } else {
        String::new()
    };
    eprintln!(
        "{}. The home and the wallet are private, and all of it goes when you exit.\n\n  \
         Try      hermes-grocy-mcp call overview\n  Address  {}\n  API key  {OWNER_KEY}{authority}\n",
        container.live.describe(),
        stage.proxy.base
    );
    let shell = ["bash", "--norc"].map(String::from);
    let command = if options.command.is_empty() { &shell[..] } else { &options.command };
    let mut shell = stage.desktop.command(&command[0]);
    shell.args(&command[1..]).env("PS1", "sandbox$ ").envs(
        std::env::vars().filter(|(name, _)| ["TERM", "LANG", "NO_COLOR"].contains(&name.as_str())),
    );
    let status = shell.stdin(Stdio::inherit()).status().await?;
    ensure!(status.success() || options.command.is_empty(), "the command failed: {status}");
    stage.strike().await
}
