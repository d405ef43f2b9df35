//! Input at and past the server's limits.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};

use super::Story;
use super::words::requests::Request;
use crate::server::{HERMES_PROTOCOL, Server};

#[given(regex = r"^the server may use (\d+) MB of memory$")]
async fn capped(story: &mut Story, megabytes: u64) -> Result<()> {
    let stage = story.stage();
    let mut command = stage.desktop.command("sh");
    // This caps all that is writable. The address space would also count 64 MB that glibc reserves for each thread.
    command
        .args(["-c", &format!("ulimit -d {} && exec \"$0\" serve", megabytes * 1_000_000 / 1024)])
        .arg(&stage.binary);
    story.server = Some(Server::start(command, HERMES_PROTOCOL).await?);
    Ok(())
}

#[when(regex = r"^a batch of (\d+) lines asks to (.+)$")]
async fn batch(story: &mut Story, step: &Step, count: usize, sentence: String) -> Result<()> {
    let Request { tool, mut arguments } = story.request(&sentence, step).await?;
    arguments["items"] = vec![arguments["items"][0].take(); count].into();
    story.call(&tool, arguments).await
}

#[when(regex = r"^the agent sends a call with (\d+) (MiB of text|levels of nesting|numbers)$")]
async fn hostile_line(story: &mut Story, size: usize, what: String) -> Result<()> {
    let search = match what.as_str() {
        "MiB of text" => format!("\"{}\"", "x".repeat(size << 20)),
        "levels of nesting" => "[".repeat(size) + &"]".repeat(size),
        _ => format!("[{}0]", "0,".repeat(size)),
    };
    story.start_call();
    let server = story.server().await?;
    let id = server
        .send_text(
            "tools/call",
            &format!(r#"{{"name":"stock_list","arguments":{{"search":{search}}}}}"#),
        )
        .await?;
    let result = server.reply(id).await?;
    story.take_result(result)
}

#[when("the host sends a line that is not JSON")]
async fn garbage(story: &mut Story) -> Result<()> {
    story.server().await?.write_line("{not json").await
}

#[then(
    regex = r"^of (\d+) more requests to (.+), the last is refused with BUSY while the others wait$"
)]
async fn flood(story: &mut Story, step: &Step, count: usize, sentence: String) -> Result<()> {
    let (Request { tool, arguments }, mut last) = (story.request(&sentence, step).await?, None);
    let server = story.server().await?;
    for _ in 0..count {
        last = Some(server.send_call(&tool, &arguments).await?);
    }
    let result = server.reply(last.context("no call was sent")?).await?;
    ensure!(server.other_replies() == 0, "some of the others were answered");
    story.take_result(result)?;
    ensure!(story.answer["code"] == "BUSY" && story.answer["changed"] == false, "{}", story.answer);
    Ok(())
}

#[given(regex = r"^the host reads nothing for (\d+) seconds$")]
async fn stops_reading(story: &mut Story, seconds: u64) -> Result<()> {
    story.server().await?.pause_reading(std::time::Duration::from_secs(seconds));
    Ok(())
}

#[then(regex = r"^(\d+) requests at once to (.+) each get a file of (\d+) bytes$")]
async fn many_files(
    story: &mut Story,
    step: &Step,
    count: usize,
    sentence: String,
    bytes: usize,
) -> Result<()> {
    let (Request { tool, arguments }, mut sent) =
        (story.request(&sentence, step).await?, Vec::new());
    let server = story.server().await?;
    for _ in 0..count {
        sent.push(server.send_call(&tool, &arguments).await?);
    }
    for id in sent {
        let result = server.reply(id).await?;
        let encoded = result["content"][1]["resource"]["blob"].as_str().map(str::len);
        ensure!(encoded == base64::encoded_len(bytes, true), "{}", result["structuredContent"]);
    }
    Ok(())
}

#[then(
    regex = r"^the ten everyday tasks are right, in at most (\d+) calls, (\d+) bytes of results and (\d+) requests, (\d+) at a time$"
)]
async fn ten_tasks(
    story: &mut Story,
    calls: usize,
    bytes: usize,
    requests: usize,
    at_once: usize,
) -> Result<()> {
    let stage = story.stage();
    let scores = crate::commands::tasks::run_all(&stage, story.server().await?).await?;
    for score in &scores {
        ensure!(score.verdict.is_ok(), "{}: {:?}", score.name, score.verdict);
    }
    let sum =
        |part: fn(&crate::commands::tasks::Score) -> usize| scores.iter().map(part).sum::<usize>();
    let found = (
        sum(|score| score.calls),
        sum(|score| score.bytes),
        sum(|score| score.requests),
        stage.proxy.record().most_at_once,
    );
    ensure!(
        scores.len() == 10
            && found.0 <= calls
            && found.1 <= bytes
            && found.2 <= requests
            && found.3 <= at_once,
        "calls, bytes, requests, at a time: {found:?}; requests by task: {:?}",
        scores.iter().map(|score| score.requests).collect::<Vec<_>>()
    );
    Ok(())
}

#[then(
    regex = r"^with (\d+) products and five years behind them, everyday calls keep their ceilings$"
)]
async fn costs_are_kept(story: &mut Story, products: usize) -> Result<()> {
    let costs = crate::costs::old_and_young(&story.stage(), products).await?;
    let excesses = costs.iter().filter_map(|(case, old, young)| case.excess(old, young));
    let excesses: Vec<String> = excesses.collect();
    ensure!(excesses.is_empty() && !costs.is_empty(), "{}", excesses.join("\n"));
    Ok(())
}

#[then(regex = r"^Grocy has sent at most (\d+) KB$")]
fn has_sent_little(story: &mut Story, kilobytes: usize) -> Result<()> {
    let bytes: usize = story.stage().proxy.requests_since(0).iter().map(|seen| seen.bytes).sum();
    ensure!((1..=kilobytes * 1000).contains(&bytes), "it has sent {bytes} bytes");
    Ok(())
}
