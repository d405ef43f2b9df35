//! What a tool is: one struct gives its arguments, its schema and its behaviour.

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Call, schema};
use crate::problem::{Code, Result};

/// Decides a tool's annotations, and whether a read-only profile has it.
/// A write names the read that settles an unknown outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    Adds {
        settled_by: &'static str,
    },
    /// Removes or overwrites something.
    Destroys {
        settled_by: &'static str,
    },
}

impl Effect {
    pub fn settled_by(self) -> Option<&'static str> {
        match self {
            Self::Reads => None,
            Self::Adds { settled_by } | Self::Destroys { settled_by } => Some(settled_by),
        }
    }
}

pub trait Tool: DeserializeOwned + JsonSchema + Send + Sync {
    const NAME: &'static str;
    const EFFECT: Effect;
    const DESCRIPTION: &'static str;
    /// Takes `dry_run`, which the tool sees as [`Call::is_preview`].
    const PREVIEWS: bool = false;

    /// Returns the result's own fields; the status, warnings and undo handle are added for it.
    fn run(&self, call: &Call) -> impl Future<Output = Result<Value>> + Send;
}

pub struct Definition {
    pub name: &'static str,
    pub effect: Effect,
    summary: &'static str,
    previews: bool,
    derive_schema: fn() -> Value,
    pub run: for<'a> fn(Value, &'a Call) -> BoxFuture<'a, Result<Value>>,
}

impl Definition {
    pub const fn of<T: Tool + 'static>() -> Self {
        Self {
            name: T::NAME,
            effect: T::EFFECT,
            summary: T::DESCRIPTION,
            previews: T::PREVIEWS,
            derive_schema: schema::derive::<T>,
            run: |arguments, call| {
                Box::pin(async move {
                    let tool: T = serde_json::from_value(arguments).map_err(|_| {
                        Code::Internal
                            .because("Checked arguments did not parse. Please report this.")
                    })?;
                    tool.run(call).await
                })
            },
        }
    }

    pub fn description(&self) -> String {
        match self.effect.settled_by() {
            Some(read) => format!("{} On UNKNOWN_WRITE_OUTCOME check {read} first.", self.summary),
            None => self.summary.to_owned(),
        }
    }

    pub fn schema(&self) -> Value {
        let mut schema = (self.derive_schema)();
        if self.previews {
            schema::add_flag(&mut schema, "dry_run");
        }
        schema
    }
}
