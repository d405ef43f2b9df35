//! The requests that have been read and whose replies are not flushed yet. Their number is bounded,
//! so a host that stops reading holds up its own requests rather than filling the memory.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::RequestId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::course::Held;
use super::marker::Marker;

/// More than the calls that may wait, so that a call beyond those is still read, and told so.
const MOST: usize = 320;

pub struct Unanswered {
    seats: Arc<Semaphore>,
    requests: Mutex<HashMap<RequestId, Seat>>,
}

/// Dropped, it leaves the call's marker as evidence.
pub struct Seat {
    _permit: Option<OwnedSemaphorePermit>,
    held: Vec<Held>,
}

impl Seat {
    pub fn into_markers(self) -> Vec<Marker> {
        self.held.into_iter().filter_map(Held::into_marker).collect()
    }
}

impl Default for Unanswered {
    fn default() -> Self {
        Self { seats: Arc::new(Semaphore::new(MOST)), requests: Mutex::default() }
    }
}

impl Unanswered {
    /// Waits for a free seat.
    pub async fn admit(&self, id: RequestId) {
        let _permit = Arc::clone(&self.seats).acquire_owned().await.ok();
        self.requests.lock().entry(id).or_insert(Seat { _permit, held: Vec::new() });
    }

    /// The reply to a cancelled call is discarded, so its marker stays behind as after a death.
    pub fn hold(&self, id: &RequestId, held: Held) {
        if let Some(seat) = self.requests.lock().get_mut(id) {
            seat.held.push(held);
        }
    }

    pub fn take(&self, id: &RequestId) -> Option<Seat> {
        self.requests.lock().remove(id)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_request_beyond_the_bound_waits_until_a_reply_is_flushed() {
        let unanswered = Unanswered::default();
        let is_admitted = |id| unanswered.admit(RequestId::Number(id)).now_or_never().is_some();
        assert_eq!((0..1000).filter(|id| is_admitted(*id)).count(), MOST);
        let on_its_way = unanswered.take(&RequestId::Number(0)).unwrap();
        assert!(!is_admitted(1000));
        drop(on_its_way);
        assert!(is_admitted(1000) && !is_admitted(1001));
    }
}
