//! Says once what several lines of a refused batch have in common.

use crate::problem::Problem;

/// A shorter ending is not worth a reference.
const SHORTEST_SHARED: usize = 30;

/// Each problem keeps its code, item and candidates. What an earlier line has said already, the
/// whole message or the advice that it ends in, gives way to that line's number.
pub fn said_once(problems: &[Problem]) -> Vec<Problem> {
    let shortened = |(index, problem): (usize, &Problem)| {
        let earlier = problems.iter().take(index);
        let alike = earlier.filter(|it| it.code == problem.code && it.item != problem.item);
        let messages = alike.filter_map(|earlier| {
            let (own, item) = (own_part(&problem.message, &earlier.message)?, earlier.item?);
            Some(format!("{own}As for item {item}."))
        });
        let message = messages.min_by_key(String::len).unwrap_or_else(|| problem.message.clone());
        Problem { message, ..problem.clone() }
    };
    problems.iter().enumerate().map(shortened).collect()
}

/// The sentences of `message` before those that `earlier` ends in too.
fn own_part<'a>(message: &'a str, earlier: &str) -> Option<&'a str> {
    let starts = [0].into_iter().chain(message.match_indices(". ").map(|(at, _)| at + 2));
    let mut parts = starts.filter_map(|start| message.split_at_checked(start));
    let shared = parts.find(|(own, rest)| {
        let is_within_a_name = own.matches('"').count() % 2 == 1;
        rest.len() >= SHORTEST_SHARED && earlier.ends_with(rest) && !is_within_a_name
    });
    shared.map(|(own, _)| own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Code;

    #[test]
    fn a_cause_or_its_advice_is_given_once() {
        let problem = |(item, name)| {
            let message =
                format!("No unit is named \"{name}\". Check the name, or create it first.");
            Problem { item: Some(item), ..Code::NoMatch.because(message) }
        };
        let problems = [(1, "fl. oz"), (2, "tr. oz"), (3, "tr. oz"), (3, "peck")].map(problem);
        let messages: Vec<_> = said_once(&problems).into_iter().map(|it| it.message).collect();
        assert_eq!(
            messages,
            [
                problems[0].message.as_str(),
                "No unit is named \"tr. oz\". As for item 1.",
                "As for item 2.",
                "No unit is named \"peck\". As for item 1.",
            ]
        );
    }
}
