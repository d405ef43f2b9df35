//! A file that outlives a write whose answer the host may have missed, and so stops a repeat of it.
//!
//! Some hosts restart a server that died and send its call again. Others give up on a slow call
//! without saying so, and the model sends it again.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::time::Instant;

use super::call_state::TIME_BUDGET;
use super::write_lock::lock_folder_problem;
use crate::problem::Result;

const SUFFIX: &str = ".writing";
const OVER_SSH: &str = ".ssh-";
const REMEMBERED_FOR: Duration = Duration::from_secs(300);
/// The usual time-out of MCP clients. An answer that took longer may have found nobody waiting.
const SLOW: Duration = Duration::from_secs(60);
/// No host gives up this soon, so identical calls this close together are each meant.
const SENT_TOGETHER: Duration = Duration::from_secs(5);

/// The file is locked while its call runs, and stays on disk unless [`Marker::release`] is called.
pub struct Marker {
    path: PathBuf,
    lock: File,
    arrived: Instant,
}

/// Why the earlier call's answer may have been missed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissedAnswer {
    CutOff,
    Slow,
}

/// A marker's content. The file starts empty, which reads as a call that was cut off.
#[derive(Default, Serialize, Deserialize)]
struct MarkerContent {
    /// When the call arrived, if it ran to its end.
    slow_since: Option<SystemTime>,
    /// When a repeat was stopped. Whoever sends the call after that has been warned.
    warned: Option<SystemTime>,
}

impl MarkerContent {
    fn read(path: &Path) -> Self {
        serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
    }

    fn write(&self, path: &Path) -> std::io::Result<()> {
        std::fs::write(path, serde_json::to_vec(self)?)
    }
}

/// Identifies a call by a hash, so that a marker holds no household data.
pub fn fingerprint(api_base: &str, tool: &str, arguments: &Value) -> String {
    let digest = Sha256::new()
        .chain_update(format!("{api_base}\n{tool}\n"))
        .chain_update(arguments.to_string())
        .finalize();
    digest.iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

pub fn is_over_ssh() -> bool {
    std::env::var_os("SSH_CONNECTION").is_some()
}

fn own_ssh_tag() -> String {
    format!("{OVER_SSH}{}.", std::process::id())
}

/// Other processes read the markers too, so markers hold wall-clock time.
fn wall_clock_time(moment: Instant) -> SystemTime {
    SystemTime::now() - moment.elapsed()
}

/// Looks for an identical call whose answer the host may have missed. Hold the write lock.
pub fn take_missed_answer(
    folder: &Path,
    fingerprint: &str,
    arrived: Instant,
) -> Option<MissedAnswer> {
    let (sent, mut found) = (wall_clock_time(arrived), None);
    for file in std::fs::read_dir(folder).ok()?.flatten() {
        let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
        // The age is measured at the call's arrival, so that waiting does not expire a marker.
        let age = file.metadata().and_then(|metadata| metadata.modified()).ok();
        let age = age.and_then(|renewed| sent.duration_since(renewed).ok()).unwrap_or_default();
        // A call that is still waiting may have arrived up to `TIME_BUDGET` before this one.
        let is_expired = age >= REMEMBERED_FOR + TIME_BUDGET;
        let is_recent_same_call = name.starts_with(fingerprint) && age < REMEMBERED_FOR;
        // A running call holds its marker's lock, and removes the file before unlocking it.
        let is_unlocked = || File::open(&path).is_ok_and(|marker| marker.try_lock().is_ok());
        // A server whose SSH connection broke keeps running, and its lock, until sshd notices.
        let is_abandoned =
            || (name.contains(OVER_SSH) && !name.contains(&own_ssh_tag())) || is_unlocked();
        if !(name.ends_with(SUFFIX) && (is_expired || is_recent_same_call) && is_abandoned()) {
            continue;
        }
        let mut content = MarkerContent::read(&path);
        if is_expired || content.warned.is_some_and(|warned| warned < sent) {
            let _ = std::fs::remove_file(&path);
        } else if content.slow_since.is_none_or(|first| first + SENT_TOGETHER < sent) {
            found = Some(content.slow_since.map_or(MissedAnswer::CutOff, |_| MissedAnswer::Slow));
            // A warning that is slow in coming may be missed like the first answer.
            content.warned = content.warned.or((arrived.elapsed() <= SLOW).then(SystemTime::now));
            if content.write(&path).is_err() {
                let _ = std::fs::remove_file(&path);
            }
        }
    }
    found
}

impl Marker {
    /// Hold the write lock, so that nobody sees the file before it is locked.
    pub fn place(folder: &Path, fingerprint: &str, arrived: Instant) -> Result<Self> {
        let tag = if is_over_ssh() { own_ssh_tag() } else { String::new() };
        let file = tempfile::Builder::new()
            .prefix(&format!("{fingerprint}{tag}"))
            .suffix(SUFFIX)
            .tempfile_in(folder)
            .map_err(lock_folder_problem)?;
        file.as_file().lock().map_err(lock_folder_problem)?;
        let (lock, path) = file.keep().map_err(|failed| lock_folder_problem(failed.error))?;
        Ok(Self { path, lock, arrived })
    }

    /// Resets the marker's age, so that it counts from the last write and not from the first.
    pub fn renew(&self) {
        let _ = self.lock.set_modified(SystemTime::now());
    }

    pub fn is_slow(&self) -> bool {
        self.arrived.elapsed() > SLOW
    }

    /// For a call that ran to its end. A slow call's marker stays, since the host may have given up.
    pub fn release(self) {
        if self.is_slow() {
            let content =
                MarkerContent { slow_since: Some(wall_clock_time(self.arrived)), warned: None };
            // If this fails, it reads as cut off, which stops a repeat as well.
            let _ = content.write(&self.path);
        } else {
            self.remove();
        }
    }

    pub fn remove(self) {
        // If this fails, an identical call is held back once: the safe side.
        let _ = std::fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_recent_abandoned_marker_of_the_same_call_counts_and_only_once() {
        let folder = tempfile::tempdir().unwrap();
        let place = |call| Marker::place(folder.path(), call, Instant::now()).unwrap();
        let stops = |call| take_missed_answer(folder.path(), call, Instant::now()).is_some();

        let living = place("aa");
        assert!(!stops("aa"));
        living.release();
        assert!(!stops("aa"));

        drop(place("aa"));
        assert!(!stops("bb"));
        assert!(stops("aa"));
        assert!(!stops("aa"));

        let old = place("aa");
        old.lock.set_modified(SystemTime::now() - REMEMBERED_FOR * 2).unwrap();
        drop(old);
        assert!(!stops("aa"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[tokio::test(start_paused = true)]
    async fn a_marker_does_not_age_while_the_repeat_waits() {
        let (folder, arrived) = (tempfile::tempdir().unwrap(), Instant::now());
        tokio::time::advance(Duration::from_secs(200)).await;
        let marker = Marker::place(folder.path(), "aa", arrived).unwrap();
        marker.lock.set_modified(wall_clock_time(arrived) - Duration::from_secs(200)).unwrap();
        drop(marker);
        assert_eq!(take_missed_answer(folder.path(), "bb", Instant::now()), None);
        assert_eq!(take_missed_answer(folder.path(), "aa", Instant::now()), None);
        assert_eq!(take_missed_answer(folder.path(), "aa", arrived), Some(MissedAnswer::CutOff));
    }
}
