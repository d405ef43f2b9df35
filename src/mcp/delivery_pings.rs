//! Over SSH a flushed reply has only reached sshd, and the link may be dead without anyone knowing.
//! So a write's marker stays until the host has answered a ping that was sent after its reply.

use std::collections::VecDeque;

use parking_lot::Mutex;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use serde_json::{Value, json};

use super::marker::Marker;

/// Bounds memory if the host answers no ping. The oldest marker then stays on disk, which is safe.
const MOST_AWAITED: usize = 256;

#[derive(Default)]
pub struct DeliveryPings(Mutex<Pings>);

#[derive(Default)]
struct Pings {
    count: u64,
    /// Each unanswered ping's id, with the markers that wait for its answer.
    awaited: VecDeque<(String, Vec<Marker>)>,
}

impl DeliveryPings {
    /// Keeps the markers until the host answers the returned ping.
    pub fn ping_for(&self, markers: Vec<Marker>) -> Value {
        let Pings { count, awaited } = &mut *self.0.lock();
        *count += 1;
        let id = format!("receipt-{count}");
        awaited.push_back((id.clone(), markers));
        awaited.drain(..awaited.len().saturating_sub(MOST_AWAITED));
        json!({"jsonrpc": "2.0", "id": id, "method": "ping"})
    }

    /// Whether this answers such a ping. Even an error shows that the host has read that far.
    pub fn take(&self, message: &ClientJsonRpcMessage) -> bool {
        let id = match message {
            JsonRpcMessage::Response(response) => Some(response.id.to_string()),
            JsonRpcMessage::Error(error) => error.id.as_ref().map(ToString::to_string),
            _ => return false,
        };
        let awaited = &mut self.0.lock().awaited;
        let at = awaited.iter().position(|(own, _)| Some(own) == id.as_ref());
        let markers = at.and_then(|at| awaited.remove(at)).into_iter().flat_map(|it| it.1);
        markers.for_each(Marker::remove);
        at.is_some()
    }
}
