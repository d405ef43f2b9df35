//! Faults of the network, and of the host that runs the server.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use rustix::process::Signal;
use serde_json::{Value, json};

use super::Story;
use super::variations::{request_in, requests_in};
use super::words::requests::Request;
use crate::proxy::{Fault, Target};

#[given(regex = r#"^the proxy answers (the next|the second|the 25th|every) "(.+?)" with (.+)$"#)]
async fn injects(story: &mut Story, which: String, request: String, fault: String) -> Result<()> {
    let fault = story.fill(&fault).await?.parse().map_err(anyhow::Error::msg)?;
    let target = match which.as_str() {
        "the next" => Target::Once(request, 0),
        "the second" => Target::Once(request, 1),
        "the 25th" => Target::Once(request, 24),
        _ => Target::Each(request),
    };
    story.stage().proxy.inject(target, fault);
    Ok(())
}

#[given("Grocy refuses connections")]
async fn refuses(story: &mut Story) {
    story.stage().proxy.refuse_after(0).await;
}

#[when("the proxy works again")]
async fn mends(story: &mut Story) {
    story.stage().proxy.mend().await;
}

#[then(regex = r"^with (.+) in place of every answer, each of these reads gives (\w+):$")]
async fn reads_fail(story: &mut Story, step: &Step, fault: String, code: String) -> Result<()> {
    match fault.as_str() {
        "a refused connection" => refuses(story).await,
        fault => story
            .stage()
            .proxy
            .inject(Target::Each("GET ".into()), fault.parse().map_err(anyhow::Error::msg)?),
    }
    for row in requests_in(story, step, &[]).await? {
        let Request { tool, arguments } = request_in(&row, &Value::Null)?;
        story.call(&tool, arguments).await?;
        ensure!(
            story.answer["status"] == "error"
                && story.answer["code"] == code
                && story.answer.get("items").is_none(),
            "{row}: {}",
            story.answer
        );
    }
    Ok(())
}

/// Waits until Grocy has handled a request whose reply the proxy holds back.
pub async fn await_held(story: &Story, request: &str) -> Result<()> {
    let is_held = async || {
        story
            .requests_of_call()
            .iter()
            .any(|seen| seen.reached_grocy && seen.exchange.operation().contains(request))
            .then_some(())
    };
    crate::eventually(request, is_held).await
}

#[when(regex = r#"^Grocy has handled "(.+)"$"#)]
async fn has_handled(story: &mut Story, request: String) -> Result<()> {
    await_held(story, &request).await
}

#[given("the proxy's record starts afresh")]
fn afresh(story: &mut Story) {
    story.stage().proxy.record().requests.clear();
}

#[given(regex = r#"^a request to (.+) is waiting for Grocy's reply to "(.+)":?$"#)]
async fn is_waiting(
    story: &mut Story,
    step: &Step,
    sentence: String,
    request: String,
) -> Result<()> {
    story.stage().proxy.inject(Target::Once(request.clone(), 0), Fault::Held);
    story.start_call();
    let Request { tool, arguments } = story.request(&sentence, step).await?;
    story.pending =
        Some((story.server().await?.send_call(&tool, &arguments).await?, tool, arguments));
    await_held(story, &request).await
}

#[given(regex = r"^a request to (.+) is waiting for its turn$")]
async fn is_queued(story: &mut Story, step: &Step, sentence: String) -> Result<()> {
    let Request { tool, arguments } = story.request(&sentence, step).await?;
    story.start_call();
    let server = story.server().await?;
    let id = server.send_call(&tool, &arguments).await?;
    server.request("ping", json!({})).await?;
    story.pending = Some((id, tool, arguments));
    Ok(())
}

#[when(regex = r"^the host (cancels it|closes the server's input|sends SIGTERM|sends SIGKILL)$")]
async fn host_acts(story: &mut Story, act: String) -> Result<()> {
    let id = story.pending.as_ref().map(|(id, ..)| *id);
    let server = story.server().await?;
    match act.as_str() {
        "cancels it" => {
            server.notify("notifications/cancelled", json!({"requestId": id})).await?;
            // Messages are read in order, so this answer shows that the cancellation has arrived.
            server.request("ping", json!({})).await.map(drop)?;
        }
        "closes the server's input" => server.close_input(),
        "sends SIGTERM" => server.signal(Signal::TERM)?,
        _ => {
            server.signal(Signal::KILL)?;
            server.exit().await?;
            story.server = None;
        }
    }
    Ok(())
}

#[then("the waiting call is answered")]
async fn is_answered(story: &mut Story) -> Result<()> {
    let (id, ..) = story.pending.clone().context("no call is waiting")?;
    let result = story.server().await?.reply(id).await?;
    story.take_result(result)
}

#[then("the server exits cleanly")]
async fn exits(story: &mut Story) -> Result<()> {
    let status = story.server.take().context("no server runs")?.exit().await?;
    ensure!(status.success(), "{status}");
    Ok(())
}

#[when("the host sends the same call again")]
async fn resends(story: &mut Story) -> Result<()> {
    let (_, tool, arguments) = story.pending.clone().context("no call was sent")?;
    story.call(&tool, arguments).await
}

#[when(
    regex = r"^(\d+) requests to (.+) are sent at once through (\d+) servers?, and all are done$"
)]
async fn at_once(
    story: &mut Story,
    step: &Step,
    calls: usize,
    sentence: String,
    processes: usize,
) -> Result<()> {
    let Request { tool, arguments } = story.request(&sentence, step).await?;
    let (stage, mut servers, mut sent) = (story.stage(), Vec::new(), Vec::new());
    for _ in 0..processes {
        servers.push(stage.serve().await?);
    }
    for index in (0..calls).map(|call| call % processes) {
        sent.push((index, servers[index].send_call(&tool, &arguments).await?));
    }
    for (index, id) in sent {
        story.take_result(servers[index].reply(id).await?)?;
        super::answers::is_done(story)?;
    }
    Ok(())
}

#[given("every proxy variable points at the proxy's own port")]
fn proxy_variables(story: &mut Story) {
    // Using it would send CONNECT, which the proxy records as a request outside the prefix.
    let address = format!("http://{}", story.stage().proxy.host());
    let names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]
        .into_iter()
        .flat_map(|name| [name.to_owned(), name.to_lowercase()]);
    story.environment.extend(names.map(|name| (name, address.clone())));
}

#[given(regex = r"^the environment has (\w+)=(.*)$")]
fn has_variable(story: &mut Story, name: String, value: String) {
    story.environment.push((name, value));
}

#[given("the server has no runtime folder, as under a system service")]
fn has_no_runtime_folder(story: &mut Story) {
    let bus = story.stage().desktop.bus_address();
    has_variable(story, "DBUS_SESSION_BUS_ADDRESS".into(), bus);
    has_variable(story, "XDG_RUNTIME_DIR".into(), String::new());
}

#[then(regex = r#"^the first (\d+) characters say "(.+)"$"#)]
fn begins_with(story: &mut Story, count: usize, words: String) -> Result<()> {
    let text = story.result["content"][0]["text"].as_str().context("no text")?;
    ensure!(String::from_iter(text.chars().take(count)).contains(&words), "{text}");
    Ok(())
}

#[then("a tool that does not exist is an error of the protocol")]
async fn unknown_tool(story: &mut Story) -> Result<()> {
    let outcome = story.server().await?.call("juggle", &json!({})).await;
    ensure!(outcome.as_ref().is_err_and(|it| format!("{it:#}").contains("-32602")), "{outcome:?}");
    Ok(())
}
