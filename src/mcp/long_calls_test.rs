//! The time budget and the repeat guard, on a paused clock that only Grocy's replies move.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::write_lock::WriteQueue;
use super::{CallState, Runner};
use crate::catalog::TASKS;
use crate::client::ApiBase;
use crate::credentials::{Access, ApiKey, Profile};
use crate::grocy::{Loader, Op, Row};
use crate::model::Household;
use crate::plan::{Plan, Planned};
use crate::problem::Result;
use crate::tools::{Definition, Effect, WriteTool};
use crate::values::Id;

/// Reads that often, and then takes a step of two writes for each line.
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Batch {
    reads: usize,
    lines: usize,
}

impl WriteTool for Batch {
    const NAME: &'static str = "batch";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Deletes tasks.";
    type Answer = Value;

    type Data = ();

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, ())> {
        for _ in 0..self.reads {
            grocy.first::<Row>(TASKS.rows()).await?;
        }
        Ok(Default::default())
    }

    fn plan(&self, _: &mut Household, (): ()) -> Result<Planned<Value>> {
        let mut plan = Plan::default();
        for line in 1..=self.lines {
            let delete = |id| Op::Delete(&TASKS, Id::stored(id as i64));
            plan.step(Some(line), "tasks", [2 * line, 2 * line + 1].map(delete));
        }
        Ok(plan.answer(|_| json!({})))
    }
}

struct Scene {
    runner: Runner,
    writes: Arc<Mutex<usize>>,
    start: Instant,
    _runtime_folder: tempfile::TempDir,
    /// A blocking task keeps a paused clock from jumping ahead while a socket is awaited.
    _brake: oneshot::Sender<()>,
}

impl Scene {
    /// A Grocy without rows that takes that long over each request, and a wallet that hangs or not.
    fn new(seconds_a_request: u64, wallet_hangs: bool) -> Self {
        static TOOLS: [Definition; 1] = [Definition::writing::<Batch>()];
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let base = ApiBase::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        let (requests, mut received) = mpsc::unbounded_channel();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(std::io::Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let _ = requests.send((head.concat().starts_with("DELETE"), stream));
            }
        });
        let writes = Arc::new(Mutex::new(0));
        let counted = Arc::clone(&writes);
        tokio::spawn(async move {
            while let Some((is_write, mut stream)) = received.recv().await {
                *counted.lock() += usize::from(is_write);
                for _ in 0..seconds_a_request {
                    tokio::time::advance(Duration::from_secs(1)).await;
                }
                let (status, body) = if is_write { (204, "") } else { (200, "[]") };
                let _ = write!(stream, "HTTP/1.1 {status} OK\r\nconnection: close\r\n\r\n{body}");
            }
        });
        let (brake, released) = oneshot::channel();
        if !wallet_hangs {
            tokio::task::spawn_blocking(|| released.blocking_recv());
        }
        let profile =
            Profile { access: Access::Full, ..Profile::new(base, ApiKey::new("k").unwrap()) };
        let load = move || match wallet_hangs {
            true => std::future::pending().boxed(),
            false => std::future::ready(Ok(profile.clone())).boxed(),
        };
        let folder = tempfile::tempdir().unwrap();
        Self {
            runner: Runner::with(
                &TOOLS,
                Box::new(load),
                WriteQueue::new(folder.path().join(crate::PROGRAM)),
            ),
            writes,
            start: Instant::now(),
            _runtime_folder: folder,
            _brake: brake,
        }
    }

    /// Sends the call at that second, or at once if that has passed.
    async fn call(&self, second: u64, reads: usize, lines: usize) -> Value {
        if second > self.start.elapsed().as_secs() {
            tokio::time::sleep_until(self.start + Duration::from_secs(second)).await;
        }
        let given = json!({"reads": reads, "lines": lines});
        let outcome = self.runner.run("batch", given, CallState::new(|| false)).await;
        // The reply takes a moment to flush, in which the next call takes the write lock.
        tokio::task::yield_now().await;
        outcome.held.release();
        outcome.answer.json
    }

    fn writes(&self) -> usize {
        *self.writes.lock()
    }
}

fn outcome(answer: &Value) -> &str {
    answer.get("code").unwrap_or(&answer["status"]).as_str().unwrap()
}

