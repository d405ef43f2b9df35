//! Says once what several lines of a refused batch have in common.

use crate::problem::{Message, Problem};

/// Shorter advice is not worth a reference.
const SHORTEST_SHARED: usize = 30;

/// Each problem keeps its code, item and candidates. What an earlier line has said already, the
/// whole message or the advice that it ends in, gives way to that line's number.
pub fn said_once(problems: &[Problem]) -> Vec<Problem> {
    let shortened = |(index, problem): (usize, &Problem)| {
        let earlier = problems.iter().take(index);
        let alike = earlier.filter(|it| it.code == problem.code && it.item != problem.item);
        let messages = alike.filter_map(|earlier| {
            let (own, item) = (own_parts(&problem.message, &earlier.message)?, earlier.item?);
            let reference = format!("As for item {item}.");
            Some(own.into_iter().chain([reference.as_str()]).collect::<Vec<_>>().join(" "))
        });
        match messages.min_by_key(String::len) {
            Some(shorter) => problem.clone().reworded(shorter),
            None => problem.clone(),
        }
    };
    problems.iter().enumerate().map(shortened).collect()
}

/// The parts of `message` before those that `earlier` ends in too. `None` if they share too little.
fn own_parts<'a>(message: &'a Message, earlier: &Message) -> Option<Vec<&'a str>> {
    let (mut own, mut earlier, mut shared) = (message.parts(), earlier.parts(), 0);
    while let Some(part) = own.pop_if(|part| earlier.pop() == Some(*part)) {
        shared += part.len();
    }
    (shared >= SHORTEST_SHARED).then_some(own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Code;

    #[test]
    fn a_cause_or_its_advice_is_given_once() {
        let problem = |(item, name)| {
            let problem = Code::NoMatch.because(format!("No unit is named \"{name}\"."));
            Problem {
                item: Some(item),
                ..problem.with_advice("Check the name, or create it first.")
            }
        };
        let problems = [(1, "fl. oz"), (2, "tr. oz"), (3, "tr. oz"), (3, "peck")].map(problem);
        let messages: Vec<_> =
            said_once(&problems).into_iter().map(|it| it.message.to_string()).collect();
        assert_eq!(
            messages,
            [
                "No unit is named \"fl. oz\". Check the name, or create it first.",
                "No unit is named \"tr. oz\". As for item 1.",
                "As for item 2.",
                "No unit is named \"peck\". As for item 1.",
            ]
        );
    }
}
