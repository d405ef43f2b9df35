//! The real Hermes: its configuration, its turns, and what its model is told.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::json;

use super::{Story, table_rows};
use crate::hermes::{self, Model};
use crate::proxy::{Fault, Target};
use crate::trials::{Trial, own_model};

#[given("Hermes is installed")]
fn installed(story: &mut Story) -> Result<()> {
    hermes::install(&story.stage().desktop)
}

#[given(
    regex = r"^Hermes is installed behind (a forwarder to a bare Python|a launcher that hides its Python)$"
)]
fn installed_behind(story: &mut Story, launcher: String) -> Result<()> {
    let install =
        if launcher.contains("hides") { hermes::install_opaque } else { hermes::install_forwarder };
    install(&story.stage().desktop)
}

#[given("Hermes's configuration is:")]
async fn configured(story: &mut Story, step: &Step) -> Result<()> {
    let text = story.fill(step.docstring.as_deref().unwrap_or_default().trim()).await? + "\n";
    let stage = story.stage();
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

/// Installs Hermes, and returns the configuration for a model that follows the step's table.
pub async fn with_model(story: &mut Story, step: &Step) -> Result<String> {
    let mut script = Vec::new();
    for row in table_rows(story, step).await? {
        script.push((
            row["tool"].as_str().context("a tool")?.to_owned(),
            serde_json::from_str(row["arguments"].as_str().context("arguments")?)?,
        ));
    }
    installed(story)?;
    Ok(story.model.insert(Model::start(script).await?).endpoint().config())
}

#[given("Hermes is connected, with a model that will call:")]
async fn scripted(story: &mut Story, step: &Step) -> Result<()> {
    let (stage, config) = (story.stage(), with_model(story, step).await?);
    stage.desktop.write(&hermes::config_file(&stage.desktop), config)?;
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

#[given("the model is slower than a ping")]
fn is_slower(story: &mut Story) -> Result<()> {
    let folder = story.stage().desktop.runtime().join("hermes-grocy-mcp");
    story.model.as_ref().context("no model runs")?.wait_for_markers_in(folder);
    Ok(())
}

/// As the skill tells a model to set it up. The job's own record holds what was delivered.
#[then(regex = r#"^a Hermes job with no model delivers a brief with "(.+)"$"#)]
async fn delivers_brief(story: &mut Story, words: String) -> Result<()> {
    let stage = story.stage();
    let home = stage.desktop.home().join(".hermes");
    let script = format!("exec {} brief\n", stage.binary.display());
    stage.desktop.write(&home.join("scripts/grocy-brief.sh"), script)?;
    let create =
        ["create", "0 7 * * *", "--no-agent", "--script", "grocy-brief.sh", "--name", "brief"];
    for arguments in [&create[..], &["run", "brief"], &["tick"]] {
        let mut hermes = stage.desktop.command("hermes");
        let output =
            tokio::time::timeout(crate::PATIENCE, hermes.arg("cron").args(arguments).output())
                .await??;
        ensure!(output.status.success(), "{output:?}");
    }
    let outputs =
        stage.desktop.files().into_iter().filter(|it| it.starts_with(home.join("cron/output")));
    let outputs: String = outputs.map(std::fs::read_to_string).collect::<Result<_, _>>()?;
    ensure!(outputs.contains(&words), "{outputs}");
    Ok(())
}

/// The second booking comes only if Hermes carries the conversation on, and the third is wrong.
#[then(regex = r#"^a scripted model's trial through Hermes ends with "(.+)"$"#)]
async fn goes_through_trial(story: &mut Story, words: String) -> Result<()> {
    let (stage, mut script, mut messages) = (story.stage(), Vec::new(), String::new());
    for (said, booked) in [("Pesto", "Pesto"), ("Rice", "Rice"), ("Basil", "Yeast")] {
        let must = json!([{"kind": "stock", "product": said, "change": 1}]);
        messages += &format!("{}\n", json!({"message": format!("-1 {said} bought"), "must": must}));
        script.push(("stock_add".into(), json!({"product": booked, "amount": 1})));
        script.push(Default::default());
    }
    let (folder, settings) =
        (stage.desktop.scratch("trial"), json!({"language": "en", "currency": "USD"}));
    for (name, text) in [
        ("trial.json", settings.to_string()),
        ("household.txt", String::new()),
        ("messages.jsonl", messages),
    ] {
        stage.desktop.write(&folder.join(name), text)?;
    }
    let (live, model) =
        (stage.upstream.live().context("tag this scenario @live")?, Model::start(script).await?);
    let tally = own_model::attempt(&Trial::read(&folder)?, live, &stage, &model.endpoint()).await?;
    ensure!(tally.to_string().contains(&words), "{tally}");
    Ok(())
}

pub fn start_turn(story: &mut Story) -> Result<tokio::process::Child> {
    story.start_call();
    let toolsets = story.model.as_ref().context("no model runs")?.toolsets();
    let (mut hermes, quiet) =
        (hermes::turn(&story.stage().desktop, &toolsets, "go"), std::process::Stdio::null);
    story.sshd.iter().for_each(|sshd| sshd.on_the_laptop(&mut hermes));
    Ok(hermes.stdout(quiet()).stderr(quiet()).spawn()?)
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
