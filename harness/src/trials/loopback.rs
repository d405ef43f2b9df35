//! The HTTP interface through which a model attempts a trial. It gives away no verdict and no
//! expectation.

use anyhow::{Context, Result};
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use axum::response::IntoResponse;
use serde_json::{Value, json};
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
            (Method::POST, "/mcp", _) => {
                _ = reply.send(as_mcp(session, serde_json::from_str(&body)?).await?);
                continue;
            }
            (_, "/mcp", _) => {
                _ = reply.send((StatusCode::METHOD_NOT_ALLOWED, String::new()));
                continue;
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

/// For Hermes, which starts anew for each message, while the server and its undo handles go on.
async fn as_mcp(session: &mut Session<'_>, request: Value) -> Result<(StatusCode, String)> {
    let given = &request["params"];
    let result = match request["method"].as_str() {
        _ if request["id"].is_null() => return Ok((StatusCode::ACCEPTED, String::new())),
        Some("initialize") => json!({
            "protocolVersion": given["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "grocy", "version": "1"},
        }),
        Some("tools/list") => json!({"tools": session.tools}),
        Some("tools/call") => {
            let tool = given["name"].as_str().unwrap_or_default();
            let text =
                session.call(tool, given.get("arguments").cloned().unwrap_or(json!({}))).await?;
            let is_error = serde_json::from_str::<Value>(&text)?["status"] == "error";
            json!({"content": [{"type": "text", "text": text}], "isError": is_error})
        }
        _ => json!({}),
    };
    Ok((
        StatusCode::OK,
        json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string(),
    ))
}

async fn enqueue(
    State(queue): State<mpsc::UnboundedSender<Request>>,
    method: Method,
    uri: Uri,
    body: String,
) -> impl IntoResponse {
    let kind = if uri.path() == "/skill" { "text/markdown" } else { "application/json" };
    let (reply, replied) = oneshot::channel();
    _ = queue.send(Request { method, uri, body, reply });
    let (status, text) =
        replied.await.unwrap_or((StatusCode::GONE, "The trial has ended.\n".into()));
    (status, [("content-type", kind)], text)
}
