//! Binds the `secret-service` crate to one provider.
//!
//! The crate always addresses `org.freedesktop.secrets`, which would start an idle service and
//! reach whoever holds that name. So it gets a private connection, and each of its calls is passed
//! on to the chosen owner alone, and only if the command is allowed to make it.

use std::sync::{Arc, OnceLock};

use futures_util::StreamExt;
use tokio::task::JoinHandle;
use zbus::connection::socket::Channel;
use zbus::message::{Builder, Flags, Type};
use zbus::{Connection, Guid, Message, MessageStream, Structure, connection};

use super::owner::{BUS_NAME, Owner};

#[derive(Clone, Copy, PartialEq)]
pub enum Permission {
    Read,
    Unlock,
    Write,
}

impl Permission {
    fn allows(self, method: &str) -> bool {
        match method {
            "OpenSession" | "ReadAlias" | "Get" | "SearchItems" => true,
            "GetSecret" => self == Self::Read,
            "Unlock" => self == Self::Unlock,
            "CreateItem" | "SetSecret" | "Delete" => self == Self::Write,
            "Prompt" => self != Self::Read,
            _ => false,
        }
    }
}

pub struct Relay {
    pub owner: Owner,
    private: Connection,
    prompt: Arc<OnceLock<String>>,
    task: JoinHandle<zbus::Result<()>>,
}

impl Relay {
    pub async fn start(owner: Owner, permission: Permission) -> zbus::Result<Self> {
        if permission != Permission::Read {
            let prompts = format!(
                "type='signal',sender='{}',interface='org.freedesktop.Secret.Prompt'",
                owner.unique_name
            );
            let _: Option<()> = owner.bus.ask_bus("AddMatch", &prompts).await;
        }
        let (near, far) = Channel::pair();
        let guid = Guid::generate();
        let calls = connection::Builder::authenticated_socket(far, guid.clone())
            .p2p()
            .build_message_stream()
            .await?;
        let private = connection::Builder::authenticated_socket(near, guid).p2p().build().await?;
        let prompt = Arc::default();
        let task = tokio::spawn(pass_messages(
            calls,
            MessageStream::from(&owner.bus.0),
            owner.unique_name.clone(),
            permission,
            Arc::clone(&prompt),
        ));
        Ok(Self { owner, private, prompt, task })
    }

    pub fn connection(&self) -> Connection {
        self.private.clone()
    }

    /// Takes down a dialog that nobody answered.
    pub async fn dismiss_prompt(&self) {
        if let Some(prompt) = self.prompt.get() {
            self.owner.dismiss(prompt).await;
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn pass_messages(
    mut calls: MessageStream,
    mut answers: MessageStream,
    owner: String,
    permission: Permission,
    prompt: Arc<OnceLock<String>>,
) -> zbus::Result<()> {
    let (inside, bus) = (Connection::from(&calls), Connection::from(&answers));
    loop {
        tokio::select! {
            Some(call) = calls.next() => {
                let call = call?;
                let header = call.header();
                let method = header.member().map(|member| member.as_str()).unwrap_or_default();
                if method == "GetNameOwner" {
                    // The crate asks whose signals to trust.
                    inside.reply(&header, &owner).await?;
                } else if permission.allows(method) {
                    if let Some(path) = header.path().filter(|_| method == "Prompt") {
                        prompt.get_or_init(|| path.to_string());
                    }
                    bus.send(&readdressed(&call, &owner)?).await?;
                } else {
                    inside.reply_error(&header, "org.freedesktop.DBus.Error.AccessDenied", &"not permitted").await?;
                }
            }
            Some(answer) = answers.next() => {
                let answer = answer?;
                let header = answer.header();
                let sender = header.sender().map(|sender| sender.as_str());
                let is_from_bus = sender == Some(BUS_NAME) && answer.message_type() == Type::Error;
                if is_from_bus || (sender == Some(owner.as_str()) && answer.message_type() != Type::MethodCall) {
                    inside.send(&answer).await?;
                }
            }
            else => return Ok(()),
        }
    }
}

/// The serial carries over, so the reply can pass back unchanged.
fn readdressed(call: &Message, owner: &str) -> zbus::Result<Message> {
    let builder = Builder::from(call.header()).destination(owner).with_flags(Flags::NO_AUTO_START);
    let body = call.body();
    if body.is_empty() {
        builder.build(&())
    } else {
        builder.build(&body.deserialize::<Structure<'_>>()?)
    }
}
