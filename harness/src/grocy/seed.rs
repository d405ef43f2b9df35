//! The synthetic household that every scenario starts from, entered through Grocy's own API.

use std::collections::HashMap;

use anyhow::{Context, Result};
use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::Value;

use super::live::Live;

pub const HOUSEHOLD: &str = include_str!("household.txt");

pub async fn plant(live: &Live, household: &str) -> Result<()> {
    let today: Date = live.api("GET", "/system/time", None).await?["time_local"]
        .as_str()
        .context("Grocy's clock")?
        .parse()?;
    let mut ids: HashMap<String, String> = [("Fridge", 2), ("Piece", 2), ("Pack", 3)]
        .map(|(name, id)| (name.to_owned(), id.to_string()))
        .into();
    let placeholder = regex::Regex::new(r"<([+\-\p{Lu}\p{Lo}][^>]*|its conversion)>")?;
    for line in household.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let filled = placeholder.replace_all(line, |found: &regex::Captures| {
            match found[1].parse::<i32>() {
                Ok(days) => (today + days.days()).to_string(),
                Err(_) => ids
                    .get(&found[1])
                    .unwrap_or_else(|| panic!("the seed uses {} before making it", &found[1]))
                    .clone(),
            }
        });
        let (operation, body) =
            filled.split_at(filled.find('{').context("a seed line has a body")?);
        let (method, path) = operation
            .trim()
            .split_once(' ')
            .map_or(("POST", format!("/objects/{}", operation.trim())), |(method, path)| {
                (method, path.to_owned())
            });
        let body: Value = serde_json::from_str(body).with_context(|| line.to_owned())?;
        let answer = live.api(method, &path, Some(body.clone())).await?;
        if let (Some(name), Some(id)) =
            (body["name"].as_str(), answer["created_object_id"].as_str())
        {
            ids.insert(name.to_owned(), id.to_owned());
        }
        if let Some(id) =
            answer["created_object_id"].as_str().filter(|_| path == "/objects/products")
        {
            // Grocy has just made a 1:1 placeholder if the units differ; the next line may correct it.
            let rows = live
                .api(
                    "GET",
                    &format!("/objects/quantity_unit_conversions?query[]=product_id={id}&order=id"),
                    None,
                )
                .await?;
            ids.insert("its conversion".to_owned(), rows[0]["id"].to_string());
        }
    }
    Ok(())
}
