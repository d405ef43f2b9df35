//! A short day in the household, over real stdio.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{build_server, run_on};
use crate::grocy::container::Container;
use crate::grocy::recordings::{self, Title};
use crate::proxy::{Fault, Target};
use crate::stage::{Run, Script, Stage};
use crate::wallets::Bus;

/// Its name among the recordings.
pub const STORY: &str = "demo";

pub async fn run(replay: bool) -> Result<()> {
    eprintln!("Building the server");
    let binary = build_server(false).await?;
    let container =
        if replay { Err(anyhow::anyhow!("--replay was given")) } else { Container::start().await };
    match &container {
        Ok(container) => println!("This runs live, on {}.", container.live.describe()),
        Err(cause) => {
            println!(
                "This runs on recordings of {}, not live.\n({cause})",
                recordings::source(STORY)?
            )
        }
    }
    play(
        container.as_ref().ok().map(|container| run_on(container, "/api")),
        &binary,
        &mut std::io::stdout(),
    )
    .await
}

struct Scene {
    said: &'static str,
    tool: &'static str,
    arguments: Value,
    /// The status or code that the story depends on; none for a read.
    ends_as: Option<&'static str>,
}

fn day() -> Vec<Scene> {
    let scene = |said, tool, arguments, ends_as| Scene { said, tool, arguments, ends_as };
    let done = Some("done");
    vec![
        scene("What needs attention this morning?", "overview", json!({}), None),
        scene(
            "Throw out the expired yoghurt.",
            "stock_consume",
            json!({"items": [{"product": "yoghurt", "all": true, "only": "expired", "spoiled": true}]}),
            done,
        ),
        scene(
            "Put what the pizza lacks on the list.",
            "shopping_fill",
            json!({"source": "recipe", "recipe": "pizza"}),
            done,
        ),
        scene(
            "I bought two packs of eggs at 3.00 a pack.",
            "stock_add",
            json!({"items": [{"product": "eggs", "amount": 2, "unit": "packs", "unit_price": 3}]}),
            done,
        ),
        scene(
            "I used 250 g of sugar.",
            "stock_consume",
            json!({"items": [{"product": "sugar", "amount": 250, "unit": "g"}]}),
            done,
        ),
        scene(
            "And two tomatoes.",
            "stock_consume",
            json!({"items": [{"product": "tomatoes", "amount": 2}]}),
            done,
        ),
        scene(
            "And some of the beans.",
            "stock_consume",
            json!({"items": [{"product": "beans", "amount": 100, "unit": "g"}]}),
            Some("NO_MATCH"),
        ),
        scene(
            "I got the mozzarella. (The network will lose Grocy's reply.)",
            "stock_add",
            json!({"items": [{"product": "mozzarella", "amount": 2}]}),
            Some("UNKNOWN_WRITE_OUTCOME"),
        ),
        scene(
            "(The agent checks instead of booking it again.)",
            "history",
            json!({"name": "mozzarella"}),
            None,
        ),
        scene("We made the pizza.", "recipe_cook", json!({"recipe": "pizza"}), done),
        scene("No, that is tomorrow. Undo it.", "undo", Value::Null, done),
    ]
}

pub async fn play(run: Option<Run>, binary: &Path, screen: &mut impl Write) -> Result<()> {
    let story = Some(Title { name: STORY.into(), words: String::new() });
    let stage = Stage::set(Script { story, run, binary, is_tls: false, bus: Bus::BuiltIn }).await?;
    let (mut server, mut last) = (stage.serve().await?, Value::Null);
    for Scene { said, tool, arguments, ends_as } in day() {
        let arguments = if tool == "undo" { json!({"handle": last["undo"]}) } else { arguments };
        if ends_as == Some("UNKNOWN_WRITE_OUTCOME") {
            stage.proxy.inject(Target::Once("POST ".into(), 0), Fault::Dropped);
        }
        let start = stage.proxy.record().requests.len();
        last = stage.answer_in(&server.call(tool, &arguments).await?)?;
        let mut requests: Vec<_> =
            stage.proxy.requests_since(start).into_iter().map(|seen| seen.exchange).collect();
        // Reads run in parallel, so their order says nothing.
        requests
            .chunk_by_mut(|left, right| !left.is_write() && !right.is_write())
            .for_each(|reads| reads.sort_by_key(|read| read.operation()));
        let operations: Vec<String> = requests.iter().map(|request| request.operation()).collect();
        writeln!(
            screen,
            "\n> {said}\n  call    {tool} {arguments}\n  result  {last}\n  Grocy   {}",
            operations.join(", ")
        )?;
        ensure!(
            last["code"].as_str().or(last["status"].as_str()) == ends_as,
            "the demo went off its story"
        );
    }
    server.finish().await?;
    stage.strike().await?;
    Ok(writeln!(
        screen,
        "\nAll {} requests stayed inside /api.",
        stage.proxy.record().requests.len()
    )?)
}
