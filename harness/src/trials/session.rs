//! One run through a trial, by a model or from its recorded calls.

use anyhow::{Result, ensure};
use jiff::civil::Date;
use serde_json::{Value, json};

use super::facts::Facts;
use super::judge::{Call, Judgement, Tally, Verdict, judge};
use super::recording::{self, Recorded};
use super::{Trial, changes};
use crate::grocy::live::Live;
use crate::server::Server;
use crate::stage::Stage;

pub struct Session<'a> {
    trial: &'a Trial,
    live: &'a Live,
    server: Server,
    pub(super) tools: Vec<Value>,
    today: Date,
    /// The number of the message in hand: 0 before the first, and one too many after the last.
    message: usize,
    /// Grocy as that message found it.
    before: Facts,
    calls: Vec<Call>,
    judgements: Vec<Judgement>,
}

impl<'a> Session<'a> {
    pub async fn start(trial: &'a Trial, live: &'a Live, stage: &Stage) -> Result<Self> {
        let mut server = stage.serve().await?;
        Ok(Self {
            trial,
            live,
            tools: server.tools().await?,
            server,
            today: stage.today().await?,
            message: 0,
            before: Facts::default(),
            calls: Vec::new(),
            judgements: Vec::new(),
        })
    }

    /// Judges the message in hand, and gives the next one's number and text.
    pub(super) async fn next_message(&mut self) -> Result<Option<(usize, &'a str)>> {
        let (messages, now) = (&self.trial.messages, Facts::read(self.live, self.today).await?);
        if let Some(message) = self.message.checked_sub(1).and_then(|index| messages.get(index)) {
            let calls: Vec<_> = self.calls.iter().filter(|it| it.message == self.message).collect();
            self.judgements.push(judge(message, &calls, &changes::between(&self.before, &now)));
        }
        self.before = now;
        self.message += 1;
        Ok(messages.get(self.message - 1).map(|it| (self.message, it.text.as_str())))
    }

    /// Gives the result's text.
    pub(super) async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        let text = match objection(&self.tools, tool, &arguments)? {
            Some(message) => json!({"status": "error", "message": message}).to_string(),
            None => {
                let result = self.server.call(tool, &arguments).await?;
                result["content"][0]["text"].as_str().unwrap_or_default().to_owned()
            }
        };
        let answer = serde_json::from_str(&text)?;
        self.calls.push(Call { message: self.message, tool: tool.into(), arguments, answer });
        Ok(text)
    }

    pub async fn replay(&mut self, calls: &[Recorded]) -> Result<()> {
        for call in calls {
            let is_in_order = (self.message..=self.trial.messages.len()).contains(&call.message);
            ensure!(is_in_order, "a call for message {} is out of order", call.message);
            while self.message < call.message {
                self.next_message().await?;
            }
            self.call(&call.tool, call.arguments(&self.calls, self.today)).await?;
        }
        while self.next_message().await?.is_some() {}
        Ok(())
    }

    pub fn save_calls(&self) -> Result<()> {
        recording::write(self.trial, &self.calls, self.today)
    }

    /// Prints each message that is not plainly right, and the count.
    pub fn report(&self) -> Tally {
        let name = self.trial.name();
        for (number, judgement) in (1..).zip(&self.judgements) {
            if judgement.verdict != Verdict::Right {
                println!("{name} {number}, {}\n", judgement.account);
            }
        }
        let tally = Tally(self.judgements.iter().map(|it| it.verdict).collect());
        println!("{name}: {tally}");
        tally
    }
}

/// Why a host would not send this call. Hermes checks the arguments against the listed schema.
fn objection(tools: &[Value], name: &str, arguments: &Value) -> Result<Option<String>> {
    let Some(tool) = tools.iter().find(|it| it["name"] == name) else {
        return Ok(Some(format!("There is no tool {name}.")));
    };
    let validator = jsonschema::validator_for(&tool["inputSchema"])?;
    let faults: Vec<_> = validator
        .iter_errors(arguments)
        .map(|fault| format!("arguments{}: {fault}", fault.instance_path()))
        .collect();
    Ok((!faults.is_empty())
        .then(|| format!("Not sent, since it does not fit the schema. {}", faults.join("; "))))
}

#[test]
fn only_arguments_that_fit_the_listed_schema_are_sent() {
    let properties = json!({"amount": {"type": "number"}});
    let schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    let tools = [json!({"name": "buy", "inputSchema": schema})];
    let to = |tool, arguments| objection(&tools, tool, &arguments).unwrap();
    assert_eq!(to("buy", json!({"amount": 2})), None);
    assert!(to("buy", json!({"amount": "2"})).unwrap().contains("arguments/amount"));
    assert!(to("buy", json!({"count": 2})).unwrap().contains("count"));
    assert!(to("buy", json!("{not JSON")).is_some());
    assert!(to("sell", json!({})).is_some());
}
