//! The round trips and bytes of everyday calls, with each request on demand.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{given_or_built, live_stage};
use crate::costs;
use crate::grocy::container::Container;
use crate::proxy::Seen;
use crate::wallets::Bus;

#[derive(clap::Args)]
pub struct Options {
    /// Show the requests and the answer of each call whose name holds one of these
    shown: Vec<String>,
    #[arg(long, default_value_t = 3_000, value_parser = clap::value_parser!(u16).range(300..=9_000))]
    products: u16,
    /// Measure this executable instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub async fn run(options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), false).await?;
    let container = Container::start().await?;
    let stage = live_stage(&container, &binary, false, Bus::BuiltIn).await?;
    println!("Five years and {} products, on {}", options.products, container.live.describe());
    let mut excesses = Vec::new();
    for (case, old, young) in costs::old_and_young(&stage, options.products.into()).await? {
        println!(
            "{:<40} {:>3} requests, {:>2} writes, {:>3} round trips, {:>6.0} KB ({:.0} after a month)",
            case.name,
            old.requests.len(),
            old.writes(),
            old.round_trips(),
            old.kilobytes(),
            young.kilobytes()
        );
        if options.shown.iter().any(|part| case.name.contains(part)) {
            show(&old.requests);
            println!("      {}", old.answer);
        }
        excesses.extend(case.excess(&old, &young));
    }
    ensure!(excesses.is_empty(), "over the ceiling:\n{}", excesses.join("\n"));
    stage.strike().await
}

/// Each request with the number of its round trip.
pub fn show(requests: &[Seen]) {
    let first = requests.first().and_then(|seen| seen.round).unwrap_or_default();
    for seen in requests {
        let round = seen.round.unwrap_or_default() + 1 - first;
        let path = percent_encoding::percent_decode_str(&seen.exchange.path).decode_utf8_lossy();
        let (method, milliseconds) = (&seen.exchange.method, seen.span.1.as_millis());
        println!("  {round:>3} {:>7} B {milliseconds:>4} ms {method} {path:.130}", seen.bytes);
    }
}
