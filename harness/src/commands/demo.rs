//! A household's first day, from an empty Grocy, over real stdio.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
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
    let pantry = json!([
        {"product": "Milk", "amount": 0.5, "unit": "gallon", "shelf_life_days": 10},
        {"product": "Eggs", "amount": 4, "shelf_life_days": 21},
        {"product": "Cheddar", "amount": 8, "unit": "oz", "shelf_life_days": 30},
    ]);
    let receipt = json!([
        {"product": "eggs", "amount": 1, "unit": "carton", "each": "18 pieces", "total_price": 4.29, "label": "LG EGGS 18CT"},
        {"product": "Ground beef", "amount": 2.1, "unit": "lb", "unit_price": 5.49, "location": "Fridge", "shelf_life_days": 3},
        {"product": "Kidney beans", "amount": 4, "unit": "can", "each": "15 oz", "total_price": 3.96, "location": "Pantry", "shelf_life_days": 700},
        {"product": "Onions", "amount": 3, "total_price": 2.1, "location": "Pantry", "shelf_life_days": 30},
    ]);
    let chili = json!([
        {"product": "ground beef", "amount": 1, "unit": "lb"},
        {"product": "Kidney beans", "amount": 2, "unit": "cans"},
        {"product": "onion", "amount": 1},
        {"product": "cheddar", "amount_text": "to serve", "optional": true},
    ]);
    vec![
        scene(
            "In the fridge we have half a gallon of milk, 4 eggs and 8 oz of cheddar.",
            "stock_count",
            json!({"location": "Fridge", "create_missing": true, "items": pantry}),
            done,
        ),
        scene(
            "(In a new conversation, the agent first looks at the names.)",
            "household",
            json!({}),
            None,
        ),
        scene(
            "Here is today's receipt. (A photo, which the model reads.)",
            "stock_add",
            json!({"store": "Corner Market", "create_missing": true, "names_seen": null, "items": receipt}),
            done,
        ),
        scene(
            "Save this chili, for four: 1 lb ground beef, 2 cans of beans, an onion, cheddar to serve.",
            "recipe_save",
            json!({"name": "Chili", "servings": 4, "ingredients": chili}),
            done,
        ),
        scene(
            "Where did the money go?",
            "report",
            json!({"about": "spending", "group_by": "product", "chart": true}),
            None,
        ),
        scene("We made the chili.", "recipe_cook", json!({"recipe": "chili"}), done),
        scene("No, that is tomorrow. Undo it.", "undo", Value::Null, done),
        scene(
            "We had two eggs. (The network will lose Grocy's reply.)",
            "stock_consume",
            json!({"items": [{"product": "egg", "amount": 2}]}),
            Some("UNKNOWN_WRITE_OUTCOME"),
        ),
        scene(
            "(The agent checks instead of booking it again.)",
            "history",
            json!({"name": "eggs", "limit": 1}),
            None,
        ),
    ]
}

pub async fn play(run: Option<Run>, binary: &Path, screen: &mut impl Write) -> Result<()> {
    let story = Some(Title { name: STORY.into(), words: String::new() });
    let stage = Stage::set(Script { story, run, binary, is_tls: false, bus: Bus::BuiltIn }).await?;
    crate::steps::empty_grocy(&stage).await?;
    let (mut server, mut last) = (stage.serve().await?, Value::Null);
    for Scene { said, tool, arguments, ends_as } in day() {
        let mut arguments =
            if tool == "undo" { json!({"handle": last["undo"]}) } else { arguments };
        if let Some(mark) = arguments.get_mut("names_seen") {
            *mark = last["names_seen"].clone();
        }
        if ends_as == Some("UNKNOWN_WRITE_OUTCOME") {
            stage.proxy.inject(Target::Once("POST ".into(), 0), Fault::Dropped);
        }
        let result = server.call(tool, &arguments).await?;
        last = stage.answer_in(&result)?;
        writeln!(screen, "\n> {said}\n  call    {tool} {arguments}\n  result  {last}")?;
        if let Some(image) = result["content"][1]["data"].as_str() {
            let path = binary.with_file_name("demo-chart.png");
            std::fs::write(&path, BASE64_STANDARD.decode(image)?)?;
            writeln!(screen, "  chart   {}", path.display())?;
        }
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
