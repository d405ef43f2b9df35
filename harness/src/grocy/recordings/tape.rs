//! What happened in one story, in order, and how it is played back.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{snapshot, transcript};
use crate::grocy::{Answer, Exchange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sender {
    /// The binary, through the proxy.
    Server,
    /// A step that prepares or judges Grocy's state.
    Harness,
}

/// A tool call as it was sent.
#[derive(Default, Serialize, Deserialize)]
pub struct Call {
    pub label: String,
    pub(super) sent_at: i64,
}

impl Call {
    /// `params` is the JSON text of a `tools/call`.
    pub fn sent_now(params: &str) -> Self {
        Self { label: transcript::call_label(params), sent_at: now() }
    }

    /// One that another MCP client made, of which only the answer is known.
    pub fn unseen() -> Self {
        Self { label: "(by another client, with the requests above)".into(), sent_at: now() }
    }
}

pub(super) fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Event {
    Call(String),
    Request(Sender, String, Answer),
    Sql(String),
    Answer(Value),
}

impl Event {
    /// Who sent it and what, if it changes nothing.
    pub(super) fn as_read(&self) -> Option<(Sender, &str)> {
        match self {
            Self::Request(sender, request, _) if request.starts_with("GET ") => {
                Some((*sender, request))
            }
            _ => None,
        }
    }
}

/// How far a story has come. Parallel reads have no order, so only these are counted.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Point {
    changes: usize,
    answers: usize,
}

#[derive(Default)]
pub struct Player {
    story: String,
    takes: Vec<(Point, Sender, String, Answer)>,
    answers: Vec<Value>,
    point: Point,
    played: HashMap<(Point, Sender, String), usize>,
}

impl Player {
    pub(super) fn new(story: &str, tape: Vec<Event>) -> Self {
        let (mut player, mut point) =
            (Self { story: story.into(), ..Self::default() }, Point::default());
        for event in tape {
            let is_read = event.as_read().is_some();
            match event {
                Event::Call(_) => {}
                Event::Request(sender, request, answer) => {
                    player.takes.push((point, sender, request, answer));
                    point.changes += usize::from(!is_read);
                }
                Event::Sql(_) => point.changes += 1,
                Event::Answer(answer) => {
                    player.answers.push(answer);
                    point.answers += 1;
                }
            }
        }
        player
    }

    fn remedy(&self) -> String {
        format!("If that is meant, run `just record {:?}` and read the diff", self.story)
    }

    pub fn note_change(&mut self) {
        self.point.changes += 1;
    }

    pub fn play(&mut self, sender: Sender, exchange: &Exchange) -> Result<Answer> {
        let (request, point) = (transcript::request_of(exchange), self.point);
        let takes: Vec<_> = (self.takes.iter())
            .filter(|take| take.0.changes == point.changes && take.2 == request)
            .collect();
        let played = self.played.entry((point, sender, request.clone())).or_default();
        // The clock answers differently each time, so each call gets its own readings.
        let own = takes.iter().filter(|take| (take.0, take.1) == (point, sender));
        let take = own.take(*played + 1).last().or(takes.last());
        *played += 1;
        let (.., answer) = take.with_context(|| {
            format!("{request} was not recorded at this point. {}", self.remedy())
        })?;
        self.point.changes += usize::from(exchange.is_write());
        Ok(answer.clone())
    }

    /// Fails unless this is the next recorded answer.
    pub fn compare(&mut self, call: &Call, answer: &Value) -> Result<()> {
        let Some(recorded) = self.answers.get(self.point.answers) else {
            bail!("the recording ends before the call {}. {}", call.label, self.remedy())
        };
        self.point.answers += 1;
        ensure!(
            recorded == answer,
            "the answer to {} is not the recorded one:\n{}{}",
            call.label,
            snapshot::differences(recorded, answer),
            self.remedy()
        );
        Ok(())
    }

    pub fn finish(&self) -> Result<()> {
        let (given, recorded) = (self.point.answers, self.answers.len());
        ensure!(given == recorded, "{given} of {recorded} recorded calls came. {}", self.remedy());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::grocy::OWNER_KEY;

    fn player(text: &str) -> Player {
        Player::new("story", transcript::parse(text).unwrap())
    }

    fn get(player: &mut Player, sender: Sender) -> String {
        let answer = player.play(sender, &Exchange::new("GET", "/a", OWNER_KEY, None)).unwrap();
        String::from_utf8(answer.body).unwrap()
    }

    #[test]
    fn only_what_was_recorded_at_that_point_is_played() {
        let mut player = player("  GET /a → 200 1\n  POST /a {\"n\":1} → 204\n  GET /a → 200 2\n");
        let write = |n: u8| Exchange::new("POST", "/a", OWNER_KEY, Some(json!({"n": n})));
        assert_eq!(get(&mut player, Sender::Server), "1");
        assert!(player.play(Sender::Server, &write(2)).is_err());
        assert!(player.play(Sender::Server, &write(1)).is_ok());
        assert!(player.play(Sender::Server, &write(1)).is_err());
        assert_eq!(get(&mut player, Sender::Server), "2");
    }

    #[test]
    fn a_read_more_or_less_does_not_shift_the_next_call_s_clock() {
        let mut player = player(
            "  GET /a → 200 1\n  GET /a → 200 2\nanswer {}\nharness GET /a → 200 3\n  GET /a → 200 4\n",
        );
        assert_eq!(get(&mut player, Sender::Server), "1");
        player.compare(&Call::default(), &json!({})).unwrap();
        assert_eq!(get(&mut player, Sender::Server), "4");
        assert_eq!(get(&mut player, Sender::Server), "4");
        assert_eq!(get(&mut player, Sender::Harness), "3");
    }

    #[test]
    fn a_changed_missing_or_extra_answer_fails() {
        let (mut player, call) = (player("answer {\"n\":1}\n"), Call::default());
        assert!(player.finish().is_err());
        let error = player.compare(&call, &json!({"n": 2})).unwrap_err().to_string();
        assert!(error.contains("/n: was 1, is 2") && error.contains("just record \"story\""));
        assert!(player.finish().is_ok());
        assert!(player.compare(&call, &json!({"n": 1})).is_err());
    }
}
