//! Listens to one story on the live Grocy, and hands in its recording.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::clock::Clock;
use super::tape::{Call, Event, Sender, now};
use super::{Recording, Title, ids, privacy, transcript};
use crate::grocy::live::Live;
use crate::grocy::{Answer, Exchange, OWNER_KEY};

pub struct Recorder {
    pub live: Live,
    title: Title,
    started: i64,
    /// Read before the story, which may delete rows.
    seed_journals: String,
    /// With the microsecond of each, since a call is only reported along with its answer.
    events: Mutex<Vec<(i64, Event)>>,
}

/// Text that holds every generated id that Grocy has now.
async fn journals(live: &Live) -> Result<String> {
    let mut text = String::new();
    for path in ["/objects/stock_log", "/objects/stock"] {
        let answer = live.send(&Exchange::new("GET", path, OWNER_KEY, None)).await?;
        text += &String::from_utf8_lossy(&answer.body);
    }
    Ok(text)
}

/// By time, except that reads which may have run in parallel go by name.
fn in_order(mut events: Vec<(i64, Event)>) -> Vec<Event> {
    events.sort_by_key(|(at, _)| *at);
    let mut tape: Vec<Event> = events.into_iter().map(|(_, event)| event).collect();
    let is_parallel = |event: &Event| matches!(event.as_read(), Some((Sender::Server, _)));
    for reads in tape.chunk_by_mut(|left, right| is_parallel(left) && is_parallel(right)) {
        reads.sort_by_key(|read| read.as_read().map(|(_, request)| request.to_owned()));
    }
    tape
}

impl Recorder {
    pub async fn start(live: Live, title: Title) -> Result<Self> {
        let (started, seed_journals) = (Timestamp::now().as_second(), journals(&live).await?);
        Ok(Self { live, title, started, seed_journals, events: Mutex::default() })
    }

    fn note(&self, at: i64, event: Event) {
        self.events.lock().unwrap().push((at, event));
    }

    pub fn note_request(&self, sender: Sender, exchange: &Exchange, answer: &Answer) {
        let answer =
            Answer { body: privacy::scrubbed(&exchange.path, &answer.body), ..answer.clone() };
        self.note(now(), Event::Request(sender, transcript::request_of(exchange), answer));
    }

    pub fn note_sql(&self, statements: &str) {
        self.note(now(), Event::Sql(statements.into()));
    }

    pub fn note_answer(&self, call: &Call, answer: &Value) {
        self.note(call.sent_at, Event::Call(call.label.clone()));
        self.note(now(), Event::Answer(answer.clone()));
    }

    /// Leaves the recording in a run's folder, for [`super::publish`].
    pub async fn hand_in(&self, folder: &Path) -> Result<()> {
        let (ended, seeded) = (Timestamp::now().as_second(), self.live.seeded.clone());
        let journals = journals(&self.live).await? + &self.seed_journals;
        let text = transcript::write(&in_order(self.events.lock().unwrap().clone()));
        privacy::check(&text)?;
        let text = ids::renamed(&text, &journals, *seeded.start()..=ended);
        let zone = TimeZone::get(&self.live.zone).context("Grocy's time zone")?;
        let clock = Clock { zone, spans: [seeded, self.started..=ended], words: &self.title.words };
        let (text, readings) = clock.mask(&text);
        let recording = Recording { text, source: self.live.describe(), readings };
        let file = tempfile::NamedTempFile::new_in(folder)?.keep()?.1;
        Ok(std::fs::write(file, serde_json::to_vec(&(&self.title.name, recording))?)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parallel_reads_are_sorted_but_never_past_a_write() {
        let heard = "  GET /b → 200\n  GET /a → 200\n  POST /c → 204\n  GET /0 → 200\ncall x\n";
        let events = [2, 3, 4, 5, 1].into_iter().zip(transcript::parse(heard).unwrap()).collect();
        assert_eq!(
            transcript::write(&in_order(events)),
            "call x\n  GET /a → 200\n  GET /b → 200\n  POST /c → 204\n  GET /0 → 200\n"
        );
    }
}
