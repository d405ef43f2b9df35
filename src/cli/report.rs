//! Output for people: 80 columns, and colour only where it is wanted.

use console::style;

use crate::credentials::{State, Survey};
use crate::setup::doctor::{self, Check, Verdict};
use crate::setup::terminal::wrap;

pub fn wrapped(text: &str, indent: &str) -> String {
    wrap(text, 80 - indent.len()).replace('\n', &format!("\n{indent}"))
}

pub fn pretty(json: &serde_json::Value) -> String {
    format!("{json:#}")
}

pub fn checks(checks: &[Check]) -> String {
    let indent = " ".repeat(22);
    let mut lines = Vec::new();
    for check in checks {
        let mark = match check.status {
            Verdict::Pass => style("pass").green(),
            Verdict::Warn => style("warn").yellow(),
            Verdict::Fail => style("FAIL").red().bold(),
            Verdict::Skip => style("skip").dim(),
        };
        lines.push(
            format!(
                "{mark}  {:<15} {}",
                check.name.replace('_', " "),
                wrapped(&check.detail, &indent)
            )
            .trim_end()
            .to_owned(),
        );
        lines.extend(
            check
                .remedy
                .as_ref()
                .map(|remedy| format!("{indent}{}", style(wrapped(remedy, &indent)).cyan())),
        );
    }
    let has_warnings = checks.iter().any(|check| check.status == Verdict::Warn);
    let verdict = match doctor::is_healthy(checks) {
        true if has_warnings => "Working, with warnings.",
        true => "All is well.",
        false => "Fix the first failure, then run doctor again.",
    };
    format!("{}\n\n{verdict}", lines.join("\n"))
}

pub fn wallets(surveys: &[Survey]) -> String {
    let describe = |survey: &Survey| {
        let name = style(survey.selection.provider).bold();
        if survey.state == State::NotRunning {
            return format!("{name}: {}", survey.state);
        }
        let identity = survey
            .selection
            .identity
            .as_ref()
            .map(|identity| format!(" --provider-identity {identity}"))
            .unwrap_or_default();
        let evidence = [Some(survey.evidence), survey.selection.identity_caveat()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
        format!(
            "{name}: {}, {}\n  {}\n  --provider {}{identity}",
            survey.state,
            survey.protection,
            wrapped(&evidence, "  "),
            survey.selection.provider.flag()
        )
    };
    surveys.iter().map(describe).collect::<Vec<_>>().join("\n")
}
