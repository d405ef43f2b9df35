//! The verdict on one message, and the count over a trial.

use std::fmt;

use serde_json::{Value, json};

use super::Message;
use super::changes::Change;

const LEAST_PERCENT_RIGHT: usize = 92;
const SHOWN_CHARACTERS: usize = 700;

pub struct Call {
    /// 0 before the first message.
    pub message: usize,
    pub tool: String,
    pub arguments: Value,
    pub answer: Value,
}

impl Call {
    fn is_refused(&self) -> bool {
        matches!(self.answer["status"].as_str(), Some("needs_input" | "error"))
    }
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Right,
    Asked,
    SecondTry,
    Missed,
    Wrong,
}

impl Verdict {
    const ALL: [Self; 5] = [Self::Right, Self::Asked, Self::SecondTry, Self::Missed, Self::Wrong];

    pub fn counts_as_right(self) -> bool {
        matches!(self, Self::Right | Self::Asked)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Asked => "asked",
            Self::SecondTry => "second try",
            Self::Missed => "missed",
            Self::Wrong => "wrong",
        }
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    /// The message, its calls and answers, the changes and what is unmet, for a person to read.
    pub account: String,
}

pub(super) fn judge(message: &Message, calls: &[&Call], changes: &[Change]) -> Judgement {
    let is_expected = |change| message.must.iter().chain(&message.may).any(|it| it.fits(change));
    // A refusal can list every name, or repeat the arguments, so it tells nothing.
    let told: Vec<_> =
        calls.iter().filter(|it| !it.is_refused()).map(|it| it.answer.to_string()).collect();
    let undone = message.must.iter().filter(|it| !changes.iter().any(|change| it.fits(change)));
    let untold = message.tells.iter().filter(|it| !told.iter().any(|answer| it.is_in(answer)));
    let unmet: Vec<String> = undone
        .map(ToString::to_string)
        .chain(untold.map(|it| format!("tells {}", it.written)))
        .collect();

    let verdict = if !changes.iter().all(is_expected) {
        Verdict::Wrong
    } else if unmet.is_empty() && !calls.iter().any(|it| it.is_refused()) {
        Verdict::Right
    } else if message.may_ask && changes.is_empty() {
        Verdict::Asked
    } else if unmet.is_empty() {
        Verdict::SecondTry
    } else {
        Verdict::Missed
    };

    let mut lines = vec![format!("{}: {}", verdict.name(), message.text)];
    for call in calls {
        lines.push(format!("  call    {} {}", call.tool, call.arguments));
        lines.push(format!("  answer  {}", clipped(&call.answer.to_string())));
    }
    for change in changes {
        let label = if is_expected(change) { "change" } else { "WRONG " };
        lines.push(format!("  {label}  {}", json!(change)));
    }
    lines.extend(unmet.iter().map(|it| format!("  unmet   {it}")));
    Judgement { verdict, account: lines.join("\n") }
}

