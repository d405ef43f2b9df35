//! The point of no return in a call: before its first write it can be called off, after it never.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::write_turn::Marker;
use crate::plan::WriteGate;
use crate::problem::{Code, Problem, Result};

const POLL: Duration = Duration::from_millis(25);

pub struct Course {
    is_called_off: Box<dyn Fn() -> bool + Send + Sync>,
    has_begun: AtomicBool,
    marker: Mutex<Option<Marker>>,
}

impl Course {
    pub fn new(is_called_off: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self {
            is_called_off: Box::new(is_called_off),
            has_begun: AtomicBool::new(false),
            marker: Mutex::default(),
        }
    }

    pub fn check(&self) -> Result<()> {
        if !self.has_begun.load(Ordering::Relaxed) && (self.is_called_off)() {
            return Err(Code::Busy.because(
                "The call was cancelled, or the server is stopping. Nothing was written.",
            ));
        }
        Ok(())
    }

    /// Ready if the call is called off while it still only waits or reads.
    pub async fn abandoned(&self) -> Problem {
        loop {
            tokio::time::sleep(POLL).await;
            if let Err(problem) = self.check() {
                return problem;
            }
        }
    }

    pub fn gate(
        self: Arc<Self>,
        folder: Option<PathBuf>,
        fingerprint: String,
    ) -> Box<dyn WriteGate> {
        Box::new(Gate { course: self, folder, fingerprint })
    }

    pub fn take_marker(&self) -> Option<Marker> {
        self.marker.lock().take()
    }
}

struct Gate {
    course: Arc<Course>,
    folder: Option<PathBuf>,
    fingerprint: String,
}

impl WriteGate for Gate {
    fn before_step(&self, _: usize, _: usize) -> Result<()> {
        self.course.check()
    }

    /// Places the marker before the first write, and renews it before each further one.
    fn before_write(&self) -> Result<()> {
        self.course.check()?;
        let mut marker = self.course.marker.lock();
        match (&*marker, &self.folder) {
            (Some(marker), _) => marker.renew(),
            (None, Some(folder)) => *marker = Some(Marker::place(folder, &self.fingerprint)?),
            (None, None) => {}
        }
        self.course.has_begun.store(true, Ordering::Relaxed);
        Ok(())
    }
}
