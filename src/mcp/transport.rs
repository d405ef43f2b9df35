//! JSON lines on stdio. Unlike rmcp's own transport it answers every request that is over a
//! limit, and it knows when a reply has been flushed.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, mpsc};

use super::delivery_pings::DeliveryPings;
use super::in_flight::{InFlight, Permit};
use super::line_limits::IncomingLine;
use super::marker::{self, Marker};
use super::render::Answer;
use crate::problem::invalid;
use crate::tools::Effect;

#[derive(Clone)]
struct Output(Arc<Mutex<StdioWriter>>);

impl Output {
    async fn send(&self, message: impl Serialize) -> io::Result<()> {
        // Serialised under the lock, so that only one message at a time is in memory twice.
        let mut stdout = self.0.lock().await;
        let mut line = serde_json::to_vec(&message)?;
        drop(message);
        line.push(b'\n');
        stdout.write_all(&line).await?;
        stdout.flush().await
    }
}

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
    in_flight: Arc<InFlight>,
    delivery_pings: Arc<DeliveryPings>,
}

impl Stdio {
    /// Input ends at its own end or at `stop`; rmcp learns of that only once `idle` is ready, since
    /// it would give a write in flight no more than five seconds.
    pub fn open(
        in_flight: Arc<InFlight>,
        stop: impl Future + Send + 'static,
        idle: impl Future<Output = ()> + Send + 'static,
    ) -> Self {
        let (stdin, stdout) = stdio_pipes();
        let output = Output(Arc::new(Mutex::new(stdout)));
        let (sender, incoming) = mpsc::channel(1);
        let (replies, requests) = (output.clone(), Arc::clone(&in_flight));
        let delivery_pings = Arc::<DeliveryPings>::default();
        let awaited = Arc::clone(&delivery_pings);
        tokio::spawn(async move {
            let mut stop = std::pin::pin!(async { drop(stop.await) });
            let is_stopped = tokio::select! {
                _ = read_lines(stdin, &sender, &replies, &requests, &awaited) => false,
                () = &mut stop => true,
            };
            // After the end of input, a signal must still cancel the writes that are waiting.
            let watch = async {
                if !is_stopped {
                    stop.await;
                }
                std::future::pending::<()>().await;
            };
            // Room in the channel means that the last message was taken.
            let drained = async {
                drop(sender.reserve().await);
                idle.await;
            };
            tokio::select! {
                () = watch => {}
                () = drained => {}
            }
        });
        Self { incoming, output, in_flight, delivery_pings }
    }
}

async fn read_lines(
    stdin: StdioReader,
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    output: &Output,
    in_flight: &InFlight,
    delivery_pings: &DeliveryPings,
) -> io::Result<()> {
    let mut stdin = BufReader::with_capacity(64 << 10, stdin);
    let mut line = IncomingLine::default();
    loop {
        let available = stdin.fill_buf().await?;
        let is_at_end = available.is_empty();
        let line_end = available.iter().position(|byte| *byte == b'\n');
        let taken = line_end.map_or(available.len(), |index| index + 1);
        line.push(available.get(..taken).unwrap_or_default());
        stdin.consume(taken);
        if line_end.is_some() || is_at_end {
            match parse(std::mem::take(&mut line)) {
                Ok(Some(message)) if delivery_pings.take(&message) => {}
                Ok(Some(message)) => {
                    match &message {
                        JsonRpcMessage::Request(request) => {
                            in_flight.admit(request.id.clone()).await
                        }
                        // rmcp will discard that reply.
                        _ => drop(cancelled_by(&message).and_then(|id| in_flight.take(id))),
                    }
                    messages.send(message).await.map_err(|_| io::ErrorKind::BrokenPipe)?
                }
                Ok(None) => {}
                Err(reply) => output.send(reply).await?,
            }
        }
        if is_at_end {
            return Ok(());
        }
    }
}

fn cancelled_by(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let JsonRpcMessage::Notification(sent) = message else { return None };
    let ClientNotification::CancelledNotification(cancelled) = &sent.notification else {
        return None;
    };
    cancelled.params.request_id.as_ref()
}

/// The error is the reply to send.
fn parse(line: IncomingLine) -> Result<Option<ClientJsonRpcMessage>, Value> {
    if let Some(excess) = &line.excess {
        let Some(id) = line.id() else { return Ok(None) };
        // Only a tool call gets this large, and a protocol error could make a host restart the server.
        let answer = Answer::refused(
            Effect::Adds { settled_by: "" },
            vec![invalid(format!("The call {excess}. Send less at a time."))],
        );
        return Err(json!({"jsonrpc": "2.0", "id": id, "result": answer.into_result()}));
    }
    let text = line.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line.text).trim_ascii();
    match serde_json::from_slice(text) {
        Ok(message) => Ok(Some(message)),
        // A notification gets no reply, even if it is not understood.
        Err(error) if text.is_empty() || (error.is_data() && line.id().is_none()) => Ok(None),
        Err(error) => {
            let (code, message) =
                if error.is_data() { (-32600, "Invalid request") } else { (-32700, "Parse error") };
            let error = json!({"code": code, "message": message});
            Err(match line.id() {
                Some(id) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
                None => json!({"jsonrpc": "2.0", "error": error}),
            })
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let (permit, output) =
            (answered.and_then(|id| self.in_flight.take(id)), self.output.clone());
        let delivery_pings = Arc::clone(&self.delivery_pings);
        // A task of its own, since a cancellation makes rmcp drop this future, even in mid-line.
        let sending = tokio::spawn(async move {
            output.send(message).await?;
            let markers = permit.map(Permit::into_markers).unwrap_or_default();
            if marker::is_over_ssh() && !markers.is_empty() {
                return match delivery_pings.ping_for(markers) {
                    Some(ping) => output.send(ping).await,
                    None => Ok(()),
                };
            }
            markers.into_iter().for_each(Marker::release);
            Ok(())
        });
        async { sending.await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        // A reply on its way out may finish, but a host that has stopped reading cannot keep us.
        tokio::time::timeout(std::time::Duration::from_secs(2), self.output.0.lock())
            .await
            .map(drop)
            .map_err(io::Error::from)
    }
}
