//! The coverage page, held against the API document that the running Grocy serves.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use cucumber::then;

use super::Story;

/// Each subject of docs/coverage.md with its verdict. Operations have a space, entities none.
pub struct Inventory(Vec<(String, String)>);

/// The part about operations and entities, and the part about settings.
fn page() -> Result<(String, String)> {
    let page = std::fs::read_to_string(crate::repository().join("docs/coverage.md"))?;
    let (routes, settings) = page.split_once("## Settings").context("it has no settings")?;
    Ok((routes.into(), settings.into()))
}

impl Inventory {
    pub fn read() -> Result<Self> {
        let (page, _) = page()?;
        let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
        Ok(Self(
            rows.map(|(subject, rest)| {
                (subject.to_owned(), rest.split(" |").next().unwrap_or_default().to_owned())
            })
            .collect(),
        ))
    }

    fn claimed(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|(_, verdict)| verdict == "tool" || verdict == "read-only")
            .map(|(subject, _)| subject.as_str())
    }

    /// Fails unless `called` holds everything that the page claims, and nothing else. Returns how many it claims.
    pub fn check_called(&self, called: &str) -> Result<usize> {
        let called: BTreeSet<&str> = called.lines().collect();
        let pattern = |subject: &str| match subject.contains(' ') {
            true => regex::Regex::new(&format!(
                "^{}$",
                regex::Regex::new(r"\{\w+\}")?.replace_all(subject, "[^/]+")
            )),
            false => regex::Regex::new(&format!("^GET /objects/{subject}$")),
        };
        let claims = self
            .claimed()
            .map(|subject| Ok((subject, pattern(subject)?)))
            .collect::<Result<Vec<_>>>()?;
        let uncalled: Vec<&str> = claims
            .iter()
            .filter(|(_, pattern)| !called.iter().any(|operation| pattern.is_match(operation)))
            .map(|(subject, _)| *subject)
            .collect();
        ensure!(
            uncalled.is_empty(),
            "docs/coverage.md claims these, but no scenario called them: {uncalled:?}"
        );
        let unclaimed: Vec<&&str> = called
            .iter()
            .filter(|operation| !claims.iter().any(|(_, pattern)| pattern.is_match(operation)))
            .collect();
        ensure!(
            unclaimed.is_empty(),
            "the server called these, which docs/coverage.md does not claim: {unclaimed:?}"
        );
        Ok(claims.len())
    }
}

#[then("every operation and entity in Grocy's API document has exactly one verdict")]
async fn all_have_verdicts(story: &mut Story) -> Result<()> {
    let document = story.stage().ask("GET", "/openapi/specification", None).await?;
    let mut subjects = Vec::new();
    for (path, operations) in document["paths"].as_object().context("no paths")? {
        subjects.extend(
            operations
                .as_object()
                .into_iter()
                .flatten()
                .map(|(method, _)| format!("{} {path}", method.to_uppercase())),
        );
    }
    let entities = document["components"]["schemas"]["ExposedEntity"]["enum"]
        .as_array()
        .context("no entities")?;
    subjects.extend(entities.iter().filter_map(|entity| entity.as_str()).map(str::to_owned));
    let inventory: Vec<String> =
        Inventory::read()?.0.into_iter().map(|(subject, _)| subject).collect();
    let lacking: Vec<&String> = subjects
        .iter()
        .filter(|subject| inventory.iter().filter(|found| found == subject).count() != 1)
        .collect();
    let page = page()?.0;
    let is_newer = |subject: &str| {
        page.lines()
            .any(|row| row.contains(&format!("`{subject}`")) && row.contains("only after Grocy"))
    };
    let stale: Vec<&String> = inventory
        .iter()
        .filter(|subject| !subjects.contains(subject) && !is_newer(subject))
        .collect();
    ensure!(
        lacking.is_empty() && stale.is_empty(),
        "without exactly one verdict: {lacking:?}; not in the document: {stale:?}"
    );
    Ok(())
}

#[then("every setting of a product, a chore and their pages has a verdict")]
async fn settings_have_verdicts(story: &mut Story) -> Result<()> {
    let (verdicts, mut lacking) = (page()?.1, Vec::new());
    let no_settings =
        ["id", "name", "description", "picture_file_name", "row_created_timestamp", "userfields"];
    let of_pages = regex::Regex::new("stock|product_presets|purchase|consume|shopping|chores_")?;
    for path in ["/objects/products/1", "/objects/chores/1", "/user/settings"] {
        let row = story.stage().ask("GET", path, None).await?;
        let names = row.as_object().context("a row")?.keys().filter(|name| match path {
            "/user/settings" => of_pages.is_match(name),
            _ => !no_settings.contains(&name.as_str()),
        });
        lacking.extend(names.filter(|name| !verdicts.contains(&format!("`{name}`"))).cloned());
    }
    ensure!(lacking.is_empty(), "without a verdict: {lacking:?}");
    Ok(())
}