fn fates(answer: &Value) -> Vec<&str> {
    answer["items"].as_array().unwrap().iter().map(|it| it["fate"].as_str().unwrap()).collect()
}

const STOPPED: &str = "UNKNOWN_WRITE_OUTCOME";

#[tokio::test(start_paused = true)]
async fn a_step_that_was_begun_is_finished_and_no_other_is_started() {
    let scene = Scene::new(25, false);
    // The fifth line starts at 225 s, and its second write at 250 s.
    let answer = scene.call(0, 1, 8).await;
    assert_eq!((outcome(&answer), &answer["changed"]), ("OUT_OF_TIME", &json!("partly")));
    assert_eq!(fates(&answer), [["done"; 5].as_slice(), &["not_tried"; 3]].concat());
    assert!(
        answer["message"]
            .as_str()
            .unwrap()
            .contains("Not tried: items 6 to 8. Done: items 1 to 5."),
        "{answer}"
    );
    assert_eq!(scene.writes(), 10);
    assert_eq!(outcome(&scene.call(0, 1, 8).await), STOPPED);
    assert_eq!(outcome(&scene.call(0, 1, 3).await), "done");
}

#[tokio::test(start_paused = true)]
async fn waiting_for_the_turn_counts() {
    let scene = Scene::new(25, false);
    let (first, second, third) =
        tokio::join!(scene.call(0, 0, 4), scene.call(0, 0, 2), scene.call(0, 0, 1));
    assert_eq!(outcome(&first), "done");
    assert_eq!(fates(&second), ["done", "not_tried"]);
    assert_eq!((outcome(&third), &third["changed"]), ("BUSY", &json!(false)));
    assert_eq!(scene.writes(), 10);
}

#[tokio::test(start_paused = true)]
async fn waiting_for_the_wallet_and_reading_count() {
    for (wallet_hangs, code) in [(true, "BUSY"), (false, "OUT_OF_TIME")] {
        let scene = Scene::new(25, wallet_hangs);
        let answer = scene.call(0, 20, 1).await;
        assert_eq!((outcome(&answer), &answer["changed"]), (code, &json!(false)));
        assert!((240..=250).contains(&scene.start.elapsed().as_secs()) && scene.writes() == 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_readback_that_would_outlast_the_host_is_given_up() {
    let scene = Scene::new(28, false);
    let answer = scene.call(0, 0, 5).await;
    assert_eq!((outcome(&answer), &answer["verified"]), ("done", &json!(false)));
    assert!(scene.start.elapsed().as_secs() < 300);
}

#[tokio::test(start_paused = true)]
async fn only_a_call_that_took_over_a_minute_stops_its_repeat_and_only_once() {
    for (seconds_a_request, expected) in [(19, "done"), (21, STOPPED)] {
        let scene = Scene::new(seconds_a_request, false);
        for expected in ["done", expected, "done"] {
            assert_eq!(outcome(&scene.call(0, 0, 1).await), expected);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn every_repeat_that_arrives_while_the_first_still_runs_is_stopped() {
    let scene = Scene::new(20, false);
    let answers =
        futures_util::future::join_all([0, 130, 160].map(|at| scene.call(at, 0, 4))).await;
    assert_eq!(answers.iter().map(outcome).collect::<Vec<_>>(), ["done", STOPPED, STOPPED]);
    assert_eq!(scene.writes(), 8);
    assert_eq!(outcome(&scene.call(0, 0, 4).await), "done");
}

#[tokio::test(start_paused = true)]
async fn a_stop_that_the_host_may_have_missed_too_is_made_again() {
    let scene = Scene::new(20, false);
    let (first, repeat) = tokio::join!(scene.call(0, 0, 4), scene.call(60, 0, 4));
    assert_eq!([outcome(&first), outcome(&repeat)], ["done", STOPPED]);
    for expected in [STOPPED, "done"] {
        assert_eq!(outcome(&scene.call(0, 0, 4).await), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn identical_calls_that_are_sent_together_are_no_repeats() {
    let scene = Scene::new(21, false);
    let answers = futures_util::future::join_all([0; 3].map(|at| scene.call(at, 0, 1))).await;
    assert_eq!(answers.iter().map(outcome).collect::<Vec<_>>(), ["done"; 3]);
}
