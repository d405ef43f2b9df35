//! MCP hosts: both protocol generations, the official Python SDK, and the real Hermes.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::Value;

use super::{Story, table_rows};
use crate::hermes::{self, Model};
use crate::proxy::{Fault, Target};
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

#[given("Hermes is installed")]
fn installed(story: &mut Story) -> Result<()> {
    hermes::install(&story.stage().desktop)
}

#[given("Hermes's configuration is:")]
async fn configured(story: &mut Story, step: &Step) -> Result<()> {
    let (stage, text) =
        (story.stage(), format!("{}\n", step.docstring.as_deref().unwrap_or_default().trim()));
    story.remembered.insert("Hermes's configuration".into(), text.clone());
    stage.desktop.write(&hermes::config_file(&stage.desktop), text)
}

fn configuration(story: &Story) -> Result<String> {
    Ok(std::fs::read_to_string(hermes::config_file(&story.stage().desktop))?)
}

#[then("Hermes's configuration is unchanged")]
fn unchanged(story: &mut Story) -> Result<()> {
    ensure!(
        Some(&configuration(story)?) == story.remembered.get("Hermes's configuration"),
        "{}",
        configuration(story)?
    );
    Ok(())
}

#[then("Hermes's configuration has only gained:")]
async fn gained(story: &mut Story, step: &Step) -> Result<()> {
    let (now, before) = (
        configuration(story)?,
        story.remembered.get("Hermes's configuration").context("it was not given")?,
    );
    let (mut old, mut new) = (before.lines().peekable(), String::new());
    for line in now.lines().filter(|line| old.next_if_eq(line).is_none()) {
        new += line;
    }
    let expected = story.fill(step.docstring.as_deref().unwrap_or_default()).await?;
    ensure!(
        old.next().is_none()
            && crate::terminal::squeezed(&new) == crate::terminal::squeezed(&expected),
        "{now}"
    );
    story.remembered.insert("Hermes's configuration".into(), now);
    Ok(())
}

#[given("Hermes is connected, with a model that will call:")]
async fn scripted(story: &mut Story, step: &Step) -> Result<()> {
    let mut script = Vec::new();
    for row in table_rows(story, step).await? {
        script.push((
            row["tool"].as_str().context("a tool")?.to_owned(),
            serde_json::from_str(row["arguments"].as_str().context("arguments")?)?,
        ));
    }
    let (stage, model) = (story.stage(), Model::start(script).await?);
    installed(story)?;
    stage.desktop.write(&hermes::config_file(&stage.desktop), model.config())?;
    story.model = Some(model);
    super::commands::runs(story, "connect-hermes".into()).await?;
    super::commands::exits(story, 0, String::new()).await
}

#[given(regex = r"^Hermes gives up on a call after (\d+) seconds$")]
async fn gives_up(story: &mut Story, seconds: String) -> Result<()> {
    let mut hermes = story.stage().desktop.command("hermes");
    let output =
        hermes.args(["config", "set", "mcp_servers.grocy.timeout", &seconds]).output().await?;
    ensure!(output.status.success(), "{output:?}");
    Ok(())
}

fn start_turn(story: &mut Story) -> Result<tokio::process::Child> {
    story.start_call();
    let quiet = std::process::Stdio::null;
    Ok(story
        .stage()
        .desktop
        .command("hermes")
        .args(["-z", "go", "-t", "grocy"])
        .stdout(quiet())
        .stderr(quiet())
        .spawn()?)
}

#[when("Hermes takes a turn")]
async fn takes_turn(story: &mut Story) -> Result<()> {
    Ok(tokio::time::timeout(crate::PATIENCE, start_turn(story)?.wait()).await?.map(drop)?)
}

#[when(regex = r#"^Hermes takes a turn, and its server is killed while Grocy handles "(.+)"$"#)]
async fn killed_in_turn(story: &mut Story, request: String) -> Result<()> {
    story.stage().proxy.inject(Target::Once(request.clone(), 0), Fault::Held);
    let mut hermes = start_turn(story)?;
    super::faults::await_held(story, &request).await?;
    let server =
        descendant_running(hermes.id().context("Hermes has ended")?, &story.stage().binary)
            .context("Hermes runs no server")?;
    rustix::process::kill_process(
        rustix::process::Pid::from_raw(server.try_into()?).context("a process id")?,
        rustix::process::Signal::KILL,
    )?;
    Ok(tokio::time::timeout(crate::PATIENCE, hermes.wait()).await?.map(drop)?)
}

/// Looks only below a process that this story started.
fn descendant_running(process: u32, program: &std::path::Path) -> Option<u32> {
    let line = std::fs::read(format!("/proc/{process}/cmdline")).ok()?;
    if line.starts_with(program.as_os_str().as_encoded_bytes()) {
        return Some(process);
    }
    let parent_of = |child: &u32| {
        let status = std::fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
        status.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse::<u32>().ok()
    };
    let all = std::fs::read_dir("/proc")
        .ok()?
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    all.filter(|child| parent_of(child) == Some(process))
        .find_map(|child| descendant_running(child, program))
}

#[then(regex = r"^the model was offered (\d+) tools, and was told in turn:$")]
fn was_told(story: &mut Story, step: &Step, count: usize) -> Result<()> {
    let model = story.model.as_ref().context("no model runs")?;
    let offered = model
        .offered_tools()
        .iter()
        .filter(|tool| {
            tool["function"]["name"].as_str().is_some_and(|name| name.starts_with("mcp__grocy__"))
        })
        .count();
    ensure!(offered == count, "it was offered {offered}");
    let (expected, told) =
        (&step.table.as_ref().context("the step needs a table")?.rows, model.tool_messages());
    ensure!(
        told.len() == expected.len()
            && told.iter().zip(expected).all(|(message, row)| message.contains(&row[0])),
        "it was told {told:#?}"
    );
    Ok(())
}
