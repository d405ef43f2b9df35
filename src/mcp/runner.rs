//! Opens and runs one call: parse, load the profile, take the write lock, run, render.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Semaphore, watch};

use super::call_state::{ANSWER_WITHIN, CallState, Held};
use super::marker::{MissedAnswer, fingerprint, take_missed_answer};
use super::render::Answer;
use super::write_lock::{WriteQueue, lock_folder};
use super::{candidates, offered_names};
use crate::client::{self, Client, Connections};
use crate::credentials::{Access, KeptSession, Profile, ProfileSource};
use crate::grocy::{Call, Loader, read_if};
use crate::plan::{Executor, Ledger};
use crate::problem::{Code, Problem, Result, invalid};
use crate::tools::inheritance::with_lines_as_list;
use crate::tools::{Attachment, Definition, Effect, NAMES_SEEN, TOOLS, Work, arguments};
use crate::undo::memory::Memory;
use crate::values::Id;
use crate::values::text::quoted;

/// Calls that may talk to the wallet at one time, and reads that may run or await their flush.
const MAX_CONCURRENT: usize = 4;

type ProfileLoader = Box<dyn Fn() -> BoxFuture<'static, Result<Profile>> + Send + Sync>;

pub struct Runner {
    pub tools: &'static [Definition],
    load: ProfileLoader,
    /// As the profile last read had it.
    pub access: watch::Sender<Option<Access>>,
    /// Hermes repeats a call by itself after a death, and if that is refused it tells the model only
    /// that the connection closed. For such a host the refusal also meets the model's own next try.
    pub host_hides_its_repeat: AtomicBool,
    /// The fingerprint of the previous call, if that was such a repeat.
    hidden_repeat: Mutex<Option<String>>,
    /// For undo. A server that ends with its one call has none.
    pub memory: Option<Memory>,
    connections: Connections,
    write_queue: WriteQueue,
    wallet_slots: Semaphore,
    reading_slots: Arc<Semaphore>,
}

pub struct Outcome {
    pub answer: Answer,
    /// To be released once the answer has been flushed.
    pub held: Held,
}

impl Runner {
    pub fn new(source: ProfileSource) -> Self {
        let kept = Arc::<Mutex<KeptSession>>::default();
        let load = move || {
            let (source, kept) = (source.clone(), Arc::clone(&kept));
            Box::pin(async move {
                // Taken out while in use, so that a load that hangs holds up no other.
                let mut session = std::mem::take(&mut *kept.lock());
                let profile = source.load(&mut session).await;
                *kept.lock() = session;
                profile
            }) as BoxFuture<'static, _>
        };
        Self::with(TOOLS, Box::new(load), WriteQueue::new(lock_folder()))
    }

    pub(super) fn with(
        tools: &'static [Definition],
        load: ProfileLoader,
        write_queue: WriteQueue,
    ) -> Self {
        Self {
            tools,
            load,
            access: watch::Sender::new(None),
            host_hides_its_repeat: AtomicBool::new(false),
            hidden_repeat: Mutex::default(),
            memory: None,
            connections: Connections::default(),
            write_queue,
            wallet_slots: Semaphore::new(MAX_CONCURRENT),
            reading_slots: Arc::new(Semaphore::new(MAX_CONCURRENT)),
        }
    }

    /// Read afresh each time, and never kept.
    pub async fn profile(&self) -> Result<Profile> {
        let _slot = self.wallet_slots.acquire().await;
        let profile = (self.load)().await?;
        self.access.send_if_modified(|known| known.replace(profile.access) != Some(profile.access));
        Ok(profile)
    }

