//! Holds the source to docs/architecture.md: which way imports run, and who may write.

use std::path::Path;

/// A module may name only those before it.
const LAYERS: [&str; 17] = [
    "problem",
    "warning",
    "diagnostics",
    "values",
    "chart",
    "model",
    "client",
    "catalog",
    "grocy",
    "plan",
    "rules",
    "tools",
    "private_files",
    "credentials",
    "mcp",
    "setup",
    "cli",
];

/// Undo cuts across the layers, so each of its submodules counts as a part of one.
const UNDO_LAYERS: [(&str, &str); 10] = [
    ("mark", "model"),
    ("reversal", "model"),
    ("handle", "grocy"),
    ("memory", "grocy"),
    ("journal", "grocy"),
    ("inverse", "plan"),
    ("preconditions", "plan"),
    ("reconcile", "plan"),
    ("restore", "rules"),
    ("call", "tools"),
];

struct Source {
    /// Below src/, without `.rs`.
    path: String,
    /// Without comments and tests, and with each submodule of undo named as its layer.
    code: String,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code =
            code.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n");
        let code = UNDO_LAYERS.iter().fold(code, |code, (module, layer)| {
            code.replace(&format!("crate::undo::{module}"), &format!("crate::{layer}::(undo)"))
        });
        Self { path: path.into(), code }
    }

    fn layer(&self) -> &str {
        let of_undo = UNDO_LAYERS.iter().find(|(module, _)| *module == self.part(1));
        of_undo.filter(|_| self.part(0) == "undo").map_or(self.part(0), |(_, layer)| layer)
    }

    fn part(&self, depth: usize) -> &str {
        self.path.split('/').nth(depth).unwrap_or_default()
    }

    /// The word after each `prefix`.
    fn words_after(&self, prefix: &str) -> Vec<&str> {
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        self.code.split(prefix).skip(1).filter_map(|rest| rest.split(is_end).next()).collect()
    }

    fn is_tool(&self) -> bool {
        self.code.contains("impl ReadTool for") || self.code.contains("impl WriteTool for")
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut folders, mut sources) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            match path.strip_prefix(&root).unwrap().to_str().unwrap().strip_suffix(".rs") {
                Some(name) if name.ends_with("_test") || name.ends_with("fixture") => {}
                Some("lib" | "main" | "generated_docs" | "properties" | "catalog/coverage") => {}
                Some(name) => {
                    sources.push(Source::new(name, &std::fs::read_to_string(&path).unwrap()))
                }
                None => folders.extend(path.is_dir().then_some(path)),
            }
        }
    }
    sources
}

fn breaches(sources: &[Source]) -> Vec<String> {
    let mut found = Vec::new();
    let rank = |module: &str| LAYERS.iter().position(|layer| *layer == module);
    let domains: Vec<&str> =
        sources.iter().filter(|it| it.is_tool()).map(|it| it.part(1)).collect();
    for source in sources {
        let (layer, mut forbidden) = (source.layer(), vec!["super::super".to_owned()]);
        let is_upward =
            |word: &&str| *word != "PROGRAM" && rank(word).is_none_or(|it| Some(it) > rank(layer));
        found.extend(
            source
                .words_after("crate::")
                .into_iter()
                .filter(is_upward)
                .map(|it| format!("{} names crate::{it}", source.path)),
        );
        let words: &[&str] = match layer {
            "model" => &["async ", "serde_json", "std::fs", "std::io", "tokio"],
            "rules" => &["crate::client", "crate::plan", "dry_run", "preview"],
            "tools" if source.part(0) == "undo" => {
                &["crate::client", "crate::tools", "Executor", "dry_run", "preview", "serde_json"]
            }
            "tools" if source.part(1) == "records" => {
                &["crate::client", "Executor", "dry_run", "preview"]
            }
            "tools" if domains.contains(&source.part(1)) => {
                &["crate::client", "Executor", "dry_run", "preview", "serde_json"]
            }
            "tools" => &["crate::client", "Executor"],
            _ => &[],
        };
        forbidden.extend(words.iter().map(|word| word.to_string()));
        // From the top of a submodule of undo, `super` would reach the others whatever their layer.
        if source.part(0) == "undo" && matches!(source.part(2), "" | "mod") {
            forbidden.push("super::".into());
        }
        if source.path != "plan/executor" {
            forbidden.extend(["client.write(", ".0.write("].map(String::from));
        }
        if layer == "tools" && source.path != "tools/mod" {
            forbidden.extend(domains.iter().map(|domain| format!("crate::tools::{domain}")));
            // A tool's file holds its arguments, so its helpers name it. Another tool may not.
            let neighbours = sources
                .iter()
                .filter(|it| source.is_tool() && it.is_tool() && it.part(1) == source.part(1));
            forbidden.extend(
                neighbours.flat_map(|tool| {
                    ["::", ";"].map(|end| format!("super::{}{end}", tool.part(2)))
                }),
            );
        }
        found.extend(
            forbidden
                .iter()
                .filter(|it| source.code.contains(*it))
                .map(|it| format!("{} holds {it}", source.path)),
        );
    }
    found
}

#[test]
fn imports_run_one_way_and_only_the_executor_writes() {
    let sources = sources();
    assert_eq!(sources.iter().filter(|source| source.is_tool()).count(), crate::tools::TOOLS.len());
    assert_eq!(breaches(&sources), [""; 0]);
}

#[test]
fn each_kind_of_breach_is_noticed() {
    let tools = || {
        ["tools/stock/add", "tools/shopping/fill"]
            .map(|path| Source::new(path, "impl WriteTool for A"))
    };
    for (path, code, is_breach) in [
        ("rules/meal", "use crate::tools::page;", true),
        ("rules/meal", "use crate::model::Household;\n// crate::tools", false),
        ("model/units", "use crate::grocy::Row;", true),
        ("model/units", "use crate::{grocy, values};", true),
        ("model/units", "pub async fn read()", true),
        ("model/units", "use crate::undo::mark::UndoMark;", false),
        ("model/units", "use crate::undo::memory::Memory;", true),
        ("model/units", "use crate::undo::{mark, memory};", true),
        ("rules/meal", "use crate::undo::inverse::Reply;", true),
        ("undo/reversal/goal", "pub async fn read()", true),
        ("undo/reversal/goal", "use crate::grocy::Row;", true),
        ("undo/mark", "use super::memory::Memory;", true),
        ("undo/reconcile", "self.client.write(request)", true),
        ("undo/call/stock", "use crate::tools::prelude::*;", true),
        ("undo/unranked", "use crate::model::Household;", true),
        ("grocy/reader", "self.0.write(request)", true),
        ("tools/stock/open", "use crate::client::Client;", true),
        ("tools/stock/open", "use crate::tools::shopping::Ticks;", true),
        ("tools/stock/open", "use super::add::PurchaseItem; impl WriteTool for B", true),
        ("tools/stock/receipt_line", "use super::add::PurchaseItem;", false),
        ("tools/stock/open", "dry_run: bool,", true),
        ("tools/stock/open", "use crate::tools::prelude::*;", false),
    ] {
        let sources: Vec<Source> = tools().into_iter().chain([Source::new(path, code)]).collect();
        assert_eq!(!breaches(&sources).is_empty(), is_breach, "{path}: {code}");
    }
}

#[test]
fn the_page_shows_a_tool_as_it_is() {
    let (_, rest) = include_str!("../docs/architecture.md").split_once("```rust\n").unwrap();
    let (excerpt, _) = rest.split_once("```").unwrap();
    assert!(
        include_str!("tools/stock/stock_open.rs").contains(excerpt),
        "copy it into the page again"
    );
}
