//! One writer at a time, and a marker that outlives a writer who dies.
//!
//! Grocy loses updates that arrive in parallel. And some hosts restart a server that died and send
//! its call again, which would book it twice.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, sleep};

use crate::private_files;
use crate::problem::{Code, Problem, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(5);
const REMEMBERED_FOR: Duration = Duration::from_secs(300);
const MARKER_SUFFIX: &str = ".writing";

pub struct WriteTurns {
    in_process: Mutex<()>,
    /// Without a runtime folder there is no lock between processes and no marker.
    folder: Option<PathBuf>,
}

pub struct Turn<'a> {
    _in_process: MutexGuard<'a, ()>,
    _between_processes: Option<File>,
    pub folder: Option<PathBuf>,
}

/// Locked for as long as its call lives. Dropped without [`Marker::release`], it stays as evidence.
pub struct Marker {
    path: PathBuf,
    lock: File,
}

fn unusable(_: std::io::Error) -> Problem {
    Code::Internal.because("The write lock under $XDG_RUNTIME_DIR cannot be used. Check that folder's owner and free space.")
}

impl WriteTurns {
    pub fn new(runtime_folder: Option<PathBuf>) -> Self {
        let folder = runtime_folder.filter(|folder| folder.is_absolute() && folder.is_dir());
        Self {
            in_process: Mutex::new(()),
            folder: folder.map(|folder| folder.join(crate::PROGRAM)),
        }
    }

    pub async fn wait(&self) -> Result<Turn<'_>> {
        let in_process = self.in_process.lock().await;
        let between_processes = match &self.folder {
            Some(folder) => Some(lock_in(folder).await?),
            None => None,
        };
        Ok(Turn {
            _in_process: in_process,
            _between_processes: between_processes,
            folder: self.folder.clone(),
        })
    }
}

/// Polls, because a thread that blocks on the lock could not be called back at shutdown.
async fn lock_in(folder: &Path) -> Result<File> {
    private_files::create_folder(folder).map_err(unusable)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join("write.lock"))
        .map_err(unusable)?;
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => sleep(POLL).await,
            Err(TryLockError::WouldBlock) => {
                return Err(Code::Busy.because(
                    "Another process has been writing to Grocy for two minutes. Try again later.",
                ));
            }
        }
    }
}

/// Holds no household data.
pub fn fingerprint(api_base: &str, tool: &str, arguments: &Value) -> String {
    let digest = Sha256::new()
        .chain_update(format!("{api_base}\n{tool}\n"))
        .chain_update(arguments.to_string())
        .finalize();
    digest.iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

impl Turn<'_> {
    /// Whether the same call was cut off in mid-write a short while ago. True only once.
    pub fn take_evidence_of(&self, fingerprint: &str) -> bool {
        let files = self
            .folder
            .iter()
            .filter_map(|folder| std::fs::read_dir(folder).ok())
            .flatten()
            .flatten();
        let mut found = false;
        for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(MARKER_SUFFIX))
        {
            let age = file
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            let is_recent = age.is_none_or(|age| age < REMEMBERED_FOR);
            if is_recent && !file.file_name().to_string_lossy().starts_with(fingerprint) {
                continue;
            }
            // A living call holds its marker's lock, and removes the file before it lets go.
            let is_abandoned = File::open(file.path())
                .is_ok_and(|marker| marker.try_lock().is_ok())
                && std::fs::remove_file(file.path()).is_ok();
            found |= is_abandoned && is_recent;
        }
        found
    }
}

impl Marker {
    /// Only during a [`Turn`], so that nobody sees the file before it is locked.
    pub fn place(folder: &Path, fingerprint: &str) -> Result<Self> {
        let file = tempfile::Builder::new()
            .prefix(fingerprint)
            .suffix(MARKER_SUFFIX)
            .tempfile_in(folder)
            .map_err(unusable)?;
        file.as_file().lock().map_err(unusable)?;
        let (lock, path) = file.keep().map_err(|failed| unusable(failed.error))?;
        Ok(Self { path, lock })
    }

    /// Its age must count from the death, however long the call had been writing.
    pub fn renew(&self) {
        let _ = self.lock.set_modified(std::time::SystemTime::now());
    }

    /// For when the reply has been flushed.
    pub fn release(self) {
        // If this fails, an identical call is held back once: the safe side.
        let _ = std::fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_recent_abandoned_marker_of_the_same_call_counts_and_only_once() {
        let runtime = tempfile::tempdir().unwrap();
        let turns = WriteTurns::new(Some(runtime.path().into()));
        let turn = turns.wait().await.unwrap();
        let place = |call| Marker::place(turn.folder.as_ref().unwrap(), call).unwrap();

        let living = place("aa");
        assert!(!turn.take_evidence_of("aa"));
        living.release();
        assert!(!turn.take_evidence_of("aa"));

        drop(place("aa"));
        assert!(!turn.take_evidence_of("bb"));
        assert!(turn.take_evidence_of("aa"));
        assert!(!turn.take_evidence_of("aa"));

        let old = place("aa");
        old.lock.set_modified(std::time::SystemTime::now() - REMEMBERED_FOR * 2).unwrap();
        drop(old);
        assert!(!turn.take_evidence_of("aa"));
    }
}