    pub fn tool(&self, name: &str) -> Result<&'static Definition> {
        let unknown =
            || invalid(format!("There is no tool {}. List the tools again.", quoted(name)));
        self.tools.iter().find(|tool| tool.name == name).ok_or_else(unknown)
    }

    pub async fn run(&self, name: &str, given: Value, call_state: Arc<CallState>) -> Outcome {
        let tool = match self.tool(name) {
            Ok(tool) => tool,
            Err(problem) => {
                let answer = Answer::refused(Effect::Reads, vec![problem]);
                return Outcome { answer, held: Held::default() };
            }
        };
        let opened = AssertUnwindSafe(self.open_and_run(tool, given, Arc::clone(&call_state)));
        let answer = tokio::select! {
            answer = opened.catch_unwind() => answer.unwrap_or_else(|cause| Answer::refused(tool.effect, vec![panicked(cause)])),
            problem = call_state.abandoned() => Answer::refused(tool.effect, vec![problem]),
        };
        Outcome { answer, held: call_state.take_held() }
    }

    async fn open_and_run(
        &self,
        tool: &Definition,
        given: Value,
        call_state: Arc<CallState>,
    ) -> Answer {
        let arguments::Fitted { arguments, mut problems } = tool.fit(given);
        let hidden_repeat = self.hidden_repeat.lock().take();
        let mut stop = |problem: Problem| {
            problems.push(problem);
            Answer::refused(tool.effect, std::mem::take(&mut problems))
        };
        // A write tool on a read-only profile says so first, whatever its arguments.
        let profile = if arguments.is_some() || tool.effect != Effect::Reads {
            Some(self.profile().await)
        } else {
            None
        };
        let (arguments, profile) = match (arguments, profile) {
            (_, Some(Ok(profile)))
                if profile.access == Access::ReadOnly && tool.effect != Effect::Reads =>
            {
                return Answer::refused(tool.effect, vec![client::read_only()]);
            }
            (Some(_), Some(Err(problem))) => return stop(problem),
            (Some(arguments), Some(Ok(profile))) => (arguments, profile),
            _ => return Answer::refused(tool.effect, problems),
        };
        let client = match Client::new(&self.connections, profile.destination()) {
            Ok(client) => client.answering_by(call_state.arrived + ANSWER_WITHIN),
            Err(problem) => return stop(problem),
        };
        let is_preview = arguments.get("dry_run") == Some(&Value::Bool(true));
        let (mut _write_lock, mut slot, mut gate) = (None, None, None);
        if let Some(read) = tool.effect.settled_by().filter(|_| !is_preview) {
            let write_lock = match self.write_queue.acquire().await {
                Ok(write_lock) => _write_lock.insert(write_lock),
                Err(problem) => return stop(problem),
            };
            let fingerprint =
                fingerprint(profile.api_base.as_str(), tool.name, &with_lines_as_list(&arguments));
            // A call that is being cancelled must not use up the evidence.
            if let Err(problem) = call_state.check() {
                return stop(problem);
            }
            if hidden_repeat.as_ref() == Some(&fingerprint) {
                call_state.place_marker_if_over_ssh(write_lock.folder, &fingerprint);
                return stop(not_repeated(MissedAnswer::CutOff, tool.name, read));
            }
            if let Some(evidence) =
                take_missed_answer(write_lock.folder, &fingerprint, call_state.arrived)
            {
                call_state.place_marker_if_over_ssh(write_lock.folder, &fingerprint);
                let is_hidden = evidence == MissedAnswer::CutOff
                    && self.host_hides_its_repeat.load(Ordering::Relaxed);
                *self.hidden_repeat.lock() = is_hidden.then_some(fingerprint);
                return stop(not_repeated(evidence, tool.name, read));
            }
            gate = Some(call_state.gate(write_lock.folder.into(), fingerprint));
        } else {
            slot = Arc::clone(&self.reading_slots).acquire_owned().await.ok();
        }
        call_state.start_reading(slot);
        let (notes, mut ledger) = (&call_state.notes, Ledger::default());
        problems.into_iter().for_each(|problem| notes.refuse(problem));
        let call = Call {
            notes: notes.clone(),
            default_list: profile.default_list.map(Id::stored),
            arguments: tool.optional_arguments(),
            names_seen: arguments.get(NAMES_SEEN).and_then(Value::as_str).map(str::to_owned),
            words: arguments::words_in(&arguments),
            memory: self.memory.as_ref(),
            ..Call::default()
        };
        let grocy = Loader::new(&client, &call);
        drop(profile);
        let executor = Executor { client: &client, gate, ledger: &mut ledger };
        let ran = AssertUnwindSafe(work(tool, arguments, grocy, executor)).catch_unwind().await;
        call_state.end_writing(ledger.has_written() || ledger.uncertain.is_some());
        let answer = match notes.check(ran.unwrap_or_else(|cause| Err(panicked(cause)))) {
            Some((fields, attachment)) => {
                let warnings = notes.so_far().warnings;
                Answer {
                    attachment,
                    ..Answer::success(tool.effect, is_preview, fields, &ledger, warnings)
                }
            }
            None => {
                let problems = candidates::with_stock(grocy, notes.so_far().problems).await;
                Answer::failure(tool.effect, problems, &ledger)
            }
        };
        let noted = notes.so_far();
        // A refusal stands as it is if Grocy does not answer.
        let lately = read_if(offered_names::are_too_many(&noted), grocy.lately_handled()).await;
        answer.with_matched(noted.matched.clone()).with_names(&noted, &lately.unwrap_or_default())
    }
}

async fn work(
    tool: &Definition,
    mut arguments: Value,
    grocy: Loader<'_>,
    mut executor: Executor<'_>,
) -> Result<(Value, Option<Attachment>)> {
    // Whether this is a preview is for the executor alone.
    arguments.as_object_mut().map(|arguments| arguments.remove("dry_run"));
    let work = (tool.run)(arguments, grocy).await?;
    grocy.call.notes.checked()?;
    match work {
        Work::Answer(fields, attachment) => Ok((fields, attachment)),
        Work::Plan(household, planned) => {
            Ok((executor.run(grocy, *household, planned).await?, None))
        }
    }
}

