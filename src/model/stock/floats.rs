//! The binary floats that Grocy calculates stock in, and the checks that it makes with them.

use super::Entry;

/// PHP writes 14 digits to the database.
pub fn stored(float: f64) -> f64 {
    format!("{float:.13e}").parse().unwrap_or_default()
}

/// Whole numbers, halves, quarters and so on, which floats add without error.
pub fn is_plain(float: f64) -> bool {
    (float * 1024.0).fract() == 0.0
}

pub fn of<'a>(rows: impl IntoIterator<Item = &'a Entry>) -> Vec<f64> {
    rows.into_iter().map(|row| row.float).collect()
}

/// The least and the most that SQLite makes of this sum. Its method differs between versions.
pub fn sum_between(terms: &[f64]) -> (f64, f64) {
    let sum: f64 = terms.iter().sum();
    if terms.len() <= 2 || terms.iter().copied().all(is_plain) {
        return (sum, sum);
    }
    let doubt = terms.iter().map(|term| term.abs()).sum::<f64>() * terms.len() as f64;
    (sum - doubt * f64::EPSILON, sum + doubt * f64::EPSILON)
}

/// Before a use, Grocy compares the amount with the total at two decimals.
pub fn allows_use(amount: f64, terms: &[f64]) -> bool {
    let (least, _) = sum_between(terms);
    let cents = |float: f64, nudge: f64| (float * 100.0 + nudge).round();
    amount <= least || cents(amount, 1e-9) <= cents(least, -1e-9)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_use_of_everything_passes_unless_the_sum_rounds_the_other_way() {
        for (amount, terms, is_allowed) in [
            (0.8, [0.1, 0.7], true),
            (0.125, [0.0625, 0.0625], true),
            (0.805, [0.105, 0.7], false),
            (3.0, [5.0, -3.0], false),
        ] {
            assert_eq!(allows_use(amount, &terms), is_allowed, "{amount}");
        }
    }
}
