//! MCP hosts: both protocol generations, and the official Python SDK.

use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};
use serde_json::Value;

use super::Story;
use crate::hermes;
use crate::server::Server;

#[given(regex = r"^the host speaks protocol (\S+)$")]
async fn speaks(story: &mut Story, protocol: String) -> Result<()> {
    story.server = Some(Server::start(story.product(&["serve"]), &protocol).await?);
    Ok(())
}

#[given(regex = r"^the server lists (\d+) tools$")]
#[then(regex = r"^the server lists (\d+) tools$")]
async fn lists(story: &mut Story, count: usize) -> Result<()> {
    let found = story.server().await?.tools().await?.len();
    ensure!(found == count, "it lists {found}");
    Ok(())
}

#[then("the tools are listed before an earlier call is answered")]
async fn lists_first(story: &mut Story) -> Result<()> {
    let server = story.server().await?;
    server.send_call("household", &serde_json::json!({})).await?;
    ensure!(
        !server.tools().await?.is_empty() && server.other_replies() == 0,
        "the list had to wait"
    );
    Ok(())
}

#[given("the host listens for changes of the tool list")]
async fn subscribes(story: &mut Story) -> Result<()> {
    let server = story.server().await?;
    server
        .send(
            "subscriptions/listen",
            serde_json::json!({"notifications": {"toolsListChanged": true}}),
        )
        .await?;
    server.listen().await
}

#[then("the server announces that its tools have changed")]
async fn announces(story: &mut Story) -> Result<()> {
    let server = story.server().await?;
    while !server.notifications.iter().any(|method| method == "notifications/tools/list_changed") {
        server.listen().await?;
    }
    Ok(())
}

#[given("the host asks for progress")]
async fn asks_for_progress(story: &mut Story) -> Result<()> {
    story.server().await?.asks_for_progress = true;
    Ok(())
}

#[then(regex = r#"^the host keeps hearing that it is at "(.+)"$"#)]
async fn hears_progress(story: &mut Story, message: String) -> Result<()> {
    let (token, ..) = story.pending.clone().context("no call is waiting")?;
    let server = story.server().await?;
    while server.progress.iter().filter(|it| it["message"] == message).count() < 2 {
        ensure!(server.other_replies() == 0, "it was answered after {:?}", server.progress);
        server.listen().await?;
    }
    let heard = &server.progress;
    ensure!(
        heard.iter().all(|it| it["progressToken"] == token)
            && heard.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()),
        "{heard:?}"
    );
    Ok(())
}

#[then(regex = r"^that was every (listed|write) tool$")]
async fn every_tool(story: &mut Story, which: String) -> Result<()> {
    let mut tools = story.server().await?.tools().await?;
    tools.retain(|tool| which == "listed" || tool["annotations"]["readOnlyHint"] == false);
    let missed: Vec<&str> = tools
        .iter()
        .filter_map(|tool| tool["name"].as_str())
        .filter(|name| !story.called.contains(*name))
        .collect();
    ensure!(!tools.is_empty() && missed.is_empty(), "never called: {missed:?}");
    Ok(())
}

#[then("every write tool, called by name, gets READ_ONLY")]
async fn writes_refused(story: &mut Story) -> Result<()> {
    // A profile that does not exist lists every tool.
    super::commands::runs(story, "tools --json --profile none".into()).await?;
    let tools: Vec<Value> = serde_json::from_value(story.answer.clone())?;
    let writes: Vec<&str> = tools
        .iter()
        .filter(|tool| tool["annotations"]["readOnlyHint"] == false)
        .filter_map(|tool| tool["name"].as_str())
        .collect();
    ensure!(!writes.is_empty(), "no write tools are defined");
    for tool in writes {
        story.call(tool, serde_json::json!({})).await?;
        super::answers::is_refused(story, "READ_ONLY".into(), String::new()).await?;
    }
    Ok(())
}

#[when(regex = r"^the official Python SDK lists the tools and calls (\w+) with (\{.*)$")]
async fn python_sdk(story: &mut Story, tool: String, arguments: String) -> Result<()> {
    let stage = story.stage();
    let mut client = stage.desktop.command(hermes::python()?);
    let output = client
        .args(["-I", "-c", include_str!("sdk_client.py")])
        .arg(&stage.binary)
        .args([tool, arguments])
        .output()
        .await?;
    let mut report: Value = serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    ensure!(report["tools"] == story.server().await?.tools().await?.len(), "{report}");
    story.take_result(report["result"].take())
}
