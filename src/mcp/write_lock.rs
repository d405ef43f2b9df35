//! One writer at a time, since Grocy loses updates that arrive in parallel.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, sleep};

use crate::private_files;
use crate::problem::{Code, Problem, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(5);

/// Hands out the [`WriteLock`] to one call at a time.
pub struct WriteQueue {
    in_process: Mutex<()>,
    /// Without a runtime folder there is no lock between processes and no marker.
    folder: Option<PathBuf>,
}

/// Held from a writing call's first read until it has its answer.
pub struct WriteLock<'a> {
    _in_process: MutexGuard<'a, ()>,
    _between_processes: Option<File>,
    pub folder: Option<PathBuf>,
}

pub fn lock_folder_problem(_: std::io::Error) -> Problem {
    Code::Internal.because("The write lock under $XDG_RUNTIME_DIR cannot be used. Check that folder's owner and free space.")
}

impl WriteQueue {
    pub fn new(runtime_folder: Option<PathBuf>) -> Self {
        let folder = runtime_folder.filter(|folder| folder.is_absolute() && folder.is_dir());
        Self {
            in_process: Mutex::new(()),
            folder: folder.map(|folder| folder.join(crate::PROGRAM)),
        }
    }

    pub async fn acquire(&self) -> Result<WriteLock<'_>> {
        let in_process = self.in_process.lock().await;
        let between_processes = match &self.folder {
            Some(folder) => Some(lock_in(folder).await?),
            None => None,
        };
        Ok(WriteLock {
            _in_process: in_process,
            _between_processes: between_processes,
            folder: self.folder.clone(),
        })
    }
}

/// Polls, because a thread that blocks on the lock could not be interrupted at shutdown.
async fn lock_in(folder: &Path) -> Result<File> {
    private_files::create_folder(folder).map_err(lock_folder_problem)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join("write.lock"))
        .map_err(lock_folder_problem)?;
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(lock_folder_problem(error)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => sleep(POLL).await,
            Err(TryLockError::WouldBlock) => {
                return Err(Code::Busy.because(
                    "Another process has been writing to Grocy for two minutes. Try again later.",
                ));
            }
        }
    }
}
