//! What a person has set in Grocy, for themselves or for the whole installation.

use anyhow::{Context, Result};
use cucumber::given;
use serde_json::json;

use super::Story;
use super::words::cells;

#[given(regex = r"^my setting (\w+) is (.+)$")]
async fn sets(story: &mut Story, name: String, cell: String) -> Result<()> {
    let body = json!({"value": cells::read(&cell)?});
    story.stage().ask("PUT", &format!("/user/settings/{name}"), Some(body)).await.map(drop)
}

#[given(regex = r"^my settings say that soon is within (\d+) days?$")]
async fn sets_soon(story: &mut Story, days: String) -> Result<()> {
    sets(story, "stock_due_soon_days".into(), days).await
}

#[given(
    regex = r"^my settings give new products the (location|product group|unit|default due days) (\d+)$"
)]
async fn sets_preset(story: &mut Story, what: String, value: String) -> Result<()> {
    let name = match what.as_str() {
        "unit" => "qu_id".into(),
        "default due days" => what,
        _ => format!("{what} id"),
    };
    sets(story, format!("product_presets_{name}").replace(' ', "_"), value).await
}

#[given(regex = r"^this Grocy has ([a-z ]+) switched off$")]
async fn switches_off(story: &mut Story, feature: String) -> Result<()> {
    let (stage, flag) = (story.stage(), feature.to_uppercase().replace(' ', "_"));
    stage
        .upstream
        .live()
        .context("tag this scenario @live")?
        .configure(&format!("FEATURE_FLAG_{flag}"), "false")
        .await
}

#[given(
    regex = r"^this Grocy has (reverse-proxy authentication|an AUTH_CLASS of another release)$"
)]
async fn authenticates(story: &mut Story, how: String) -> Result<()> {
    let stage = story.stage();
    let entities = stage.ask("GET", "/objects/uihelper_shopping_list", None).await;
    // The classes moved in the same builds that gained this entity.
    let is_moved = entities.is_ok_and(|rows| rows.is_array());
    let is_proxy = how.starts_with("reverse");
    let class = format!(
        r"Grocy\Middleware\{}{}AuthMiddleware",
        if is_moved == is_proxy { r"Auth\" } else { "" },
        if is_proxy { "ReverseProxy" } else { "Default" }
    );
    stage.upstream.live().context("tag this scenario @live")?.configure("AUTH_CLASS", &class).await
}
