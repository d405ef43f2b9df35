//! The HTTP interface through which a model attempts a trial. It gives away no verdict and no
//! expectation.

use anyhow::{Context, Result};
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

use super::session::Session;

const USAGE: &str = "Use GET /skill, GET /tools, POST /next or POST /call/TOOL.";

struct Request {
    method: Method,
    uri: Uri,
    body: String,
    reply: oneshot::Sender<(StatusCode, String)>,
}

/// Returns once the model has asked for a message after the last.
pub async fn serve(listener: TcpListener, session: &mut Session<'_>, skill: &str) -> Result<()> {
    // One loop takes the requests in turn, so a client that hangs up cannot cut a call short.
    let (queue, mut requests) = mpsc::unbounded_channel();
    let (stop, stopped) = oneshot::channel::<()>();
    let router = axum::Router::new().fallback(enqueue).with_state(queue);
    let http = axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await });
    let http = tokio::spawn(http.into_future());
    let mut is_over = false;
    while !is_over {
        let Request { method, uri, body, reply } = requests.recv().await.context("HTTP ended")?;
        let text = match (method, uri.path(), uri.path().strip_prefix("/call/")) {
            (Method::GET, "/skill", _) => Some(skill.to_owned()),
            (Method::GET, "/tools", _) => Some(json!({"tools": session.tools}).to_string()),
            (Method::POST, "/next", _) => {
                let next = session.next_message().await?;
                is_over = next.is_none();
                let next = next.map(|(number, text)| json!({"number": number, "message": text}));
                Some(next.unwrap_or(json!({"over": true})).to_string())
            }
            (Method::POST, _, Some(tool)) => {
                let body = if body.trim().is_empty() { "{}" } else { &body };
                // What is no JSON goes on as text, which no schema admits.
                let arguments = serde_json::from_str(body).unwrap_or(json!(body));
                Some(session.call(tool, arguments).await?)
            }
            _ => None,
        };
        _ = reply.send(match text {
            Some(text) => (StatusCode::OK, text + "\n"),
            None => (StatusCode::NOT_FOUND, format!("{USAGE}\n")),
        });
    }
    drop((requests, stop));
    Ok(http.await??)
}

async fn enqueue(
    State(queue): State<mpsc::UnboundedSender<Request>>,
    method: Method,
    uri: Uri,
    body: String,
) -> (StatusCode, String) {
    let (reply, replied) = oneshot::channel();
    _ = queue.send(Request { method, uri, body, reply });
    replied.await.unwrap_or((StatusCode::GONE, "The trial has ended.\n".into()))
}