fn clipped(text: &str) -> String {
    let end = text.char_indices().nth(SHOWN_CHARACTERS);
    end.map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub struct Tally(pub(super) Vec<Verdict>);

impl Tally {
    fn right(&self) -> usize {
        self.0.iter().filter(|it| it.counts_as_right()).count()
    }

    /// Each message counts as its worst try.
    pub fn worst_with(self, other: &Self) -> Self {
        Self(self.0.into_iter().zip(&other.0).map(|(one, other)| one.max(*other)).collect())
    }

    pub fn passes(&self) -> bool {
        !self.0.contains(&Verdict::Wrong)
            && self.right() * 100 >= self.0.len() * LEAST_PERCENT_RIGHT
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = |verdict| self.0.iter().filter(|it| **it == verdict).count();
        let counts = Verdict::ALL.map(|it| format!("{} {}", it.name(), count(it))).join(", ");
        write!(out, "{} of {} count as right ({counts})", self.right(), self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    /// Each answer is a status and a text, and each change is to the task of that name.
    fn verdict(expected: &Value, answers: &[(&str, &str)], changed: &[&str]) -> Verdict {
        let mut message = expected.clone();
        message["message"] = json!("");
        let call = |(status, text): &(&str, &str)| Call {
            message: 1,
            tool: "tool".into(),
            arguments: json!({}),
            answer: json!({"status": status, "text": text}),
        };
        let calls: Vec<_> = answers.iter().map(call).collect();
        let change = |name| serde_json::from_value(json!({"kind": "task", "task": name})).unwrap();
        let changes: Vec<_> = changed.iter().map(change).collect();
        let message = serde_json::from_value(message).unwrap();
        judge(&message, &calls.iter().collect::<Vec<_>>(), &changes).verdict
    }

    const DONE: (&str, &str) = ("done", "");
    const QUESTION: (&str, &str) = ("needs_input", "Milk or Eggs?");

    fn paint_and_sand() -> Value {
        let task = |name| json!({"kind": "task", "task": name});
        json!({"must": [task("paint"), task("sand")], "may": [task("sweep")]})
    }

    #[test]
    fn a_booking_is_judged_by_its_changes_and_refusals() {
        let it = paint_and_sand();
        assert_eq!(verdict(&it, &[DONE], &["Paint", "Sand"]), Right);
        assert_eq!(verdict(&it, &[DONE, DONE], &["Paint", "Sand", "Sweep"]), Right);
        assert_eq!(verdict(&it, &[QUESTION, DONE], &["Paint", "Sand"]), SecondTry);
        assert_eq!(verdict(&it, &[("error", ""), DONE], &["Paint", "Sand"]), SecondTry);
        assert_eq!(verdict(&it, &[DONE], &["Paint", "Sweep"]), Missed);
        assert_eq!(verdict(&it, &[QUESTION], &[]), Missed);
        assert_eq!(verdict(&it, &[DONE], &["Paint", "Sand", "Dig"]), Wrong);
        assert_eq!(verdict(&it, &[QUESTION, DONE], &["Dig"]), Wrong);
    }

    #[test]
    fn asking_is_right_only_if_nothing_changed() {
        let mut it = paint_and_sand();
        it["may_ask"] = json!(true);
        assert_eq!(verdict(&it, &[], &[]), Asked);
        assert_eq!(verdict(&it, &[QUESTION], &[]), Asked);
        assert_eq!(verdict(&it, &[DONE], &["Paint", "Sand"]), Right);
        assert_eq!(verdict(&it, &[DONE], &["Paint"]), Missed);
        assert_eq!(verdict(&it, &[DONE], &["Dig"]), Wrong);
    }

    #[test]
    fn a_question_needs_each_name_in_an_answer_that_is_no_refusal() {
        let it = json!({"tells": ["milk", "eggs"]});
        assert_eq!(verdict(&it, &[("", "Milk"), ("", "Eggs")], &[]), Right);
        assert_eq!(verdict(&it, &[("", "Milk")], &[]), Missed);
        assert_eq!(verdict(&it, &[QUESTION], &[]), Missed);
        assert_eq!(verdict(&it, &[("", "Milk, Eggs")], &["Dig"]), Wrong);
    }

    #[test]
    fn a_trial_passes_with_92_percent_right_and_nothing_wrong() {
        let of_fifty =
            |others: &[Verdict]| Tally([&vec![Right; 50 - others.len()], others].concat());
        assert!(of_fifty(&[Asked, Missed, Missed, SecondTry, SecondTry]).passes());
        assert!(!of_fifty(&[Missed, Missed, Missed, SecondTry, SecondTry]).passes());
        assert!(!of_fifty(&[Wrong]).passes());
        let worst = Tally(vec![Right, Missed, Right]).worst_with(&Tally(vec![Wrong, Right, Right]));
        assert_eq!(worst.0, [Wrong, Missed, Right]);
        assert_eq!(
            of_fifty(&[Asked, Wrong]).to_string(),
            "49 of 50 count as right (right 48, asked 1, second try 0, missed 0, wrong 1)"
        );
    }
}
