//! Puts any OpenAI-compatible model through a trial, by way of the real Hermes.

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::session::Session;
use super::{Tally, Trial, loopback};
use crate::grocy::live::Live;
use crate::hermes::{self, Endpoint};
use crate::stage::Stage;

/// A model on a small machine may think for long.
const LONGEST_MESSAGE: Duration = Duration::from_secs(900);

/// All messages are one conversation. The model has the skill and the server's tools, and no others.
pub async fn attempt(trial: &Trial, live: &Live, stage: &Stage, model: &Endpoint) -> Result<Tally> {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let (address, desktop) = (format!("http://{}", listener.local_addr()?), &stage.desktop);
    let (skill, config) = (super::skill(stage).await?, hermes::config_file(desktop));
    let servers = json!({"grocy": {"url": format!("{address}/mcp")}});
    hermes::install(desktop)?;
    desktop.write(&config, format!("{}mcp_servers: {servers}\n", model.config()))?;
    desktop.write(&config.with_file_name("skills/grocy/SKILL.md"), &skill)?;

    let talk = async {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        loop {
            let next = client.post(format!("{address}/next")).send().await?.bytes().await?;
            let next: Value = serde_json::from_slice(&next)?;
            let Some(message) = next["message"].as_str() else { return anyhow::Ok(()) };
            let mut hermes = hermes::turn(desktop, "grocy", message);
            hermes.args(["-s", "grocy"]).args((next["number"] != 1).then_some("--continue"));
            let output = tokio::time::timeout(LONGEST_MESSAGE, hermes.output()).await;
            let output = output.with_context(|| format!("no answer to \"{message}\""))??;
            let said = [output.stdout, output.stderr].concat();
            ensure!(output.status.success(), "Hermes failed: {}", String::from_utf8_lossy(&said));
        }
    };
    let mut session = Session::start(trial, live, stage).await?;
    tokio::try_join!(loopback::serve(listener, &mut session, &skill), talk)?;
    Ok(session.report())
}
