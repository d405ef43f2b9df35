//! How much a walk did and checked, so that a clean one can be told from an idle one.

use std::collections::BTreeMap;
use std::fmt;

use super::rules;

/// How often something was tried, and how often it came out the bad way.
#[derive(Default)]
pub struct Counts(BTreeMap<String, (usize, usize)>);

impl Counts {
    pub fn note(&mut self, what: &str, is_good: bool) {
        let (tried, bad) = self.0.entry(what.into()).or_default();
        *tried += 1;
        *bad += usize::from(!is_good);
    }

    fn add(&mut self, other: &Self) {
        for (what, (tried, bad)) in &other.0 {
            let sum = self.0.entry(what.clone()).or_default();
            *sum = (sum.0 + tried, sum.1 + bad);
        }
    }
}

#[derive(Default)]
pub struct Tally {
    pub steps: usize,
    pub calls: Counts,
    pub undos: Counts,
    /// Questions, which are answered, and refusals.
    pub codes: Counts,
    /// Loose names, units, batches and new things.
    pub features: Counts,
    pub checks: Counts,
    /// Totals and undone amounts that the oracle could not tell, and so took from the server.
    pub unchecked: usize,
}

impl Tally {
    pub fn add(&mut self, episode: &Self) {
        self.steps += episode.steps;
        self.calls.add(&episode.calls);
        self.codes.add(&episode.codes);
        self.undos.add(&episode.undos);
        self.features.add(&episode.features);
        self.checks.add(&episode.checks);
        self.unchecked += episode.unchecked;
    }

    pub fn violations(&self) -> usize {
        self.checks.0.values().map(|(_, violated)| violated).sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (heading, counts) in
            [("Calls", &self.calls), ("Undos", &self.undos), ("Features", &self.features)]
        {
            writeln!(out, "{heading:<52} {:>8} {:>8}", "done", "refused")?;
            for (what, (tried, refused)) in &counts.0 {
                writeln!(out, "  {what:<50} {:>8} {refused:>8}", tried - refused)?;
            }
        }
        writeln!(out, "{:<52} {:>8} {:>8}", "Codes", "answered", "refused")?;
        for (what, (given, refused)) in &self.codes.0 {
            writeln!(out, "  {what:<50} {:>8} {refused:>8}", given - refused)?;
        }
        writeln!(out, "{:<52} {:>8} {:>8}", "Invariants", "checked", "violated")?;
        for rule in rules::ALL {
            let (checked, violated) = self.checks.0.get(rule).copied().unwrap_or_default();
            writeln!(out, "  {rule:<50} {checked:>8} {violated:>8}")?;
        }
        write!(
            out,
            "{} steps, {} violations, {} figures that the oracle could not tell",
            self.steps,
            self.violations(),
            self.unchecked
        )
    }
}
