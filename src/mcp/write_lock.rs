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
    folder: PathBuf,
}

/// Held from a writing call's first read until it has its answer.
pub struct WriteLock<'a> {
    _in_process: MutexGuard<'a, ()>,
    _between_processes: File,
    pub folder: &'a Path,
}

pub fn lock_folder_problem(_: std::io::Error) -> Problem {
    Code::Internal.because("The write lock cannot be used. Check the owner and the free space of $XDG_RUNTIME_DIR, or without that of ~/.local/state.")
}

/// A system service has no runtime folder, but it has a home.
pub fn lock_folder() -> PathBuf {
    let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let in_home = || std::env::home_dir().unwrap_or_else(|| "/".into()).join(".local/state");
    let parent = runtime.filter(|it| it.is_absolute() && it.is_dir()).unwrap_or_else(in_home);
    parent.join(crate::PROGRAM)
}

impl WriteQueue {
    pub fn new(folder: PathBuf) -> Self {
        Self { in_process: Mutex::new(()), folder }
    }

    pub async fn acquire(&self) -> Result<WriteLock<'_>> {
        Ok(WriteLock {
            _in_process: self.in_process.lock().await,
            _between_processes: lock_in(&self.folder).await?,
            folder: &self.folder,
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
