//! Grocy behind nginx, and Hermes on another machine.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, when};
use serde_json::json;

use super::{Story, faults, hermes};
use crate::nginx::{Kind, Nginx};
use crate::proxy::{Fault, Target};
use crate::sshd::{Break, Sshd};

#[given(
    regex = r"^nginx is in front, with (a certificate like LinuxServer's|an old kind of certificate|basic auth|a limiter)$"
)]
#[when(regex = r"^nginx gets (another) certificate$")]
async fn nginx_in_front(story: &mut Story, how: String) -> Result<()> {
    let kind = match how.as_str() {
        "basic auth" => Kind::BehindBasicAuth,
        "a limiter" => Kind::Limiting,
        "an old kind of certificate" => Kind::Old,
        _ => Kind::LikeLinuxServers,
    };
    let (stage, mut nginx) = (story.stage(), story.nginx.take().map_or_else(Nginx::reserve, Ok)?);
    let shown = nginx.start(&stage, kind).await?;
    let (_, prefix) = stage.proxy.base.split_once(&stage.proxy.host()).context("a prefix")?;
    let address = format!("https://127.0.0.1:{}{}", nginx.port, prefix.trim_end_matches("/api"));
    story.remembered.extend([
        ("address".into(), address),
        ("front".into(), format!("127.0.0.1:{}", nginx.port)),
        ("sha256".into(), shown.replace(':', "").to_lowercase()),
        ("fingerprint".into(), shown),
    ]);
    story.nginx = Some(nginx);
    Ok(())
}

#[given(
    "Hermes is on another machine, starts the server over SSH, and has a model that will call:"
)]
async fn hermes_elsewhere(story: &mut Story, step: &Step) -> Result<()> {
    let sshd = Sshd::start(story.stage()).await?;
    let client = sshd.client_arguments();
    story.remembered.insert("ssh".into(), format!("ssh {}", client.join(" ")));
    let arguments = [&client[..], &["hermes-grocy-mcp".into(), "serve".into()]].concat();
    let entry = json!({"grocy": {"command": "ssh", "args": arguments}});
    let config = format!("{}mcp_servers: {entry}\n", hermes::with_model(story, step).await?);
    story.stage().desktop.write(&sshd.laptop.join(".hermes/config.yaml"), config)?;
    story.sshd = Some(sshd);
    Ok(())
}

#[when(
    regex = r#"^Hermes takes a turn, and the link (closes|goes dead) while Grocy handles "(.+)"$"#
)]
async fn link_breaks(story: &mut Story, how: String, request: String) -> Result<()> {
    let stage = story.stage();
    stage.proxy.inject(Target::Once(request.clone(), 0), Fault::Held);
    let mut turn = hermes::start_turn(story)?;
    faults::await_held(story, &request).await?;
    let how = if how == "closes" { Break::Loud } else { Break::Silent };
    story.sshd.as_ref().context("Hermes is on this machine")?.break_links(how);
    stage.proxy.mend().await;
    let status = tokio::time::timeout(crate::PATIENCE, turn.wait()).await??;
    ensure!(status.success(), "Hermes ended with {status}");
    Ok(())
}
