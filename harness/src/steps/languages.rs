//! A household in each language that Grocy is translated into.

use anyhow::{Context, Result, ensure};
use cucumber::then;
use serde_json::{Value, json};

use super::{Story, answers, empty_grocy};

#[then(
    "in each of Grocy's languages, things are bought, used and listed in the household's own units"
)]
async fn in_each_language(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    let live = stage.upstream.live().context("tag this scenario @live")?;
    let languages = live
        .translations(&["Piece", "Pack", "Gram", "Liter", "Milk", "Eggs", "Flour", "Cookies"])
        .await?;
    ensure!(languages.len() >= 30, "only {} languages were found", languages.len());
    let mut failures = Vec::new();
    for (locale, words) in &languages {
        live.reset().await?;
        empty_grocy(&stage).await?;
        failures.extend(
            keep_house(story, locale, words).await.err().map(|it| format!("{locale}: {it:#}")),
        );
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

async fn keep_house(story: &mut Story, locale: &str, words: &[String]) -> Result<()> {
    let [piece, pack, gram, litre, milk, eggs, flour, cookies] = words else {
        anyhow::bail!("{words:?}")
    };
    let stage = story.stage();
    stage.ask("PUT", "/user/settings/locale", Some(json!({"value": locale}))).await?;
    for (id, name) in [(2, piece), (3, pack)] {
        let body = json!({"name": name, "name_plural": name});
        stage.ask("PUT", &format!("/objects/quantity_units/{id}"), Some(body)).await?;
    }
    stage.ask("POST", "/objects/quantity_units", Some(json!({"name": gram}))).await?;
    let lines = |times: u32| -> Value {
        let goods =
            [(eggs, 1, "piece"), (cookies, 1, "pack"), (flour, 100, "g"), (milk, 1, "litre")];
        goods.map(|(name, amount, unit)| json!({"product": name, "amount": amount * times, "unit": unit})).into()
    };
    let purchase = json!({"items": lines(3), "create_missing": true, "shelf_life_days": 9});
    for (tool, arguments) in [
        ("stock_add", purchase),
        ("stock_consume", json!({"items": lines(1)})),
        ("shopping_add", json!({"items": lines(2)})),
    ] {
        story.call(tool, arguments).await?;
        answers::is_done(story)?;
    }
    let units = stage.rows("quantity_units").await?;
    let [.., own_gram, made] = units.as_slice() else { anyhow::bail!("{units:?}") };
    // The litre had to be made. Where Grocy's word for it is not English, its name must not be.
    let is_english = |name: &str| ["liter", "litre"].contains(&name.to_lowercase().as_str());
    ensure!(
        units.len() == 4
            && is_english(made["name"].as_str().unwrap_or_default()) == is_english(litre),
        "the units are {units:?}"
    );
    let column = |rows: Vec<Value>, name: &str| -> Value {
        rows.into_iter().map(|row| row[name].clone()).collect()
    };
    for (table, name, expected) in [
        ("products", "qu_id_stock", json!([2, 3, own_gram["id"], made["id"]])),
        ("stock", "amount", json!([2, 2, 200, 2])),
        ("shopping_list", "amount", json!([2, 2, 200, 2])),
    ] {
        let found = column(stage.rows(table).await?, name);
        ensure!(found == expected, "{table} has {found} as {name}");
    }
    Ok(())
}
