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

use super::course::TIME_BUDGET;
use super::write_turn::unusable;
use crate::problem::Result;

const SUFFIX: &str = ".writing";
const OVER_SSH: &str = ".ssh-";
const REMEMBERED_FOR: Duration = Duration::from_secs(300);
/// The usual time-out of MCP clients. An answer that took longer may have found nobody waiting.
const SLOW: Duration = Duration::from_secs(60);
/// No host gives up this soon, so identical calls this close together are each meant.
const SENT_TOGETHER: Duration = Duration::from_secs(5);

/// Locked for as long as its call lives. Dropped without [`Marker::release`], it stays as evidence.
pub struct Marker {
    path: PathBuf,
    lock: File,
    arrived: Instant,
}

/// Why the earlier call's answer may have been missed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    CutOff,
    Slow,
}

/// A marker's content. That of a call that was cut off is empty at first.
#[derive(Default, Serialize, Deserialize)]
struct Trace {
    /// When the call arrived, if it ran to its end.
    slow_since: Option<SystemTime>,
    /// When a repeat was stopped. Whoever sends the call after that has been warned.
    warned: Option<SystemTime>,
}

impl Trace {
    fn read(path: &Path) -> Self {
        serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
    }

    fn write(&self, path: &Path) -> std::io::Result<()> {
        std::fs::write(path, serde_json::to_vec(self)?)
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

pub fn is_over_ssh() -> bool {
    std::env::var_os("SSH_CONNECTION").is_some()
}

fn own_ssh_tag() -> String {
    format!("{OVER_SSH}{}.", std::process::id())
}

/// Other processes read the markers too, so these hold the time of day.
fn on_the_wall(moment: Instant) -> SystemTime {
    SystemTime::now() - moment.elapsed()
}

/// What stops the call that arrived then, if anything. Only during a write turn.
pub fn take_evidence(folder: &Path, fingerprint: &str, arrived: Instant) -> Option<Evidence> {
    let (sent, mut found) = (on_the_wall(arrived), None);
    for file in std::fs::read_dir(folder).ok()?.flatten() {
        let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
        // Counted up to the call's arrival, since its wait says nothing about why it was sent.
        let age = file.metadata().and_then(|metadata| metadata.modified()).ok();
        let age = age.and_then(|renewed| sent.duration_since(renewed).ok()).unwrap_or_default();
        // A call that is still waiting may have arrived a whole budget before this one.
        let is_useless = age >= REMEMBERED_FOR + TIME_BUDGET;
        let is_recent_twin = name.starts_with(fingerprint) && age < REMEMBERED_FOR;
        // A living call holds its marker's lock, and removes the file before it lets go.
        let is_unheld = || File::open(&path).is_ok_and(|marker| marker.try_lock().is_ok());
        // A server whose link has died lives on until sshd notices.
        let is_abandoned =
            || (name.contains(OVER_SSH) && !name.contains(&own_ssh_tag())) || is_unheld();
        if !(name.ends_with(SUFFIX) && (is_useless || is_recent_twin) && is_abandoned()) {
            continue;
        }
        let mut trace = Trace::read(&path);
        if is_useless || trace.warned.is_some_and(|warned| warned < sent) {
            let _ = std::fs::remove_file(&path);
        } else if trace.slow_since.is_none_or(|first| first + SENT_TOGETHER < sent) {
            found = Some(trace.slow_since.map_or(Evidence::CutOff, |_| Evidence::Slow));
            // A warning that is slow in coming may be missed like the first answer.
            trace.warned = trace.warned.or((arrived.elapsed() <= SLOW).then(SystemTime::now));
            if trace.write(&path).is_err() {
                let _ = std::fs::remove_file(&path);
            }
        }
    }
    found
}

impl Marker {
    /// Only during a write turn, so that nobody sees the file before it is locked.
    pub fn place(folder: &Path, fingerprint: &str, arrived: Instant) -> Result<Self> {
        let tag = if is_over_ssh() { own_ssh_tag() } else { String::new() };
        let file = tempfile::Builder::new()
            .prefix(&format!("{fingerprint}{tag}"))
            .suffix(SUFFIX)
            .tempfile_in(folder)
            .map_err(unusable)?;
        file.as_file().lock().map_err(unusable)?;
        let (lock, path) = file.keep().map_err(|failed| unusable(failed.error))?;
        Ok(Self { path, lock, arrived })
    }

    /// Its age must count from the death, however long the call had been writing.
    pub fn renew(&self) {
        let _ = self.lock.set_modified(SystemTime::now());
    }

    pub fn is_slow(&self) -> bool {
        self.arrived.elapsed() > SLOW
    }

    /// For a call that ran to its end. That of a slow one stays.
    pub fn release(self) {
        if self.is_slow() {
            let trace = Trace { slow_since: Some(on_the_wall(self.arrived)), warned: None };
            // If this fails, it reads as cut off, which stops a repeat as well.
            let _ = trace.write(&self.path);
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
        let stops = |call| take_evidence(folder.path(), call, Instant::now()).is_some();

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
        marker.lock.set_modified(on_the_wall(arrived) - Duration::from_secs(200)).unwrap();
        drop(marker);
        assert_eq!(take_evidence(folder.path(), "bb", Instant::now()), None);
        assert_eq!(take_evidence(folder.path(), "aa", Instant::now()), None);
        assert_eq!(take_evidence(folder.path(), "aa", arrived), Some(Evidence::CutOff));
    }
}
