//! The MCP server: lists the tools, admits calls, and shuts down without cutting off a write.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{
    NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::sync::{Semaphore, watch};

use super::in_flight::InFlight;
use super::render::Answer;
use super::transport::Stdio;
use super::{CallState, Runner, definitions, progress};
use crate::credentials::Access;
use crate::problem::{Code, Result};
use crate::tools::Effect;

/// Hermes gives discovery 1.5 s in all.
const PROFILE_WAIT: Duration = Duration::from_millis(400);
/// A call takes one slot, and one more for each 128 KiB of arguments, so at most 32 MiB can wait.
const QUEUE_SLOTS: u32 = 256;
const BYTES_PER_SLOT: usize = 128 << 10;

struct Server {
    runner: Arc<Runner>,
    queue_slots: Arc<Semaphore>,
    is_stopping: Arc<AtomicBool>,
    /// No more input comes, and every call is answered.
    has_ended: watch::Sender<bool>,
    in_flight: Arc<InFlight>,
    /// Whether the list that the host has is the read-only one.
    listed_read_only: watch::Sender<Option<bool>>,
}

pub async fn serve(mut runner: Runner) -> Result<()> {
    runner.memory = Some(Default::default());
    let server = Server {
        runner: Arc::new(runner),
        queue_slots: Arc::new(Semaphore::new(QUEUE_SLOTS as usize)),
        is_stopping: Arc::default(),
        has_ended: watch::Sender::new(false),
        in_flight: Arc::default(),
        listed_read_only: watch::Sender::new(None),
    };
    let (is_stopping, queue_slots, signal) =
        (Arc::clone(&server.is_stopping), Arc::clone(&server.queue_slots), stop_signal());
    let stop = async move {
        signal.await;
        is_stopping.store(true, Ordering::Relaxed);
    };
    let has_ended = server.has_ended.clone();
    let idle = async move {
        // Polls, since queueing for every slot would refuse a call that was read but has not started.
        loop {
            tokio::time::sleep(Duration::from_millis(5)).await;
            if queue_slots.available_permits() == QUEUE_SLOTS as usize {
                has_ended.send_replace(true);
                return;
            }
        }
    };
    let transport = Stdio::open(Arc::clone(&server.in_flight), stop, idle);
    match server.serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|_| Code::Internal.because("The server stopped on a bug. Please report it.")),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(_) => Err(Code::InvalidArgument.because("The host did not begin with an MCP handshake. `serve` is for an MCP host; try `call` in a shell.")),
    }
}

/// Installs the handlers at once, so that a signal before the first poll is not lost.
#[cfg(unix)]
fn stop_signal() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let signals = signal(SignalKind::terminate())
        .and_then(|terminate| Ok((terminate, signal(SignalKind::interrupt())?)));
    async {
        match signals {
            Ok((mut terminate, mut interrupt)) => drop(
                tokio::select! { signal = terminate.recv() => signal, signal = interrupt.recv() => signal },
            ),
            Err(_) => std::future::pending().await,
        }
    }
}

#[cfg(not(unix))]
async fn stop_signal() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}

struct ListChanges {
    access: watch::Receiver<Option<Access>>,
    listed_read_only: watch::Receiver<Option<bool>>,
}

impl ListChanges {
    fn of(server: &Server) -> Self {
        Self {
            access: server.runner.access.subscribe(),
            listed_read_only: server.listed_read_only.subscribe(),
        }
    }

    /// True each time the profile turns out to have other tools than the host was told.
    async fn next(&mut self) -> bool {
        while self.access.changed().await.is_ok() {
            let is_read_only = *self.access.borrow() == Some(Access::ReadOnly);
            if self.listed_read_only.borrow().is_some_and(|listed| listed != is_read_only) {
                return true;
            }
        }
        false
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(crate::PROGRAM, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        self.listed_read_only.send_replace(None);
        let runner = Arc::clone(&self.runner);
        // A slow wallet is left to finish by itself, and the change is announced then.
        let _ = tokio::time::timeout(
            PROFILE_WAIT,
            tokio::spawn(async move { runner.profile().await.map(drop) }),
        )
        .await;
        let access = *self.runner.access.borrow();
        self.listed_read_only.send_replace(Some(access == Some(Access::ReadOnly)));
        Ok(ListToolsResult::with_all_items(definitions(self.runner.tools, access)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        self.runner
            .tool(&request.name)
            .map_err(|problem| ErrorData::invalid_params(problem.message.to_string(), None))?;
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let Ok(_slots) = self.queue_slots.try_acquire_many(
            u32::try_from(1 + size_of(&arguments) / BYTES_PER_SLOT).unwrap_or(QUEUE_SLOTS),
        ) else {
            let problem = Code::Busy.because(format!("Too many calls are waiting (the limit is {QUEUE_SLOTS}, or 32 MiB). Send it again when some are answered."));
            return Ok(Answer::refused(Effect::Adds { settled_by: "" }, vec![problem])
                .into_result()
                .into());
        };
        // Hermes goes by the Python SDK's default name.
        let is_hermes = context
            .client_info()
            .is_some_and(|host| host.name == "mcp" || host.name.to_lowercase().contains("hermes"));
        self.runner.host_hides_its_repeat.store(is_hermes, Ordering::Relaxed);
        let (cancellation, is_stopping) = (context.ct.clone(), Arc::clone(&self.is_stopping));
        let call_state = CallState::new(move || {
            cancellation.is_cancelled() || is_stopping.load(Ordering::Relaxed)
        });
        let outcome = tokio::select! {
            outcome = self.runner.run(&request.name, arguments, Arc::clone(&call_state)) => outcome,
            never = progress::report(&context, &call_state) => match never {},
        };
        self.in_flight.hold(&context.id, outcome.held);
        Ok(outcome.answer.into_result().into())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = ListChanges::of(self);
        tokio::spawn(async move {
            while changes.next().await && context.peer.notify_tool_list_changed().await.is_ok() {}
        });
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = SubscriptionFilter::default();
        accepted.tools_list_changed = requested.tools_list_changed;
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> std::result::Result<(), ErrorData> {
        let (mut changes, mut has_ended) = (ListChanges::of(self), self.has_ended.subscribe());
        tokio::select! {
            () = context.cancelled() => {}
            // rmcp cancels it only five seconds after the input has ended.
            _ = has_ended.wait_for(|has_ended| *has_ended) => {}
            () = async { while changes.next().await && context.sink().notify_tool_list_changed().await.is_ok() {} } => {}
        }
        Ok(())
    }
}

/// Roughly the memory that a value holds.
fn size_of(value: &Value) -> usize {
    std::mem::size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(elements) => elements.iter().map(size_of).sum(),
            Value::Object(fields) => {
                fields.iter().map(|(name, value)| name.len() + size_of(value)).sum()
            }
            _ => 0,
        }
}
