//! `{today+3}` and the other placeholders that a step may hold.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cucumber::gherkin::Step;
use jiff::ToSpan;
use jiff::civil::Date;
use regex::Regex;
use serde_json::Value;

use super::{Story, table_of};
use crate::grocy::{GUEST_KEY, OWNER_KEY};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([a-z0-9][a-z0-9 +\-]*)\}").expect("a pattern"));

pub mod samples {
    use std::io::Write;

    /// One orange pixel.
    pub fn png() -> Vec<u8> {
        let chunk = |kind: &[u8], data: &[u8]| {
            let mut checksum = flate2::Crc::new();
            checksum.update(&[kind, data].concat());
            [&(data.len() as u32).to_be_bytes(), kind, data, &checksum.sum().to_be_bytes()].concat()
        };
        let mut pixels = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        let pixels = pixels
            .write_all(&[0, 255, 128, 0])
            .and_then(|()| pixels.finish())
            .expect("memory takes any write");
        [
            b"\x89PNG\r\n\x1a\n".to_vec(),
            chunk(b"IHDR", &[0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0]),
            chunk(b"IDAT", &pixels),
            chunk(b"IEND", &[]),
        ]
        .concat()
    }

    /// An empty document, with a comment that holds every byte which a text codec would damage.
    pub fn pdf() -> Vec<u8> {
        let objects = b"\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\r\ntrailer<</Root 1 0 R>>\n%%EOF\n";
        b"%PDF-1.4\n%\0".iter().copied().chain(128..=255).chain(*objects).collect()
    }
}

impl Story {
    pub(super) async fn fill(&self, text: &str) -> Result<String> {
        let (mut filled, mut end) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(text) {
            let whole = found.get_match();
            filled += &text[end..whole.start()];
            filled += &self
                .meaning(&found[1])
                .await
                .with_context(|| format!("the placeholder {}", whole.as_str()))?;
            end = whole.end();
        }
        Ok(filled + &text[end..])
    }

    pub(super) async fn json(&self, text: &str) -> Result<Value> {
        serde_json::from_str(&self.fill(text).await?).with_context(|| format!("not JSON: {text}"))
    }

    /// The step's table, which must have a row below its headings.
    pub(super) async fn table(&self, step: &Step) -> Result<Vec<Vec<String>>> {
        let mut table = table_of(step).to_vec();
        ensure!(table.len() > 1, "the step needs a table with headings and a row");
        for cell in table.iter_mut().flatten() {
            *cell = self.fill(cell).await?;
        }
        Ok(table)
    }

    async fn meaning(&self, name: &str) -> Result<String> {
        let stage = self.stage();
        let instance = stage.proxy.base.trim_end_matches("/api");
        Ok(match name {
            _ if let Some(value) = self.remembered.get(name) => value.clone(),
            "png" => BASE64_STANDARD.encode(samples::png()),
            "pdf" => BASE64_STANDARD.encode(samples::pdf()),
            "names seen" => crate::stage::names_mark(stage.today().await?),
            "key" => OWNER_KEY.into(),
            "guest key" => GUEST_KEY.into(),
            "address" => instance.into(),
            "address without scheme" => instance.split_once("://").context("a scheme")?.1.into(),
            "host" => stage.proxy.host(),
            "ca file" => stage.authority_file().display().to_string(),
            "home" => stage.desktop.home().display().to_string(),
            "binary" => stage.binary.display().to_string(),
            "wallet program" => std::env::current_exe()?.display().to_string(),
            _ if let Some(count) = name.strip_suffix(" letters") => "x".repeat(count.parse()?),
            _ if let Some(count) = name.strip_suffix(" bytes") => {
                BASE64_STANDARD.encode(vec![7; count.parse()?])
            }
            _ => day(name, stage.today().await?)?,
        })
    }
}

/// `today`, `today-2`, `next friday`, `last friday` (both may be today), and `last month` as 2026-11.
/// A day with ` without its year` after it reads like Dec 24.
fn day(name: &str, today: Date) -> Result<String> {
    let offset = |rest: &str| if rest.is_empty() { Ok(0) } else { rest.parse::<i32>() };
    let nearest = |weekday: &str, step: i32| {
        (0..7)
            .map(|days| today + (days * step).days())
            .find(|day| day.strftime("%A").to_string().eq_ignore_ascii_case(weekday))
    };
    Ok(match name {
        "last month" => (today - 1.month()).strftime("%Y-%m").to_string(),
        "two months ago" => (today - 2.months()).strftime("%Y-%m").to_string(),
        _ if let Some(name) = name.strip_suffix(" without its year") => {
            day(name, today)?.parse::<Date>()?.strftime("%b %-d").to_string()
        }
        _ if let Some(rest) = name.strip_prefix("today") => {
            (today + offset(rest)?.days()).to_string()
        }
        _ if let Some(weekday) = name.strip_prefix("next ") => {
            nearest(weekday, 1).context("a weekday")?.to_string()
        }
        _ if let Some(weekday) = name.strip_prefix("last ") => {
            nearest(weekday, -1).context("a weekday")?.to_string()
        }
        _ => anyhow::bail!("nothing is known by that name"),
    })
}
