//! The course of one call: before its first write it can be called off, after it only stopped
//! between two steps, and only by the clock.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

use super::marker::{Marker, is_over_ssh};
use crate::diagnostics::Diagnostics;
use crate::plan::WriteGate;
use crate::problem::{Code, Problem, Result};

const POLL: Duration = Duration::from_millis(25);
/// No step starts later than this after the call's arrival. Hermes gives up after 300 s.
pub const TIME_BUDGET: Duration = Duration::from_secs(240);
/// The readback, and the wait for a merge, end by then.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(285);

pub struct Course {
    pub arrived: Instant,
    pub notes: Diagnostics,
    is_called_off: Box<dyn Fn() -> bool + Send + Sync>,
    is_waiting: AtomicBool,
    has_begun: AtomicBool,
    held: Mutex<Held>,
}

/// What a call keeps until its reply has been flushed.
#[derive(Default)]
pub struct Held {
    marker: Option<Marker>,
    /// So that no more files are fetched while the host has not taken the earlier ones.
    _reading_slot: Option<OwnedSemaphorePermit>,
}

impl Held {
    pub fn release(self) {
        self.marker.into_iter().for_each(Marker::release);
    }

    pub(super) fn into_marker(self) -> Option<Marker> {
        self.marker
    }
}

impl Course {
    pub fn new(is_called_off: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Self> {
        let notes = Diagnostics::default();
        notes.report_progress("Waiting for the wallet or for earlier calls");
        Arc::new(Self {
            arrived: Instant::now(),
            notes,
            is_called_off: Box::new(is_called_off),
            is_waiting: AtomicBool::new(true),
            has_begun: AtomicBool::new(false),
            held: Mutex::default(),
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.has_begun.load(Ordering::Relaxed) {
            return Ok(());
        }
        if (self.is_called_off)() {
            return Err(Code::Busy.because(
                "The call was cancelled, or the server is stopping. Nothing was written.",
            ));
        }
        self.check_time()
    }

    fn check_time(&self) -> Result<()> {
        let limit = TIME_BUDGET.as_secs();
        Err(match () {
            () if self.arrived.elapsed() < TIME_BUDGET => return Ok(()),
            () if self.is_waiting.load(Ordering::Relaxed) => Code::Busy.because(format!(
                "The call waited {limit} seconds for the wallet or for earlier calls. Nothing was written. Send it again."
            )),
            () if self.has_begun.load(Ordering::Relaxed) => {
                Code::OutOfTime.because(format!("A call starts no new step after {limit} seconds."))
            }
            () => Code::OutOfTime.because(format!(
                "The call was still reading from Grocy after {limit} seconds. Nothing was written. Send it again, or ask for less at a time."
            )),
        })
    }

    /// Ready if the call is called off, or its time is up, while it still only waits or reads.
    pub(super) async fn abandoned(&self) -> Problem {
        loop {
            tokio::time::sleep(POLL).await;
            if let Err(problem) = self.check() {
                return problem;
            }
        }
    }

    /// A write has its turn instead of a slot.
    pub(super) fn start_reading(&self, slot: Option<OwnedSemaphorePermit>) {
        self.held.lock()._reading_slot = slot;
        self.is_waiting.store(false, Ordering::Relaxed);
        self.notes.report_progress("Reading from Grocy");
    }

    pub(super) fn gate(
        self: &Arc<Self>,
        folder: Option<PathBuf>,
        fingerprint: String,
    ) -> Box<dyn WriteGate> {
        Box::new(Gate { course: Arc::clone(self), folder, fingerprint })
    }

    /// Over SSH the refusal of a repeat can be lost like the first reply, so it has a marker too.
    pub(super) fn keep_until_heard(&self, folder: Option<&Path>, fingerprint: &str) {
        if let Some(folder) = folder.filter(|_| is_over_ssh()) {
            self.held.lock().marker = Marker::place(folder, fingerprint, self.arrived).ok();
        }
    }

    /// Must come before the turn is given up, since a repeat may be next in line.
    pub(super) fn end_writing(&self, may_have_written: bool) {
        match self.held.lock().marker.take_if(|marker| !may_have_written || marker.is_slow()) {
            Some(marker) if may_have_written => marker.release(),
            Some(marker) => marker.remove(),
            None => {}
        }
    }

    pub(super) fn take_held(&self) -> Held {
        std::mem::take(&mut self.held.lock())
    }
}

struct Gate {
    course: Arc<Course>,
    folder: Option<PathBuf>,
    fingerprint: String,
}

impl WriteGate for Gate {
    fn before_step(&self, finished: usize, steps: usize) -> Result<()> {
        self.course.notes.report_progress(format!("Step {} of {steps}", finished + 1));
        self.course.check_time()
    }

    /// Places the marker before the first write, and renews it before each further one.
    fn before_write(&self) -> Result<()> {
        self.course.check()?;
        let marker = &mut self.course.held.lock().marker;
        match (&*marker, &self.folder) {
            (Some(marker), _) => marker.renew(),
            (None, Some(folder)) => {
                *marker = Some(Marker::place(folder, &self.fingerprint, self.course.arrived)?);
            }
            (None, None) => {}
        }
        self.course.has_begun.store(true, Ordering::Relaxed);
        Ok(())
    }
}
