//! Requests in flight are limited. Each counts until its reply is written, so a host that stops
//! reading cannot grow our memory.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::RequestId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::call_state::Held;
use super::marker::Marker;

/// Larger than the server's queue, so that a call beyond the queue is still read and gets `BUSY`.
const MAX_IN_FLIGHT: usize = 320;

pub struct InFlight {
    slots: Arc<Semaphore>,
    requests: Mutex<HashMap<RequestId, Permit>>,
}

/// Dropping it leaves the call's marker on disk, which stops a repeat of that call.
pub struct Permit {
    _slot: Option<OwnedSemaphorePermit>,
    held: Vec<Held>,
}

impl Permit {
    pub fn into_markers(self) -> Vec<Marker> {
        self.held.into_iter().filter_map(Held::into_marker).collect()
    }
}

impl Default for InFlight {
    fn default() -> Self {
        Self { slots: Arc::new(Semaphore::new(MAX_IN_FLIGHT)), requests: Mutex::default() }
    }
}

impl InFlight {
    /// Waits for a free permit.
    pub async fn admit(&self, id: RequestId) {
        let _slot = Arc::clone(&self.slots).acquire_owned().await.ok();
        self.requests.lock().entry(id).or_insert(Permit { _slot, held: Vec::new() });
    }

    /// The reply to a cancelled call is discarded, so its marker stays behind as after a death.
    pub fn hold(&self, id: &RequestId, held: Held) {
        if let Some(permit) = self.requests.lock().get_mut(id) {
            permit.held.push(held);
        }
    }

    pub fn take(&self, id: &RequestId) -> Option<Permit> {
        self.requests.lock().remove(id)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_request_beyond_the_bound_waits_until_a_reply_is_flushed() {
        let in_flight = InFlight::default();
        let is_admitted = |id| in_flight.admit(RequestId::Number(id)).now_or_never().is_some();
        assert_eq!((0..1000).filter(|id| is_admitted(*id)).count(), MAX_IN_FLIGHT);
        let on_its_way = in_flight.take(&RequestId::Number(0)).unwrap();
        assert!(!is_admitted(1000));
        drop(on_its_way);
        assert!(is_admitted(1000) && !is_admitted(1001));
    }
}
