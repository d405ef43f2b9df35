//! Tells a host that asked for it how far a call is.

use std::convert::Infallible;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

use super::course::Course;

const EVERY: Duration = Duration::from_secs(1);

/// Goes on during one long request too, since some hosts restart their time-out on progress. So
/// the figure, which must rise each time, is the seconds spent, and the message says the rest.
pub async fn report(context: &RequestContext<RoleServer>, course: &Course) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    loop {
        tokio::time::sleep(EVERY).await;
        let seconds = course.arrived.elapsed().as_secs() as f64;
        let mut progress = ProgressNotificationParam::new(token.clone(), seconds);
        progress.message = Some(course.notes.progress());
        // Awaited, so that none pile up for a host that does not read.
        let _ = context.peer.notify_progress(progress).await;
    }
}
