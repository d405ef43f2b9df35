//! Where a scenario's requests end up: the live Grocy, perhaps while recording, or a recording.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::live::Live;
use super::recordings::{Call, Player, Recorder, Sender};

#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub method: String,
    /// Below the API base, with its query.
    pub path: String,
    pub key: String,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

impl Exchange {
    pub fn new(method: &str, path: &str, key: &str, json: Option<Value>) -> Self {
        let content_type = json.as_ref().map(|_| "application/json".to_owned());
        Self {
            method: method.into(),
            path: path.into(),
            key: key.into(),
            content_type,
            body: json.map(|json| json.to_string().into_bytes()).unwrap_or_default(),
        }
    }

    pub fn is_write(&self) -> bool {
        self.method != "GET"
    }

    /// "POST /stock/products/1/add", without the query.
    pub fn operation(&self) -> String {
        format!("{} {}", self.method, self.path.split('?').next().unwrap_or_default())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn json(&self) -> Result<Value> {
        ensure!(
            self.status < 300,
            "Grocy answered {}: {}",
            self.status,
            String::from_utf8_lossy(&self.body)
        );
        Ok(if self.body.is_empty() { Value::Null } else { serde_json::from_slice(&self.body)? })
    }
}

pub enum Upstream {
    Live(Live),
    Recording(Recorder),
    Replay(Mutex<Player>),
}

impl Upstream {
    pub fn live(&self) -> Option<&Live> {
        match self {
            Self::Live(live) | Self::Recording(Recorder { live, .. }) => Some(live),
            Self::Replay(_) => None,
        }
    }

    /// A request of the harness's own.
    pub async fn send(&self, exchange: &Exchange) -> Result<Answer> {
        self.send_as(Sender::Harness, exchange).await
    }

    pub async fn send_as(&self, sender: Sender, exchange: &Exchange) -> Result<Answer> {
        match self {
            Self::Live(live) => live.send(exchange).await,
            Self::Recording(recorder) => {
                let answer = recorder.live.send(exchange).await?;
                recorder.note_request(sender, exchange, &answer);
                Ok(answer)
            }
            Self::Replay(player) => player.lock().unwrap().play(sender, exchange),
        }
    }

    /// In a replay the recorded answers already show its effect.
    pub async fn sql(&self, statements: &str) -> Result<()> {
        match self {
            Self::Live(_) => {}
            Self::Recording(recorder) => recorder.note_sql(statements),
            Self::Replay(player) => player.lock().unwrap().note_change(),
        }
        match self.live() {
            Some(live) => live.sql(statements).await,
            None => Ok(()),
        }
    }

    /// Records a tool's answer, or holds it against the recorded one.
    pub fn snapshot(&self, call: &Call, answer: &Value) -> Result<()> {
        match self {
            Self::Live(_) => {}
            Self::Recording(recorder) => recorder.note_answer(call, answer),
            Self::Replay(player) => player.lock().unwrap().compare(call, answer)?,
        }
        Ok(())
    }
}
