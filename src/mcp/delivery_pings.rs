//! Over SSH a flushed reply has only reached sshd, and the link may be dead without anyone knowing.
//! So a write's marker stays until the host has answered a ping that was sent after its reply.

use std::collections::VecDeque;

use parking_lot::Mutex;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage};
use serde_json::{Value, json};

use super::marker::Marker;

/// Bounds memory if the host answers no ping. The oldest marker then stays on disk, which is safe.
const MOST_AWAITED: usize = 256;

#[derive(Default)]
pub struct DeliveryPings(Mutex<Pings>);

#[derive(Default)]
struct Pings {
    count: u64,
    /// Protocol 2026-07-28 has no `initialize`, and lets a server send no request.
    is_allowed: bool,
    /// Each unanswered ping's id, with the markers that wait for its answer.
    awaited: VecDeque<(String, Vec<Marker>)>,
}

impl DeliveryPings {
    /// Keeps the markers until the host answers the returned ping. With no ping they stay, which is safe.
    pub fn ping_for(&self, markers: Vec<Marker>) -> Option<Value> {
        let Pings { count, is_allowed, awaited } = &mut *self.0.lock();
        *count += 1;
        let id = format!("receipt-{count}");
        awaited.push_back((id.clone(), markers));
        awaited.drain(..awaited.len().saturating_sub(MOST_AWAITED));
        is_allowed.then(|| json!({"jsonrpc": "2.0", "id": id, "method": "ping"}))
    }

    /// Whether this answers such a ping. Even an error shows that the host has read that far.
    pub fn take(&self, message: &ClientJsonRpcMessage) -> bool {
        let id = match message {
            JsonRpcMessage::Response(response) => Some(response.id.to_string()),
            JsonRpcMessage::Error(error) => error.id.as_ref().map(ToString::to_string),
            JsonRpcMessage::Request(sent) => {
                self.0.lock().is_allowed |=
                    matches!(sent.request, ClientRequest::InitializeRequest(_));
                return false;
            }
            _ => return false,
        };
        let awaited = &mut self.0.lock().awaited;
        let at = awaited.iter().position(|(own, _)| Some(own) == id.as_ref());
        let markers = at.and_then(|at| awaited.remove(at)).into_iter().flat_map(|it| it.1);
        markers.for_each(Marker::remove);
        at.is_some()
    }
}
