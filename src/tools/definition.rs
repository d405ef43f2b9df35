//! What a tool is: one struct gives its arguments, its schema and its behaviour.

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::task::JoinError;

use super::arguments::{self, Fitted};
use super::page::to_json;
use super::schema;
use crate::grocy::Loader;
use crate::model::{Arguments, Household};
use crate::plan::Planned;
use crate::problem::{Code, Result};

pub const NAMES_SEEN: &str = "names_seen";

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

pub trait ReadTool: DeserializeOwned + JsonSchema + Send + Sync {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    /// What it loads besides the household.
    type Data: Send;
    type Answer: Serialize;

    /// Makes all of the call's reads.
    fn load(
        &self,
        grocy: Loader<'_>,
    ) -> impl Future<Output = Result<(Household, Self::Data)>> + Send;

    fn answer(&self, household: &Household, data: Self::Data) -> Result<Self::Answer>;

    fn attachment(_: Self::Answer) -> Option<Attachment> {
        None
    }
}

/// `dry_run` is added to its arguments, and the status, warnings and undo handle to its answer.
pub trait WriteTool: DeserializeOwned + JsonSchema + Send + Sync {
    const NAME: &'static str;
    const EFFECT: Effect;
    /// Then it also takes `names_seen`.
    const MAY_CREATE: bool = false;
    const DESCRIPTION: &'static str;
    /// What it loads besides the household.
    type Data: Send;
    type Answer: Serialize + 'static;

    /// Makes all of the call's reads.
    fn load(
        &self,
        grocy: Loader<'_>,
    ) -> impl Future<Output = Result<(Household, Self::Data)>> + Send;

    /// Runs once. The rows that it plans to create are laid over the household.
    fn plan(&self, household: &mut Household, data: Self::Data) -> Result<Planned<Self::Answer>>;
}

pub struct Attachment {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// What running a tool comes to.
pub enum Work {
    Answer(Value, Option<Attachment>),
    Plan(Box<Household>, Planned<Value>),
}

pub struct Definition {
    pub name: &'static str,
    pub effect: Effect,
    summary: &'static str,
    may_create: bool,
    derive_schema: fn() -> Value,
    pub run: for<'a> fn(Value, Loader<'a>) -> BoxFuture<'a, Result<Work>>,
}

fn parsed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|_| Code::bug("Checked arguments did not parse."))
}

/// Plans on a thread of its own, so that meanwhile the server answers pings, sends progress and sees
/// a cancel. Planning has no effects, so the result of a cancelled call is just dropped.
async fn work_aside(
    grocy: Loader<'_>,
    work: impl FnOnce() -> Result<Work> + Send + 'static,
) -> Result<Work> {
    grocy.call.notes.report_progress("Working it out");
    match tokio::task::spawn_blocking(work).await.map_err(JoinError::try_into_panic) {
        Ok(work) => work,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_)) => Err(Code::Busy.because("The server is stopping. Nothing was written.")),
    }
}

impl Definition {
    pub const fn reading<T: ReadTool + 'static>() -> Self {
        Self {
            name: T::NAME,
            effect: Effect::Reads,
            may_create: false,
            summary: T::DESCRIPTION,
            derive_schema: schema::derive::<T>,
            run: |arguments, grocy| {
                Box::pin(async move {
                    let tool = parsed::<T>(arguments)?;
                    let (household, data) = tool.load(grocy).await?;
                    work_aside(grocy, move || {
                        let answer = tool.answer(&household, data)?;
                        Ok(Work::Answer(to_json(&answer), T::attachment(answer)))
                    })
                    .await
                })
            },
        }
    }

    pub const fn writing<T: WriteTool + 'static>() -> Self {
        Self {
            name: T::NAME,
            effect: T::EFFECT,
            may_create: T::MAY_CREATE,
            summary: T::DESCRIPTION,
            derive_schema: schema::derive::<T>,
            run: |arguments, grocy| {
                Box::pin(async move {
                    let tool = parsed::<T>(arguments)?;
                    let (mut household, data) = tool.load(grocy).await?;
                    work_aside(grocy, move || {
                        let planned = tool.plan(&mut household, data)?;
                        Ok(Work::Plan(Box::new(household), planned.map(to_json)))
                    })
                    .await
                })
            },
        }
    }

    pub fn description(&self) -> String {
        match self.effect.settled_by() {
            Some(read) => format!("{} UNKNOWN_WRITE_OUTCOME: see {read}.", self.summary),
            None => self.summary.to_owned(),
        }
    }

    pub fn optional_arguments(&self) -> Arguments {
        let schema = self.schema_with_rules();
        Arguments {
            each: schema::has_property(&schema, "each"),
            create_missing: schema::has_property(&schema, "create_missing"),
        }
    }

    /// As hosts see it.
    pub fn schema(&self) -> Value {
        schema::published(self.schema_with_rules())
    }

    pub fn fit(&self, given: Value) -> Fitted {
        arguments::fit(&self.schema_with_rules(), given)
    }

    fn schema_with_rules(&self) -> Value {
        let mut schema = (self.derive_schema)();
        if self.may_create {
            schema::add(
                &mut schema,
                NAMES_SEEN,
                "string",
                "From household; needed for new products.",
            );
        }
        if self.effect != Effect::Reads {
            schema::add(&mut schema, "dry_run", "boolean", "Preview only.");
        }
        schema
    }
}
