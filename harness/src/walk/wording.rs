//! Holds the server to understanding a call however it is worded.

use anyhow::Result;
use serde_json::Value;

use super::request::Request;
use super::walker::{Made, Walker};
use super::{meant, rules, text};

impl Walker {
    pub(super) fn check_matches(&mut self, request: &Request, made: &Made) {
        for (typed, name) in &request.loose_names {
            if !typed.eq_ignore_ascii_case(name) {
                let matched = &made.answer["matched"];
                self.check(rules::MATCH_IS_REPORTED, matched[typed] == *name, || {
                    format!("{typed:?} is {name}, and matched is {matched}")
                });
            }
        }
    }

    /// Stock may be short, so a refusal is the wording's fault only if plain words get through.
    pub(super) async fn check_refusal(&mut self, request: &Request<'_>, made: &Made) -> Result<()> {
        let (code, message) = (text(&made.answer["code"]), text(&made.answer["message"]));
        let is_known = |line: &Value| {
            line.get("product").is_none_or(|name| self.catalog.named(name).is_some())
        };
        let are_names_enough = request.may_create()
            || (!request.loose_names.is_empty() && request.lines.iter().all(is_known));
        // Stock that is nowhere has no place to come from, and the flag creates none.
        let mut sources = request.lines.iter().filter_map(|line| line.get("from_location"));
        let mut places = request.lines.iter().filter_map(|line| line.get("location"));
        let is_unknown = |name: &Value| self.catalog.location_named(name).is_none();
        let names_no_place =
            sources.any(is_unknown) || (!request.may_create() && places.any(is_unknown));
        if are_names_enough && !names_no_place {
            // A move from no named place is rightly asked which of several is meant.
            let may_ask = request.tool == "stock_move"
                && request.lines.iter().any(|line| line.get("from_location").is_none());
            let is_understood = code != "NO_MATCH" && (code != "AMBIGUOUS_NAME" || may_ask);
            self.check(rules::NAMES_ARE_FOUND, is_understood, || format!("{code}: {message}"));
        }
        // A pack is rightly in doubt beside one of another size or an open one, and an amount is not.
        let doubts_a_pack = ["Say with each which is meant", "An open pack of"]
            .iter()
            .any(|it| message.contains(it));
        if doubts_a_pack || !request.is_loosely_worded(&self.catalog.units) {
            return Ok(());
        }
        let Some(amounts) = meant::in_stock_units(&self.catalog, request, &made.before) else {
            return Ok(());
        };
        let mut plain = request.restated(&amounts);
        plain["dry_run"] = true.into();
        let is_refused_too = self.read(request.tool, &plain).await?["status"] != "preview";
        self.check(rules::WORDING_IS_NO_OBSTACLE, is_refused_too, || {
            format!("{code}: {message}\n    although {plain} is accepted")
        });
        Ok(())
    }
}