fn not_repeated(evidence: MissedAnswer, tool: &str, read: &str) -> Problem {
    let message = match evidence {
        MissedAnswer::CutOff => format!(
            "This same call was cut off in mid-write moments ago, so it was not sent again. Some of its lines \
             or steps may be done and others not. Check with {read}, and send only what is missing."
        ),
        MissedAnswer::Slow => format!(
            "This same call has just run for over a minute, and went on writing even if it seemed to time out. \
             So it was not sent again. Check with {read}, and send only what is missing. If it is really meant \
             twice, repeat it."
        ),
    };
    Code::UnknownWriteOutcome.because(message).with("operation", tool).with("check_with", read)
}

/// A panic's own message can hold household data, so only a `Problem` is passed on.
fn panicked(cause: Box<dyn Any + Send>) -> Problem {
    cause
        .downcast()
        .map_or_else(|_| Code::bug("The server hit a bug in this call."), |problem| *problem)
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpListener;

    use serde_json::json;

    use super::*;
    use crate::client::ApiBase;
    use crate::credentials::ApiKey;
    use crate::grocy::Op;
    use crate::plan::{Plan, Planned};
    use crate::tools::WriteTool;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Buggy {
        writes_first: bool,
    }

    impl WriteTool for Buggy {
        const NAME: &'static str = "buggy";
        const EFFECT: Effect = Effect::Adds { settled_by: "history" };
        const DESCRIPTION: &'static str = "Panics.";
        type Answer = ();

        type Data = ();

        async fn load(&self, _: Loader<'_>) -> Result<(crate::model::Household, ())> {
            Ok(Default::default())
        }

        fn plan(&self, _: &mut crate::model::Household, (): ()) -> Result<Planned<()>> {
            assert!(self.writes_first, "a bug in planning");
            let mut plan = Plan::default();
            plan.step(None, "a row", [Op::Delete(&crate::catalog::TASKS, Id::stored(1))]);
            Ok(plan.answer(|_| panic!("a bug in answering")))
        }
    }

    /// Plans until the test lets it go on.
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Slow {}

    static IS_PLANNING: AtomicBool = AtomicBool::new(false);

    impl WriteTool for Slow {
        const NAME: &'static str = "slow";
        const EFFECT: Effect = Effect::Adds { settled_by: "history" };
        const DESCRIPTION: &'static str = "Takes long.";
        type Answer = ();
        type Data = ();

        async fn load(&self, _: Loader<'_>) -> Result<(crate::model::Household, ())> {
            Ok(Default::default())
        }

        fn plan(&self, _: &mut crate::model::Household, (): ()) -> Result<Planned<()>> {
            IS_PLANNING.store(true, Ordering::Relaxed);
            let start = std::time::Instant::now();
            while IS_PLANNING.load(Ordering::Relaxed) && start.elapsed().as_secs() < 20 {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            Ok(Plan::default().answer(|_| ()))
        }
    }

    /// The cancel is seen by the same thread that answers pings and sends progress.
    #[tokio::test]
    async fn a_call_is_cancelled_while_it_plans() {
        static SLOW: [Definition; 1] = [Definition::writing::<Slow>()];
        let call_state = CallState::new(|| IS_PLANNING.load(Ordering::Relaxed));
        let folder = tempfile::tempdir().unwrap();
        let answer =
            runner_of(&SLOW, &folder).run("slow", json!({}), Arc::clone(&call_state)).await.answer;
        IS_PLANNING.store(false, Ordering::Relaxed);
        assert_eq!(
            (&answer.json["code"], &answer.json["changed"]),
            (&json!("BUSY"), &json!(false))
        );
        assert_eq!(call_state.notes.progress(), "Working it out");
    }

    /// Acknowledges one request and then stops listening, so a repeat could not succeed.
    fn answering_once() -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
        });
        address
    }

    fn runner_of(tools: &'static [Definition], folder: &tempfile::TempDir) -> Runner {
        let profile = Profile {
            access: Access::Full,
            ..Profile::new(ApiBase::parse(&answering_once()).unwrap(), ApiKey::new("k").unwrap())
        };
        Runner::with(
            tools,
            Box::new(move || std::future::ready(Ok(profile.clone())).boxed()),
            WriteQueue::new(folder.path().into()),
        )
    }

    #[tokio::test]
    async fn a_panic_gets_an_answer_that_says_what_was_written() {
        static BUGGY: [Definition; 1] = [Definition::writing::<Buggy>()];
        let folder = tempfile::tempdir().unwrap();
        let runner = runner_of(&BUGGY, &folder);
        // The second call also shows that the first one released the write lock.
        for (writes_first, changed) in [(false, json!(false)), (true, json!("partly"))] {
            let answer = runner
                .run("buggy", json!({"writes_first": writes_first}), CallState::new(|| false))
                .await
                .answer;
            assert!(answer.is_error());
            assert_eq!(
                (&answer.json["code"], &answer.json["changed"]),
                (&json!("INTERNAL"), &changed)
            );
        }
    }
}
