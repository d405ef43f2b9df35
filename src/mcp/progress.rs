//! Tells a host that asked for it how far a call is.

use std::convert::Infallible;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

use super::call_state::CallState;

const INTERVAL: Duration = Duration::from_secs(1);

/// Reports every second, even during one long request, since some hosts restart their time-out on
/// progress. MCP wants a rising number, so that is the seconds spent; the message names the step.
pub async fn report(context: &RequestContext<RoleServer>, call_state: &CallState) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    loop {
        tokio::time::sleep(INTERVAL).await;
        let seconds = call_state.arrived.elapsed().as_secs() as f64;
        let mut progress = ProgressNotificationParam::new(token.clone(), seconds);
        progress.message = Some(call_state.notes.progress());
        // Awaited, so that none pile up for a host that does not read.
        let _ = context.peer.notify_progress(progress).await;
    }
}
