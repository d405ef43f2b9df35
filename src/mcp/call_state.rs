//! The state of one running call. Before its first write, a call can be cancelled. After that, only
//! the time limit stops it, and only between two steps.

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
/// Reading back, and waiting for a merge, end this long after the call's arrival.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(285);

pub struct CallState {
    pub arrived: Instant,
    pub notes: Diagnostics,
    is_cancelled: Box<dyn Fn() -> bool + Send + Sync>,
    is_waiting: AtomicBool,
    has_started_writing: AtomicBool,
    held: Mutex<Held>,
}

/// What a call keeps until its reply has been flushed.
#[derive(Default)]
pub struct Held {
    marker: Option<Marker>,
    /// Stops further files from being fetched until the host has read the earlier ones.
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

impl CallState {
    pub fn new(is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Self> {
        let notes = Diagnostics::default();
        notes.report_progress("Waiting for the wallet or for earlier calls");
        Arc::new(Self {
            arrived: Instant::now(),
            notes,
            is_cancelled: Box::new(is_cancelled),
            is_waiting: AtomicBool::new(true),
            has_started_writing: AtomicBool::new(false),
            held: Mutex::default(),
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.has_started_writing.load(Ordering::Relaxed) {
            return Ok(());
        }
        if (self.is_cancelled)() {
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
            () if self.has_started_writing.load(Ordering::Relaxed) => {
                Code::OutOfTime.because(format!("A call starts no new step after {limit} seconds."))
            }
            () => Code::OutOfTime.because(format!(
                "The call was still reading from Grocy after {limit} seconds. Nothing was written. Send it again, or ask for less at a time."
            )),
        })
    }

    /// Completes if the call is cancelled or runs out of time before its first write.
    pub(super) async fn abandoned(&self) -> Problem {
        loop {
            tokio::time::sleep(POLL).await;
            if let Err(problem) = self.check() {
                return problem;
            }
        }
    }

    /// A writing call passes no slot, since it holds the write lock instead.
    pub(super) fn start_reading(&self, slot: Option<OwnedSemaphorePermit>) {
        self.held.lock()._reading_slot = slot;
        self.is_waiting.store(false, Ordering::Relaxed);
        self.notes.report_progress("Reading from Grocy");
    }

    pub(super) fn gate(
        self: &Arc<Self>,
        folder: PathBuf,
        fingerprint: String,
    ) -> Box<dyn WriteGate> {
        Box::new(Gate { call_state: Arc::clone(self), folder, fingerprint })
    }

    /// Over SSH, the reply that refuses a repeat can be lost like the first, so it gets a marker too.
    pub(super) fn place_marker_if_over_ssh(&self, folder: &Path, fingerprint: &str) {
        if is_over_ssh() {
            self.held.lock().marker = Marker::place(folder, fingerprint, self.arrived).ok();
        }
    }

    /// Must come before the write lock is released, since a repeat may be waiting for it.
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
    call_state: Arc<CallState>,
    folder: PathBuf,
    fingerprint: String,
}

impl WriteGate for Gate {
    fn before_step(&self, finished: usize, steps: usize) -> Result<()> {
        self.call_state.notes.report_progress(format!("Step {} of {steps}", finished + 1));
        self.call_state.check_time()
    }

    /// Places the marker before the first write, and renews it before each further one.
    fn before_write(&self) -> Result<()> {
        self.call_state.check()?;
        let marker = &mut self.call_state.held.lock().marker;
        match marker {
            Some(marker) => marker.renew(),
            None => {
                *marker =
                    Some(Marker::place(&self.folder, &self.fingerprint, self.call_state.arrived)?);
            }
        }
        self.call_state.has_started_writing.store(true, Ordering::Relaxed);
        Ok(())
    }
}
